//go:build fetchfont

package pixelfont

import (
	"sync/atomic"
	"syscall/js"
)

// Font is the font, as far as the page has it. Its zero value is ready.
//
// The page's loader defines shoalFont, with the bytes of the small part in "small", and a
// function "large" that calls back with those of the large part, or with null at each failure.
type Font struct {
	small, large []byte
	asked        bool
	waiting      bool
	arrived      atomic.Pointer[[]byte]
}

// Glyph returns the picture of a character, if the font has one. While the large part is on
// its way, each character that might be in it is a blank.
func (f *Font) Glyph(r rune) (Glyph, bool) {
	if isSmall(r) {
		if f.small == nil && page().Truthy() {
			f.small = bytesOf(page().Get("small"))
		}
		return Find(f.small, r)
	}
	if r > lastRune {
		return Glyph{}, false
	}
	if !f.asked && page().Truthy() {
		f.ask()
	}
	if f.waiting {
		return Glyph{Width: Em}, true
	}
	return Find(f.large, r)
}

func (f *Font) ask() {
	f.asked = true
	f.waiting = true
	page().Call("large", js.FuncOf(func(_ js.Value, args []js.Value) any {
		part := bytesOf(args[0])
		f.arrived.Store(&part)
		return nil
	}))
}

// Changed takes in the page's answer, if one has come, and reports whether it did. Earlier
// results of [Font.Glyph] are then out of date.
func (f *Font) Changed() bool {
	part := f.arrived.Swap(nil)
	if part == nil {
		return false
	}
	f.large = *part
	f.waiting = false
	return true
}

func page() js.Value { return js.Global().Get("shoalFont") }

func bytesOf(array js.Value) []byte {
	if !array.Truthy() {
		return nil
	}
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
