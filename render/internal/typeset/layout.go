package typeset

import (
	"slices"

	"github.com/shoal/shoal/draw"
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
	Index      int32      // the first byte of its cluster in the text
	Grapheme   int32      // how many graphemes of the text come before its cluster
	Color      draw.Color // zero unless markup gives one
	Effects    Effects
	face       uint8 // within the family
	level      uint8
}

func (g Glyph) rightToLeft() bool { return g.level%2 == 1 }

// Glyphs returns the glyphs of a line, from left to right.
func (l *Layout) Glyphs(line Line) []Glyph { return l.glyphs[line.from:line.to] }

// addLine appends a line of glyphs in reading order, and a hyphen unless that is nil.
func (l *Layout) addLine(glyphs []Glyph, hyphen *Glyph, start, end int32) {
	line := Line{Start: start, End: end, from: int32(len(l.glyphs))}
	l.glyphs = append(l.glyphs, glyphs...)
	if hyphen != nil {
		l.glyphs = append(l.glyphs, *hyphen)
	}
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
