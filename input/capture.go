package input

import "slices"

// capture is a rebinding that waits for presses.
type capture struct {
	slot   Slot
	action *action // nil when idle
	got    binding
	parts  int // how many of got's controls are filled
}

// Capture rebinds a slot to what the player presses next: one control for a
// button; for an axis a push of a stick, or left, right, up and down in turn.
// The new binding replaces those of its kind, gamepad or not, and keeps the
// others. Escape cancels. None of these presses reaches the game or a menu.
func (m *Map) Capture(s Slot) error {
	if _, err := m.parseSlot(s, ""); err != nil {
		return err
	}
	m.capture = capture{slot: s, action: m.lookup(s.Action)}
	return nil
}

// Capturing returns the slot that [Map.Capture] is waiting to fill, and what for:
// "button", "left", "right", "up" or "down". Both are zero when it is not waiting.
func (m *Map) Capturing() (s Slot, wants string) {
	switch c := &m.capture; {
	case c.action == nil:
		return Slot{}, ""
	case c.action.axis:
		return c.slot, [...]string{"left", "right", "up", "down"}[c.parts]
	default:
		return c.slot, "button"
	}
}

// captureEvent gives an event to the capture, and reports whether it took it.
func (m *Map) captureEvent(e Event) bool {
	c := &m.capture
	switch {
	case c.action == nil || e.Kind != Press && e.Kind != Scroll:
		return false
	case e.Control == KeyEscape || e.Control == Touch:
		*c = capture{} // a finger cancels too, since its screen has no Escape
		return true
	case slices.Contains(c.got.controls[:], e.Control):
		return true
	case c.action.axis && c.parts == 0 && e.Control >= LeftStickLeft:
		// One push of a stick binds all four of its directions.
		left := e.Control - (e.Control-LeftStickLeft)%4
		c.got.controls = [4]Control{left, left + 1, left + 2, left + 3}
		c.parts = 4
	default:
		c.got.controls[c.parts] = e.Control
		c.parts++
	}
	if !c.action.axis || c.parts == 4 {
		old, _ := m.listFor(c.slot)
		kept := slices.DeleteFunc(slices.Clone(old), func(b binding) bool { return b.controls[0].IsPad() == e.Control.IsPad() })
		m.bound[c.slot] = append(kept, c.got)
		m.stale = true
		*c = capture{}
	}
	return true
}
