package ui

import (
	"slices"
	"unicode"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// The actions that work a menu. They can be rebound, and played from an input
// file, like any others.
const (
	MoveAction   = "ui_move"
	AcceptAction = "ui_accept"
	BackAction   = "ui_back"
	GrabAction   = "ui_grab"
)

const (
	repeatDelay = 0.4 // seconds
	repeatEvery = 0.06
	maxEvents   = 1024
)

// An event is a device's input as the widgets understand it.
//
// Input must be claimed before the frame's ticks, but widgets run after them.
// So take decides from the last frame's layout, and queues events. A frame
// then acts on one click or step of them, so that each meets the layout which
// the one before it left, however slow the frames are.
type event struct {
	kind      eventKind
	at        geom.Vec2 // the pointer's place, or a step's direction
	wheel     geom.Vec2
	control   input.Control
	mods      input.Modifiers
	text      string // that was typed
	composing bool   // text is an input method's, and unfinished
	grabs     bool   // the control is bound to GrabAction, perhaps among others
	cancelled bool   // the system took the touch away
	waited    bool   // it has been held back for a frame
}

type eventKind uint8

const (
	press eventKind = iota + 1
	release
	wheel
	step
	tab
	accept
	back
	grab
	keystroke // a key or character for a field
)

// eventQueue holds the events that are claimed but not yet acted on, oldest first.
type eventQueue struct {
	events       []event
	pointer      geom.Vec2
	hasPointer   bool
	touch        bool      // the pointer is a finger
	touchedAt    geom.Vec2 // where that last came down or was lifted
	skipFrame    bool      // let a frame pass, for what was chosen to appear
	expectTyping bool      // a queued event will probably start the typing in a field

	held     event // repeats while its control is down
	repeatAt float64
}

// frameInput is what the widgets of one frame react to.
type frameInput struct {
	pointer            geom.Vec2
	over               *window
	moved              bool
	pressed, released  bool
	wheel              geom.Vec2
	step               geom.Vec2
	tab                int
	accept, back, grab bool
}

// take claims the events that are meant for this context. Hidden says that the
// pointer is on a window of a higher one.
func (c *Context) take(d *input.Devices, hidden bool) {
	q := &c.queue
	at, pointed := d.Pointer()
	q.pointer = at.Scale(1 / c.scale())
	q.expectTyping = q.expectTyping && len(q.events) > 0
	d.Take(c.claim)

	// A finger that has been lifted points at nothing, until a mouse moves.
	lifted := q.touch && !d.Down(input.Touch)
	if lifted && q.pointer != q.touchedAt {
		q.touch = false
		lifted = false
	}
	q.hasPointer = pointed && !hidden && !lifted
	if !d.Down(q.held.control) {
		q.held = event{}
	}
}

// claim queues a device's event if it is meant for a window, and reports whether to
// keep it from the game.
func (c *Context) claim(e input.Event) bool {
	switch {
	case e.Control >= input.DragLeft && e.Control <= input.DragDown:
		return false // a drag belongs to whoever took its touch
	case e.Control.IsPointer():
		return c.claimPointer(e)
	case c.edit.busy() && (e.Kind == input.Compose || e.Kind == input.Commit):
		c.enqueue(event{kind: keystroke, text: e.Text, composing: e.Kind == input.Compose})
		return true
	case (c.edit.busy() || c.queue.expectTyping) && (e.Kind == input.Text || e.Kind == input.Press && e.Control.IsKey()):
		// A field takes every key but the function keys.
		if e.Control >= input.KeyF1 && e.Control <= input.KeyF12 || e.Kind == input.Text && unicode.IsControl(e.Rune) {
			return false
		}
		c.enqueue(event{kind: keystroke, control: e.Control, mods: e.Mods, text: string(e.Rune)})
		return true
	case e.Kind == input.Scripted, e.Kind == input.Press && (c.keyboard != nil || c.edit.id != 0 || c.popup.id != 0):
		return c.claimAction(e)
	case e.Kind == input.Press && e.Control == input.KeyTab && c.clicked != nil:
		return c.claimAction(e)
	}
	return false
}

func (c *Context) claimPointer(e input.Event) bool {
	at := e.At.Scale(1 / c.scale())
	covered := c.Covers(e.At)
	primary := e.Control == input.MouseLeft || e.Control == input.Touch
	switch {
	case len(c.windows) == 0 && c.active == 0:
	case e.Kind == input.Scroll && covered:
		c.enqueue(event{kind: wheel, at: at, wheel: e.Amount})
	case primary:
		c.queue.touch = e.Control == input.Touch
		c.queue.touchedAt = at
		c.enqueue(event{kind: either(e.Kind == input.Press, press, release), at: at, cancelled: e.Cancelled})
		w := c.windowAt(at)
		c.queue.expectTyping = w != nil && w.itemAt(at).field
	}
	return covered && e.Kind != input.Release
}

// translate returns the event that an event stands for under the player's bindings.
func (c *Context) translate(e input.Event) (event, bool) {
	s := event{control: e.Control, mods: e.Mods}
	if e.Control == input.KeyTab {
		s.kind = tab
	}
	for _, a := range [...]struct {
		name string
		kind eventKind
	}{{MoveAction, step}, {AcceptAction, accept}, {BackAction, back}} {
		if v, ok := c.bindings.Fires(e, a.name); ok && v.Len() >= 0.5 {
			s.kind = a.kind
			s.at = mainDirection(v)
		}
	}
	if v, ok := c.bindings.Fires(e, GrabAction); ok && v.Len() >= 0.5 {
		s.grabs = true
		// A window with nothing to pick up leaves the control to the game.
		if s.kind == 0 && c.keyboard != nil && slices.ContainsFunc(c.keyboard.items, func(it item) bool { return it.source }) {
			s.kind = grab
		}
	}
	return s, s.kind != 0
}

func (c *Context) claimAction(e input.Event) bool {
	s, ok := c.translate(e)
	if !ok {
		return false
	}
	if s.kind == accept && c.keyboard != nil && c.keyboard.focused().field {
		// The space bar would otherwise type its own character into the field.
		c.queue.expectTyping = e.Control != input.KeySpace
	}
	c.enqueue(s)
	return e.Kind != input.Scripted || c.keyboard != nil
}

func mainDirection(v geom.Vec2) geom.Vec2 {
	if geom.Abs(v.X) > geom.Abs(v.Y) {
		return geom.Vec2{X: v.X}.Unit()
	}
	return geom.Vec2{Y: v.Y}.Unit()
}

func (c *Context) enqueue(s event) {
	q := &c.queue
	if len(q.events) < maxEvents {
		q.events = append(q.events, s)
	}
	if s.kind == step || s.kind == tab || s.kind == keystroke && repeats(s.control) {
		q.held = s
		q.repeatAt = c.clock + repeatDelay
	}
}

func repeats(key input.Control) bool {
	return key == input.KeyLeft || key == input.KeyRight || key == input.KeyBackspace || key == input.KeyDelete
}

func (q *eventQueue) pop() event {
	s := q.events[0]
	q.events = slices.Delete(q.events, 0, 1)
	return s
}

func (q *eventQueue) nextIs(kind eventKind) bool {
	return len(q.events) > 0 && q.events[0].kind == kind
}

// readEvents fills c.now from the front of the queue.
func (c *Context) readEvents() {
	q := &c.queue
	last := c.now.pointer
	// A held key repeats only once the queue is empty, so that repeats do not pile up.
	if q.held.control != 0 && len(q.events) == 0 && c.clock >= q.repeatAt {
		q.events = append(q.events, q.held)
		q.repeatAt = c.clock + repeatEvery
	}
	c.now = frameInput{pointer: q.pointer}
	if q.skipFrame {
		q.skipFrame = false
	} else {
		c.readOne()
	}
	if q.hasPointer || c.now.pressed || c.now.released {
		c.now.over = c.windowAt(c.now.pointer)
		c.now.moved = c.now.pointer != last
	}
	if c.now.pressed {
		c.click(c.now.over)
	}
	c.usingKeys = c.usingKeys && !c.now.moved
	c.steerPopup()
	c.steerCarry()
}

// readOne moves one action from the queue to c.now.
func (c *Context) readOne() {
	q := &c.queue
	now := &c.now
	for !c.edit.busy() && q.nextIs(keystroke) {
		meaningful := q.events[0].reinterpret(c)
		if !meaningful {
			q.pop()
		}
	}
	if len(q.events) == 0 || q.nextIs(keystroke) {
		return // the field that is being edited reads keystrokes itself
	}
	if s := &q.events[0]; s.kind >= step && s.kind != tab && c.keyboard == nil && !s.waited {
		s.waited = true // an input file may send it in the frame in which its menu appears
		return
	}
	s := q.pop()
	switch s.kind {
	case press:
		now.pointer = s.at
		now.pressed = true
		c.drag = drag{from: s.at}
		if q.nextIs(release) && q.events[0].at == s.at { // a whole click within one frame
			c.release(q.pop())
		}
	case release:
		c.release(s)
	case wheel:
		now.pointer = s.at
		now.wheel = s.wheel
		for q.nextIs(wheel) {
			now.wheel = now.wheel.Add(q.pop().wheel)
		}
	case step:
		now.step = s.at
	case tab:
		now.tab = 1
		if s.mods&input.Shift != 0 {
			now.tab = -1
		}
		if c.keyboard == nil {
			c.keyboard = c.clicked
			c.tabOnly = false
		}
	case accept:
		now.accept = true
	case back:
		now.back = true
	}
	now.grab = s.grabs
	c.usingKeys = s.kind >= step
	q.skipFrame = now.released || now.accept || now.back || now.grab
}

// release lets go of the pointer. A cancelled touch clicks nothing, and drops nothing.
func (c *Context) release(s event) {
	c.now.pointer = s.at
	c.now.released = true
	if s.cancelled {
		c.drag.spent = true
		c.payload.source = 0
	}
}

// reinterpret turns a keystroke that outlived its field, because typing was
// quicker than the frames, into what it means to the window. It reports false if
// it means nothing.
func (s *event) reinterpret(c *Context) bool {
	e := input.Event{Kind: input.Press, Control: s.control, Mods: s.mods}
	if s.control == 0 || c.keyboard == nil {
		return false
	}
	meaning, ok := c.translate(e)
	*s = meaning
	return ok
}

// click brings a window, or none, to the front.
func (c *Context) click(w *window) {
	c.clicked = w
	if c.keyboard != nil && !c.keyboard.options.Menu {
		c.keyboard = nil
	}
	if w != nil && !w.options.Menu {
		c.windows = append(slices.DeleteFunc(c.windows, func(o *window) bool { return o == w }), w)
	}
}
