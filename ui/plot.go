package ui

import "github.com/shoal/shoal/geom"

// Plot draws values as a line, the first at the left, with the label and the
// last value above it, or the value under the pointer. If lo equals hi, the range
// fits the values and takes in zero. The values are copied.
func (c *Context) Plot(label string, values []float32, lo, hi float32) {
	w := c.window("Plot")
	t := &w.theme
	text, widget := c.identify(label)
	cell := c.takeLine(t.RowHeight * 2.8)
	caption := inset(cell, 1.5*t.Gap)
	area := cell.Grow(-t.Gap)
	caption.Max.Y = caption.Min.Y + t.RowHeight
	area.Min.Y = caption.Max.Y
	c.plate(c.look(listPart, response{}), cell, t.Radius, t.Field)
	if len(values) == 0 {
		c.pair(caption, text, "", c.labelStyle(t.Dim), c.labelStyle(t.Text))
		return
	}
	if lo == hi {
		lo, hi = valueRange(values)
	}
	first := len(w.points)
	for i, v := range values {
		w.points = append(w.points, geom.Vec2{
			X: geom.Lerp(area.Min.X, area.Max.X, float32(i)/float32(max(len(values)-1, 1))),
			Y: geom.Lerp(area.Max.Y, area.Min.Y, clamp01((v-lo)/(hi-lo))),
		})
	}
	c.add(op{kind: curveOp, rect: area, points: w.points[first:], color: c.dimmed(t.Accent)})
	shown := len(values) - 1
	if at := c.now.pointer.Sub(w.origin()); c.now.over == w && cell.Contains(at) {
		shown = int(clamp01((at.X-area.Min.X)/area.Size().X)*float32(shown) + 0.5)
		c.box(geom.RectAround(w.points[first+shown], geom.Vec2{X: 6, Y: 6}), 3, t.Text)
	}
	c.pair(caption, text, c.format(widget, float64(values[shown]), either(hi-lo > 200, 0, 2)), c.labelStyle(t.Dim), c.labelStyle(t.Text))
}

// valueRange returns a range that holds zero and the finite values.
func valueRange(values []float32) (lo, hi float32) {
	for _, v := range values {
		if v-v == 0 {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return lo, hi
}
