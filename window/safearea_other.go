//go:build !headless && !js

package window

import "image"

// safeArea is all of a desktop's window.
func safeArea(size image.Point) image.Rectangle { return image.Rectangle{Max: size} }
