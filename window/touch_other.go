//go:build !headless && !js

package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// touchAndWheel reports the touch screen and the wheel as Ebitengine has them.
type touchAndWheel struct {
	devices *input.Devices
	canvas  *render.Canvas
	touches []ebiten.TouchID
	fingers []input.Finger
}

func newTouchAndWheel(devices *input.Devices, canvas *render.Canvas) *touchAndWheel {
	return &touchAndWheel{devices: devices, canvas: canvas}
}

func (t *touchAndWheel) poll() {
	t.devices.Scroll(vec(ebiten.Wheel()).Scale(-1))
	t.touches = ebiten.AppendTouchIDs(t.touches[:0])
	t.fingers = t.fingers[:0]
	for _, id := range t.touches {
		t.fingers = append(t.fingers, input.Finger{ID: int(id), At: t.canvas.FromOutput(vec(ebiten.TouchPositionF(id)))})
	}
	t.devices.SetFingers(t.fingers)
}
