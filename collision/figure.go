package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// figure is the point, box or circle that is tested against shapes. Its half size
// or its radius is zero.
type figure struct {
	at, half vec
	radius   float64
}

// figure returns s, which is not a hull.
func (s *shape) figure() figure {
	lo, hi := wide(s.core.Min), wide(s.core.Max)
	return figure{lo.add(hi).scale(0.5), hi.sub(lo).scale(0.5), float64(s.radius)}
}

func (c *Collider) figure(at, scale geom.Vec2) figure {
	offset, half, radius := c.measure(scale)
	return figure{wide(at).add(wide(offset)), wide(half), float64(radius)}
}

func (f *figure) reach() vec   { return vec{f.half.x + f.radius, f.half.y + f.radius} }
func (f *figure) finite() bool { return f.at.abs().add(f.reach()).finite() }

// bounds returns a box that holds f, and what touches it, however it was rounded.
func (f *figure) bounds() geom.Rect {
	reach := f.reach()
	reach = reach.add(f.at.abs().add(reach).scale(0x1p-21)).add(vec{0x1p-100, 0x1p-100})
	return geom.Rect{Min: f.at.sub(reach).narrow(), Max: f.at.add(reach).narrow()}
}

// path returns the bounds of f on its way along d.
func (f *figure) path(d vec) geom.Rect {
	half := d.scale(0.5)
	whole := figure{at: f.at.add(half), half: f.reach().add(half.abs())}
	return whole.bounds()
}

// around returns where the centre of f, as the origin, is inside a box, with the
// radius of neither counted.
func (f *figure) around(box geom.Rect) (lo, hi vec) {
	return wide(box.Min).sub(f.half).sub(f.at), wide(box.Max).add(f.half).sub(f.at)
}

// height returns how far outside the line of e the core of f is.
func (f *figure) height(e *edge) float64 {
	return f.at.sub(e.from).dot(e.normal) - f.half.dot(e.normal.abs())
}

// overlap returns the shortest way for f out of s. If they are apart the depth is
// below zero, and for a point or a circle it is minus their distance.
func (f *figure) overlap(s *shape) (normal vec, depth float64) {
	if s.hull != nil && f.half == (vec{}) {
		normal, gap := s.hull.nearest(f.at)
		return normal, f.radius - gap
	}
	lo, hi := f.around(s.core)
	side, gaps := vec{-1, -1}, lo
	if -hi.x > lo.x {
		side.x, gaps.x = 1, -hi.x
	}
	if -hi.y > lo.y {
		side.y, gaps.y = 1, -hi.y
	}
	normal, gap := vec{0, side.y}, gaps.y
	switch {
	case s.hull == nil && gaps.x > 0 && gaps.y > 0:
		gap = gaps.len()
		normal = vec{side.x * gaps.x / gap, side.y * gaps.y / gap}
	case gaps.x > gaps.y:
		normal, gap = vec{side.x, 0}, gaps.x
	}
	if s.hull != nil {
		for i := range s.hull.edges {
			if e := &s.hull.edges[i]; f.height(e) > gap {
				normal, gap = e.normal, f.height(e)
			}
		}
	}
	return normal, f.radius + float64(s.radius) - gap
}

// nearest returns the distance of p from the outline of h, below zero inside, and
// the direction in which that grows.
func (h *hull) nearest(p vec) (normal vec, gap float64) {
	gap = math.Inf(-1)
	for i := range h.edges {
		e := &h.edges[i]
		if height := p.sub(e.from).dot(e.normal); height > gap {
			normal, gap = e.normal, height
		}
	}
	if gap < 0 && len(h.edges) > 2 {
		return normal, gap
	}
	gap = math.Inf(1)
	for i := range h.edges {
		e := &h.edges[i]
		d := p.sub(e.from)
		if along, height := d.dot(e.along()), d.dot(e.normal); along >= 0 && along <= e.length && height >= 0 {
			return e.normal, height
		}
		if dist := d.len(); dist < gap && dist > 0 {
			normal, gap = d.scale(1/dist), dist
		}
	}
	return normal, gap
}

// depthAlong returns how far f must go along the unit vector n to be wholly past s.
func (f *figure) depthAlong(n vec, s *shape) float64 {
	if s.hull == nil {
		other := s.figure()
		return other.at.sub(f.at).dot(n) + other.half.add(f.half).dot(n.abs()) + other.radius + f.radius
	}
	most := math.Inf(-1)
	for i := range s.hull.edges {
		most = max(most, s.hull.edges[i].from.sub(f.at).dot(n))
	}
	return most + f.half.dot(n.abs()) + f.radius
}
