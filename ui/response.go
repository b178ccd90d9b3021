package ui

import (
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// Response is what the player is doing to a widget.
type Response struct {
	Hovered bool // the pointer is on it
	Focused bool // it has the keyboard and gamepads
	Held    bool // the pointer was pressed on it, and is still down
	Clicked bool // it was clicked, tapped or accepted in this frame
	// Box is where it is, in logical pixels of the screen.
	Box geom.Rect
}

// lastWidget is the widget or box that was added last, to which a tooltip or a drag applies.
type lastWidget struct {
	id                 id // zero if it is no item
	rect               geom.Rect
	response           response
	firstOp, firstItem int // its own are these and all after them
}

// Last returns the state of the widget or box that was added last.
func (c *Context) Last() Response {
	c.window("Last")
	r := c.lastResponse()
	return Response{Hovered: r.hover, Focused: r.highlighted, Held: r.held, Clicked: r.activated, Box: c.toScreen(c.win, c.last.rect)}
}

// lastResponse takes a box to be focused if a widget in it is.
func (c *Context) lastResponse() response {
	w := c.win
	r := c.last.response
	if c.last.id == 0 || c.disabled {
		r.hover = c.pointerIn(c.last.rect.Move(w.origin()), c.clip())
		r.focused = c.keyboard == w && slices.ContainsFunc(w.items[c.last.firstItem:], func(it item) bool { return it.id == w.focus })
		r.highlighted = r.focused
	}
	return r
}

// adoptLast makes the last widget an item if it only shows something, so that every
// device can reach it.
func (c *Context) adoptLast(method string) {
	w := c.window(method)
	if c.last.id == 0 && c.last.firstItem == len(w.items) {
		r := c.interact(item{id: c.part(method), rect: c.last.rect, part: customPart})
		c.focusRing(customPart, c.last.rect, r)
	}
}

// Focus gives the focus to the last widget, or to the first in the last box, and scrolls to
// it. Call it once, as a page opens: called in every frame, it keeps the focus there.
func (c *Context) Focus() {
	if w := c.window("Focus"); c.last.firstItem < len(w.items) {
		w.focus = w.items[c.last.firstItem].id
		w.refocused = true
	}
}

// Step takes this frame's step of the keys or a gamepad for the last widget, if that has
// the focus. It returns -1, 0 or 1 for each direction that is asked for. A step in another
// direction moves the focus as usual.
func (c *Context) Step(sideways, upAndDown bool) geom.Vec2 {
	c.window("Step")
	step := c.now.step
	if !c.last.response.focused || !either(step.X != 0, sideways, upAndDown) {
		return geom.Vec2{}
	}
	c.now.step = geom.Vec2{}
	return step
}

// Custom takes a cell of a height, and has paint fill it when the frame is drawn. The list
// is clipped to the cell. It is a widget like any other: see [Context.Last] for its state,
// [Context.Step] for the keys, and [Context.Next] for its width.
//
// It reports whether the cell is held, and where, from (0, 0) at its top left to (1, 1).
// Accepting it by a key or a gamepad holds its middle for one frame.
func (c *Context) Custom(label string, height float32, paint func(l *draw.List, cell geom.Rect)) (at geom.Vec2, held bool) {
	w := c.window("Custom")
	_, widget := c.identify(label)
	cell := c.takeLine(height)
	r := c.interact(item{id: widget, label: label, rect: cell, part: customPart, drags: true})
	c.picture(c.look(customPart, r), cell)
	if paint != nil {
		c.add(op{kind: customOp, rect: cell, paint: paint})
	}
	c.focusRing(customPart, cell, r)
	if r.activated && !r.held {
		return geom.XY(0.5, 0.5), true
	}
	p := c.now.pointer.Sub(w.origin()).Sub(cell.Min)
	return geom.XY(clamp01(p.X/cell.Size().X), clamp01(p.Y/cell.Size().Y)), r.held
}
