package ui

import (
	"cmp"

	"github.com/shoal/shoal/geom"
)

// popupRows is the most choices that a drop-down shows without scrolling.
const popupRows = 8

// popup is the one open drop-down. While it is open, it has all the input.
type popup struct {
	id      id
	window  *window
	frame   uint64 // the last in which it chose to stay open
	cursor  int
	running bool // its own code is testing the pointer

	// What this frame's keys asked of it.
	step          int
	accept, leave bool
}

// steerPopup gives this frame's keys to an open drop-down, ahead of the widgets.
func (c *Context) steerPopup() {
	if c.popup.id == 0 {
		return
	}
	now := &c.now
	c.popup.step = int(now.step.Y)
	c.popup.accept = now.accept
	c.popup.leave = now.back || now.tab != 0
	now.step = geom.Vec2{}
	now.accept = false
	now.grab = false
	now.back = false
}

// Dropdown shows the item that is chosen, and opens a list of them all. It keeps the index
// in *chosen, and reports whether that changed.
func (c *Context) Dropdown(label string, chosen *int, items ...Item) bool {
	t, it := c.labelled("Dropdown", label, dropdownPart)
	r := c.interact(it)
	old := *chosen
	if c.popup.id == it.id {
		c.runPopup(it, chosen, items)
	} else if r.activated && len(items) > 0 {
		c.popup = popup{id: it.id, window: c.win, frame: c.frame, cursor: min(max(old, 0), len(items)-1)}
		c.stateOf(it.id).row = 0
	}

	l, style := c.buttonFace(it, r)
	inner := inset(it.rect, cmp.Or(l.padding, 1.5*t.Gap)).Move(l.textOffset)
	arrow := inner
	arrow.Min.X = arrow.Max.X - t.TextSize
	inner.Max.X = arrow.Min.X - t.Gap
	c.icon(arrow, chevronDown, style.Color)
	if *chosen >= 0 && *chosen < len(items) {
		shown := items[*chosen]
		shown.Detail = ""
		c.drawItem(inner, shown, style)
	}
	return *chosen != old
}

// runPopup applies the input to an open list, and draws it over the windows.
func (c *Context) runPopup(it item, chosen *int, items []Item) {
	w := c.win
	p := &c.popup
	if len(items) == 0 || c.disabled {
		return
	}
	v := c.newListView(it.id, popupPart, min(len(items), popupRows), len(items))
	v.frame = c.beside(it.rect, geom.XY(it.rect.Size().X, v.outerHeight()), false)
	p.running = true
	defer func() { p.running = false }()

	// Move the cursor by the pointer or by a step, which wraps round.
	r := c.hitTest(it.id+2*scrollID, v.rows().Move(w.origin()), c.clip())
	c.drag.idle = c.drag.idle || r.pressed
	before := p.cursor
	if r.hover && (c.now.moved || r.pressed) {
		p.cursor = v.rowAt(c.now.pointer.Y - w.origin().Y)
		v.row = p.cursor + 1 // it is in sight already
	}
	p.cursor = (min(p.cursor, v.n-1) + p.step + v.n) % v.n
	if p.cursor != before {
		c.play(c.skin(rowPart), focused)
	}
	c.scrollList(v, p.cursor)

	// It stays open only if this frame is noted in p, so each early return closes it.
	outside := c.now.pressed && !v.frame.Move(w.origin()).Contains(c.now.pointer)
	switch {
	case r.activated || p.accept:
		*chosen = p.cursor
		c.play(c.skin(rowPart), pressed)
		return
	case outside || p.leave:
		return
	}
	p.frame = c.frame
	w.swapOverlay()
	c.drawPanel(popupPart, v.frame)
	c.drawRows(v, p.cursor, -1, func(i int) Item { return items[i] })
	w.swapOverlay()
}
