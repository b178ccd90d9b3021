package ui

import "github.com/shoal/shoal/geom"

// payload is what the player has picked up.
type payload struct {
	source  id // zero if nothing is carried
	window  *window
	kind    string
	value   int
	byKeys  bool
	ghost   []op      // the source's pictures and text
	grip    geom.Vec2 // the middle of the source, among those ops
	dropped bool      // it is let go in this frame
}

// Drag lets the player pick up the last widget, and carry a value of a kind to a
// [Context.Drop]. It reports whether that widget is being carried.
//
// A mouse or a finger drags it. With keys or a gamepad, [GrabAction] picks it up, the focus
// carries it, [GrabAction] or [AcceptAction] puts it down, and [BackAction] puts it back.
func (c *Context) Drag(kind string, value int) bool {
	c.adoptLast("Drag")
	w := c.win
	if c.disabled || c.last.firstItem == len(w.items) {
		return false
	}

	// A box is picked up by any widget in it.
	picked := false
	for i := range w.items[c.last.firstItem:] {
		it := &w.items[c.last.firstItem+i]
		it.source = true
		if c.active == it.id {
			c.drag.idle = false
			picked = picked || c.drag.started && !c.drag.carried
		}
	}
	byKeys := c.now.grab && c.lastResponse().focused
	first := &w.items[c.last.firstItem]
	if c.payload.source == 0 && (picked || byKeys) {
		c.payload = payload{source: first.id, window: w, kind: kind, value: value, byKeys: byKeys, ghost: c.payload.ghost}
		c.payload.dropped = c.now.released
		c.drag.spent = true
		c.drag.carried = true
		c.play(first.skin, pressed)
	}
	if c.payload.source != first.id {
		return false
	}
	c.liftGhost()
	return true
}

// liftGhost copies what the last widget shows, and leaves a faint one in its place.
func (c *Context) liftGhost() {
	c.payload.grip = c.last.rect.Center()
	c.payload.ghost = c.payload.ghost[:0]
	for i := c.last.firstOp; i < len(c.win.ops); i++ {
		switch o := &c.win.ops[i]; o.kind {
		case imageOp, textOp, paragraphOp, customOp:
			c.payload.ghost = append(c.payload.ghost, *o)
			o.color = o.color.Fade(0.3)
			o.style.Color = o.style.Color.Fade(0.3)
			o.style.Outline = 0
		}
	}
}

// Drop makes the last widget or box a place for what is carried, if that is of a kind. In
// the frame in which it is put down there, Drop returns the value given to [Context.Drag].
func (c *Context) Drop(kind string) (value int, dropped bool) {
	c.adoptLast("Drop")
	w := c.win
	k := &c.payload
	if k.source == 0 || k.kind != kind || k.source == c.last.id {
		return 0, false
	}
	if c.disabled || c.last.firstItem == len(w.items) { // a widget that was disabled is no item
		return 0, false
	}
	over := c.pointerIn(c.last.rect.Move(w.origin()), c.clip())
	if k.byKeys {
		over = c.lastResponse().focused
	}
	if !over {
		return 0, false
	}
	if !k.dropped {
		c.focusRing(focusPart, c.last.rect, response{highlighted: !k.byKeys})
		return 0, false
	}
	k.source = 0
	if c.last.id != 0 {
		w.focus = c.last.id
	}
	c.play(w.items[c.last.firstItem].skin, pressed)
	return k.value, true
}

// steerCarry gives this frame's input to what is carried, ahead of the widgets.
func (c *Context) steerCarry() {
	k := &c.payload
	now := &c.now
	switch {
	case k.source == 0:
		// One key may both accept and grab. It grabs what can be carried.
		if now.grab && c.keyboard != nil && c.keyboard.focused().source {
			now.accept = false
		}
		return
	case now.back, now.pressed:
		k.source = 0
	case k.byKeys:
		k.dropped = now.accept || now.grab
	default:
		k.dropped = now.released
	}
	now.accept = false
	now.grab = false
	now.back = false
}

// ghostShift returns how far the ghost's ops are moved to be on the screen.
func (c *Context) ghostShift() geom.Vec2 {
	at := c.now.pointer
	if w := c.payload.window; c.payload.byKeys {
		lift := w.theme.RowHeight / 3
		at = w.focused().rect.Center().Add(w.origin()).Add(geom.XY(lift, -lift))
	}
	return at.Sub(c.payload.grip)
}
