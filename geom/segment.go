package geom

import "math"

// Segment is the straight line from A to B, both included. One with a NaN or an
// infinity in it meets nothing.
type Segment struct{ A, B Vec2 }

// Bounds returns the smallest box that holds s.
func (s Segment) Bounds() Rect { return Rect{s.A, s.A}.Union(Rect{s.B, s.B}) }

// Nearest returns the point of s that is nearest to p.
func (s Segment) Nearest(p Vec2) Vec2 {
	a := Vec3{s.A.X, s.A.Y, 0}.f64()
	b := Vec3{s.B.X, s.B.Y, 0}.f64()
	q := nearestOnEdge(a, b, Vec3{p.X, p.Y, 0}.f64())
	return Vec2{float32(q.x), float32(q.y)}
}

// DistSq returns the square of the distance from p to s, or infinity if s is not
// finite.
func (s Segment) DistSq(p Vec2) float32 {
	if !s.finite() {
		return float32(math.Inf(1))
	}
	// Never reporting less than the bounds do lets a tree prune by them exactly.
	d := s.Nearest(p).Sub(p)
	return max(d.Dot(d), s.Bounds().DistSq(p))
}

// Overlaps reports whether s passes through the inside of box. Touching is not
// overlapping.
func (s Segment) Overlaps(box Rect) bool {
	bounds := s.Bounds()
	if !bounds.Overlaps(box) || !s.finite() {
		return false
	}
	if s.A.X == s.B.X || s.A.Y == s.B.Y {
		return true
	}
	// Cutting the box down changes no answer, and makes an infinite one finite.
	lo, hi := s.project(Rect{bounds.Clamp(box.Min), bounds.Clamp(box.Max)})
	return lo < 0 && hi > 0
}

// HitSegment returns the distance, from 0 to limit, at which r first touches s,
// from either side. No ray slips between segments that share an end.
func (r Ray) HitSegment(s Segment, limit float32) (dist float32, ok bool) {
	return Rect{r.Origin, r.Origin}.SweepSegment(r.Dir, s, limit)
}

// SweepSegment returns how many lengths of dir, from 0 to limit, r can move
// before it touches s.
func (r Rect) SweepSegment(dir Vec2, s Segment, limit float32) (dist float32, ok bool) {
	// The first two separating axes are x and y.
	bounds := s.Bounds()
	within := newInterval(limit).
		clip(r.Min.X, r.Max.X, dir.X, bounds.Min.X, bounds.Max.X).
		clip(r.Min.Y, r.Max.Y, dir.Y, bounds.Min.Y, bounds.Max.Y)
	if within.enter > within.exit || !s.finite() {
		return 0, false
	}
	// The third and last axis that can separate the two is the segment's normal.
	lo, hi := s.project(r)
	speed := s.cross(float64(dir.X), float64(dir.Y))
	if speed == 0 {
		if lo > 0 || hi < 0 {
			return 0, false
		}
		return within.result()
	}
	enter, exit := -hi/speed, -lo/speed
	if speed < 0 {
		enter, exit = exit, enter
	}
	within.enter = max(within.enter, float32(enter))
	within.exit = min(within.exit, float32(exit*exitSlack))
	return within.result()
}

func (s Segment) finite() bool {
	return finite(s.A.X) && finite(s.A.Y) && finite(s.B.X) && finite(s.B.Y)
}

// cross returns the cross product of the direction of s and (x, y).
func (s Segment) cross(x, y float64) float64 {
	dx, dy := float64(s.B.X)-float64(s.A.X), float64(s.B.Y)-float64(s.A.Y)
	return float64(dx*y) - float64(dy*x)
}

// project returns the least and greatest offset of a corner of box from the line
// through s, times the length of s.
func (s Segment) project(box Rect) (lo, hi float64) {
	left, right := float64(box.Min.X)-float64(s.A.X), float64(box.Max.X)-float64(s.A.X)
	top, bottom := float64(box.Min.Y)-float64(s.A.Y), float64(box.Max.Y)-float64(s.A.Y)
	if s.B.X < s.A.X {
		top, bottom = bottom, top
	}
	if s.B.Y < s.A.Y {
		left, right = right, left
	}
	return s.cross(right, top), s.cross(left, bottom)
}
