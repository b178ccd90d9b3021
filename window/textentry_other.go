//go:build !headless && !js

package window

import (
	"image"
	"log/slog"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// textEntry reports what is typed. While the game asks for text, that goes through the
// system's input method. The method is told of no text round the caret, so all that it
// can do is insert, and the field does the rest of the editing.
type textEntry struct {
	devices  *input.Devices
	canvas   *render.Canvas
	logger   *slog.Logger
	composer textinput.Composer
	request  input.TextEntry
	failed   bool // the input method gave an error, and is not asked again

	composition string // as last reported

	// What this frame brought.
	committed string
	composing string
	typed     []rune
}

func newTextEntry(devices *input.Devices, canvas *render.Canvas, logger *slog.Logger) *textEntry {
	e := &textEntry{devices: devices, canvas: canvas, logger: logger}
	e.composer = textinput.Composer{
		OnNewSession:  func() *textinput.SessionOptions { return &textinput.SessionOptions{CaretBounds: e.caret()} },
		OnComposition: func(c *textinput.Composition) { e.composing = c.Text() },
		OnCommit:      func(c *textinput.Commit) { e.committed += c.Text() },
	}
	return e
}

// caret returns the caret in the window's pixels.
func (e *textEntry) caret() image.Rectangle {
	toOutput := func(at geom.Vec2) image.Point {
		pixel := e.canvas.ToOutput(at)
		return image.Pt(int(pixel.X), int(pixel.Y))
	}
	return image.Rectangle{Min: toOutput(e.request.Caret.Min), Max: toOutput(e.request.Caret.Max).Add(image.Pt(1, 0))}
}

// update runs the input method for a frame, and reports whether the frame's keys were its own.
func (e *textEntry) update() (tookKeys bool) {
	request, wanted := e.devices.TextRequest()
	if request.Session != e.request.Session {
		e.composer.Cancel()
		e.composition = ""
	}
	e.request = request
	e.committed = ""
	if !wanted || e.failed {
		return false
	}
	handled, err := e.composer.Update()
	if err != nil {
		e.failed = true
		e.logger.Warn("cannot use the input method", "error", err)
	}
	return e.composing != "" || handled && e.composition != ""
}

func (e *textEntry) isComposing() bool { return e.composition != "" }

// report tells the devices of the frame's text. Some systems give what an input method
// commits as plain characters too.
func (e *textEntry) report() {
	switch {
	case e.committed != "":
		e.devices.Commit(e.committed)
		e.composition = ""
	case e.composing == "":
		e.typed = ebiten.AppendInputChars(e.typed[:0])
		for _, r := range e.typed {
			e.devices.Type(r)
		}
	}
	if e.composing != e.composition {
		e.composition = e.composing
		e.devices.Compose(e.composition)
	}
}
