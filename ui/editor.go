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
// the selection lies between caret and mark.
type editor struct {
	id     id
	wanted id     // the field to begin on next, as soon as this one has finished
	frame  uint64 // when the field was last shown

	text, original string
	caret, mark    int
	scroll         float32
	selecting      bool    // the pointer was pressed in the field after the typing began
	touched        float64 // when the caret last moved, from which it blinks
}

// Typing reports whether a field is being typed into.
func (c *Context) Typing() bool { return c.edit.busy() }

// busy reports whether keystrokes have a field to go to.
func (e *editor) busy() bool { return e.id != 0 || e.wanted != 0 }

type ending uint8

const (
	unfinished ending = iota
	committed
	cancelled
)

// startEdit begins typing, with everything selected. If another field has yet to
// see that it is finished, it begins in the next frame.
func (c *Context) startEdit(field id, text string) {
	if c.edit.id != 0 {
		c.edit.wanted = field
		return
	}
	c.edit = editor{id: field, text: text, original: text, caret: len(text), touched: c.clock}
}

// runEdit applies this frame's input to the field and draws it. Enter does not
// finish a text that is not valid.
func (c *Context) runEdit(it item, r response, valid func(string) bool) ending {
	e, now := &c.edit, &c.now
	begun := e.frame == 0
	e.frame = c.frame
	inner := inset(it.rect, 1.5*c.win.theme.Gap)
	if e.selecting = r.held && (e.selecting || r.pressed && !begun); e.selecting {
		e.moveTo(c.offsetAt(now.pointer.X-c.win.origin().X-inner.Min.X+e.scroll), !r.pressed)
		e.touched = c.clock
	}
	end := unfinished
	switch {
	case now.pressed && !r.pressed, now.accept, now.tab != 0:
		end, now.accept = committed, false
	case now.back:
		end, now.back = cancelled, false
	case !now.pressed && !now.released:
		end = c.typeKeys(valid)
	}
	c.drawEdit(it.rect, inner, valid(e.text))
	if end == unfinished {
		return end
	}
	if e.id = 0; c.lent && now.tab == 0 {
		c.keys, c.lent = nil, false
	}
	return end
}

func (c *Context) typeKeys(valid func(string) bool) ending {
	e := &c.edit
	for c.queue.nextIs(keystroke) {
		e.touched = c.clock
		switch s := c.queue.pop(); s.control {
		case input.KeyEnter, input.KeyNumpadEnter:
			if valid(e.text) {
				return committed
			}
		case input.KeyTab:
			c.lent = c.lent || c.keys == nil
			c.keys, c.now.tab = c.win, either(s.mods&input.Shift != 0, -1, 1)
			return committed
		case input.KeyEscape:
			return cancelled
		default:
			e.key(s)
		}
	}
	return unfinished
}

func (e *editor) key(s signal) {
	extend, command := s.mods&input.Shift != 0, s.mods&(input.Ctrl|input.Meta) != 0
	forward := s.control == input.KeyRight || s.control == input.KeyDelete
	switch s.control {
	case 0:
		if !command || s.mods&input.Alt != 0 { // Ctrl with Alt is AltGr on Windows
			e.replace(string(s.char))
		}
	case input.KeyA:
		if command && s.mods&input.Alt == 0 {
			e.mark, e.caret = 0, len(e.text)
		}
	case input.KeyHome:
		e.moveTo(0, extend)
	case input.KeyEnd:
		e.moveTo(len(e.text), extend)
	case input.KeyLeft, input.KeyRight:
		if lo, hi := e.selection(); lo != hi && !extend {
			e.moveTo(either(forward, hi, lo), false)
		} else {
			e.moveTo(e.beside(forward, command), extend)
		}
	case input.KeyBackspace, input.KeyDelete:
		if e.caret == e.mark {
			e.caret = e.beside(forward, command)
		}
		e.replace("")
	}
}

func (e *editor) selection() (lo, hi int) { return min(e.caret, e.mark), max(e.caret, e.mark) }

func (e *editor) moveTo(offset int, extend bool) {
	if e.caret = offset; !extend {
		e.mark = offset
	}
}

func (e *editor) replace(with string) {
	lo, hi := e.selection()
	if with == "" || len(e.text)-(hi-lo)+len(with) <= maxText {
		e.text = e.text[:lo] + with + e.text[hi:]
		e.moveTo(lo+len(with), false)
	}
}

// beside returns the offset one character, or one word, from the caret.
func (e *editor) beside(forward, word bool) int {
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
	text, size := c.edit.text, c.win.theme.TextSize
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
	e, t := &c.edit, &c.win.theme
	caret, mark := c.measure(e.text[:e.caret], t.TextSize), c.measure(e.text[:e.mark], t.TextSize)
	whole, room := c.measure(e.text, t.TextSize), inner.Size().X
	e.scroll = min(geom.Clamp(e.scroll, caret-room, caret), max(whole-room, 0))
	x := inner.Min.X - e.scroll
	stripe := func(from, to float32) geom.Rect {
		half := t.TextSize * 0.62
		return geom.Rect{Min: geom.Vec2{X: x + from, Y: box.Center().Y - half}, Max: geom.Vec2{X: x + to, Y: box.Center().Y + half}}
	}
	c.box(box, t.Radius, t.Field)
	c.outline(box, t.Radius, 1.5, either(valid, t.Accent, t.Danger))
	c.add(op{kind: clipOp, rect: inset(inner, -2)})
	c.box(stripe(min(caret, mark), max(caret, mark)), 0, t.Accent.Fade(0.35))
	c.text(stripe(0, whole+t.TextSize), e.text, t.TextSize, left, t.Text)
	if int((c.clock-e.touched)*2)%2 == 0 {
		c.box(stripe(caret, caret+1), 0, t.Text)
	}
	c.add(op{kind: unclipOp})
}
