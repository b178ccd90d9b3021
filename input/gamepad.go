package input

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// MaxPads is the most gamepads in use at once. Further ones are ignored.
const MaxPads = 8

type pad struct {
	id        int
	name      string
	family    padFamily
	connected bool
	values    [controlCount]float32
}

// PadState is everything that a gamepad reports, in the W3C standard layout.
type PadState struct {
	ID   int // the system's number for the pad; any that is unique while it is plugged in
	Name string
	// Buttons run from 0 to 1. Buttons[i] is the control PadSouth+i, which is
	// also the order of the standard layout.
	Buttons     [PadHome - PadSouth + 1]float32
	Left, Right geom.Vec2 // the sticks, from -1 to 1, y down, with no dead zone
}

// SetPads reports every gamepad that is plugged in. A new pad takes the lowest
// free slot, and the others keep theirs; one that is gone releases what it held.
func (d *Devices) SetPads(now []PadState) {
	for slot := range d.pads {
		p := &d.pads[slot]
		if p.connected && !slices.ContainsFunc(now, func(s PadState) bool { return s.ID == p.id }) {
			d.setPad(slot, &PadState{})
			p.connected = false
			d.emit(Event{Kind: PadDisconnect, Pad: slot})
		}
	}
	for i := range now {
		if slot := d.slotFor(&now[i]); slot >= 0 {
			d.setPad(slot, &now[i])
		}
	}
}

// slotFor returns a pad's slot, connecting it if it is new, or -1 if all are taken.
func (d *Devices) slotFor(s *PadState) int {
	free := -1
	for slot := MaxPads - 1; slot >= 0; slot-- {
		if p := &d.pads[slot]; !p.connected {
			free = slot
		} else if p.id == s.ID {
			return slot
		}
	}
	if free >= 0 {
		d.pads[free] = pad{id: s.ID, name: s.Name, family: familyOf(s.Name), connected: true}
		d.family = d.pads[free].family
		d.emit(Event{Kind: PadConnect, Pad: free})
	}
	return free
}

func (d *Devices) setPad(slot int, s *PadState) {
	for i, v := range s.Buttons {
		d.set(slot, PadSouth+Control(i), v)
	}
	d.setStick(slot, LeftStickLeft, s.Left)
	d.setStick(slot, RightStickLeft, s.Right)
}

// Pad returns the name of the gamepad in a slot from 0 to MaxPads-1, and whether
// there is one.
func (d *Devices) Pad(slot int) (name string, connected bool) {
	if slot < 0 || slot >= MaxPads || !d.pads[slot].connected {
		return "", false
	}
	return d.pads[slot].name, true
}
