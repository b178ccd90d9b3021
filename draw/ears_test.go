package draw

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

// randomRing returns a simple polygon on whole coordinates, often with corners in line.
func randomRing(rand *geom.Rand) (ring []geom.Vec2) {
	n := 3 + rand.IntN(60)
	switch rand.IntN(3) {
	case 0: // a star
		for i := range n {
			at := geom.Heading(2 * math.Pi * float32(i) / float32(n)).Scale(rand.Range(100, 900))
			ring = append(ring, geom.XY(float32(int(at.X)), float32(int(at.Y))))
		}
	case 1: // a skyline
		for i := range n {
			height := float32(1 + rand.IntN(4))
			ring = append(ring, geom.XY(float32(i), height), geom.XY(float32(i+1), height))
		}
		ring = append(slices.Compact(ring), geom.XY(float32(n), 0), geom.XY(0, 0))
	default: // a winding band
		for i := range n {
			middle := float32(rand.IntN(9))
			ring = slices.Insert(ring, i, geom.XY(middle, float32(i)), geom.XY(middle+1+float32(rand.IntN(2)), float32(i)))
		}
	}
	if rand.IntN(2) == 0 {
		slices.Reverse(ring)
	}
	start := rand.IntN(len(ring))
	return slices.Concat(ring[start:], ring[:start])
}

// Triangles that overlapped, or lay outside, would have more area than the polygon.
func TestEarsCoverAPolygonExactly(t *testing.T) {
	rand := geom.NewRand(1)
	var clipper earClipper
	for range 3000 {
		ring := randomRing(&rand)
		var whole, parts float64
		for i, at := range ring {
			whole += float64(at.Cross(ring[(i+1)%len(ring)]))
		}
		clipper.clip(ring, winding(ring), func(a, b, c geom.Vec2) { parts += math.Abs(float64(b.Sub(a).Cross(c.Sub(a)))) })
		if parts != math.Abs(whole) {
			t.Fatalf("the triangles of %v have an area of %v, not %v", ring, parts/2, math.Abs(whole)/2)
		}
	}
}
