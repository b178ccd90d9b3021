//go:build !headless

package window

import (
	"log/slog"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// inputPoller tells input.Devices, once a frame, what Ebitengine has seen.
type inputPoller struct {
	devices *input.Devices
	canvas  *render.Canvas
	keys    []key
	held    [input.MouseForward + 1]bool
	text    *textEntry
	muted   [input.MouseLeft]bool // keys that went down for the input method

	cursor  geom.Vec2 // in the window's pixels
	touches []ebiten.TouchID
	fingers []input.Finger
	padIDs  []ebiten.GamepadID
	pads    []input.PadState
}

type key struct {
	key     ebiten.Key
	control input.Control
	role    keyRole
}

type keyRole uint8

const (
	ordinary keyRole = iota
	modifier
	endsText // it ends the editing of a text
)

func roleOf(k ebiten.Key) keyRole {
	switch k {
	case ebiten.KeyShiftLeft, ebiten.KeyShiftRight, ebiten.KeyControlLeft, ebiten.KeyControlRight,
		ebiten.KeyAltLeft, ebiten.KeyAltRight, ebiten.KeyMetaLeft, ebiten.KeyMetaRight:
		return modifier
	case ebiten.KeyEnter, ebiten.KeyNumpadEnter, ebiten.KeyTab, ebiten.KeyEscape:
		return endsText
	}
	return ordinary
}

func newInputPoller(devices *input.Devices, canvas *render.Canvas, logger *slog.Logger) *inputPoller {
	f := &inputPoller{devices: devices, canvas: canvas, text: newTextEntry(devices, canvas, logger)}
	devices.SetClipboard(newClipboard(logger))
	devices.SetLayout(f.printedOn)
	for k := range ebiten.KeyMax + 1 {
		// These four stand for either of two keys, which are reported by themselves.
		either := k == ebiten.KeyAlt || k == ebiten.KeyControl || k == ebiten.KeyShift || k == ebiten.KeyMeta
		if control, err := input.ParseControl(k.String()); err == nil && !either {
			f.keys = append(f.keys, key{k, control, roleOf(k)})
		}
	}
	return f
}

// printedOn returns what the keyboard's layout has on a key.
func (f *inputPoller) printedOn(c input.Control) string {
	i := slices.IndexFunc(f.keys, func(k key) bool { return k.control == c })
	if i < 0 {
		return ""
	}
	return ebiten.KeyName(f.keys[i].key)
}

// poll reports one frame. Ebitengine does not keep the order of events within it,
// so they are given the likeliest: modifiers go down first and up last, and text
// comes before the key that ends it.
func (f *inputPoller) poll() {
	f.devices.SetFocus(ebiten.IsFocused())
	for _, k := range f.keys {
		if k.role == modifier && ebiten.IsKeyPressed(k.key) {
			f.button(k.control, false, false, true)
		}
	}
	f.muteKeys(f.text.update())
	// A click ends a composition, so it must come after what that leaves.
	composing := f.text.composition != ""
	if composing {
		f.text.report()
	}
	f.pollMouse()
	f.pollKeys(ordinary)
	if !composing {
		f.text.report()
	}
	f.pollKeys(endsText)
	f.pollKeys(modifier)
	f.pollTouches()
	f.pollPads()
}

// muteKeys hides a key that the input method took, until it is pressed again.
func (f *inputPoller) muteKeys(taken bool) {
	for _, k := range f.keys {
		if k.role != modifier && inpututil.IsKeyJustPressed(k.key) {
			f.muted[k.control] = taken
		}
	}
}

func (f *inputPoller) pollKeys(of keyRole) {
	for _, k := range f.keys {
		if k.role == of && !f.muted[k.control] {
			pressed := inpututil.IsKeyJustPressed(k.key) && of != modifier
			f.button(k.control, pressed, inpututil.IsKeyJustReleased(k.key), ebiten.IsKeyPressed(k.key))
		}
	}
}

// button reports a button. If it went both down and up within one frame, both
// edges are reported, in the order that its earlier state implies.
func (f *inputPoller) button(c input.Control, pressed, released, down bool) {
	if pressed && released {
		f.devices.SetButton(c, !f.held[c])
		down = f.held[c]
	} else if released {
		down = false
	}
	f.devices.SetButton(c, down)
	f.held[c] = down
}

func (f *inputPoller) pollMouse() {
	if at := vec(ebiten.CursorPositionF()); at != f.cursor && len(f.fingers) == 0 {
		f.cursor = at
		f.devices.SetPointer(f.canvas.FromOutput(at))
	}
	for b, control := range [...]input.Control{
		ebiten.MouseButtonLeft:   input.MouseLeft,
		ebiten.MouseButtonMiddle: input.MouseMiddle,
		ebiten.MouseButtonRight:  input.MouseRight,
		ebiten.MouseButton3:      input.MouseBack,
		ebiten.MouseButton4:      input.MouseForward,
	} {
		b := ebiten.MouseButton(b)
		f.button(control, inpututil.IsMouseButtonJustPressed(b), inpututil.IsMouseButtonJustReleased(b), ebiten.IsMouseButtonPressed(b))
	}
	f.devices.Scroll(vec(ebiten.Wheel()).Scale(-1))
}

func (f *inputPoller) pollTouches() {
	f.touches = ebiten.AppendTouchIDs(f.touches[:0])
	f.fingers = f.fingers[:0]
	for _, id := range f.touches {
		f.fingers = append(f.fingers, input.Finger{ID: int(id), At: f.canvas.FromOutput(vec(ebiten.TouchPositionF(id)))})
	}
	f.devices.SetFingers(f.fingers)
}

func (f *inputPoller) pollPads() {
	f.padIDs = ebiten.AppendGamepadIDs(f.padIDs[:0])
	f.pads = f.pads[:0]
	for _, id := range f.padIDs {
		f.pads = append(f.pads, readPad(id))
	}
	f.devices.SetPads(f.pads)
}

// readPad reads a gamepad. One whose layout is unknown is taken to number its
// buttons in the standard order, and to have a stick on its first two axes.
func readPad(id ebiten.GamepadID) input.PadState {
	pad := input.PadState{ID: int(id), Name: ebiten.GamepadName(id)}
	if !ebiten.IsStandardGamepadLayoutAvailable(id) {
		for b := range pad.Buttons {
			if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(b)) {
				pad.Buttons[b] = 1
			}
		}
		pad.Left = vec(ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1))
		return pad
	}
	for b := range pad.Buttons {
		pad.Buttons[b] = float32(ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButton(b)))
	}
	axis := func(a ebiten.StandardGamepadAxis) float64 { return ebiten.StandardGamepadAxisValue(id, a) }
	pad.Left = vec(axis(ebiten.StandardGamepadAxisLeftStickHorizontal), axis(ebiten.StandardGamepadAxisLeftStickVertical))
	pad.Right = vec(axis(ebiten.StandardGamepadAxisRightStickHorizontal), axis(ebiten.StandardGamepadAxisRightStickVertical))
	return pad
}

func vec(x, y float64) geom.Vec2 { return geom.Vec2{X: float32(x), Y: float32(y)} }
