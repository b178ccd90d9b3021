// Package texel holds the rules for reading an image that the software and GPU
// renderers share.
package texel

import (
	"image"

	"github.com/shoal/shoal/geom"
)

// Bias is added to a source position before the nearest texel is taken. At half
// scale, or half a pixel off, every pixel's centre falls on a border between
// texels, and without it rounding errors would choose the side.
const Bias = 1.0 / 256

// Within returns the texels that src touches in an image of the given size. It
// is empty if there are none. A src whose Min and Max are exchanged is mirrored,
// and touches the same texels.
func Within(src geom.Rect, size image.Point) (r image.Rectangle) {
	r.Min.X, r.Max.X = touched(src.Min.X, src.Max.X, size.X)
	r.Min.Y, r.Max.Y = touched(src.Min.Y, src.Max.Y, size.Y)
	return r
}

func touched(from, to float32, size int) (first, end int) {
	if from > to {
		from, to = to, from
	}
	if !(to > 0 && from < float32(size)) {
		return 0, 0
	}
	end = size
	if to < float32(size) {
		end = int(to)
		if float32(end) < to {
			end++
		}
	}
	if from > 0 {
		first = int(from)
	}
	return first, end
}
