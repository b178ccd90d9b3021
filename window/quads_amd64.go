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
	return fillQuadsAVX2(&out[0], (*quadLayout)(&quads[0]), n, images, t, s.surface, s.style(), nil, 0)
}

// fillShadedQuads is fillQuads and packForShader, for a batch's quads from the first on.
func fillShadedQuads(out [][4]vertex, b *draw.Batch, first int, images *imageCache, s drawState) int {
	n := min(len(out), len(b.Quads)-first)
	if n == 0 {
		return 0
	}
	values, stride := &b.Values, 0
	if b.QuadValues != nil {
		values, stride = &b.QuadValues[first : first+n][0], 16
	}
	return fillQuadsAVX2(&out[0], (*quadLayout)(&b.Quads[first]), n, images, &b.Transform, s.surface, s.style(), values, stride)
}

// style returns the blend and filter of the state's quads, as they lie in memory.
func (s drawState) style() uint16 {
	blends := [...]draw.Blend{over: draw.Alpha, multiply: draw.Multiply, add: draw.Add}
	return uint16(s.filter)<<8 | uint16(blends[s.mode])
}

// fillQuadsAVX2 reads at most n quads and writes at most n shapes, which both
// slices hold, and it stores no pointer. Without values, Add counts as Alpha in
// the style. With them it reads n, each stride bytes after the last.
//
//go:noescape
func fillQuadsAVX2(out *[4]vertex, quads *quadLayout, n int, images *imageCache, t *geom.Transform, page *surface, style uint16, values *draw.Values, stride int) int
