//go:build !headless && !js

package window

import (
	"image"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// safeArea is all of a desktop's window.
type safeArea struct{}

func (safeArea) update(out *render.Output, _ *input.Devices) {
	out.Safe = image.Rectangle{Max: out.Size}
}
