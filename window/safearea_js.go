//go:build !headless

package window

import (
	"image"
	"syscall/js"
	"time"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// safeArea follows the part of a page that no notch, system bar or on-screen keyboard covers.
// No event tells of every change: a phone that is turned upside down keeps its size.
type safeArea struct {
	probe    js.Value
	size     image.Point // of the output, when it was last measured
	measured time.Time
}

// update keeps an output's safe area current. It waits while a finger is down, so that no
// button moves from under that.
func (s *safeArea) update(out *render.Output, devices *input.Devices) {
	if out.Size == s.size && (time.Since(s.measured) < checkEvery || len(devices.Fingers()) > 0) {
		return
	}
	s.size = out.Size
	s.measured = time.Now()
	out.Safe = s.insideInsets().Intersect(image.Rectangle{Max: out.Size})
	if _, typing := devices.TextRequest(); typing {
		out.Safe = out.Safe.Intersect(visualViewport())
	}
}

// insideInsets measures an element that fills the safe area, since a browser tells that only
// to style sheets.
func (s *safeArea) insideInsets() image.Rectangle {
	if s.probe.IsUndefined() {
		document := js.Global().Get("document")
		s.probe = document.Call("createElement", "div")
		s.probe.Get("style").Set("cssText", "position:fixed;visibility:hidden;"+
			"inset:env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left)")
		document.Get("body").Call("appendChild", s.probe)
	}
	return pixelsOf(s.probe.Call("getBoundingClientRect"), "left", "top")
}

// visualViewport returns the part of the page that shows beside an on-screen keyboard.
func visualViewport() image.Rectangle {
	return pixelsOf(js.Global().Get("visualViewport"), "offsetLeft", "offsetTop")
}

// pixelsOf returns a box of the page in the canvas's pixels, given the names of two edges.
func pixelsOf(box js.Value, left, top string) image.Rectangle {
	x := box.Get(left).Float()
	y := box.Get(top).Float()
	pixel := func(length float64) int { return int(length*float64(pageScale()) + 0.5) }
	return image.Rect(pixel(x), pixel(y), pixel(x+box.Get("width").Float()), pixel(y+box.Get("height").Float()))
}
