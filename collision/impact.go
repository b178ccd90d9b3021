package collision

import "math"

// castShape is a query shape that can move without catching on what it only touches.
//
// Stored positions are rounded, so a body that rests on a floor is really a little
// above or inside it, and would hit the side of the next tile. So what it hits, in
// which order and on which face, is decided by the shape shrunk by the slop. How far
// it gets is decided by the whole shape, which therefore comes to rest exactly on the
// surface, and fits a gap of exactly its own size.
type castShape struct {
	queryShape
	slop float64 // an overlap of no more than this is only a touch; a ray has none
}

func newCastShape(q queryShape) castShape {
	// The slop has three terms. A float32 coordinate is rounded by up to 2^-24 of
	// itself, and 2^-21 allows for eight such errors. A thousandth of the half size is
	// too little to see. The last keeps it above zero for a point at the origin.
	farthest := q.at.abs().add(q.extent())
	halfSize := min(q.half.x, q.half.y) + q.radius
	slop := float64(max(farthest.x, farthest.y)*0x1p-21) + float64(halfSize*0x1p-10) + 0x1p-20

	// A shape that shrank to no size would slip into the seams.
	if q.radius > 0 {
		q.radius = max(q.radius, 2*slop)
	} else {
		q.half = vec{max(q.half.x, 2*slop), max(q.half.y, 2*slop)}
	}
	return castShape{q, slop}
}

// shrunk returns the shape made smaller by the slop on every side.
func (c *castShape) shrunk() queryShape {
	if c.radius > 0 {
		return queryShape{at: c.at, radius: c.radius - c.slop}
	}
	return queryShape{at: c.at, half: c.half.sub(vec{c.slop, c.slop})}
}

// penetrates reports whether c is in s by more than the slop.
func (c *castShape) penetrates(s *shape) bool {
	shrunk := c.shrunk()
	_, depth := shrunk.overlap(s)
	return depth > 0
}

// impact is where a castShape meets a shape. Times count lengths of the motion.
type impact struct {
	time       float64 // when the whole shape touches: how far it gets
	shrunkTime float64 // when the shrunk shape does: the lowest is hit first
	normal     vec     // out of what was hit
	inside     bool    // it began there; the normal is the shortest way out
}

// oneWayNormalY is how far up a face of a one-way collider must point to stop
// anything: it may be up to 84 degrees steep.
const oneWayNormalY = -0.1

// timeOfImpact returns where c meets s as it moves along d, up to the time limit.
func (c *castShape) timeOfImpact(d vec, limit float64, s *shape, oneWay bool) (hit impact, ok bool) {
	// The shrunk shape decides whether there is a hit, and on which face.
	if d == (vec{}) {
		hit.inside = c.penetrates(s)
		ok = hit.inside
	} else {
		shrunk := c.shrunk()
		hit.shrunkTime, hit.normal, ok = shrunk.enter(d, s)
		if ok && hit.shrunkTime < 0 {
			// It entered in the past: s is either around it or behind it.
			hit.inside = shrunk.leave(d, s) > 0
			ok = hit.inside
		}
	}
	switch {
	case !ok || oneWay && (hit.inside || hit.normal.y > oneWayNormalY):
		return hit, false
	case hit.inside:
		hit.shrunkTime = 0
		hit.normal, _ = c.overlap(s)
		return hit, true
	}

	// The whole shape decides how far it gets.
	hit.time = hit.shrunkTime
	if c.slop > 0 {
		if t, _, ok := c.enter(d, s); ok {
			hit.time = max(t, 0)
		}
	}
	return hit, hit.time <= limit
}

// leave returns when q, moving along the endless line d, is last in s.
func (q *queryShape) leave(d vec, s *shape) float64 {
	if t, _, ok := q.enter(d.neg(), s); ok {
		return -t
	}
	return 0
}

// enter returns when q, moving along the endless line d, is first in s. That may be
// in the past. It casts q's centre, as a ray, against the Minkowski sum of the two.
func (q *queryShape) enter(d vec, s *shape) (t float64, normal vec, ok bool) {
	if s.hull != nil && q.radius > 0 {
		return q.enterRoundedHull(d, s.hull)
	}

	// Clip the line to the four sides of the sum's box, and then to a hull's edges.
	lo, hi := q.minkowskiBox(s.core)
	radius := q.radius + float64(s.radius)
	in := interval{enter: math.Inf(-1), leave: math.Inf(1)}
	in.clip(vec{0, -1}, lo.y-radius, -d.y)
	in.clip(vec{0, 1}, -hi.y-radius, d.y)
	in.clip(vec{-1, 0}, lo.x-radius, -d.x)
	in.clip(vec{1, 0}, -hi.x-radius, d.x)
	if s.hull != nil && in.nonEmpty() {
		for i := range s.hull.edges {
			e := &s.hull.edges[i]
			in.clip(e.normal, q.height(e), d.dot(e.normal))
		}
	}
	if !in.nonEmpty() {
		return 0, vec{}, false
	}

	// With a radius, the sum's corners are round. A line that enters the box by a
	// corner hits that circle or nothing.
	if radius > 0 {
		at := d.scale(in.enter)
		corner := vec{min(max(at.x, lo.x), hi.x), min(max(at.y, lo.y), hi.y)}
		if corner.x != at.x && corner.y != at.y {
			return enterCircle(d, corner, radius)
		}
	}
	return in.enter, in.normal, true
}

// interval is the times at which a line is behind every plane clipped to so far, as
// in the slab test.
type interval struct {
	enter, leave float64
	normal       vec // of the plane by which it enters
}

// clip takes a plane that the line starts a height above, and rises from at a speed.
// It is only just small enough to be inlined, which the casts rely on for speed.
func (in *interval) clip(normal vec, height, speed float64) {
	switch {
	case speed < 0:
		if t := -height / speed; t > in.enter {
			in.enter, in.normal = t, normal
		}
	case speed > 0:
		if t := -height / speed; t < in.leave {
			in.leave = t
		}
	case height > 0: // parallel to the plane, and outside it
		in.enter, in.leave = math.MaxFloat64, math.Inf(-1)
	}
}

// nonEmpty errs towards a hit, so that no ray slips between segments that share an
// end. The tolerance is far above float64's rounding (2^-53), and far below anything
// that float32 can tell (2^-24).
func (in *interval) nonEmpty() bool {
	return in.enter <= in.leave+float64(math.Abs(in.enter)*0x1p-40)
}

// enterCircle is enter for a point at the origin. It goes back from the line's closest
// approach, which unlike the quadratic formula stays exact for a small, far circle.
func enterCircle(d, center vec, radius float64) (t float64, normal vec, ok bool) {
	speedSq := d.dot(d)
	closest := center.dot(d) / speedSq
	miss := d.scale(closest).sub(center)
	halfChordSq := float64(radius*radius) - miss.dot(miss)
	if halfChordSq < 0 {
		return 0, vec{}, false
	}
	back := math.Sqrt(halfChordSq / speedSq)
	return closest - back, miss.sub(d.scale(back)).scale(1 / radius), true
}

// enterRoundedHull is enter for a circle against a hull. Their sum is the edges moved
// out by the radius, with a circle at each corner.
func (q *queryShape) enterRoundedHull(d vec, h *hull) (first float64, normal vec, ok bool) {
	first = math.Inf(1)
	for i := range h.edges {
		e := &h.edges[i]
		// The sum is convex, so a hit within an edge's length is the only way in.
		if speed := d.dot(e.normal); speed < 0 {
			t := (q.radius - q.height(e)) / speed
			at := q.at.add(d.scale(t))
			if along := at.sub(e.from).dot(e.along()); along >= 0 && along <= e.length {
				return t, e.normal, true
			}
		}
		if t, n, hit := enterCircle(d, e.from.sub(q.at), q.radius); hit && t < first {
			first, normal = t, n
			ok = true
		}
	}
	return first, normal, ok
}
