package typeset

import (
	"slices"
	"unicode"

	"github.com/go-text/typesetting/segmenter"
)

// Layout is a text as lines of glyphs. It has at least one line.
type Layout struct {
	Lines  []Line
	glyphs []Glyph
	Width  float32 // of the widest line
}

// Line is a row of a layout.
type Line struct {
	Width      float32
	Start, End int32 // its bytes of the text, without the line end or the spaces at a wrap
	from, to   int32 // its glyphs
}

// Glyph is a glyph in its line.
type Glyph struct {
	X, Advance float32 // the stretch of the line that it takes
	DX, DY     float32 // from that place on the baseline to where it is drawn
	ID         uint32
	Index      int32 // the first byte of its cluster in the text
	Face       uint8 // within the family
	level      uint8
}

func (g Glyph) rightToLeft() bool { return g.level%2 == 1 }

// Glyphs returns the glyphs of a line, from left to right.
func (l *Layout) Glyphs(line Line) []Glyph { return l.glyphs[line.from:line.to] }

// add appends a shaped paragraph, which spans the given bytes, in lines no wider
// than width. A width of zero means no limit.
func (l *Layout) add(p *paragraph, breaks *segmenter.Segmenter, width float32, start, end int) {
	if width <= 0 || p.width(0, len(p.glyphs)) <= width+fitTolerance {
		l.addLine(p.glyphs, int32(start), int32(end))
		return
	}
	p.findBreaks(breaks)
	for from := 0; from < len(p.glyphs); {
		next := p.fit(from, width)
		// The spaces at a wrap belong to neither line.
		to := next
		for to > from && p.isSpace(to-1) {
			to--
		}
		stop := int32(end)
		if to < len(p.glyphs) {
			stop = p.glyphs[to].Index
		}
		l.addLine(p.glyphs[from:to], p.glyphs[from].Index, stop)
		from = next
	}
}

// fitTolerance, in ems, lets a text fit in exactly its measured width despite rounding.
// It is a quarter of a pixel at MaxSize.
const fitTolerance = 1e-3

func (p *paragraph) width(from, to int) (sum float32) {
	for _, g := range p.glyphs[from:to] {
		sum += g.Advance
	}
	return sum
}

func (p *paragraph) isSpace(glyph int) bool {
	r := p.runes[p.clusters[glyph]]
	return r == ' ' || r == '\u3000'
}

// findBreaks marks where Unicode lets a line start, except that Korean words are
// kept whole, as readers of Korean expect on a screen.
func (p *paragraph) findBreaks(breaks *segmenter.Segmenter) {
	breaks.Init(p.runes)
	for it := breaks.LineIterator(); it.Next(); {
		if i := it.Line().Offset; i > 0 {
			before, after := p.runes[i-1], p.runes[i]
			korean := unicode.Is(unicode.Hangul, before) || unicode.Is(unicode.Hangul, after)
			p.chars[i].breakable = !korean || !inWord(before) || !inWord(after)
		}
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// fit returns the first glyph of the line after the one that starts at from. A
// word that is wider than a line is cut between clusters.
func (p *paragraph) fit(from int, width float32) int {
	var x float32
	word, cluster := from, from // where the latest of each starts
	for i := from; i < len(p.glyphs); i++ {
		if i > from && p.clusters[i] != p.clusters[i-1] && !isCombining(p.runes[p.clusters[i]]) {
			cluster = i
			if p.chars[p.clusters[i]].breakable {
				word = i
			}
		}
		x += p.glyphs[i].Advance
		if x <= width+fitTolerance || p.isSpace(i) {
			continue
		}
		if word > from {
			return word
		}
		if cluster > from {
			return cluster
		}
	}
	return len(p.glyphs)
}

func (l *Layout) addLine(glyphs []Glyph, start, end int32) {
	line := Line{Start: start, End: end, from: int32(len(l.glyphs))}
	l.glyphs = append(l.glyphs, glyphs...)
	line.to = int32(len(l.glyphs))
	glyphs = l.Glyphs(line)
	reorder(glyphs)
	for i := range glyphs {
		glyphs[i].X = line.Width
		line.Width += glyphs[i].Advance
	}
	l.Lines = append(l.Lines, line)
	l.Width = max(l.Width, line.Width)
}

// reorder turns reading order into order on the screen, by rule L2 of the
// Unicode bidirectional algorithm.
func reorder(glyphs []Glyph) {
	var top uint8
	for _, g := range glyphs {
		top = max(top, g.level)
	}
	for level := top; level > 0; level-- {
		for from := 0; from < len(glyphs); from++ {
			to := from
			for to < len(glyphs) && glyphs[to].level >= level {
				to++
			}
			slices.Reverse(glyphs[from:to])
			from = to
		}
	}
}

// Caret returns the line, and the place along it, of a caret before a byte.
func (l *Layout) Caret(index int) (row int, x float32) {
	for row+1 < len(l.Lines) && int(l.Lines[row+1].Start) <= index {
		row++
	}
	// Find the last cluster that starts at or before the byte. The caret is on its
	// leading edge, or at the end of the line on its trailing edge.
	line := l.Lines[row]
	best := int32(-1)
	for _, g := range l.Glyphs(line) {
		if g.Index > best && int(g.Index) <= index {
			best = g.Index
			x = g.X
			if g.rightToLeft() != (index >= int(line.End)) {
				x += g.Advance
			}
		}
	}
	return row, x
}

// IndexAt returns the byte whose caret is nearest to a place along a line.
func (l *Layout) IndexAt(row int, x float32) int {
	line := l.Lines[row]
	// Start from the end of the line, and then try the leading edge of each glyph.
	_, end := l.Caret(int(line.End))
	best := line.End
	minDistance := max(end-x, x-end)
	if row+1 < len(l.Lines) && l.Lines[row+1].Start == line.End { // cut within a word
		minDistance = max(line.Width-x, x-line.Width)
	}
	for _, g := range l.Glyphs(line) {
		edge := g.X
		if g.rightToLeft() {
			edge += g.Advance
		}
		if d := max(edge-x, x-edge); d < minDistance && g.Advance > 0 {
			best = g.Index
			minDistance = d
		}
	}
	return int(best)
}
