package ui

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// editor is the one field that is being typed into.
type editor struct {
	id      id
	pending id     // the field to begin on next, as soon as this one has finished
	frame   uint64 // when the field was last shown

	textBuffer
	original   string
	scroll     float32
	selecting  bool    // the pointer was pressed in the field after the typing began
	blinkStart float64 // when the caret last moved, from which it blinks

	// These are for a prompt: how many lines back it is, and whether Enter ended it.
	history  []string
	recalled int
	entered  bool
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
	c.edit = editor{id: field, textBuffer: textBuffer{text: text, caret: len(text)}, original: text, blinkStart: c.clock}
	c.textSession++
}

// runEdit applies this frame's input to the field and draws it. Enter does not
// finish a text that is not valid.
func (c *Context) runEdit(it item, r response, valid func(string) bool) editResult {
	e := &c.edit
	now := &c.now
	begun := e.frame == 0
	e.frame = c.frame
	if e.composition != "" && (now.pressed || now.accept || now.tab != 0) {
		e.insert(e.composition) // what the player saw is kept
		c.textSession++
	}

	// A press or a drag in the field moves the caret, but not the press that began the edit.
	e.selecting = r.held && (e.selecting || r.pressed && !begun)
	if e.selecting {
		inner, style := c.fieldText(c.look(fieldPart, response{highlighted: true}), it.rect)
		x := now.pointer.X - c.win.origin().X - inner.Min.X + e.scroll
		e.moveTo(e.snap(c.painter.fonts.IndexAt(e.text, geom.XY(x, 0), style)), !r.pressed)
		e.blinkStart = c.clock
	}

	// A press elsewhere or a menu action ends the edit. Otherwise it takes the keystrokes.
	end := unfinished
	switch {
	case now.pressed && !r.pressed, now.accept, now.tab != 0:
		end = committed
		e.entered = now.accept
		now.accept = false
	case now.back:
		end = cancelled
		now.back = false
	case !now.pressed && !now.released:
		end = c.typeKeys(valid)
	}
	c.drawEdit(it.rect, valid(e.text))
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
				e.entered = true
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
			if len(e.history) > 0 && (s.control == input.KeyUp || s.control == input.KeyDown) {
				e.recall(s.control == input.KeyUp)
			} else {
				e.key(s, c.devices.Clipboard())
			}
		}
	}
	return unfinished
}

// drawEdit draws the field with its selection, or with the composition in place of that.
func (c *Context) drawEdit(box geom.Rect, valid bool) {
	e := &c.edit
	t := &c.win.theme
	l := c.look(fieldPart, response{highlighted: true})
	inner, style := c.fieldText(l, box)
	text := e.text
	from, to := e.anchor, e.caret
	if e.composition != "" {
		lo, hi := e.selection()
		text = text[:lo] + e.composition + text[hi:]
		from, to = lo, lo+len(e.composition)
	}
	anchor := c.painter.fonts.Caret(text, from, style).X
	caret := c.painter.fonts.Caret(text, to, style).X
	whole := c.measure(text, style)

	// Scroll sideways to keep the caret in sight.
	room := inner.Size().X
	e.scroll = min(geom.Clamp(e.scroll, caret-room, caret), max(whole-room, 0))
	x := inner.Min.X - e.scroll
	stripe := func(from, to float32) geom.Rect {
		half := style.Size * 0.62
		return geom.Rect{Min: geom.XY(x+from, box.Center().Y-half), Max: geom.XY(x+to, box.Center().Y+half)}
	}

	c.plate(l, box, t.Radius, t.Field)
	if l.image == nil || !valid {
		c.outline(box, t.Radius, 1.5, either(valid, t.Accent, t.Danger))
	}
	c.add(op{kind: clipOp, rect: inset(inner, -2)})
	marked := stripe(min(caret, anchor), max(caret, anchor))
	if e.composition != "" {
		marked.Min.Y = marked.Max.Y - 1.5 // an underline
	}
	c.box(marked, 0, either(e.composition != "", style.Color, t.Accent.Fade(0.35)))
	c.text(stripe(0, whole+style.Size), text, style, left)
	if int((c.clock-e.blinkStart)*2)%2 == 0 {
		c.box(stripe(caret, caret+1), 0, style.Color)
	}
	c.add(op{kind: unclipOp})
	c.devices.RequestText(input.TextEntry{Session: c.textSession, Caret: c.toScreen(c.win, stripe(caret, caret+1))})
}
