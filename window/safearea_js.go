//go:build !headless

package window

import (
	"image"
	"syscall/js"
)

// safeArea returns the part of a page, in real pixels, that no notch or system bar covers.
// A browser tells that only to style sheets, so this measures an element that fills it.
func safeArea(size image.Point) image.Rectangle {
	document := js.Global().Get("document")
	probe := document.Call("createElement", "div")
	probe.Get("style").Set("cssText", "position:fixed;visibility:hidden;"+
		"inset:env(safe-area-inset-top) env(safe-area-inset-right) env(safe-area-inset-bottom) env(safe-area-inset-left)")
	document.Get("body").Call("appendChild", probe)
	defer probe.Call("remove")
	box := probe.Call("getBoundingClientRect")
	scale := js.Global().Get("devicePixelRatio").Float()
	edge := func(side string) int { return int(box.Get(side).Float()*scale + 0.5) }
	return image.Rect(edge("left"), edge("top"), edge("right"), edge("bottom")).Intersect(image.Rectangle{Max: size})
}
