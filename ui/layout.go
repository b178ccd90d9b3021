package ui

import "github.com/shoal/shoal/geom"

// layout hands out cells from the top down: a whole row each, or the columns
// that Row asked for.
type layout struct {
	width, gap float32
	indent     float32
	top        float32 // of the row being filled
	bottom     float32 // of all cells so far
	x          float32
	columns    []float32 // the widths of the row being filled
	used       int
}

func (l *layout) reset(width, gap float32) {
	*l = layout{width: width, gap: gap, bottom: -gap, columns: l.columns[:0]}
}

func (l *layout) height() float32 { return max(l.bottom, 0) }

func (l *layout) endRow() { l.columns, l.used = l.columns[:0], 0 }

// nextWidth returns the width of the next cell.
func (l *layout) nextWidth() float32 {
	if l.used < len(l.columns) {
		return l.columns[l.used]
	}
	return l.width - l.indent
}

func (l *layout) next(height float32) geom.Rect {
	if l.used == 0 {
		l.top = l.bottom + l.gap
		l.x = l.indent
	}
	cell := geom.RectAt(geom.Vec2{X: l.x, Y: l.top}, geom.Vec2{X: l.nextWidth(), Y: height})
	l.x = cell.Max.X + l.gap
	l.bottom = max(l.bottom, cell.Max.Y)
	l.used++
	if l.used >= len(l.columns) {
		l.endRow()
	}
	return cell
}

// Row sets the next widgets side by side, one for each width. A width above 1 is
// in the theme's units, one from 0 to 1 is a fraction of the row, and the columns
// of width 0 share what is left.
func (c *Context) Row(widths ...float32) {
	l := &c.window("Row").layout
	l.endRow()
	whole := l.width - l.indent - l.gap*float32(len(widths)-1)
	spare := whole
	flexible := float32(0)
	for _, w := range widths {
		if w <= 0 {
			w = 0
			flexible++
		} else if w <= 1 {
			w *= whole
		}
		spare -= w
		l.columns = append(l.columns, w)
	}
	for i, w := range l.columns {
		if w == 0 {
			l.columns[i] = max(spare, 0) / flexible
		}
	}
}

// Space leaves an empty cell of a height.
func (c *Context) Space(height float32) { c.window("Space").layout.next(height) }

// Separator draws a line across the next cell.
func (c *Context) Separator() {
	w := c.window("Separator")
	cell := w.layout.next(w.theme.Gap + 1)
	c.box(geom.RectAround(cell.Center(), geom.Vec2{X: cell.Size().X, Y: 1}), 0, w.theme.Border)
}

// labelShare is the part of a cell that a widget's label takes.
const labelShare = 0.38

// cell takes a row for a widget, draws the label at its left if there is one, and
// returns the widget with the rest of the row.
func (c *Context) cell(method, label string) (*Theme, item) {
	w := c.window(method)
	text, widget := c.identify(label)
	r := w.layout.next(w.theme.RowHeight)
	if text != "" {
		name := r
		r.Min.X += r.Size().X * labelShare
		name.Max.X = r.Min.X - w.theme.Gap
		c.text(name, text, w.theme.TextSize, left, either(w.options.Menu, w.theme.Text, w.theme.Dim))
	}
	return &w.theme, item{id: widget, label: label, rect: r}
}

// inset returns r with a margin taken off its left and right.
func inset(r geom.Rect, margin float32) geom.Rect {
	r.Min.X += margin
	r.Max.X -= margin
	return r
}
