package draw

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// shapeBasis maps pixels to a shape's own coordinates, in which one corner is (0, 0)
// and two others are (1, 0) and (0, 1).
type shapeBasis struct {
	x, y           float64 // the first corner, less half a pixel
	sx, sy, tx, ty float64 // how the coordinates s and t change for a pixel in x and in y
}

func basisOf(origin, s, t geom.Vec2) (f shapeBasis, ok bool) {
	x, y := float64(origin.X), float64(origin.Y)
	ax, ay := float64(s.X)-x, float64(s.Y)-y
	bx, by := float64(t.X)-x, float64(t.Y)-y
	// Invert the matrix whose columns are the two edges.
	area := float64(ax*by) - float64(ay*bx)
	k := 1 / area
	return shapeBasis{x - 0.5, y - 0.5, by * k, -bx * k, -ay * k, ax * k}, area != 0
}

// gradient is a value that changes evenly across a shape.
type gradient struct{ origin, dx, dy float64 }

// gradient returns the gradient with the given values at the basis's three corners.
func (f *shapeBasis) gradient(origin, s, t float32) gradient {
	ds, dt := float64(s)-float64(origin), float64(t)-float64(origin)
	return gradient{float64(origin), float64(ds*f.sx) + float64(dt*f.tx), float64(ds*f.sy) + float64(dt*f.ty)}
}

// at returns the value at an offset from the basis's first corner.
func (g *gradient) at(dx, dy float64) fixed {
	return toFixed(g.origin + float64(g.dx*dx) + float64(g.dy*dy))
}

// fixed is a number with 32 bits of fraction.
type fixed int64

const fixedOne = 1 << 32

func toFixed(x float64) fixed {
	if !(math.Abs(x) < maxCoordinate) {
		return 0
	}
	return fixed(x * fixedOne)
}
