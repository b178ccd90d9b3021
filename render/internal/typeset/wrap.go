package typeset

import (
	"math"
	"unicode"

	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// fitTolerance, in ems, lets a text fit in exactly its measured width despite rounding.
// It is a quarter of a pixel at MaxSize.
const fitTolerance = 1e-3

const (
	// wrapEm is the length of an em in the line wrapper's whole numbers.
	wrapEm = 4096
	// maxUnits is how much of a paragraph the wrapper gets at once, and so the most clusters
	// in a wrapped line. The wrapper's memory is large for each, and its time for a line
	// grows with the square of the line's length.
	maxUnits = 4096
)

// wrapper breaks paragraphs into lines with go-text's line wrapper.
//
// That is given a paragraph in reading order, as units of one rune and one advance: a
// cluster, a row of spaces, or a character that only says where lines may break. So no break
// can fall within a cluster, and the runes can be tailored without changing what is drawn.
type wrapper struct {
	lines    shaping.LineWrapper
	runes    []rune
	advances []shaping.Glyph
	starts   []position // of each unit, and then of the end of the last
	run      [1]shaping.Output
}

// position is a place in a paragraph.
type position struct{ rune, glyph int }

// wrap adds the lines of a shaped paragraph to a layout. A width of zero means no limit.
func (w *wrapper) wrap(l *Layout, p *paragraph, family *Family, width float32) {
	if width <= 0 || p.width() <= width+fitTolerance {
		l.addLine(p.glyphs, nil, p.start, p.end)
		return
	}
	limit := fixed.Int26_6(min(float64(width+fitTolerance)*wrapEm, math.MaxInt32/2))
	for at := (position{}); at.rune < len(p.runes); {
		w.fill(p, family, at)
		at = w.breakLines(l, p, family, limit)
	}
}

// fill makes the units of a paragraph from a place on.
func (w *wrapper) fill(p *paragraph, family *Family, at position) {
	w.runes = w.runes[:0]
	w.advances = w.advances[:0]
	w.starts = w.starts[:0]
	var pen float64 // advances are differences of its rounded places, so errors do not add up
	for ; at.rune < len(p.runes); at.rune++ {
		r := p.runes[at.rune]
		var advance fixed.Int26_6
		if len(w.runes) == 0 || p.startsUnit(at) {
			if len(w.runes) >= maxUnits {
				break
			}
			// A line that ends at a soft hyphen needs room for a hyphen. One that goes on
			// gets the room back from the next unit.
			if len(w.runes) > 0 && p.chars[at.rune].afterHyphen && !isSpace(r) && at.glyph > 0 {
				hyphen := p.hyphen(family, at.glyph-1)
				advance = -fixed.Int26_6(hyphen.Advance * wrapEm)
				w.addUnit(softHyphen, at)
				w.advances[len(w.advances)-1].Advance = -advance
			}
			w.addUnit(r, at)
		}
		advance -= fixed.Int26_6(math.Round(pen))
		for ; at.glyph < len(p.glyphs) && int(p.clusters[at.glyph]) <= at.rune; at.glyph++ {
			pen += float64(p.glyphs[at.glyph].Advance) * wrapEm
		}
		w.advances[len(w.advances)-1].Advance += advance + fixed.Int26_6(math.Round(pen))
	}
	w.starts = append(w.starts, at)
}

func (w *wrapper) addUnit(r rune, at position) {
	unit := shaping.Glyph{ClusterIndex: len(w.runes), RuneCount: 1, GlyphCount: 1} //nolint:staticcheck // there is no other way to set them
	if !isSpace(r) {
		unit.Width = 1 // a unit with no ink may hang past the end of its line
	}
	if r >= 0x1100 && unicode.Is(unicode.Hangul, r) {
		r = 'a' // Korean words stay whole, as readers of Korean expect on a screen
	}
	w.runes = append(w.runes, r)
	w.advances = append(w.advances, unit)
	w.starts = append(w.starts, at)
}

// breakLines adds the lines of the units, and returns where it stopped. If the paragraph
// goes on past the units, their last line may be unfinished, and is left for the next round.
func (w *wrapper) breakLines(l *Layout, p *paragraph, family *Family, limit fixed.Int26_6) position {
	count := len(w.runes)
	w.run[0] = shaping.Output{Glyphs: w.advances, Runes: shaping.Range{Count: count}}
	w.lines.Prepare(shaping.WrapConfig{DisableTrailingWhitespaceTrim: true}, w.runes, shaping.NewSliceIterator(w.run[:]))
	for from := 0; from < count; {
		room := limit
		if from > 0 && w.runes[from-1] == softHyphen {
			room -= w.advances[from-1].Advance // which this line's first unit gives back
		}
		line, done := w.lines.WrapNextLineF(room)
		next := line.NextLine
		if done {
			next = count
		}
		if next == count && from > 0 && w.starts[count].rune < len(p.runes) {
			return w.starts[from]
		}
		if next > from {
			w.addLine(l, p, family, from, next)
			from = next
		}
	}
	return w.starts[count]
}

// addLine adds the line of some units. The spaces at a wrap belong to neither line.
func (w *wrapper) addLine(l *Layout, p *paragraph, family *Family, from, to int) {
	if isSpace(w.runes[to-1]) {
		to--
	}
	start, end := w.starts[from], w.starts[to]
	var hyphen *Glyph
	if to > from && w.runes[to-1] == softHyphen {
		hyphen = new(p.hyphen(family, end.glyph-1))
	}
	l.addLine(p.glyphs[start.glyph:end.glyph], hyphen, p.byteAt(start.rune), p.byteAt(end.rune))
}

func (p *paragraph) byteAt(rune int) int32 {
	if rune < len(p.chars) {
		return p.chars[rune].index
	}
	return p.end
}

func (p *paragraph) width() (sum float32) {
	for i := range p.glyphs {
		sum += p.glyphs[i].Advance
	}
	return sum
}

func (p *paragraph) startsUnit(at position) bool {
	r := p.runes[at.rune]
	switch {
	case isBreakControl(r):
		return true
	case isCombining(r), isSpace(r) && isSpace(p.runes[at.rune-1]):
		return false
	}
	return at.glyph < len(p.glyphs) && int(p.clusters[at.glyph]) == at.rune
}

func isSpace(r rune) bool { return r == ' ' || r == '\u3000' }

// isBreakControl is true of ZERO WIDTH SPACE and WORD JOINER.
func isBreakControl(r rune) bool { return r == '\u200b' || r == '\u2060' }

// hyphen returns the hyphen that would end a line after a glyph.
func (p *paragraph) hyphen(family *Family, glyph int) Glyph {
	g := p.glyphs[glyph]
	g.face = family.pick('-')
	g.Effects &^= Icon
	if g.Effects&(bold|Overstruck) != 0 {
		g.Effects = family.embolden(g.face, '-', g.Effects&^Overstruck|bold)
	}
	m := family.FaceOf(&g).metrics('-')
	g.ID = m.id
	g.Advance = m.advance
	g.DX, g.DY = 0, 0
	return g
}
