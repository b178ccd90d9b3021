package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// A search for a player's view uses the indexes of the present. It looks further by each bin's
// reach, and then moves copies of the proxies that it finds back along their trails.

// pastReach returns how far any proxy of a bin has been from its present bounds.
func (b *bin) pastReach(h *history) float32 {
	if bits := b.reach.Load(); bits != 0 {
		return math.Float32frombits(bits) + b.drift
	}
	var reach float32
	for i := range b.proxies {
		p := &b.proxies[i]
		t := h.trailOf(p)
		if t == nil {
			continue
		}
		var turning float32
		if p.hull != nil {
			turning = p.core.Size().Len() // no corner is further from the centre
		}
		now := p.pose().Center
		for _, then := range &t.Poses {
			if way := max(geom.Abs(then.Center.X-now.X), geom.Abs(then.Center.Y-now.Y)) + turning; way > reach {
				reach = way
			}
		}
	}
	reach = float32(reach*1.001) + 1 // for rounding, and so that it is not zero
	b.reach.Store(math.Float32bits(reach))
	return reach + b.drift
}

// forgetReaches is called when the trails may have changed.
func (s *Space) forgetReaches() {
	for _, index := range [...]*dynamicIndex{&s.solids, &s.children, &s.others, &s.rigid.index, &s.placed} {
		for _, b := range index.bins {
			b.reach.Store(0)
		}
	}
}

// boundsOf returns a box that holds a bin's proxies, in the view of a filter.
func (s *Space) boundsOf(b *bin, filter *queryFilter) geom.Rect {
	if filter.viewer == 0 {
		return b.bounds
	}
	return b.bounds.Grow(b.pastReach(s.history))
}

// gatherView is the rest of [Space.gather] for a player's view, after the static index.
func (s *Space) gatherView(mem *scratch, box geom.Rect, filter *queryFilter) {
	mem.pastHulls = mem.pastHulls[:0]
	mem.candidates = slices.DeleteFunc(mem.candidates, func(p proxy) bool { return s.isReplaced(&p) })
	for _, index := range s.searchedIndexes() {
		for _, b := range index.bins {
			s.gatherPast(mem, b, false, box, filter)
		}
	}
	for _, b := range s.placed.bins {
		s.gatherPast(mem, b, true, box, filter)
	}
}

// gatherPast is [bin.gather] in the view of a filter. A bin of [Space.placed] gives only the static
// colliders that [Space.isReplaced].
func (s *Space) gatherPast(mem *scratch, b *bin, placed bool, box geom.Rect, filter *queryFilter) {
	if !b.matches(filter) {
		return
	}
	h := s.history
	kept := len(mem.candidates)
	b.gather(mem, box.Grow(b.pastReach(h)), filter)
	for _, p := range mem.candidates[kept:] {
		t := h.trailOf(&p)
		if placed && (t == nil || !t.Static) {
			continue
		}
		p.flags |= flagIf(placed, isStatic)
		p.moved = geom.Vec2{}
		if t != nil && h.steererOf(p.entity) != filter.viewer {
			now := p.pose()
			mem.moveBack(&p, now, h.poseAt(t, now, h.lagOf(filter.viewer)))
		}
		if p.bounds().Overlaps(box) {
			mem.candidates[kept] = p
			kept++
		}
	}
	mem.candidates = mem.candidates[:kept]
}

// isReplaced reports whether a proxy of the static index has a trail, which a view goes by instead.
func (s *Space) isReplaced(p *proxy) bool {
	t := s.history.trailOf(p)
	return t != nil && t.Static && p.hull == nil
}

// poseAt returns where a shape was, so many ticks ago.
func (h *history) poseAt(t *trail, now pose, ago float32) pose {
	if age := float32(h.Age); ago < age {
		return now.lerp(t.Poses[0], ago/age)
	}
	back := (ago - float32(h.Age)) / float32(h.Spacing)
	if !(back >= 0 && back < trailLength-1) {
		return t.Poses[trailLength-1]
	}
	i := int(back)
	return t.Poses[i].lerp(t.Poses[i+1], back-float32(i))
}

func (p pose) lerp(to pose, share float32) pose {
	return pose{p.Center.Lerp(to.Center, share), p.Facing.Lerp(to.Facing, share)}
}

// moveBack takes a copy of a proxy from one pose to another, and sets moved to the way from there.
// Its hull lasts until the scratch's next query.
func (mem *scratch) moveBack(p *proxy, now, then pose) {
	p.moved = now.Center.Sub(then.Center)
	if p.hull == nil {
		p.core = geom.Rect{Min: p.core.Min.Sub(p.moved), Max: p.core.Max.Sub(p.moved)}
		return
	}

	// The turn is a unit complex number. A shape that had no facing is not turned.
	from, to := toVec(now.Facing), toVec(then.Facing)
	turn := vec{from.dot(to), from.cross(to)}
	if length := turn.len(); length > 0 {
		turn = turn.scale(1 / length)
	} else {
		turn = vec{1, 0}
	}
	turned := func(v vec) vec { return turn.scale(v.x).add(vec{-turn.y, turn.x}.scale(v.y)) }

	past := extend(&mem.pastHulls)
	past.edges = past.edges[:0]
	past.corners = past.corners[:0]
	p.core = emptyRect
	for _, e := range p.hull.edges {
		e.from = turned(e.from.sub(toVec(now.Center))).add(toVec(then.Center))
		e.normal = turned(e.normal)
		corner := e.from.toVec2()
		past.edges = append(past.edges, e)
		past.corners = append(past.corners, corner)
		p.core = p.core.Union(geom.Rect{Min: corner, Max: corner})
	}
	p.hull = past
}
