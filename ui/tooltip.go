package ui

import (
	"cmp"

	"github.com/shoal/shoal/geom"
)

const tooltipDelay = 0.5 // seconds

// tooltip is the widget on which the player has paused.
type tooltip struct {
	key   id
	since float64
	frame uint64
}

// Tooltip shows text beside the last widget once the player has paused on that: with the
// mouse, with a finger held down, or with the focus. Such a long touch is no click.
func (c *Context) Tooltip(text string) {
	c.adoptLast("Tooltip")
	key := cmp.Or(c.last.id, c.part("Tooltip"))
	r := c.lastResponse()
	wanted := either(c.usingKeys, r.focused, r.hover && (c.active == 0 || c.queue.touch && !c.drag.started))
	if !wanted || text == "" || c.payload.source != 0 || c.popup.id != 0 || c.edit.busy() || c.tip.frame == c.frame {
		return
	}
	if c.tip.key != key || c.tip.frame != c.frame-1 {
		c.tip = tooltip{key: key, since: c.clock}
	}
	c.tip.frame = c.frame
	if c.clock-c.tip.since >= tooltipDelay {
		c.drag.spent = true
		c.drawTooltip(text)
	}
}

func (c *Context) drawTooltip(text string) {
	w := c.win
	t := &w.theme
	wasDisabled := c.disabled
	c.disabled = false // it may well say why its widget is off
	l := c.look(tooltipPart, response{})
	padding := cmp.Or(l.padding, 1.5*t.Gap)
	style := c.lettering(l, t.Text)
	style.Width = min(c.measure(text, style)+1, 16*style.Size, c.safe.Size().X-2*padding)
	size := geom.XY(style.Width, c.painter.fonts.Measure(text, style).Y).Add(geom.XY(2*padding, 2*padding))
	box := c.beside(c.last.rect.Grow(t.Gap/2), size, c.queue.touch) // a finger hides what is under it

	w.swapOverlay()
	c.drawPanel(tooltipPart, box)
	c.add(op{kind: paragraphOp, rect: box.Grow(-padding), text: text, style: style})
	w.swapOverlay()
	c.disabled = wasDisabled
}

// beside returns a box of a size under or over a widget, wherever it fits on the screen.
func (c *Context) beside(widget geom.Rect, size geom.Vec2, preferOver bool) geom.Rect {
	safe := c.safe.Move(c.win.origin().Scale(-1))
	fitsOver := widget.Min.Y-size.Y >= safe.Min.Y
	fitsUnder := widget.Max.Y+size.Y <= safe.Max.Y
	at := geom.XY(widget.Center().X-size.X/2, widget.Max.Y)
	if fitsOver && (preferOver || !fitsUnder) {
		at.Y = widget.Min.Y - size.Y
	}
	return within(safe, geom.RectAt(at, size))
}

// within returns r moved as little as puts it inside bounds. If it is too large, its top left shows.
func within(bounds, r geom.Rect) geom.Rect {
	last := bounds.Max.Sub(r.Size())
	return geom.RectAt(geom.XY(max(min(r.Min.X, last.X), bounds.Min.X), max(min(r.Min.Y, last.Y), bounds.Min.Y)), r.Size())
}
