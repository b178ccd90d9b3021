package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// maxText bounds what can be typed into a field, in bytes.
const maxText = 4096

// editor is the one field that is being typed into. Offsets are in bytes, and
// the selection lies between caret and anchor.
type editor struct {
	id      id
	pending id     // the field to begin on next, as soon as this one has finished
	frame   uint64 // when the field was last shown

	text, original string
	caret, anchor  int
	scroll         float32
	selecting      bool    // the pointer was pressed in the field after the typing began
	blinkStart     float64 // when the caret last moved, from which it blinks
}

// Typing reports whether a field is being typed into.
func (c *Context) Typing() bool { return c.edit.busy() }

// busy reports whether keystrokes have a field to go to.
func (e *editor) busy() bool { return e.id != 0 || e.pending != 0 }

type editResult uint8

const (
	unfinished editResult = iota
	committed
	cancelled
)

// startEdit begins typing, with everything selected. If another field has yet to
// see that it is finished, it begins in the next frame.
func (c *Context) startEdit(field id, text string) {
	if c.edit.id != 0 {
		c.edit.pending = field
		return
	}
	c.edit = editor{id: field, text: text, original: text, caret: len(text), blinkStart: c.clock}
}

// runEdit applies this frame's input to the field and draws it. Enter does not
// finish a text that is not valid.
func (c *Context) runEdit(it item, r response, valid func(string) bool) editResult {
	e := &c.edit
	now := &c.now
	begun := e.frame == 0
	e.frame = c.frame
	inner := inset(it.rect, 1.5*c.win.theme.Gap)

	// A press or a drag in the field moves the caret, but not the press that began the edit.
	e.selecting = r.held && (e.selecting || r.pressed && !begun)
	if e.selecting {
		e.moveTo(c.offsetAt(now.pointer.X-c.win.origin().X-inner.Min.X+e.scroll), !r.pressed)
		e.blinkStart = c.clock
	}

	// A press elsewhere or a menu action ends the edit. Otherwise it takes the keystrokes.
	end := unfinished
	switch {
	case now.pressed && !r.pressed, now.accept, now.tab != 0:
		end = committed
		now.accept = false
	case now.back:
		end = cancelled
		now.back = false
	case !now.pressed && !now.released:
		end = c.typeKeys(valid)
	}
	c.drawEdit(it.rect, inner, valid(e.text))
	if end == unfinished {
		return end
	}
	e.id = 0
	if c.tabOnly && now.tab == 0 {
		c.keyboard = nil
		c.tabOnly = false
	}
	return end
}

func (c *Context) typeKeys(valid func(string) bool) editResult {
	e := &c.edit
	for c.queue.nextIs(keystroke) {
		e.blinkStart = c.clock
		s := c.queue.pop()
		switch s.control {
		case input.KeyEnter, input.KeyNumpadEnter:
			if valid(e.text) {
				return committed
			}
		case input.KeyTab:
			c.tabOnly = c.tabOnly || c.keyboard == nil
			c.keyboard = c.win
			c.now.tab = either(s.mods&input.Shift != 0, -1, 1)
			return committed
		case input.KeyEscape:
			return cancelled
		default:
			e.key(s)
		}
	}
	return unfinished
}

func (e *editor) key(s event) {
	extend := s.mods&input.Shift != 0
	command := s.mods&(input.Ctrl|input.Meta) != 0
	forward := s.control == input.KeyRight || s.control == input.KeyDelete
	switch s.control {
	case 0: // a character
		if !command || s.mods&input.Alt != 0 { // Ctrl with Alt is AltGr on Windows
			e.replace(string(s.char))
		}
	case input.KeyA:
		if command && s.mods&input.Alt == 0 {
			e.anchor, e.caret = 0, len(e.text)
		}
	case input.KeyHome:
		e.moveTo(0, extend)
	case input.KeyEnd:
		e.moveTo(len(e.text), extend)
	case input.KeyLeft, input.KeyRight:
		if lo, hi := e.selection(); lo != hi && !extend {
			e.moveTo(either(forward, hi, lo), false)
		} else {
			e.moveTo(e.nextOffset(forward, command), extend)
		}
	case input.KeyBackspace, input.KeyDelete:
		if e.caret == e.anchor {
			e.caret = e.nextOffset(forward, command)
		}
		e.replace("")
	}
}

func (e *editor) selection() (lo, hi int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

func (e *editor) moveTo(offset int, extend bool) {
	e.caret = offset
	if !extend {
		e.anchor = offset
	}
}

func (e *editor) replace(with string) {
	lo, hi := e.selection()
	if with == "" || len(e.text)-(hi-lo)+len(with) <= maxText {
		e.text = e.text[:lo] + with + e.text[hi:]
		e.moveTo(lo+len(with), false)
	}
}

// nextOffset returns the offset one character, or one word, from the caret.
func (e *editor) nextOffset(forward, word bool) int {
	before, after := e.text[:e.caret], e.text[e.caret:]
	solid := func(r rune) bool { return !unicode.IsSpace(r) }
	switch {
	case forward && word:
		return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(after, unicode.IsSpace), solid))
	case word:
		return len(strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), solid))
	case forward:
		_, size := utf8.DecodeRuneInString(after)
		return e.caret + size
	}
	_, size := utf8.DecodeLastRuneInString(before)
	return e.caret - size
}

// offsetAt returns the gap between characters that is nearest to x.
func (c *Context) offsetAt(x float32) int {
	text := c.edit.text
	size := c.win.theme.TextSize
	var before float32
	for i := range text {
		_, n := utf8.DecodeRuneInString(text[i:])
		after := c.measure(text[:i+n], size)
		if x < (before+after)/2 {
			return i
		}
		before = after
	}
	return len(text)
}

func (c *Context) drawEdit(box, inner geom.Rect, valid bool) {
	e := &c.edit
	t := &c.win.theme
	caret := c.measure(e.text[:e.caret], t.TextSize)
	anchor := c.measure(e.text[:e.anchor], t.TextSize)
	whole := c.measure(e.text, t.TextSize)
	room := inner.Size().X
	// Scroll sideways to keep the caret in sight.
	e.scroll = min(geom.Clamp(e.scroll, caret-room, caret), max(whole-room, 0))
	x := inner.Min.X - e.scroll
	stripe := func(from, to float32) geom.Rect {
		half := t.TextSize * 0.62
		return geom.Rect{Min: geom.Vec2{X: x + from, Y: box.Center().Y - half}, Max: geom.Vec2{X: x + to, Y: box.Center().Y + half}}
	}
	c.box(box, t.Radius, t.Field)
	c.outline(box, t.Radius, 1.5, either(valid, t.Accent, t.Danger))
	c.add(op{kind: clipOp, rect: inset(inner, -2)})
	c.box(stripe(min(caret, anchor), max(caret, anchor)), 0, t.Accent.Fade(0.35))
	c.text(stripe(0, whole+t.TextSize), e.text, t.TextSize, left, t.Text)
	if int((c.clock-e.blinkStart)*2)%2 == 0 {
		c.box(stripe(caret, caret+1), 0, t.Text)
	}
	c.add(op{kind: unclipOp})
}
