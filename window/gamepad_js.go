//go:build !headless

package window

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/input"
)

// unknownPads reads the pads for which a browser has no layout. It gives a hat as one axis,
// in eight steps from -1 for up, clockwise, to 1. At rest that is beyond 1, as no stick is.
type unknownPads struct {
	hats map[string]int // the axis of each pad that has shown one, by the pad's name
}

func (u *unknownPads) read(id ebiten.GamepadID, pad *input.PadState) {
	for b := range pad.Buttons {
		if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(b)) {
			pad.Buttons[b] = 1
		}
	}
	pad.Left = vec(ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1))

	axis, found := u.hatOf(id, pad.Name)
	if !found {
		return
	}
	step := int(math.Round((ebiten.GamepadAxisValue(id, axis) + 1) * 3.5))
	for quarter, c := range [...]input.Control{input.PadUp, input.PadRight, input.PadDown, input.PadLeft} {
		// A direction is held at its own step, and at the diagonals beside that.
		pad.Buttons[c-input.PadSouth] = 0
		if step < 8 && (step-2*quarter+9)%8 <= 2 {
			pad.Buttons[c-input.PadSouth] = 1
		}
	}
}

func (u *unknownPads) hatOf(id ebiten.GamepadID, name string) (axis int, found bool) {
	if u.hats == nil {
		u.hats = map[string]int{}
	}
	for axis := range ebiten.GamepadAxisCount(id) {
		if ebiten.GamepadAxisValue(id, axis) > 1.1 {
			u.hats[name] = axis
		}
	}
	axis, found = u.hats[name]
	return axis, found
}
