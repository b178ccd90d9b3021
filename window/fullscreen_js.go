//go:build !headless

package window

import "syscall/js"

// hasFullscreen reports whether the page may fill the screen. On an iPhone it may not, and
// Ebitengine would call a function that is missing.
func hasFullscreen() bool {
	document := js.Global().Get("document")
	return document.Get("fullscreenEnabled").Truthy() || document.Get("webkitFullscreenEnabled").Truthy()
}
