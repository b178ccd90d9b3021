//go:build !headless

package window

import (
	"log/slog"
	"syscall/js"
)

// clipboard is a browser's. A page may write it just after a key or a click. It cannot
// read it: a paste goes to the hidden element of [textEntry], and comes as typed text.
type clipboard struct{ logger *slog.Logger }

func newClipboard(logger *slog.Logger) *clipboard { return &clipboard{logger} }

func (c *clipboard) Text() string { return "" }

// SetText goes by the copy event, since navigator.clipboard is missing from http:// pages
// and is refused in most frames.
func (c *clipboard) SetText(text string) {
	document := js.Global().Get("document")
	fill := js.FuncOf(func(_ js.Value, args []js.Value) any {
		args[0].Get("clipboardData").Call("setData", "text/plain", text)
		args[0].Call("preventDefault")
		return nil
	})
	defer fill.Release()
	document.Call("addEventListener", "copy", fill)
	defer document.Call("removeEventListener", "copy", fill)
	if !document.Call("execCommand", "copy").Truthy() {
		c.logger.Warn("the browser refused to copy to the clipboard")
	}
}
