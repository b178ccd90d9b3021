package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// queryShape is the point, box or circle that is tested against shapes, in float64.
// Its half size or its radius is zero, and for a point both are.
type queryShape struct {
	at, half vec
	radius   float64
}

// asQuery converts s, which must not be a hull.
func (s *shape) asQuery() queryShape {
	lo, hi := toVec(s.core.Min), toVec(s.core.Max)
	return queryShape{lo.add(hi).scale(0.5), hi.sub(lo).scale(0.5), float64(s.radius)}
}

func (c *Collider) queryShape(at, scale geom.Vec2) queryShape {
	offset, half, radius := c.measure(scale)
	return queryShape{toVec(at).add(toVec(offset)), toVec(half), float64(radius)}
}

// extent returns half the size of q's bounds.
func (q *queryShape) extent() vec { return vec{q.half.x + q.radius, q.half.y + q.radius} }

func (q *queryShape) finite() bool { return q.at.abs().add(q.extent()).finite() }

// bounds returns a box that holds q, and what touches it, however it was rounded. The
// padding is eight float32 rounding errors, and a trifle for a point at the origin.
func (q *queryShape) bounds() geom.Rect {
	extent := q.extent()
	padding := q.at.abs().add(extent).scale(0x1p-21)
	extent = extent.add(padding).add(vec{0x1p-100, 0x1p-100})
	return geom.Rect{Min: q.at.sub(extent).toVec2(), Max: q.at.add(extent).toVec2()}
}

// sweptBounds returns the bounds of q on its way along d.
func (q *queryShape) sweptBounds(d vec) geom.Rect {
	half := d.scale(0.5)
	whole := queryShape{at: q.at.add(half), half: q.extent().add(half.abs())}
	return whole.bounds()
}

// minkowskiBox returns box grown by q's half size, with q's centre as the origin: q
// overlaps box if the origin is inside. Neither radius is counted.
func (q *queryShape) minkowskiBox(box geom.Rect) (lo, hi vec) {
	return toVec(box.Min).sub(q.half).sub(q.at), toVec(box.Max).add(q.half).sub(q.at)
}

// height returns how far outside the line of e q is, not counting its radius.
func (q *queryShape) height(e *edge) float64 {
	return q.at.sub(e.from).dot(e.normal) - q.half.dot(e.normal.abs())
}

// overlap returns the shortest way for q out of s, by the separating axis test. If
// they are apart the depth is below zero, and for a point or a circle it is minus
// their distance.
func (q *queryShape) overlap(s *shape) (normal vec, depth float64) {
	if s.hull != nil && q.half == (vec{}) {
		normal, gap := s.hull.nearest(q.at)
		return normal, q.radius - gap
	}

	// On each axis, find the nearer side of the box, and the gap to it. Radii are left
	// out until the end.
	lo, hi := q.minkowskiBox(s.core)
	side := vec{-1, -1}
	gaps := lo
	if -hi.x > lo.x {
		side.x = 1
		gaps.x = -hi.x
	}
	if -hi.y > lo.y {
		side.y = 1
		gaps.y = -hi.y
	}

	// The axis with the widest gap is the way out; Y wins a tie.
	normal = vec{0, side.y}
	gap := gaps.y
	switch {
	case s.hull == nil && gaps.x > 0 && gaps.y > 0: // off a corner
		gap = gaps.len()
		normal = vec{side.x * gaps.x / gap, side.y * gaps.y / gap}
	case gaps.x > gaps.y:
		normal = vec{side.x, 0}
		gap = gaps.x
	}
	if s.hull != nil {
		for i := range s.hull.edges {
			e := &s.hull.edges[i]
			if height := q.height(e); height > gap {
				normal = e.normal
				gap = height
			}
		}
	}
	return normal, q.radius + float64(s.radius) - gap
}

// nearest returns the distance of p from the outline of h, below zero inside, and
// the direction in which that grows.
func (h *hull) nearest(p vec) (normal vec, gap float64) {
	// A point behind every edge is inside, and nearest to the one that it is least
	// behind. A segment has no inside.
	gap = math.Inf(-1)
	for i := range h.edges {
		e := &h.edges[i]
		if height := p.sub(e.from).dot(e.normal); height > gap {
			normal = e.normal
			gap = height
		}
	}
	if gap < 0 && len(h.edges) > 2 {
		return normal, gap
	}

	// Outside, it is nearest to the edge that it is straight above, or else to a corner.
	gap = math.Inf(1)
	for i := range h.edges {
		e := &h.edges[i]
		d := p.sub(e.from)
		along := d.dot(e.along())
		height := d.dot(e.normal)
		if along >= 0 && along <= e.length && height >= 0 {
			return e.normal, height
		}
		if dist := d.len(); dist < gap && dist > 0 {
			normal = d.scale(1 / dist)
			gap = dist
		}
	}
	return normal, gap
}

// depthAlong returns how far q must go along the unit vector n to be wholly past s.
func (q *queryShape) depthAlong(n vec, s *shape) float64 {
	if s.hull == nil {
		other := s.asQuery()
		return other.at.sub(q.at).dot(n) + other.half.add(q.half).dot(n.abs()) + other.radius + q.radius
	}
	farthest := math.Inf(-1)
	for i := range s.hull.edges {
		farthest = max(farthest, s.hull.edges[i].from.sub(q.at).dot(n))
	}
	return farthest + q.half.dot(n.abs()) + q.radius
}
