package ui

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/grapheme"
)

// maxText bounds what can be typed into a field, in bytes.
const maxText = 4096

// textBuffer is a line that is being edited. Offsets are in bytes, and lie between
// graphemes. The selection is between caret and anchor.
type textBuffer struct {
	text          string
	caret, anchor int
	composition   string // an input method's unfinished text, which is not yet in text
}

func (e *textBuffer) key(s event, clipboard input.Clipboard) {
	extend := s.mods&input.Shift != 0
	command := s.mods&(input.Ctrl|input.Meta) != 0
	shortcut := command && s.mods&input.Alt == 0 // Ctrl with Alt is AltGr on Windows
	forward := s.control == input.KeyRight || s.control == input.KeyDelete
	switch {
	case s.composing:
		e.composition = s.text
	case s.control == 0 && !shortcut:
		e.insert(s.text)
	case shortcut && e.shortcut(s.control, clipboard):
	case s.control == input.KeyInsert && extend:
		e.shortcut(input.KeyV, clipboard)
	case s.control == input.KeyHome:
		e.moveTo(0, extend)
	case s.control == input.KeyEnd:
		e.moveTo(len(e.text), extend)
	case s.control == input.KeyLeft || s.control == input.KeyRight:
		if lo, hi := e.selection(); lo != hi && !extend {
			e.moveTo(either(forward, hi, lo), false)
		} else {
			e.moveTo(e.nextOffset(forward, command), extend)
		}
	case s.control == input.KeyBackspace || s.control == input.KeyDelete:
		if e.caret == e.anchor {
			e.caret = e.nextOffset(forward, command)
		}
		e.replace("")
	}
}

// shortcut applies a key that is pressed with Ctrl or Command, and reports whether it is one.
func (e *textBuffer) shortcut(key input.Control, clipboard input.Clipboard) bool {
	lo, hi := e.selection()
	switch key {
	case input.KeyA:
		e.anchor = 0
		e.caret = len(e.text)
	case input.KeyC, input.KeyInsert, input.KeyX:
		if lo != hi {
			clipboard.SetText(e.text[lo:hi])
		}
		if key == input.KeyX {
			e.replace("")
		}
	case input.KeyV:
		e.insert(clipboard.Text())
	default:
		return false
	}
	return true
}

func (e *textBuffer) selection() (lo, hi int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

func (e *textBuffer) moveTo(offset int, extend bool) {
	e.caret = offset
	if !extend {
		e.anchor = offset
	}
}

// insert puts text in place of the selection: on one line, and as much of it as fits.
func (e *textBuffer) insert(text string) {
	e.composition = ""
	text = strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
	text = strings.ToValidUTF8(text[:min(len(text), 2*maxText)], "")
	lo, hi := e.selection()
	if room := max(maxText-len(e.text)+hi-lo, 0); len(text) > room {
		edges := grapheme.Edges(text)
		past, _ := slices.BinarySearch(edges, room+1)
		text = text[:edges[past-1]]
	}
	if text != "" {
		e.replace(text)
	}
}

func (e *textBuffer) replace(with string) {
	lo, hi := e.selection()
	e.text = e.text[:lo] + with + e.text[hi:]
	e.moveTo(e.snap(lo+len(with)), false) // it may have joined what follows
}

// snap returns the first edge of a grapheme at or after an offset.
func (e *textBuffer) snap(offset int) int {
	edges := grapheme.Edges(e.text)
	i, _ := slices.BinarySearch(edges, offset)
	return edges[min(i, len(edges)-1)]
}

// nextOffset returns the offset one grapheme, or one word, from the caret.
func (e *textBuffer) nextOffset(forward, word bool) int {
	before, after := e.text[:e.caret], e.text[e.caret:]
	solid := func(r rune) bool { return !unicode.IsSpace(r) }
	switch {
	case forward && word:
		return e.snap(len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(after, unicode.IsSpace), solid)))
	case forward:
		return e.snap(e.caret + 1)
	case word:
		before = strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), solid)
	case before != "":
		before = before[:len(before)-1]
	}
	edges := grapheme.Edges(e.text)
	past, _ := slices.BinarySearch(edges, len(before)+1)
	return edges[past-1]
}
