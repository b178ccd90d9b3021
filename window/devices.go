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

	cursor        geom.Vec2 // in the window's pixels
	touchAndWheel *touchAndWheel
	pads          gamepads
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
	p := &inputPoller{devices: devices, canvas: canvas, text: newTextEntry(devices, canvas, logger)}
	p.touchAndWheel = newTouchAndWheel(devices, canvas)
	devices.SetClipboard(newClipboard(logger))
	devices.SetLayout(p.printedOn)
	for k := range ebiten.KeyMax + 1 {
		// These four stand for either of two keys, which are reported by themselves.
		either := k == ebiten.KeyAlt || k == ebiten.KeyControl || k == ebiten.KeyShift || k == ebiten.KeyMeta
		if control, err := input.ParseControl(k.String()); err == nil && !either {
			p.keys = append(p.keys, key{k, control, roleOf(k)})
		}
	}
	return p
}

// printedOn returns what the keyboard's layout has on a key.
func (p *inputPoller) printedOn(c input.Control) string {
	i := slices.IndexFunc(p.keys, func(k key) bool { return k.control == c })
	if i < 0 {
		return ""
	}
	return ebiten.KeyName(p.keys[i].key)
}

// poll reports one frame. Ebitengine does not keep the order of events within it,
// so they are given the likeliest: modifiers go down first and up last, and text
// comes before the key that ends it.
func (p *inputPoller) poll() {
	p.devices.SetFocus(ebiten.IsFocused())
	for _, k := range p.keys {
		if k.role == modifier && ebiten.IsKeyPressed(k.key) {
			p.button(k.control, false, false, true)
		}
	}
	p.muteKeys(p.text.update())
	// A click ends a composition, so it must come after what that leaves.
	composing := p.text.isComposing()
	if composing {
		p.text.report()
	}
	p.pollMouse()
	p.touchAndWheel.poll()
	p.pollKeys(ordinary)
	if !composing {
		p.text.report()
	}
	p.pollKeys(endsText)
	p.pollKeys(modifier)
	p.devices.SetPads(p.pads.read())
}

// muteKeys hides a key that the input method took, until it is pressed again.
func (p *inputPoller) muteKeys(taken bool) {
	for _, k := range p.keys {
		if k.role != modifier && inpututil.IsKeyJustPressed(k.key) {
			p.muted[k.control] = taken
		}
	}
}

func (p *inputPoller) pollKeys(of keyRole) {
	for _, k := range p.keys {
		if k.role == of && !p.muted[k.control] {
			pressed := inpututil.IsKeyJustPressed(k.key) && of != modifier
			p.button(k.control, pressed, inpututil.IsKeyJustReleased(k.key), ebiten.IsKeyPressed(k.key))
		}
	}
}

// button reports a button. If it went both down and up within one frame, both
// edges are reported, in the order that its earlier state implies.
func (p *inputPoller) button(c input.Control, pressed, released, down bool) {
	if pressed && released {
		p.devices.SetButton(c, !p.held[c])
		down = p.held[c]
	} else if released {
		down = false
	}
	p.devices.SetButton(c, down)
	p.held[c] = down
}

func (p *inputPoller) pollMouse() {
	if at := vec(ebiten.CursorPositionF()); at != p.cursor && !p.devices.Down(input.Touch) {
		p.cursor = at
		p.devices.SetPointer(p.canvas.FromOutput(at))
	}
	for b, control := range [...]input.Control{
		ebiten.MouseButtonLeft:   input.MouseLeft,
		ebiten.MouseButtonMiddle: input.MouseMiddle,
		ebiten.MouseButtonRight:  input.MouseRight,
		ebiten.MouseButton3:      input.MouseBack,
		ebiten.MouseButton4:      input.MouseForward,
	} {
		b := ebiten.MouseButton(b)
		p.button(control, inpututil.IsMouseButtonJustPressed(b), inpututil.IsMouseButtonJustReleased(b), ebiten.IsMouseButtonPressed(b))
	}
}

func vec(x, y float64) geom.Vec2 { return geom.Vec2{X: float32(x), Y: float32(y)} }
