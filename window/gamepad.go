//go:build !headless

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/input"
)

// gamepads reads the gamepads. One whose layout is unknown is taken to number its buttons in
// the standard order, to have a stick on its first two axes, and a d-pad on its hat.
type gamepads struct {
	ids     []ebiten.GamepadID
	states  []input.PadState
	unknown unknownPads
}

// read returns each pad's state. The slice is good until the next call.
func (g *gamepads) read() []input.PadState {
	g.ids = ebiten.AppendGamepadIDs(g.ids[:0])
	g.states = g.states[:0]
	for _, id := range g.ids {
		pad := input.PadState{ID: int(id), Name: ebiten.GamepadName(id)}
		if ebiten.IsStandardGamepadLayoutAvailable(id) {
			readStandardPad(id, &pad)
		} else {
			g.unknown.read(id, &pad)
		}
		g.states = append(g.states, pad)
	}
	return g.states
}

func readStandardPad(id ebiten.GamepadID, pad *input.PadState) {
	for b := range pad.Buttons {
		pad.Buttons[b] = float32(ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButton(b)))
	}
	axis := func(a ebiten.StandardGamepadAxis) float64 { return ebiten.StandardGamepadAxisValue(id, a) }
	pad.Left = vec(axis(ebiten.StandardGamepadAxisLeftStickHorizontal), axis(ebiten.StandardGamepadAxisLeftStickVertical))
	pad.Right = vec(axis(ebiten.StandardGamepadAxisRightStickHorizontal), axis(ebiten.StandardGamepadAxisRightStickVertical))
}
