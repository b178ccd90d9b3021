package collision

import "math"

// probe is a figure that can be swept without catching on what it only touches.
//
// Stored positions are rounded, so a body that rests on a floor is really a little
// above or inside it, and would hit the side of the next tile. So what a probe hits,
// in which order and on which face, is decided by its core: the figure made smaller
// by the slop. How far it gets is decided by the whole figure, which therefore comes
// to rest exactly on the surface, and fits a gap of exactly its own size.
type probe struct {
	figure
	slop float64
}

func newProbe(f figure) probe {
	far := f.at.abs().add(f.reach())
	slop := float64(max(far.x, far.y)*0x1p-21) + float64((min(f.half.x, f.half.y)+f.radius)*0x1p-10) + 0x1p-20
	// A core of no size would slip into the seams.
	if f.radius > 0 {
		f.radius = max(f.radius, 2*slop)
	} else {
		f.half = vec{max(f.half.x, 2*slop), max(f.half.y, 2*slop)}
	}
	return probe{f, slop}
}

func (p *probe) core() figure {
	if p.radius > 0 {
		return figure{at: p.at, radius: p.radius - p.slop}
	}
	return figure{at: p.at, half: p.half.sub(vec{p.slop, p.slop})}
}

// sunk reports whether p is in s by more than the slop.
func (p *probe) sunk(s *shape) bool {
	core := p.core()
	_, depth := core.overlap(s)
	return depth > 0
}

// strike is where a probe meets a shape. Times count lengths of the motion.
type strike struct {
	time   float64 // when the whole figure touches
	rank   float64 // when the core does: the lowest is hit first
	normal vec
	inside bool // it began there; the normal is the shortest way out
}

// sweep returns where p meets s as it moves along d, up to the limit.
func (p *probe) sweep(d vec, limit float64, s *shape, oneWay bool) (k strike, ok bool) {
	core := p.core()
	if d == (vec{}) {
		k.inside = p.sunk(s)
		ok = k.inside
	} else if k.rank, k.normal, ok = core.enter(d, s); ok && k.rank < 0 {
		ok = core.leave(d, s) > 0
		k.inside = ok
	}
	switch {
	case !ok || oneWay && (k.inside || k.normal.y > -0.1):
		return k, false
	case k.inside:
		k.rank = 0
		k.normal, _ = p.overlap(s)
		return k, true
	}
	k.time = k.rank
	if p.slop > 0 {
		if t, _, ok := p.enter(d, s); ok {
			k.time = max(t, 0)
		}
	}
	return k, k.time <= limit
}

// leave returns when f, moving along the endless line d, is last in s.
func (f *figure) leave(d vec, s *shape) float64 {
	if t, _, ok := f.enter(d.neg(), s); ok {
		return -t
	}
	return 0
}

// enter returns when f, moving along the endless line d, is first in s. That may
// be in the past.
func (f *figure) enter(d vec, s *shape) (t float64, normal vec, ok bool) {
	if s.hull != nil && f.radius > 0 {
		return f.enterRoundHull(d, s.hull)
	}
	lo, hi := f.around(s.core)
	r := f.radius + float64(s.radius)
	in := passage{enter: math.Inf(-1), leave: math.Inf(1)}
	in.clip(vec{0, -1}, lo.y-r, -d.y)
	in.clip(vec{0, 1}, -hi.y-r, d.y)
	in.clip(vec{-1, 0}, lo.x-r, -d.x)
	in.clip(vec{1, 0}, -hi.x-r, d.x)
	if s.hull != nil && in.open() {
		for i := range s.hull.edges {
			e := &s.hull.edges[i]
			in.clip(e.normal, f.height(e), d.dot(e.normal))
		}
	}
	if !in.open() {
		return 0, vec{}, false
	}
	if r > 0 {
		// The corners are round. A line that enters by one and misses it, misses all.
		at := d.scale(in.enter)
		if corner := (vec{min(max(at.x, lo.x), hi.x), min(max(at.y, lo.y), hi.y)}); corner.x != at.x && corner.y != at.y {
			return enterCircle(d, corner, r)
		}
	}
	return in.enter, in.normal, true
}

// passage is the stretch of a line that is behind every plane tried so far.
type passage struct {
	enter, leave float64
	normal       vec
}

// clip takes a plane that the line starts a height above, and rises from at a speed.
func (p *passage) clip(normal vec, height, speed float64) {
	switch {
	case speed < 0:
		if t := -height / speed; t > p.enter {
			p.enter, p.normal = t, normal
		}
	case speed > 0:
		if t := -height / speed; t < p.leave {
			p.leave = t
		}
	case height > 0:
		p.enter, p.leave = math.MaxFloat64, math.Inf(-1)
	}
}

// open errs towards a hit, so that no ray slips between segments that share an end.
func (p *passage) open() bool { return p.enter <= p.leave+float64(math.Abs(p.enter)*0x1p-40) }

// enterCircle is enter for a point at the origin.
func enterCircle(d, center vec, radius float64) (t float64, normal vec, ok bool) {
	speedSq := d.dot(d)
	t = center.dot(d) / speedSq
	miss := d.scale(t).sub(center)
	room := float64(radius*radius) - miss.dot(miss)
	if room < 0 {
		return 0, vec{}, false
	}
	back := math.Sqrt(room / speedSq)
	return t - back, miss.sub(d.scale(back)).scale(1 / radius), true
}

func (f *figure) enterRoundHull(d vec, h *hull) (first float64, normal vec, ok bool) {
	first = math.Inf(1)
	for i := range h.edges {
		e := &h.edges[i]
		if speed := d.dot(e.normal); speed < 0 {
			t := (f.radius - f.height(e)) / speed
			if along := f.at.add(d.scale(t)).sub(e.from).dot(e.along()); along >= 0 && along <= e.length {
				return t, e.normal, true
			}
		}
		if t, n, hit := enterCircle(d, e.from.sub(f.at), f.radius); hit && t < first {
			first, normal, ok = t, n, true
		}
	}
	return first, normal, ok
}
