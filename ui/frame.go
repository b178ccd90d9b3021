package ui

import "github.com/shoal/shoal/geom"

// frameState is what the pointer is doing to a window's frame.
type frameState struct{ collapse, close, edge response }

func (w *window) titleButton(right bool) geom.Rect {
	side := w.titleHeight()
	at := w.rect.Min
	if right {
		at.X = w.rect.Max.X - side
	}
	return geom.RectAt(at, geom.Vec2{X: side, Y: side})
}

// updateFrame lets the player collapse, close, widen and move a window.
func (c *Context) updateFrame(w *window) (f frameState) {
	if w.options.Bare || w.options.Menu {
		return f
	}
	f.collapse = c.hitTest(c.part("fold"), w.titleButton(false), w.rect)
	if f.collapse.activated {
		w.collapsed = !w.collapsed
	}
	if w.options.Open != nil {
		f.close = c.hitTest(c.part("close"), w.titleButton(true), w.rect)
		*w.options.Open = !f.close.activated
	}

	// Dragging the left edge resizes it, and dragging the title moves it.
	edge := w.body()
	edge.Max.X = edge.Min.X + w.theme.Padding/2
	f.edge = c.hitTest(c.part("edge"), edge, w.rect)
	if f.edge.held && c.drag.started {
		right := w.rect.Max.X
		w.width = max(right-max(c.now.pointer.X, 0), 8*w.theme.RowHeight)
		w.rect.Min.X = right - w.width
		w.moved = true
	}
	bar := geom.RectAt(w.rect.Min, geom.Vec2{X: w.width, Y: w.titleHeight()})
	r := c.hitTest(c.part("title"), bar, w.rect)
	if r.pressed {
		c.drag.grabOffset = c.now.pointer.Sub(w.rect.Min)
	}
	if r.held && c.drag.started {
		w.rect = geom.RectAt(c.now.pointer.Sub(c.drag.grabOffset), w.rect.Size())
		w.moved = true
	}
	return f
}

func (c *Context) drawFrame(w *window, f frameState, bar scroller) {
	t := &w.theme
	w.ops, w.chrome = w.chrome[:0], w.ops // so that the drawing helpers write the frame
	defer func() { w.ops, w.chrome = w.chrome, w.ops }()
	if !w.options.Bare {
		if !c.picture(c.look(windowPart, response{}), w.rect) {
			c.add(op{kind: shadowOp, rect: w.rect, size: t.Padding + t.Radius, color: t.Shadow})
			c.box(w.rect, 1.6*t.Radius, t.Window)
			c.outline(w.rect, 1.6*t.Radius, 1, t.Border)
		}
		c.drawTitle(w, f)
	}
	c.drawThumb(bar, float64(w.scroll), geom.Vec2{})
}

// drawMenuTitle centres a title, on a plaque if the theme has one.
func (c *Context) drawMenuTitle(bar geom.Rect, title string) {
	l := c.look(titlePart, response{})
	style := c.headingStyle(titlePart)
	bar.Min.Y += c.win.theme.Padding
	if title != "" && l.image != nil {
		c.picture(l, geom.RectAround(bar.Center(), geom.XY(min(c.measure(title, style)+2*l.padding, bar.Size().X), bar.Size().Y)))
	}
	c.text(bar.Move(l.textOffset), title, style, middle)
}

func (c *Context) drawTitle(w *window, f frameState) {
	t := &w.theme
	bar := geom.RectAt(w.rect.Min, geom.Vec2{X: w.width, Y: w.titleHeight()})
	if w.options.Menu {
		c.drawMenuTitle(bar, w.title)
		return
	}
	fold := chevronDown
	if w.collapsed {
		fold = chevronRight
	} else {
		c.box(geom.Rect{Min: geom.Vec2{X: bar.Min.X, Y: bar.Max.Y - 1}, Max: bar.Max}, 0, t.Border)
	}
	c.icon(w.titleButton(false), fold, either(f.collapse.hover, t.Text, t.Dim))
	if w.options.Open != nil {
		c.icon(w.titleButton(true), cross, either(f.close.hover, t.Danger, t.Dim))
	}
	if f.edge.hover || f.edge.held {
		c.box(geom.RectAt(w.body().Min, geom.Vec2{X: 2, Y: w.body().Size().Y - t.Radius}), 1, t.Accent)
	}
	c.text(inset(bar, w.titleHeight()), w.title, c.labelStyle(t.Text), left)
}
