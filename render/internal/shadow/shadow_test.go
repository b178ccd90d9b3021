package shadow

import (
	"testing"

	"github.com/shoal/shoal/geom"
)

func (o *Outline) reach(way geom.Vec2) float32 {
	for _, s := range o.Sectors {
		if s.From.Cross(way) >= 0 && way.Cross(s.To) > 0 {
			wall := s.To.Sub(s.From)
			return s.From.Cross(wall) / way.Cross(wall)
		}
	}
	return -1
}

// The shapes overlap and cross. Every other round they lie on a grid, and the light too, so
// that edges point straight at it and corners fall on the borders of faces.
func TestOutlinesAgreeWithRays(t *testing.T) {
	const radius = 100
	rand := geom.NewRand(1)
	area := geom.RectAround(geom.Vec2{}, geom.XY(260, 260))
	var walls Walls
	var outline Outline
	rays, wrong := 0, 0
	for round := range 300 {
		point := func() geom.Vec2 {
			p := rand.In(area)
			if round%2 == 0 {
				return geom.XY(8*geom.Floor(p.X/8), 8*geom.Floor(p.Y/8))
			}
			return p
		}
		light := point().Scale(0.5)
		var edges []geom.Segment
		walls.Reset()
		for range 20 * rand.IntN(4) {
			at := point()
			corners := []geom.Vec2{at, at.Add(geom.XY(16, 0)), at.Add(geom.XY(16, 8)), at.Add(geom.XY(0, 8))}
			if rand.IntN(3) == 0 {
				corners = []geom.Vec2{at, at.Add(point().Scale(0.25)), at.Add(point().Scale(0.25))}[:2+rand.IntN(2)]
			}
			var own []geom.Segment
			touches := false
			for i, c := range corners {
				own = append(own, geom.Segment{A: c, B: corners[(i+1)%len(corners)]})
				touches = touches || own[i].DistSq(light) < 0.01
			}
			if touches {
				continue
			}
			walls.Add(corners, true, area.Grow(999))
			if !holds(corners, light) {
				edges = append(edges, own...)
			}
		}
		walls.Trace(&outline, light, radius, radius)
		for range 200 {
			ray := geom.Ray{Origin: light, Dir: rand.Direction()}
			want := float32(radius)
			for _, e := range edges {
				if distance, ok := ray.HitSegment(e, want); ok {
					want = distance
				}
			}
			rays++
			if got := min(outline.reach(ray.Dir), radius); !(geom.Abs(got-want) < 0.1) {
				wrong++
				t.Logf("round %d: the light reaches %g, want %g", round, got, want)
			}
		}
		for _, w := range outline.AppendPenumbras(nil, 10, radius) {
			for _, p := range w.AppendRim(nil, radius) {
				if far := max(geom.Abs(p.X), geom.Abs(p.Y)); !(geom.Abs(far-radius) < 0.01) {
					t.Fatalf("round %d: a penumbra ends at %v, off the square", round, p)
				}
			}
		}
	}
	if wrong > 0 {
		t.Errorf("%d of %d rays are wrong", wrong, rays)
	}
}
