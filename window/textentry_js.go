//go:build !headless

package window

import (
	"fmt"
	"log/slog"
	"strings"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/grapheme"
	"github.com/shoal/shoal/render"
)

// textEntry reports what is typed on a page. While the game asks for text, a hidden input
// element has the focus, which brings up a phone's keyboard and the input method.
//
// Such a keyboard sends no keys. It edits the element, and may go back to correct a word. So
// the element keeps what was typed since the caret last moved, and each change is reported
// as the backspaces and the text that make the same change in the game's field.
//
// Ebitengine's own text input is not used: it waits for one more click, tap or key before it
// takes the focus, and gives all that a phone types as one unfinished composition.
type textEntry struct {
	devices *input.Devices
	canvas  *render.Canvas
	queue   eventQueue
	typed   []rune

	document, surface, element js.Value // the surface is the page's canvas

	request input.TextEntry // as last followed
	touched bool            // a finger is down
	tapFrom geom.Vec2
	settle  int // frames to go before the focus follows the request again

	finished    string // the element's text as last reported, less the composition
	composition string
}

// filler starts the element's text, so that Backspace always has something to delete.
const filler = "\u200b"

const (
	// settleFrames is how long the widgets may take to act on a tap: they see its press
	// and its release in a frame each, and the request comes a frame after that.
	settleFrames = 5
	tapSlop      = 10 // how far a tap may move, in the page's pixels
)

func newTextEntry(devices *input.Devices, canvas *render.Canvas, _ *slog.Logger) *textEntry {
	e := &textEntry{devices: devices, canvas: canvas, document: js.Global().Get("document"), surface: pageCanvas()}
	e.element = e.document.Call("createElement", "input")
	for name, value := range map[string]string{
		"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false", "enterkeyhint": "done", "tabindex": "-1",
		// An iPhone zooms in on text of less than 16 pixels.
		"style": "position: fixed; left: 0; top: 0; width: 1px; padding: 0; border: 0; opacity: 0; pointer-events: none; font-size: 16px",
	} {
		e.element.Call("setAttribute", name, value)
	}
	e.document.Get("body").Call("appendChild", e.element)

	listen(e.element, func(js.Value) { e.restart() }, "focus")
	listen(e.element, e.keyDown, "keydown")
	listen(e.element, e.changed, "input", "compositionend")
	listen(e.element, e.paste, "paste")
	listen(e.surface, e.touch, "touchstart", "touchend", "touchcancel")
	return e
}

// update reports what the element has heard, and gives it the focus or takes that away.
// Ebitengine hears no key while the element has it, so there are none to hide.
func (e *textEntry) update() (tookKeys bool) {
	e.queue.flush()
	e.settle = max(e.settle-1, 0)
	request, wanted := e.devices.TextRequest()
	if !wanted && e.request.Session == 0 || e.touched || e.settle > 0 {
		return false
	}
	if wanted && request.Caret != e.request.Caret {
		e.moveTo(request.Caret)
	}
	switch active := e.document.Get("activeElement"); {
	case !active.Equal(e.element):
		if wanted && active.Equal(e.surface) && ebiten.IsFocused() {
			e.element.Call("focus")
		}
	case !wanted:
		e.surface.Call("focus")
	case request.Session != e.request.Session && e.request.Session != tapSession:
		e.restart()
	}
	e.request = request
	return false
}

// tapSession stands for the request that a tap on a field is about to bring.
const tapSession = ^uint64(0)

// isComposing is false, since update has reported the composition before any click.
func (e *textEntry) isComposing() bool { return false }

// report tells the devices of the characters that were typed on the canvas.
func (e *textEntry) report() {
	e.typed = ebiten.AppendInputChars(e.typed[:0])
	for _, r := range e.typed {
		e.devices.Type(r)
	}
}

// moveTo puts the element on the caret, for the list of candidates and so that the browser
// keeps that in sight.
func (e *textEntry) moveTo(caret geom.Rect) {
	top := e.canvas.ToOutput(caret.Min).Scale(1 / pageScale())
	bottom := e.canvas.ToOutput(caret.Max).Scale(1 / pageScale())
	style := e.element.Get("style")
	style.Set("left", fmt.Sprintf("%.0fpx", top.X))
	style.Set("top", fmt.Sprintf("%.0fpx", top.Y))
	style.Set("height", fmt.Sprintf("%.0fpx", bottom.Y-top.Y))
}

// touch takes the focus as a tap on a field ends. An iPhone shows its keyboard only if that
// is done within the event, so it cannot wait for a frame.
func (e *textEntry) touch(event js.Value) {
	e.touched = event.Get("targetTouches").Length() > 0
	e.settle = settleFrames
	touch := event.Get("changedTouches").Index(0)
	at := vec(touch.Get("clientX").Float(), touch.Get("clientY").Float())
	switch event.Get("type").String() {
	case "touchstart":
		e.tapFrom = at
	case "touchend":
		onScreen := e.canvas.FromOutput(at.Scale(pageScale()))
		if at.Sub(e.tapFrom).Len() <= tapSlop && e.devices.TouchTargetAt(onScreen) == input.TextField {
			e.request = input.TextEntry{Session: tapSession}
			e.moveTo(geom.Rect{Min: onScreen, Max: onScreen})
			e.element.Call("focus")
		}
	}
}

// restart empties the element, since the field's caret may no longer follow what it holds.
func (e *textEntry) restart() {
	e.finished = filler
	e.composition = ""
	e.element.Set("value", filler)
}

// changed reports an edit of the element.
func (e *textEntry) changed(event js.Value) {
	// A composition is at the end of the text. One that is not is taken as finished.
	text := e.element.Get("value").String()
	composition := ""
	if data := event.Get("data"); event.Get("isComposing").Truthy() && data.Truthy() && strings.HasSuffix(text, data.String()) {
		composition = data.String()
	}
	finished := strings.TrimSuffix(text, composition)
	backspaces, rest := grapheme.Retype(e.finished, finished)
	rest = strings.TrimPrefix(rest, filler)
	wasComposing := e.composition != ""
	e.finished = finished
	e.composition = composition
	if text == "" {
		e.restart()
	}

	e.queue.add(func() {
		for range backspaces {
			e.tap(input.KeyBackspace)
		}
		if rest != "" {
			e.devices.Commit(rest)
		}
		if composition != "" || wasComposing {
			e.devices.Compose(composition)
		}
	})
}

// paste reports the clipboard's text, which the element would put on one line in its own way.
func (e *textEntry) paste(event js.Value) {
	event.Call("preventDefault")
	text := event.Get("clipboardData").Call("getData", "text/plain").String()
	e.queue.add(func() { e.devices.Commit(text) })
	e.restart()
}

// keyDown reports a key that the field must act on: an arrow, Enter, a shortcut. It leaves
// the rest to the element.
func (e *textEntry) keyDown(event js.Value) {
	const imeKeyCode = 229
	if !event.Get("key").Truthy() || event.Get("isComposing").Truthy() || event.Get("keyCode").Int() == imeKeyCode {
		return
	}
	held := heldModifiers(event)
	command := event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool()
	shortcut := command && !event.Get("altKey").Bool() // Ctrl with Alt is AltGr on Windows

	// A shortcut goes by the letter on the key, or by its place if that is not Latin.
	name := event.Get("key").String()
	key, err := input.ParseControl(name)
	if err != nil && shortcut {
		key, err = input.ParseControl(event.Get("code").String())
	}
	edits := !shortcut && (len(name) == 1 || key == input.KeyBackspace)
	pastes := shortcut && key == input.KeyV || event.Get("shiftKey").Bool() && key == input.KeyInsert
	if err != nil || edits || pastes || key >= input.KeyShiftLeft && key <= input.KeyCapsLock {
		return
	}

	event.Call("preventDefault")
	e.restart()
	ends := key == input.KeyEnter || key == input.KeyEscape
	if ends && event.Get("repeat").Bool() {
		return // the press that began the typing is still down
	}
	e.queue.add(func() {
		for _, m := range held {
			e.devices.SetButton(m, true)
		}
		e.tap(key)
		for _, m := range held {
			e.devices.SetButton(m, false)
		}
	})
}

func heldModifiers(event js.Value) (held []input.Control) {
	for i, name := range [...]string{"shiftKey", "ctrlKey", "altKey", "metaKey"} {
		if event.Get(name).Bool() {
			held = append(held, input.KeyShiftLeft+input.Control(2*i)) // the keys come in left and right pairs
		}
	}
	return held
}

func (e *textEntry) tap(key input.Control) {
	e.devices.SetButton(key, true)
	e.devices.SetButton(key, false)
}
