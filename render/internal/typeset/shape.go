package typeset

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
	xbidi "golang.org/x/text/unicode/bidi"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/internal/linked"
)

const (
	firstMark   = 0x300 // no character below this combines with another
	firstRTL    = 0x590 // nor below this runs from right to left
	spacesInTab = 4
)

// paragraph is a text with no line ends, being laid out. Its slices are reused.
type paragraph struct {
	start, end int32 // in bytes of the whole text
	runes      []rune
	chars      []char  // one for each rune
	glyphs     []Glyph // in reading order
	clusters   []int32 // for each glyph, the first rune of its cluster

	bidi       bidi.Paragraph
	segmenter  segmenter.Segmenter
	normal     []byte
	hyphenNext bool // a soft hyphen has come since the last rune
}

// char is where a rune came from, how it looks, and what decides the run that it is shaped in.
type char struct {
	index       int32 // in bytes of the whole text
	grapheme    int32
	color       draw.Color
	script      language.Script
	effects     Effects
	face        uint8
	level       uint8 // of the bidirectional algorithm: odd is right to left
	tab         bool
	afterHyphen bool // a soft hyphen stood before it
}

// sameRun reports whether two characters are shaped together. Colour and motion do not part
// them, so letters join and kern across such tags.
func sameRun(a, b *char) bool {
	return a.script == b.script && a.face == b.face && a.level == b.level && (a.effects^b.effects)&(bold|Icon) == 0
}

// shape makes the glyphs of a paragraph that has been decoded from text.
func (p *paragraph) shape(family *Family, text []byte) {
	p.classify(family)
	p.glyphs = slices.Grow(p.glyphs[:0], len(p.runes))
	p.clusters = slices.Grow(p.clusters[:0], len(p.runes))

	// Shape each run of one script, face and direction.
	for from, to := 0, 0; from < len(p.runes); from = to {
		first := &p.chars[from]
		for to < len(p.runes) && sameRun(&p.chars[to], first) {
			to++
		}
		if first.effects&Icon != 0 {
			p.shapeIcons(family, text, from, to)
			continue
		}
		face := family.face(first.face, first.effects)
		simple := face.unshaped && slices.Max(p.runes[from:to]) < firstMark && first.level == 0
		shaped := false
		if linked.Fonts && face.shaper != nil && !simple {
			shaped = p.shapeByRules(face, from, to)
		}
		if !shaped {
			p.shapeByTable(face, from, to)
		}
	}
}

// classify gives each rune its face, script and direction.
func (p *paragraph) classify(family *Family) {
	// Digits and punctuation take the script before them, or at the start the first one.
	script := language.Latin
	mayBeRTL := false
	if i := slices.IndexFunc(p.runes, func(r rune) bool { return scriptOf(r).Strong() }); i >= 0 {
		script = scriptOf(p.runes[i])
	}
	for i, r := range p.runes {
		if s := scriptOf(r); s.Strong() {
			script = s
		}
		c := &p.chars[i]
		c.script = script
		p.pickFace(family, i)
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

// scriptOf spares ASCII the search of Unicode's table.
func scriptOf(r rune) language.Script {
	switch lower := r | 0x20; {
	case r >= utf8.RuneSelf:
		return language.LookupScript(r)
	case lower >= 'a' && lower <= 'z':
		return language.Latin
	}
	return language.Common
}

// pickFace chooses the face of a rune, once those before it have theirs.
func (p *paragraph) pickFace(family *Family, i int) {
	r := p.runes[i]
	c := &p.chars[i]
	if c.effects&Icon != 0 {
		return
	}
	// A combining mark stays in the face of its base, if that can show it.
	if isCombining(r) {
		base := &p.chars[max(i-1, 0)]
		if invisible(r) || family.Faces[base.face].has(r) {
			c.face = base.face
			c.effects = c.effects&^bold | base.effects&Overstruck
			if i > 0 {
				c.effects |= base.effects & bold
			}
			return
		}
	}
	c.face = family.pick(r)
	if c.effects&bold != 0 {
		c.effects = family.embolden(c.face, r, c.effects)
	}
}

func isCombining(r rune) bool { return r >= firstMark && (unicode.Is(unicode.M, r) || isFormat(r)) }

func invisible(r rune) bool {
	return r >= firstMark && (unicode.Is(unicode.Variation_Selector, r) || isFormat(r))
}

// isFormat leaves out the format characters that are seen, such as Arabic's number sign.
func isFormat(r rune) bool {
	return unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

func (p *paragraph) shapeIcons(family *Family, text []byte, from, to int) {
	for i := from; i < to; i++ {
		g := Glyph{Index: p.chars[i].index}
		g.Advance = family.IconWidth(IconName(text, &g))
		p.add(g, nil, i)
	}
}

// shapeByTable gives each rune its own glyph.
func (p *paragraph) shapeByTable(face *Face, from, to int) {
	for i := from; i < to; i++ {
		r := p.runes[i]
		if invisible(r) {
			continue
		}
		if p.chars[i].level%2 == 1 && face.has(mirror(r)) {
			r = mirror(r)
		}
		m := face.metrics(r)
		g := Glyph{ID: m.id, Advance: m.advance}
		if face.bitmap != nil && i+1 < to && p.chars[i].level%2 == 0 {
			g.Advance += float32(face.bitmap.Kerning[[2]rune{r, p.runes[i+1]}]) * face.unit
		}
		if i > 0 && isCombining(r) && g.Advance > 0 {
			// Draw the mark over its base.
			g.DX = -g.Advance
			g.Advance = 0
		}
		p.add(g, face, i)
	}
}

// mirror returns the character that shows another in right-to-left text.
func mirror(r rune) rune {
	pairs := []rune("<>«»‹›≤≥≦≧≪≫∈∋⊂⊃⊆⊇")
	if i := slices.Index(pairs, r); i >= 0 {
		return pairs[i^1]
	}
	if properties, _ := xbidi.LookupRune(r); properties.IsBracket() {
		r, _ = utf8.DecodeRuneInString(xbidi.ReverseString(string(r)))
	}
	return r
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
		for cluster > from && isCombining(p.runes[cluster]) && !isBreakControl(p.runes[cluster]) {
			cluster--
		}
		p.add(Glyph{
			ID:      uint32(b.Info[i].Glyph),
			Advance: float32(pos.XAdvance) * face.unit,
			DX:      float32(pos.XOffset) * face.unit,
			DY:      -float32(pos.YOffset) * face.unit,
		}, face, cluster)
	}
	return true
}

func (p *paragraph) add(g Glyph, face *Face, cluster int) {
	c := &p.chars[cluster]
	g.Index = c.index
	g.Grapheme = c.grapheme
	g.Color = c.color
	g.Effects = c.effects
	g.face = c.face
	g.level = c.level
	if c.effects&Overstruck != 0 && face != nil && g.Advance > 0 {
		g.Advance += face.overstrikeRoom()
	}
	if c.tab {
		g.Advance *= spacesInTab
	}
	p.glyphs = append(p.glyphs, g)
	p.clusters = append(p.clusters, int32(cluster))
}
