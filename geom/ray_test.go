package geom_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/shoal/shoal/geom"
)

var infinite, undefined = float32(math.Inf(1)), float32(math.NaN())

func xy(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func gridPoint(r *geom.Rand) geom.Vec2 { return xy(float32(r.IntN(9)-4), float32(r.IntN(9)-4)) }

func cornersOf(r geom.Rect) []geom.Vec2 {
	return []geom.Vec2{r.Min, r.Max, xy(r.Min.X, r.Max.Y), xy(r.Max.X, r.Min.Y)}
}

// exactSweep finds, in fractions, when the hulls of two sets of whole points first
// touch as the first moves along dir: when no axis separates them.
func exactSweep(moving, still []geom.Vec2, dir geom.Vec2, limit int64, axes ...geom.Vec2) (float32, bool) {
	enter, leave := new(big.Rat), big.NewRat(limit, 1)
	for _, axis := range axes {
		lo, hi := int64(math.MaxInt32), int64(math.MinInt32)
		for _, p := range moving {
			for _, q := range still {
				gap := int64(q.Sub(p).Dot(axis))
				lo, hi = min(lo, gap), max(hi, gap)
			}
		}
		speed := int64(dir.Dot(axis))
		if speed == 0 {
			if lo > 0 || hi < 0 {
				return 0, false
			}
			continue
		}
		if speed < 0 {
			lo, hi = hi, lo
		}
		if t := big.NewRat(lo, speed); t.Cmp(enter) > 0 {
			enter = t
		}
		if t := big.NewRat(hi, speed); t.Cmp(leave) < 0 {
			leave = t
		}
	}
	dist, _ := enter.Float32()
	return dist, enter.Cmp(leave) <= 0
}

// Small whole numbers make most of these cases graze a corner or slide along a face.
func TestSweepsEqualExactArithmetic(t *testing.T) {
	r, hits := geom.NewRand(1), 0
	for i := range 40_000 {
		at, dir, s := gridPoint(&r), gridPoint(&r), geom.Segment{A: gridPoint(&r), B: gridPoint(&r)}
		box, limit := geom.RectAt(at, xy(float32(i%2*r.IntN(3)), float32(i%2*r.IntN(3)))), int64(r.IntN(3))
		check := func(target any, got float32, ok bool, want float32, hit bool) {
			if ok != hit || ok && geom.Abs(got-want) > 1e-6 {
				t.Fatalf("%v by %v within %d meets %v at %v, %v, want %v, %v", box, dir, limit, target, got, ok, want, hit)
			}
			if hit {
				hits++
			}
		}
		got, ok := box.Sweep(dir, s.Bounds(), float32(limit))
		want, hit := exactSweep(cornersOf(box), cornersOf(s.Bounds()), dir, limit, xy(1, 0), xy(0, 1))
		check(s.Bounds(), got, ok, want, hit)
		got, ok = box.SweepSegment(dir, s, float32(limit))
		want, hit = exactSweep(cornersOf(box), []geom.Vec2{s.A, s.B}, dir, limit, xy(1, 0), xy(0, 1), xy(s.A.Y-s.B.Y, s.B.X-s.A.X))
		check(s, got, ok, want, hit)
	}
	if hits < 10_000 {
		t.Errorf("only %d cases hit", hits)
	}
}

func TestNoRayLeavesAClosedPolygon(t *testing.T) {
	r := geom.NewRand(1)
	for range 3000 {
		center := r.In(geom.Rect{}.Grow(1000))
		var corners [7]geom.Vec2
		for i := range corners {
			corners[i] = center.Add(geom.Heading(float32(i) * 2 * math.Pi / 7).Scale(r.Range(5, 900)))
		}
		for _, aim := range corners {
			ray, hit := geom.Ray{Origin: center, Dir: aim.Sub(center).Unit()}, false
			for i, a := range corners {
				_, ok := ray.HitSegment(geom.Segment{A: a, B: corners[(i+1)%7]}, infinite)
				hit = hit || ok
			}
			if !hit {
				t.Fatalf("%v slips out of %v", ray, corners)
			}
		}
	}
}

func TestSegmentAgreesWithPointsAlongIt(t *testing.T) {
	r := geom.NewRand(1)
	for range 3000 {
		s, p := geom.Segment{A: gridPoint(&r), B: gridPoint(&r)}, gridPoint(&r)
		box := geom.RectAt(p, xy(float32(1+r.IntN(4)), float32(1+r.IntN(4))))
		inside, nearest := false, infinite
		for i := range 513 {
			q := s.A.Lerp(s.B, float32(i)/512)
			inside, nearest = inside || box.Overlaps(geom.Rect{Min: q, Max: q}), min(nearest, q.Sub(p).Len())
		}
		if got := geom.Sqrt(s.DistSq(p)); s.Overlaps(box) != inside || geom.Abs(got-nearest) > 0.012 {
			t.Fatalf("%v: overlaps %v is not %v, or is %v from %v and not %v", s, box, inside, got, p, nearest)
		}
	}
}

func TestFlatShapesThatAreNotFinite(t *testing.T) {
	box, s := geom.Rect{Max: xy(2, 2)}, geom.Segment{B: xy(2, 2)}
	ray := geom.Ray{Origin: xy(-1, 1), Dir: xy(1, 0)}
	hits := func(_ float32, ok bool) bool { return ok }
	for _, bad := range []float32{undefined, infinite, -infinite} {
		broken := geom.Segment{A: xy(1, 0), B: xy(1, bad)}
		if hits(geom.Ray{Origin: xy(bad, 1), Dir: ray.Dir}.HitRect(box, infinite)) ||
			hits(geom.Ray{Origin: ray.Origin, Dir: xy(bad, 0)}.HitSegment(s, infinite)) ||
			hits(ray.HitSegment(broken, infinite)) || broken.Overlaps(box) || broken.DistSq(xy(1, 0)) < infinite {
			t.Errorf("a shape with %v meets something", bad)
		}
	}
	if hits(ray.HitRect(geom.Rect{Min: xy(0, undefined), Max: box.Max}, 9)) || hits(ray.HitRect(box, undefined)) {
		t.Error("a NaN is hit")
	}
	if all := box.Grow(infinite); !hits(ray.HitRect(all, 0)) || !s.Overlaps(all) {
		t.Error("an endless box is missed")
	}
}
