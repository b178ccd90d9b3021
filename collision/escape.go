package collision

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// escapeTries bounds the search for a way out, along each way.
const escapeTries = 32

// traps reports whether the body is inside an obstacle of some kind, and should not be.
func (m *slider) traps(it *item, kind traits, bounds geom.Rect) bool {
	return it.traits&(kind|isOneWay) == kind && it.bounds().Overlaps(bounds) && m.sunk(&it.shape)
}

// deepest returns the obstacle of some kind that the body is furthest in, or nil.
func (m *slider) deepest(kind traits) (in *item, normal vec, depth float64) {
	bounds := m.bounds()
	m.cover(bounds)
	for i := range m.w.items {
		if it := &m.w.items[i]; m.traps(it, kind, bounds) {
			if n, d := m.overlap(&it.shape); d > depth {
				in, normal, depth = it, n, d
			}
		}
	}
	return in, normal, depth
}

// escape takes a body that is inside still colliders out, by the shortest way that
// it finds. The way out of one tile may lead into the next, so besides leaving each
// in turn it tries going straight along each axis until it is clear of all.
func (m *slider) escape() {
	if in, _, _ := m.deepest(isStill); in == nil {
		return
	}
	from, best, shortest := m.at, m.at, math.Inf(1)
	if m.wriggle() {
		best, shortest = m.at, m.at.sub(from).len()
	}
	for _, dir := range [...]vec{{0, -m.down}, {-1, 0}, {1, 0}, {0, m.down}} {
		m.at = from
		if dist, ok := m.tunnel(dir, shortest); ok {
			best, shortest = m.at, dist
		}
	}
	m.at = best
	if in, normal, depth := m.deepest(isStill); in != nil {
		m.crush(in, normal, depth)
	}
}

func (m *slider) crush(in *item, normal vec, depth float64) {
	m.body.Crushed = true
	m.w.note(&m.self, in, normal, depth)
}

func (m *slider) wriggle() (free bool) {
	for range escapeTries {
		in, normal, depth := m.deepest(isStill)
		if in == nil {
			return true
		}
		m.at = m.at.add(normal.scale(depth))
	}
	return false
}

// tunnel goes along dir until the body is free, if that is nearer than the limit.
func (m *slider) tunnel(dir vec, limit float64) (dist float64, free bool) {
	for range escapeTries {
		in, _, _ := m.deepest(isStill)
		if in == nil {
			return dist, true
		}
		further := m.leave(dir, &in.shape)
		if dist += further; dist >= limit {
			break
		}
		m.at = m.at.add(dir.scale(further))
	}
	return 0, false
}

// yield lets the solids, which have made their moves, carry and push the body.
// They never force it into anything else: they crush it.
func (m *slider) yield(before *Body) {
	w, want := m.w, m.self.sieve(isSensor)
	w.items, w.pushers = w.pushers[:0], w.items
	m.space.solids.gather(w, m.bounds().Grow(2*m.space.solids.mostMoved+float32(4*m.slop)), &want)
	w.items, w.pushers = w.pushers, w.items
	sortItems(w.pushers)
	var floor ecs.Entity
	if before.Grounded && before.Gravity != 0 {
		floor = before.Floor
	}
	for i := range w.pushers {
		if it := &w.pushers[i]; it.entity == floor {
			m.ride(it)
		}
	}
	for i := range w.pushers {
		if it := &w.pushers[i]; it.entity != floor && it.moved != (geom.Vec2{}) && !m.ignores(it) {
			m.giveWay(it)
		}
	}
	for try := 0; len(w.pushers) > 0; try++ {
		in, normal, depth := m.deepest(isSolid)
		if in == nil {
			return
		}
		if try == 2 {
			m.crush(in, normal, depth)
			return
		}
		m.shove(in.entity, normal, depth)
	}
}

// ride follows the floor.
func (m *slider) ride(floor *item) {
	m.ignore = floor.entity
	if m.isCrate {
		m.carried, m.area = floor.moved, nowhere
	}
	rest, last := wide(floor.moved), vec{}
	for range turns {
		k, stopped := m.advance(rest)
		if !stopped {
			break
		}
		m.touch(k)
		rest, last = deflect(rest.scale(1-k.time), k.normal, last), k.normal
	}
	m.ignore = ecs.Entity{}
}

// giveWay sweeps the body against a solid, as the solid saw it come.
func (m *slider) giveWay(it *item) {
	moved, seen := wide(it.moved), m.probe
	seen.at = seen.at.add(moved)
	if k, ok := seen.sweep(moved.neg(), 1, &it.shape, it.is(isOneWay)); ok && !k.inside {
		m.touch(stop{k, it})
		m.shove(it.entity, k.normal, float64((1-k.time)*moved.dot(k.normal)))
	}
}

// shove moves the body a distance along a unit vector, and up any gentle slope that
// is in the way.
func (m *slider) shove(by ecs.Entity, dir vec, dist float64) {
	m.ignore = by
	rest := dir.scale(dist)
	for range turns {
		k, stopped := m.advance(rest)
		if !stopped {
			break
		}
		m.touch(k)
		along := dir.flatten(k.normal)
		gain := along.dot(dir)
		if gain < 0.25 {
			break
		}
		dist *= 1 - k.time
		rest = along.scale(dist / gain)
	}
	m.ignore = ecs.Entity{}
}
