package ui

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// item is a widget that can be pointed at and focused.
type item struct {
	id     id
	label  string
	rect   geom.Rect // in the window's content
	part   part
	field  bool // it takes typing
	drags  bool // it has a use for a drag, which then scrolls nothing
	source bool // it can be picked up

	// These are set as it is registered.
	skin *skin
	area int
}

// drag is the pointer's travel since it was pressed.
type drag struct {
	from       geom.Vec2
	started    bool      // it has gone too far to be a click
	idle       bool      // the active widget has no use for it, so it may scroll
	spent      bool      // it has picked something up or shown a tooltip, so its release is no click
	carried    bool      // it has picked something up, and cannot again
	startValue float64   // the active widget's value at the press
	grabOffset geom.Vec2 // where a window or a handle was caught
}

const dragThreshold = 4

// response is what happened to a widget in this frame.
type response struct {
	hover, held bool
	pressed     bool // the pointer came down on it
	activated   bool // clicked or accepted
	focused     bool // it has the keyboard
	highlighted bool // and should show that
	selected    bool // it is the chosen tab, row or slot
}

// interact registers a widget, and works out what the player did to it.
func (c *Context) interact(it item) response {
	w := c.win
	it.skin = c.skin(it.part)
	it.area = w.area
	c.last.id = it.id
	c.last.rect = it.rect
	box := it.rect.Move(w.origin())
	if c.disabled {
		if c.now.pressed && c.pointerIn(box, c.clip()) {
			c.play(it.skin, disabled)
		}
		return response{}
	}
	w.items = append(w.items, it)
	r := c.hitTest(it.id, box, c.clip())
	if r.pressed {
		c.drag.idle = !it.drags
	}
	if r.hover && c.now.moved && c.hovered != it.id && !c.queue.touch {
		c.play(it.skin, hovered)
	}
	if r.hover {
		c.nowHovered = it.id
	}

	// In a menu the focus follows the mouse.
	if r.pressed || r.hover && c.now.moved && w.options.Menu && c.edit.id == 0 {
		w.focus = it.id
	}
	r.focused = c.keyboard == w && w.focus == it.id
	r.highlighted = r.focused || c.keyboard == nil && w.options.Menu && len(w.items) == 1
	if r.focused && c.now.accept && c.edit.id != it.id {
		r.activated = true
		c.now.accept = false
	}
	if r.activated {
		c.play(it.skin, pressed)
	}
	c.last.response = r
	return r
}

// clip returns the part of the screen in which the next widget can show.
func (c *Context) clip() geom.Rect {
	w := c.win
	switch {
	case c.popup.running:
		return geom.Rect{Max: c.screen}
	case w.area == 0:
		return w.body()
	}
	return intersect(w.body(), w.areas[w.area].clip.Move(w.origin()))
}

// pointerIn reports whether the pointer is on the part of a screen box within clip.
func (c *Context) pointerIn(box, clip geom.Rect) bool {
	now := &c.now
	return now.over == c.win && box.Contains(now.pointer) && clip.Contains(now.pointer) && (c.popup.id == 0 || c.popup.running)
}

// hitTest works out what the pointer did to the part of a screen box within clip.
func (c *Context) hitTest(widget id, box, clip geom.Rect) response {
	now := &c.now
	inside := c.pointerIn(box, clip)
	var r response
	if inside && now.pressed && c.active == 0 {
		c.active = widget
		r.pressed = true
	}
	r.held = c.active == widget
	r.hover = inside && (r.held || c.active == 0)
	if r.held && now.pointer.Sub(c.drag.from).Len() > dragThreshold {
		c.drag.started = true
	}
	r.activated = r.held && inside && now.released && !c.drag.spent
	return r
}

// takeStepX takes this frame's step left (-1) or right (1) for a focused widget.
func (c *Context) takeStepX(r response) int {
	if !r.focused || c.edit.id != 0 {
		return 0
	}
	x := int(c.now.step.X)
	c.now.step.X = 0
	if x != 0 {
		c.play(c.win.items[len(c.win.items)-1].skin, pressed)
	}
	return x
}

// Back reports whether the player asked to leave the window being built, with
// Escape or a gamepad's east button.
func (c *Context) Back() bool {
	back := c.now.back && c.keyboard == c.window("Back") && c.edit.id == 0
	c.now.back = c.now.back && !back
	return back
}

func (w *window) focusIndex() int {
	return slices.IndexFunc(w.items, func(it item) bool { return it.id == w.focus })
}

func (w *window) focused() item {
	if i := w.focusIndex(); i >= 0 {
		return w.items[i]
	}
	return item{}
}

func (w *window) itemAt(at geom.Vec2) item {
	at = at.Sub(w.origin())
	for _, it := range w.items {
		if it.rect.Contains(at) && w.areas[it.area].clip.Contains(at) {
			return it
		}
	}
	return item{}
}
