package tilemap

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

// evenOdd is the textbook test of a point in any polygon.
func evenOdd(points []geom.Vec2, p geom.Vec2) (inside bool) {
	for i := range points {
		if _, a, b := neighbours(points, i); a.Y > p.Y != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

func TestSplitCoversAPolygonOnceWithConvexParts(t *testing.T) {
	random := geom.NewRand(1)
	for round := range 400 {
		// Stars, and skylines, whose corners lie on each other's lines.
		n := 3 + random.IntN(20)
		points := []geom.Vec2{{X: float32(n), Y: 20}, {Y: 20}}
		for i := range n {
			y := float32(random.IntN(4))
			points = append(points, geom.Vec2{X: float32(i), Y: y}, geom.Vec2{X: float32(i + 1), Y: y})
		}
		if round%2 == 0 {
			points = nil
			for i := range n {
				points = append(points, geom.Heading(float32(i)*2*math.Pi/float32(n)).Scale(random.Range(2, 30)))
			}
		}
		if round%4 < 2 {
			slices.Reverse(points)
		}
		parts := decompose(points)
		for range 200 {
			p, count := random.In(boundsOf(points)), 0
			for _, part := range parts {
				if !convex(part) {
					t.Fatalf("%v is not convex", part)
				}
				if evenOdd(part, p) {
					count++
				}
			}
			if count > 1 || count == 1 != evenOdd(points, p) {
				t.Fatalf("%v is in %d parts of %v", p, count, points)
			}
		}
	}
}

func TestAPolygonThatCrossesItselfCollidesByItsEdges(t *testing.T) {
	if parts := appendParts(nil, []geom.Vec2{{}, {X: 4, Y: 4}, {X: 4}, {Y: 4}}, 0, false); len(parts) != 4 || len(parts[0].points) != 2 {
		t.Errorf("parts = %v", parts)
	}
}
