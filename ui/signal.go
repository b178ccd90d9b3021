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
)

const (
	repeatDelay = 0.4 // seconds
	repeatEvery = 0.06
	maxSignals  = 1024
)

// A signal is an event as the widgets understand it.
//
// Events must be claimed before the frame's ticks, but widgets run after them.
// So take decides from the last frame's layout, and queues signals. A frame
// then acts on one click or step of them, so that each meets the layout which
// the one before it left, however slow the frames are.
type signal struct {
	kind    signalKind
	at      geom.Vec2 // for the pointer; the direction for a step
	turn    float32
	control input.Control
	mods    input.Modifiers
	char    rune
	waited  bool
}

type signalKind uint8

const (
	press signalKind = iota + 1
	release
	wheel
	step
	tab
	accept
	back
	keystroke // a key or character for a field
)

type queue struct {
	signals []signal
	pointer geom.Vec2
	pointed bool
	rest    bool // let a frame pass, for what was chosen to appear
	entered bool // a queued signal will probably start the typing in a field

	held     signal // repeats while its control is down
	repeatAt float64
}

// frameInput is what the widgets of one frame react to.
type frameInput struct {
	pointer           geom.Vec2
	over              *window
	moved             bool
	pressed, released bool
	turn              float32
	step              geom.Vec2
	tab               int
	accept, back      bool
}

// take claims the events that are meant for this context. Hidden says that the
// pointer is on a window of a higher one.
func (c *Context) take(d *input.Devices, hidden bool) {
	q := &c.queue
	at, pointed := d.Pointer()
	q.pointer, q.pointed = at.Scale(1/c.scale()), pointed && !hidden
	q.entered = q.entered && len(q.signals) > 0
	d.Take(c.claim)
	if !d.Down(q.held.control) {
		q.held = signal{}
	}
}

func (c *Context) claim(e input.Event) bool {
	switch {
	case e.Control >= input.DragLeft && e.Control <= input.DragDown:
		return false // a drag belongs to whoever took its touch
	case e.Control.IsPointer():
		return c.claimPointer(e)
	case (c.edit.busy() || c.queue.entered) && (e.Kind == input.Text || e.Kind == input.Press && e.Control.IsKey()):
		if e.Control >= input.KeyF1 && e.Control <= input.KeyF12 || e.Kind == input.Text && unicode.IsControl(e.Rune) {
			return false
		}
		c.enqueue(signal{kind: keystroke, control: e.Control, mods: e.Mods, char: e.Rune})
		return true
	case e.Kind == input.Scripted, e.Kind == input.Press && (c.keys != nil || c.edit.id != 0):
		return c.claimAction(e)
	case e.Kind == input.Press && e.Control == input.KeyTab && c.clicked != nil:
		return c.claimAction(e)
	}
	return false
}

func (c *Context) claimPointer(e input.Event) bool {
	at, covered := e.At.Scale(1/c.scale()), c.Covers(e.At)
	primary := e.Control == input.MouseLeft || e.Control == input.Touch
	switch {
	case len(c.windows) == 0 && c.active == 0:
	case e.Kind == input.Scroll && covered:
		c.enqueue(signal{kind: wheel, at: at, turn: e.Amount.Y})
	case primary:
		c.enqueue(signal{kind: either(e.Kind == input.Press, press, release), at: at})
		w := c.windowAt(at)
		c.queue.entered = w != nil && w.itemAt(at).field
	}
	return covered && e.Kind != input.Release
}

// meaning returns the signal that an event stands for under the player's bindings.
func (c *Context) meaning(e input.Event) (signal, bool) {
	s := signal{control: e.Control, mods: e.Mods}
	if e.Control == input.KeyTab {
		s.kind = tab
	}
	for _, a := range [...]struct {
		name string
		kind signalKind
	}{{MoveAction, step}, {AcceptAction, accept}, {BackAction, back}} {
		if v, ok := c.bindings.Fires(e, a.name); ok && v.Len() >= 0.5 {
			s.kind, s.at = a.kind, mainDirection(v)
		}
	}
	return s, s.kind != 0
}

func (c *Context) claimAction(e input.Event) bool {
	s, ok := c.meaning(e)
	if !ok {
		return false
	}
	if s.kind == accept && c.keys != nil && c.keys.focused().field {
		// The space bar would otherwise type its own character into the field.
		c.queue.entered = e.Control != input.KeySpace
	}
	c.enqueue(s)
	return e.Kind != input.Scripted || c.keys != nil
}

func mainDirection(v geom.Vec2) geom.Vec2 {
	if geom.Abs(v.X) > geom.Abs(v.Y) {
		return geom.Vec2{X: v.X}.Unit()
	}
	return geom.Vec2{Y: v.Y}.Unit()
}

func (c *Context) enqueue(s signal) {
	q := &c.queue
	if len(q.signals) < maxSignals {
		q.signals = append(q.signals, s)
	}
	if s.kind == step || s.kind == tab || s.kind == keystroke && repeats(s.control) {
		q.held, q.repeatAt = s, c.clock+repeatDelay
	}
}

func repeats(key input.Control) bool {
	return key == input.KeyLeft || key == input.KeyRight || key == input.KeyBackspace || key == input.KeyDelete
}

func (q *queue) pop() signal {
	s := q.signals[0]
	q.signals = slices.Delete(q.signals, 0, 1)
	return s
}

func (q *queue) nextIs(kind signalKind) bool { return len(q.signals) > 0 && q.signals[0].kind == kind }

// readSignals fills c.now from the front of the queue.
func (c *Context) readSignals() {
	q, last := &c.queue, c.now.pointer
	if q.held.control != 0 && len(q.signals) == 0 && c.clock >= q.repeatAt {
		q.signals, q.repeatAt = append(q.signals, q.held), c.clock+repeatEvery
	}
	c.now = frameInput{pointer: q.pointer}
	if q.rest {
		q.rest = false
	} else {
		c.readOne()
	}
	if q.pointed || c.now.pressed || c.now.released {
		c.now.over, c.now.moved = c.windowAt(c.now.pointer), c.now.pointer != last
	}
	if c.now.pressed {
		c.click(c.now.over)
	}
}

func (c *Context) readOne() {
	q, now := &c.queue, &c.now
	for !c.edit.busy() && q.nextIs(keystroke) {
		if s := &q.signals[0]; !s.reinterpret(c) {
			q.pop()
		}
	}
	if len(q.signals) == 0 || q.nextIs(keystroke) {
		return // the field that is being edited reads keystrokes itself
	}
	if s := &q.signals[0]; s.kind >= step && s.kind != tab && c.keys == nil && !s.waited {
		s.waited = true // an input file may speak in the frame in which its menu appears
		return
	}
	switch s := q.pop(); s.kind {
	case press:
		now.pointer, now.pressed = s.at, true
		c.drag = drag{from: s.at}
		if q.nextIs(release) && q.signals[0].at == s.at {
			q.pop()
			now.released = true
		}
	case release:
		now.pointer, now.released = s.at, true
	case wheel:
		for now.pointer, now.turn = s.at, s.turn; q.nextIs(wheel); {
			now.turn += q.pop().turn
		}
	case step:
		now.step = s.at
	case tab:
		if now.tab = 1; s.mods&input.Shift != 0 {
			now.tab = -1
		}
		if c.keys == nil {
			c.keys, c.lent = c.clicked, false
		}
	case accept:
		now.accept = true
	case back:
		now.back = true
	}
	q.rest = now.released || now.accept || now.back
}

// reinterpret turns a keystroke that outlived its field, because typing was
// quicker than the frames, into what it means to the window. It reports false if
// it means nothing.
func (s *signal) reinterpret(c *Context) bool {
	e := input.Event{Kind: input.Press, Control: s.control, Mods: s.mods}
	if s.control == 0 || c.keys == nil {
		return false
	}
	meaning, ok := c.meaning(e)
	*s = meaning
	return ok
}

// click brings a window, or none, to the front.
func (c *Context) click(w *window) {
	if c.clicked = w; c.keys != nil && !c.keys.options.Menu {
		c.keys = nil
	}
	if w != nil && !w.options.Menu {
		c.windows = append(slices.DeleteFunc(c.windows, func(o *window) bool { return o == w }), w)
	}
}
