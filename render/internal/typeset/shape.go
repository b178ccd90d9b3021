package typeset

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"golang.org/x/text/unicode/norm"
)

const (
	firstMark   = 0x300 // no character below this combines with another
	firstRTL    = 0x590 // nor below this runs from right to left
	spacesInTab = 4
)

// paragraph is a text with no line ends, being laid out. Its slices are reused.
type paragraph struct {
	runes    []rune
	chars    []char  // one for each rune
	glyphs   []Glyph // in reading order
	clusters []int32 // for each glyph, the first rune of its cluster
	bidi     bidi.Paragraph
	normal   []byte
}

// char is what decides the run that a rune is shaped in, and where it came from.
type char struct {
	run
	index     int32 // in bytes of the whole text
	tab       bool
	breakable bool // a line may start here
}

type run struct {
	script language.Script
	face   uint8
	level  uint8 // of the bidirectional algorithm: odd is right to left
}

// shape fills p from text, which starts at the given byte of the whole.
func (p *paragraph) shape(family *Family, text []byte, start int) {
	p.decode(text, start)
	p.classify(family)
	p.glyphs = slices.Grow(p.glyphs[:0], len(p.runes))
	p.clusters = slices.Grow(p.clusters[:0], len(p.runes))

	// Shape each run of one script, face and direction.
	for from, to := 0, 0; from < len(p.runes); from = to {
		for to < len(p.runes) && p.chars[to].run == p.chars[from].run {
			to++
		}
		face := family.Faces[p.chars[from].face]
		simple := face.unshaped && slices.Max(p.runes[from:to]) < firstMark && p.chars[from].level == 0
		shaped := false
		if face.font != nil && !simple {
			shaped = p.shapeByRules(face, from, to)
		}
		if !shaped {
			p.shapeByTable(face, from, to)
		}
	}
}

// decode composes the text, so that decomposed Korean is whole syllables even in
// a font that cannot join them, and drops control characters.
func (p *paragraph) decode(text []byte, start int) {
	count := utf8.RuneCount(text)
	p.runes = slices.Grow(p.runes[:0], count)
	p.chars = slices.Grow(p.chars[:0], count)
	composed := norm.NFC.QuickSpan(text) == len(text)
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRune(text[at:])
		piece := text[at : at+size]
		if !composed {
			size = max(size, norm.NFC.NextBoundary(text[at:], true))
			p.normal = norm.NFC.Append(p.normal[:0], text[at:at+size]...)
			piece = p.normal
		}
		for _, r := range string(piece) {
			c := char{index: int32(start + at), tab: r == '\t'}
			if c.tab {
				r = ' '
			}
			if !unicode.IsControl(r) && r != '\ufeff' && r != '\u00ad' {
				p.runes = append(p.runes, r)
				p.chars = append(p.chars, c)
			}
		}
		at += size
	}
}

// classify gives each rune its face, script and direction.
func (p *paragraph) classify(family *Family) {
	// Digits and punctuation take the script before them, or at the start the first one.
	script := language.Latin
	mayBeRTL := false
	if i := slices.IndexFunc(p.runes, func(r rune) bool { return language.LookupScript(r).Strong() }); i >= 0 {
		script = language.LookupScript(p.runes[i])
	}
	for i, r := range p.runes {
		if s := language.LookupScript(r); s.Strong() {
			script = s
		}
		c := &p.chars[i]
		c.script = script
		c.face = family.pick(r)
		// A combining mark stays in the face of its base, if that can show it.
		if i > 0 && isCombining(r) {
			before := p.chars[i-1].face
			if _, ok := family.Faces[before].glyph(r); ok || invisible(r) {
				c.face = before
			}
		}
		mayBeRTL = mayBeRTL || r >= firstRTL && (r < 0x3000 || r > 0xd7ff)
	}

	// The bidirectional algorithm is skipped for Latin, Greek, Cyrillic and CJK text.
	if !mayBeRTL {
		return
	}
	runs := p.bidi.Segment(p.runes, bidi.Neutral)
	for i := range runs.NumRuns() {
		r := runs.Run(i)
		for j := r.Start; j < r.End; j++ {
			p.chars[j].level = uint8(r.Level)
		}
	}
}

func isCombining(r rune) bool { return r >= firstMark && unicode.In(r, unicode.M, unicode.Cf) }

func invisible(r rune) bool {
	return r >= firstMark && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// shapeByTable gives each rune its own glyph.
func (p *paragraph) shapeByTable(face *Face, from, to int) {
	for i := from; i < to; i++ {
		r := p.runes[i]
		if invisible(r) {
			continue
		}
		id, _ := face.glyph(r)
		g := Glyph{ID: id, Advance: face.advance(id)}
		if i > 0 && isCombining(r) && g.Advance > 0 {
			// Draw the mark over its base.
			g.DX = -g.Advance
			g.Advance = 0
		}
		p.add(g, i)
	}
}

// shapeByRules applies the font's kerning, ligatures and joining. It reports
// false if the font's rules are damaged.
func (p *paragraph) shapeByRules(face *Face, from, to int) (ok bool) {
	b := face.buffer
	defer func() {
		if recover() != nil {
			face.buffer = harfbuzz.NewBuffer()
		}
	}()
	b.Clear()
	// A joined row of emoji is one cluster only if the font makes one glyph of it. As
	// several, it must be able to wrap.
	b.ClusterLevel = harfbuzz.MonotoneCharacters
	b.AddRunes(p.runes, from, to-from)
	b.Props = harfbuzz.SegmentProperties{Direction: harfbuzz.LeftToRight, Script: p.chars[from].script}
	if p.chars[from].level%2 == 1 {
		b.Props.Direction = harfbuzz.RightToLeft
	}
	b.Shape(face.shaper, nil)
	if b.Props.Direction == harfbuzz.RightToLeft {
		b.Reverse() // back to reading order, in which lines are broken
	}
	for i, pos := range b.Pos[:len(b.Info)] {
		cluster := b.Info[i].Cluster
		for cluster > from && isCombining(p.runes[cluster]) {
			cluster--
		}
		p.add(Glyph{
			ID:      uint32(b.Info[i].Glyph),
			Advance: float32(pos.XAdvance) * face.unit,
			DX:      float32(pos.XOffset) * face.unit,
			DY:      -float32(pos.YOffset) * face.unit,
		}, cluster)
	}
	return true
}

func (p *paragraph) add(g Glyph, cluster int) {
	c := p.chars[cluster]
	g.Index = c.index
	g.Face = c.face
	g.level = c.level
	if c.tab {
		g.Advance *= spacesInTab
	}
	p.glyphs = append(p.glyphs, g)
	p.clusters = append(p.clusters, int32(cluster))
}
