package input

import "github.com/shoal/shoal/geom"

// TextEntry tells the system's input method about a field that is being typed into.
type TextEntry struct {
	// Session changes whenever the field has dealt with the composition by itself, which
	// the input method must then drop. It is not zero.
	Session uint64
	// Caret is where the list of candidates belongs, in logical screen pixels.
	Caret geom.Rect
}

// Clipboard is the system's clipboard, which a window supplies.
type Clipboard interface {
	// Text returns what it holds, or "" if that is not text or cannot be read.
	Text() string
	SetText(text string)
}

// ownClipboard serves a game that has no window.
type ownClipboard struct{ text string }

func (c *ownClipboard) Text() string        { return c.text }
func (c *ownClipboard) SetText(text string) { c.text = text }

// Clipboard returns the system's clipboard or, without a window, one of the game's own.
// A browser lets a page write it but not read it: there, a paste comes as a [Commit].
func (d *Devices) Clipboard() Clipboard {
	if d.clipboard == nil {
		d.clipboard = new(ownClipboard)
	}
	return d.clipboard
}

// SetClipboard replaces what [Devices.Clipboard] returns.
func (d *Devices) SetClipboard(c Clipboard) { d.clipboard = c }

// RequestText turns on the input method, and a phone's keyboard, until the next frame.
// Call it in each frame in which a field is being typed into, as package ui does. What
// is typed may then come as [Compose] and [Commit] events.
func (d *Devices) RequestText(entry TextEntry) { d.entry = entry }

// TextRequest returns the last frame's [Devices.RequestText], if it had one.
func (d *Devices) TextRequest() (entry TextEntry, ok bool) { return d.entry, d.entry.Session != 0 }

// Compose reports the unfinished text of an input method. Empty text ends the composition.
func (d *Devices) Compose(text string) { d.emit(Event{Kind: Compose, Text: text}) }

// Commit reports finished text from an input method. It replaces the composition.
func (d *Devices) Commit(text string) { d.emit(Event{Kind: Commit, Text: text}) }
