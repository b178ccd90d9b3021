package ui

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// item is a widget that can be pointed at and focused.
type item struct {
	id    id
	label string
	rect  geom.Rect // in the window's content
	field bool      // it takes typing
}

// drag is the pointer's travel since it was pressed.
type drag struct {
	from       geom.Vec2
	started    bool      // it has gone too far to be a click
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
}

// interact registers a widget, and works out what the player did to it.
func (c *Context) interact(it item) response {
	w := c.win
	if c.disabled {
		return response{}
	}
	w.items = append(w.items, it)
	r := c.hitTest(it.id, it.rect.Move(w.origin()), w.body())
	if r.pressed || r.hover && c.now.moved && w.options.Menu && c.edit.id == 0 {
		w.focus = it.id
	}
	r.focused = c.keyboard == w && w.focus == it.id
	r.highlighted = r.focused || c.keyboard == nil && w.options.Menu && len(w.items) == 1
	if r.focused && c.now.accept && c.edit.id != it.id {
		r.activated = true
		c.now.accept = false
	}
	return r
}

// hitTest works out what the pointer did to the part of a screen box within clip.
func (c *Context) hitTest(widget id, box, clip geom.Rect) response {
	now := &c.now
	inside := now.over == c.win && box.Contains(now.pointer) && clip.Contains(now.pointer)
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
	r.activated = r.held && inside && now.released
	return r
}

// takeStepX takes this frame's step left (-1) or right (1) for a focused widget.
func (c *Context) takeStepX(r response) int {
	if !r.focused || c.edit.id != 0 {
		return 0
	}
	x := int(c.now.step.X)
	c.now.step.X = 0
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
	for _, it := range w.items {
		if it.rect.Move(w.origin()).Contains(at) {
			return it
		}
	}
	return item{}
}

// navigate moves the focus by the step or tab that no widget used.
func (c *Context) navigate(w *window) {
	n := len(w.items)
	at := w.focusIndex()
	if c.keyboard == w && c.now.back && !w.options.Menu {
		c.keyboard = nil
	}

	// Choose the item to focus.
	switch {
	case n == 0:
		return
	case at < 0:
		at = 0
	case c.keyboard != w:
		return
	case c.now.tab != 0:
		at = (at + c.now.tab + n) % n
	case c.now.step != geom.Vec2{} && c.edit.id == 0:
		at = neighbour(w.items, at, c.now.step)
	default:
		return
	}
	w.focus = w.items[at].id
	if c.keyboard != w {
		return
	}

	// Tab into a field begins typing there.
	if c.now.tab != 0 && w.items[at].field {
		c.edit.pending = w.focus
	}
	w.reveal(w.items[at].rect)
}

// neighbour returns the item that lies next in a direction. Up and down wrap
// round; left and right stay in the row.
func neighbour(items []item, from int, direction geom.Vec2) int {
	// The distance along the direction counts first, and that across it breaks ties. An
	// item behind is taken only if none is ahead, and then the farthest wins.
	const rowWeight, wrapCost = 1e3, 1e9
	here := items[from].rect
	best := from
	minCost := 0.0
	for i, it := range items {
		d := it.rect.Min.Sub(here.Min)
		sameRow := it.rect.Min.Y < here.Max.Y && here.Min.Y < it.rect.Max.Y
		along := float64(d.Dot(direction))
		if sameRow != (direction.X != 0) || sameRow && along <= 0 {
			continue
		}
		cost := along*rowWeight + float64(geom.Abs(d.Cross(direction)))
		if along < 0 {
			cost += wrapCost
		}
		if best == from || cost < minCost {
			best = i
			minCost = cost
		}
	}
	return best
}
