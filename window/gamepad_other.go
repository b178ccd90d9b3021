//go:build !headless && !js

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/input"
)

// genericMapping is a line of SDL's database of gamepads, less its id. Only a mapping can
// name a hat: Ebitengine otherwise gives it as four more buttons, and does not say which.
const genericMapping = ",Gamepad,a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,lefttrigger:b6,righttrigger:b7," +
	"back:b8,start:b9,leftstick:b10,rightstick:b11,guide:b12,leftx:a0,lefty:a1," +
	"dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8,"

// unknownPads gives a layout to each pad that has none.
type unknownPads struct{}

func (unknownPads) read(id ebiten.GamepadID, pad *input.PadState) {
	_, _ = ebiten.UpdateStandardGamepadLayoutMappings(ebiten.GamepadSDLID(id) + genericMapping) // a test parses it
	readStandardPad(id, pad)
}
