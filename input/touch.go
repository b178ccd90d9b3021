package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// dragRadius is how many pixels a finger moves for a full push of the drag stick.
const dragRadius = 40

// Finger is one contact with the touch screen, in logical screen pixels.
type Finger struct {
	ID        int
	Start, At geom.Vec2
	// Pressed and Released say that it came down, or left the screen, in this frame. A
	// quick tap has both.
	Pressed, Released bool
	// Cancelled is set with Released if the system took the touch away, as for a call or
	// a gesture of its own. That is no tap.
	Cancelled bool
	// OnControl says that it came down on an on-screen stick or button. It then moves no
	// pointer, and fires no binding.
	OnControl bool

	first bool // it moves the pointer
}

// TouchTarget is what a finger meets at a point of the screen.
type TouchTarget uint8

// The targets.
const (
	NoTarget        TouchTarget = iota
	OnScreenControl             // a stick or a button, which keeps the finger to itself
	TextField                   // a tap on it brings up a phone's keyboard
)

// touchScreen holds the fingers. Each is in down until it is lifted, and then in lifted
// until a frame has seen that.
type touchScreen struct {
	down, lifted []Finger
	frame        []Finger // what this frame sees
	targetAt     func(at geom.Vec2) TouchTarget
}

// SetTouchTargets says what lies where on the screen, as package ui does. The function is
// called between frames, with a point in logical screen pixels.
func (d *Devices) SetTouchTargets(targetAt func(at geom.Vec2) TouchTarget) {
	d.touch.targetAt = targetAt
}

// TouchTargetAt returns what the function of [Devices.SetTouchTargets] has at a point.
func (d *Devices) TouchTargetAt(at geom.Vec2) TouchTarget {
	if d.touch.targetAt == nil {
		return NoTarget
	}
	return d.touch.targetAt(at)
}

// Fingers returns this frame's fingers: those that were lifted since the last frame, and
// then those on the screen, oldest first. The slice is good until the next frame.
func (d *Devices) Fingers() []Finger { return d.touch.frame }

// SetFingers reports every finger that is on the screen, by ID and At. The first to come
// down moves the pointer. It may be called many times between two frames, so that no tap
// is lost.
func (d *Devices) SetFingers(now []Finger) {
	// Apply the lifted fingers first, so that a lift and a new touch are two events.
	d.liftFingers(false, func(f Finger) bool { return fingerIndex(now, f.ID) < 0 })
	t := &d.touch
	for _, f := range now {
		switch i := fingerIndex(t.down, f.ID); {
		case !finite(f.At) || d.blurred:
		case i >= 0:
			t.down[i].At = f.At
		default:
			d.addFinger(f.ID, f.At)
		}
	}
	d.applyFingers()
}

// CancelFinger reports that the system has taken a touch away.
func (d *Devices) CancelFinger(id int) {
	d.liftFingers(true, func(f Finger) bool { return f.ID == id })
}

func (d *Devices) addFinger(id int, at geom.Vec2) {
	f := Finger{ID: id, Start: at, At: at, Pressed: true, OnControl: d.TouchTargetAt(at) == OnScreenControl}
	f.first = !f.OnControl && !slices.ContainsFunc(d.touch.down, func(other Finger) bool { return other.first })
	d.touch.down = append(d.touch.down, f)
	d.lastUsed = TouchScreen
}

func (d *Devices) liftFingers(cancelled bool, gone func(Finger) bool) {
	t := &d.touch
	for _, f := range t.down {
		if gone(f) && len(t.lifted) < maxPending {
			f.Released = true
			f.Cancelled = cancelled
			t.lifted = append(t.lifted, f)
		}
	}
	t.down = slices.DeleteFunc(t.down, gone)

	before := len(d.pending)
	d.applyFingers()
	for i := before; i < len(d.pending); i++ {
		d.pending[i].Cancelled = cancelled
	}
}

func fingerIndex(fingers []Finger, id int) int {
	return slices.IndexFunc(fingers, func(f Finger) bool { return f.ID == id })
}

// applyFingers sets the pointer, and the controls of the touch screen.
func (d *Devices) applyFingers() {
	var first, second bool
	var drag geom.Vec2
	for _, f := range d.touch.down {
		switch {
		case f.first:
			first = true
			d.SetPointer(f.At)
			drag = f.At.Sub(f.Start).Scale(1.0 / dragRadius).Limit(1)
		case !f.OnControl:
			second = true
		}
	}
	d.set(0, Touch, buttonValue(first))
	d.set(0, SecondTouch, buttonValue(second))
	d.setStick(0, DragLeft, drag)
}

func (t *touchScreen) beginFrame() {
	t.frame = append(t.frame[:0], t.lifted...)
	t.frame = append(t.frame, t.down...)
	t.lifted = t.lifted[:0]
	for i := range t.down {
		t.down[i].Pressed = false
	}
}
