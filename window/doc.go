// Package window shows a game in a window, or on a web page, and feeds it from
// the keyboard, mouse, touch screen and gamepads.
//
// [Run] is all of it. The window's settings are the game's render.Display, so a
// game changes mode, monitor or renderer in play without importing this package.
//
// With the build tag headless the package links no graphics library, and Run
// returns [ErrNoDisplay].
package window

// ErrNoDisplay is matched by the error of a [Run] that could not open a window.
// The game has then started but not run a frame, and can be run another way.
const ErrNoDisplay = constantError("no display")

type constantError string

func (e constantError) Error() string { return string(e) }

// RunOptions adjusts [Run]. The zero value runs until the game quits or its window
// is closed.
type RunOptions struct {
	// Done, if set, is called after each frame, and closes the window by
	// returning true.
	Done func() bool
}
