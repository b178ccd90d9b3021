//go:build !headless

package window

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// quadLayout gives assembly the offsets of a quad's fields.
type quadLayout draw.Quad

// fillQuads does setQuad for the first quads, and returns how many. It stops at
// one that needs another state, whose image is not in the cache, whose source is
// not wholly within its image, or that is not finite. It needs AVX2.
func fillQuads(out [][4]vertex, quads []draw.Quad, images *imageCache, t *geom.Transform, s drawState) int {
	n := min(len(out), len(quads))
	if n == 0 || s.mode == replace {
		return 0
	}
	style := uint16(s.filter) << 8
	if s.mode == multiply {
		style |= uint16(draw.Multiply)
	}
	return fillQuadsAVX2(&out[0], (*quadLayout)(&quads[0]), n, images, t, s.surface, style)
}

// fillQuadsAVX2 reads at most n quads and writes at most n shapes, which both
// slices hold, and it stores no pointer. Its style is a quad's blend and filter as
// they lie in memory, where Add counts as Alpha.
//
//go:noescape
func fillQuadsAVX2(out *[4]vertex, quads *quadLayout, n int, images *imageCache, t *geom.Transform, page *surface, style uint16) int
