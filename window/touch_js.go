//go:build !headless

package window

import (
	"math"
	"strings"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// touchAndWheel reads a page's own events. Ebitengine gives the wheel in pixels, keeps only
// the fingers that are down at a frame, and does not hear of a cancelled touch.
type touchAndWheel struct{ queue eventQueue }

func newTouchAndWheel(devices *input.Devices, canvas *render.Canvas) *touchAndWheel {
	if js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
		devices.SetLastUsed(input.TouchScreen)
	}
	t := new(touchAndWheel)
	listen(pageCanvas(), func(event js.Value) {
		turn := notches(event)
		t.queue.add(func() { devices.Scroll(turn) })
	}, "wheel")
	listen(pageCanvas(), func(event js.Value) {
		down := fingersOf(event.Get("targetTouches"), canvas)
		changed := fingersOf(event.Get("changedTouches"), canvas)
		switch event.Get("type").String() {
		case "touchcancel":
			for _, f := range changed {
				t.queue.add(func() { devices.CancelFinger(f.ID) })
			}
		case "touchend": // a finger may have moved since it was last reported
			t.queue.add(func() { devices.SetFingers(append(changed, down...)) })
		}
		t.queue.add(func() { devices.SetFingers(down) })
	}, "touchstart", "touchmove", "touchend", "touchcancel")
	return t
}

func (t *touchAndWheel) poll() { t.queue.flush() }

// fingersOf reads a TouchList.
func fingersOf(touches js.Value, canvas *render.Canvas) []input.Finger {
	fingers := make([]input.Finger, touches.Length())
	for i := range fingers {
		touch := touches.Index(i)
		at := vec(touch.Get("clientX").Float(), touch.Get("clientY").Float())
		fingers[i] = input.Finger{ID: touch.Get("identifier").Int(), At: canvas.FromOutput(at.Scale(pageScale()))}
	}
	return fingers
}

// pageScale returns the canvas's pixels for each of the page's.
func pageScale() float32 { return float32(ebiten.Monitor().DeviceScaleFactor()) }

// notches returns the turn of a wheel event. The pixels of a notch differ by system and
// setting, but every browser also gives wheelDelta, in which a notch is 120. Chromium
// divides that by the pixel ratio, and drops the fraction.
func notches(event js.Value) geom.Vec2 {
	perNotch := 120.0
	if strings.Contains(js.Global().Get("navigator").Get("userAgent").String(), "Chrome/") {
		perNotch /= js.Global().Get("devicePixelRatio").Float()
	}
	along := func(name string) float64 {
		turn := -event.Get(name).Float() / perNotch
		if whole := math.Round(turn); math.Abs(turn-whole) < 1/perNotch-1e-9 {
			return whole
		}
		return turn
	}
	return vec(along("wheelDeltaX"), along("wheelDeltaY"))
}
