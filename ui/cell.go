package ui

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
)

// Cell sizes and places one widget. Lengths are in the theme's units, and zero leaves each
// to the widget.
type Cell struct {
	Width, Height float32
	// Grow is its share of the room that is left along its box. Widgets with the same Grow
	// in an [Context.HBox] are equally wide. A column has room left only if it has a height.
	Grow float32
	// Align places it across its box, in place of the box's own Align.
	Align Align
}

// Next sets the cell of the next widget.
func (c *Context) Next(cell Cell) { c.window("Next").next = cell }

// Row sets the next widgets of a column side by side, one for each width. A width above 1
// is in the theme's units, one from 0 to 1 is a fraction of the row, and the columns of
// width 0 share what is left. It does nothing in an [Context.HBox] or a [Context.Grid].
func (c *Context) Row(widths ...float32) {
	if l := c.window("Row").layout; !l.horizontal && !l.grid {
		l.split(widths)
	}
}

// Space leaves a gap of a length along its box.
func (c *Context) Space(length float32) {
	size := geom.XY(0, length)
	if c.window("Space").layout.horizontal {
		size = geom.XY(length, 0)
	}
	c.takeCell(hugging, size)
}

// Spacer takes the room that is left along its box, and so pushes what follows to the end.
func (c *Context) Spacer() {
	c.window("Spacer").next.Grow = 1
	c.Space(0)
}

// Separator draws a line across its box.
func (c *Context) Separator() {
	w := c.window("Separator")
	w.next.Align = Stretch
	c.Space(w.theme.Gap + 1)
	cell := c.last.rect
	size := either(w.layout.horizontal, geom.XY(1, cell.Size().Y), geom.XY(cell.Size().X, 1))
	c.box(geom.RectAround(cell.Center(), size), 0, w.theme.Border)
}

// peekWidth returns the width that takeCell would give, for a widget whose height depends on it.
func (c *Context) peekWidth(f fit, natural float32) float32 {
	return c.win.layout.peek(&request{c.win.next, f, geom.XY(natural, 0)}).Size().X
}

// takeCell gives the next cell to a widget of a natural size, which is then the last widget.
func (c *Context) takeCell(f fit, natural geom.Vec2) geom.Rect {
	w := c.win
	q := request{w.next, f, natural}
	cell := w.layout.peek(&q)
	w.layout.advance(&q, cell)
	w.next = Cell{}
	c.last = lastWidget{rect: cell, firstOp: len(w.ops), firstItem: len(w.items)}
	return cell
}

// takeLine is takeCell for a widget that has no width of its own.
func (c *Context) takeLine(height float32) geom.Rect {
	return c.takeCell(filling, geom.XY(c.lineWidth(), height))
}

func (c *Context) lineWidth() float32 { return 0.75 * c.win.theme.Width }

// naturalWidth returns the width of a text, or zero where the layout has no use for that.
func (c *Context) naturalWidth(text string, style render.TextStyle) float32 {
	if !c.win.layout.measures && c.win.next.Align == Auto {
		return 0
	}
	return c.measure(text, style) + 1 // so that rounding cannot wrap it
}

// labelShare is the part of a cell that a widget's label takes.
const labelShare = 0.38

// labelled takes a line for a widget, draws the label at its left if there is one, and
// returns the widget with the rest of the line.
func (c *Context) labelled(method, label string, p part) (*Theme, item) {
	w := c.window(method)
	text, widget := c.identify(label)
	r := c.takeLine(w.theme.RowHeight)
	if text != "" {
		name := r
		r.Min.X += r.Size().X * labelShare
		name.Max.X = r.Min.X - w.theme.Gap
		c.text(name, text, c.labelStyle(either(w.options.Menu, w.theme.Text, w.theme.Dim)), left)
	}
	return &w.theme, item{id: widget, label: label, rect: r, part: p}
}

// inset returns r with a margin taken off its left and right.
func inset(r geom.Rect, margin float32) geom.Rect {
	r.Min.X += margin
	r.Max.X -= margin
	return r
}

// intersect returns what two boxes share. If that is nothing, it contains no point.
func intersect(a, b geom.Rect) geom.Rect {
	return geom.Rect{
		Min: geom.XY(max(a.Min.X, b.Min.X), max(a.Min.Y, b.Min.Y)),
		Max: geom.XY(min(a.Max.X, b.Max.X), min(a.Max.Y, b.Max.Y)),
	}
}
