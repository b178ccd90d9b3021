package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

const (
	pressPoint = 0.5  // the travel at which a control counts as down
	maxPending = 4096 // events kept when no frame comes to collect them
)

// Devices is the state of the keyboard, mouse, touch screen and gamepads.
//
// A window, or a test, feeds it between frames through the Set methods, Type and
// Scroll. Setting a state that already holds does nothing, so a feeder may
// simply report everything on every frame. Per-frame systems read it; a tick
// must not. It is not safe for concurrent use. The zero value is ready: focused,
// with nothing held.
type Devices struct {
	values [controlCount]float32 // keyboard, mouse and touch
	pads   [MaxPads]pad
	touch  touchScreen

	pointer    geom.Vec2
	hasPointer bool // the pointer has been reported
	blurred    bool // the window lacks the focus

	entry     TextEntry
	clipboard Clipboard
	layout    func(key Control) string
	family    padFamily // of the pad that was last plugged in or pressed
	lastUsed  Device

	pending []Event // fed since this frame began
	events  []Event // this frame's
}

// Device is a kind of device.
type Device uint8

// The kinds of device.
const (
	Keyboard Device = iota // and the mouse
	TouchScreen
	Gamepad
)

// LastUsed returns the kind of device on which the player last pressed something.
func (d *Devices) LastUsed() Device { return d.lastUsed }

// SetLastUsed changes [Devices.LastUsed] until the next press. A window on a phone starts
// with [TouchScreen].
func (d *Devices) SetLastUsed(kind Device) { d.lastUsed = kind }

// SetButton reports a key or a mouse button as down or up. Other controls are
// ignored. A press and a release between two frames are both kept.
func (d *Devices) SetButton(c Control, down bool) {
	if c < KeyA || c > MouseForward {
		return
	}
	d.set(0, c, buttonValue(down))
}

// Type reports a typed character, after the layout and any input method.
func (d *Devices) Type(r rune) { d.emit(Event{Kind: Text, Rune: r}) }

// SetPointer reports the mouse's place in logical screen pixels. Call it before
// reporting the buttons of the same frame, and not while a finger is in charge.
func (d *Devices) SetPointer(at geom.Vec2) {
	if finite(at) {
		d.pointer = at
		d.hasPointer = true
	}
}

// Scroll reports a turn of the wheel in notches. Positive y is towards the user,
// as when scrolling down a page.
func (d *Devices) Scroll(by geom.Vec2) {
	if by == (geom.Vec2{}) || !finite(by) {
		return
	}
	way := WheelLeft
	parts := split(by)
	for i, part := range parts {
		if part > parts[way-WheelLeft] {
			way = WheelLeft + Control(i)
		}
	}
	d.emit(Event{Kind: Scroll, Control: way, Amount: by})
}

// SetFocus reports whether the window has the keyboard. Losing it releases
// everything, and nothing can be pressed until it is back.
func (d *Devices) SetFocus(focused bool) {
	if focused != d.blurred {
		return
	}
	d.blurred = !focused
	if focused {
		d.emit(Event{Kind: FocusGain})
		return
	}
	d.liftFingers(true, func(Finger) bool { return true })
	for c := KeyA; c < PadSouth; c++ {
		d.set(0, c, 0)
	}
	for slot := range d.pads {
		d.setPad(slot, &PadState{})
	}
	d.emit(Event{Kind: FocusLoss})
}

func (d *Devices) setStick(slot int, left Control, v geom.Vec2) {
	for i, part := range split(v) {
		d.set(slot, left+Control(i), part)
	}
}

// set stores a control's value, clamped to 0 to 1 with NaN as 0, and emits an event if
// it crossed the press point.
func (d *Devices) set(slot int, c Control, v float32) {
	if d.blurred || !(v > 0) {
		v = 0
	}
	cell := d.cell(slot, c)
	was := *cell >= pressPoint
	is := v >= pressPoint
	*cell = min(v, 1)
	switch {
	case is && !was:
		d.lastUsed = c.device()
		if c.IsPad() {
			d.family = d.pads[slot].family
		}
		d.emit(Event{Kind: Press, Control: c, Pad: slot})
	case was && !is:
		d.emit(Event{Kind: Release, Control: c, Pad: slot})
	}
}

func (d *Devices) cell(slot int, c Control) *float32 {
	if c.IsPad() {
		return &d.pads[slot].values[c]
	}
	return &d.values[c]
}

func (d *Devices) emit(e Event) {
	if len(d.pending) < maxPending {
		e.At = d.pointer
		e.Mods = d.Modifiers()
		d.pending = append(d.pending, e)
	}
}

// beginFrame makes what was fed since the last frame the current events.
func (d *Devices) beginFrame() {
	d.events, d.pending = d.pending, d.events[:0]
	d.entry = TextEntry{}
	d.touch.beginFrame()
}

// Events returns this frame's events, oldest first. The slice is good until the
// next frame.
func (d *Devices) Events() []Event { return d.events }

// Take offers each of this frame's events that is not yet taken to claim, oldest
// first. A press that it claims fires no action, however long it is held. Call it
// in the Poll phase, after the system [ReadDevices] and before [MapActions].
func (d *Devices) Take(claim func(Event) bool) {
	for i := range d.events {
		if e := &d.events[i]; !e.Taken {
			e.Taken = claim(*e)
		}
	}
}

// Down reports whether c is held; for a gamepad's control, on any pad.
func (d *Devices) Down(c Control) bool {
	if int(c) >= controlCount {
		return false
	}
	for slot := range d.pads {
		if *d.cell(slot, c) >= pressPoint {
			return true
		}
	}
	return false
}

// Pressed reports whether c went down in this frame, and nothing took the press.
func (d *Devices) Pressed(c Control) bool {
	return slices.ContainsFunc(d.events, func(e Event) bool { return e.Kind == Press && e.Control == c && !e.Taken })
}

// Modifiers returns the modifier keys that are held.
func (d *Devices) Modifiers() Modifiers { return modifiers(&d.values) }

func modifiers(values *[controlCount]float32) Modifiers {
	var m Modifiers
	for c := KeyShiftLeft; c <= KeyMetaRight; c++ {
		if values[c] > 0 {
			m |= Shift << ((c - KeyShiftLeft) / 2) // the keys come in left and right pairs
		}
	}
	return m
}

// Pointer returns the place of the mouse or first finger in logical screen
// pixels. It is not ok until one of them has been reported.
func (d *Devices) Pointer() (at geom.Vec2, ok bool) { return d.pointer, d.hasPointer }

// Focused reports whether the window has the keyboard.
func (d *Devices) Focused() bool { return !d.blurred }

// split returns how far v goes left, right, up and down.
func split(v geom.Vec2) [4]float32 {
	return [4]float32{max(-v.X, 0), max(v.X, 0), max(-v.Y, 0), max(v.Y, 0)}
}

func buttonValue(down bool) float32 {
	if down {
		return 1
	}
	return 0
}

// finite relies on x-x being NaN for both infinities and for NaN.
func finite(v geom.Vec2) bool { return v.X-v.X == 0 && v.Y-v.Y == 0 }
