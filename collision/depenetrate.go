package collision

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// maxDepenetrationSteps bounds each attempt to get a body out of static colliders.
const maxDepenetrationSteps = 32

// depenetrate takes a body that is inside static colliders out, by the shortest way
// that it finds. If there is none, the body is crushed.
func (m *bodyMover) depenetrate() {
	if obstacle, _, _ := m.deepestOverlap(isStatic); obstacle == nil {
		return
	}
	from := m.at
	best := from
	shortest := math.Inf(1)

	// First leave each obstacle in turn by its own shortest way.
	if m.pushOutOfEach() {
		best = m.at
		shortest = m.at.sub(from).len()
	}

	// The way out of one tile may lead into the next, so also try going straight along
	// each axis until the body is clear of all. Up is first, and so wins a tie.
	for _, dir := range [...]vec{{0, -m.down}, {-1, 0}, {1, 0}, {0, m.down}} {
		m.at = from
		if dist, free := m.pushOutAlong(dir, shortest); free {
			best = m.at
			shortest = dist
		}
	}

	m.at = best
	if obstacle, normal, depth := m.deepestOverlap(isStatic); obstacle != nil {
		m.crush(obstacle, normal, depth)
	}
}

// pushOutOfEach moves the body out of the deepest overlap, until none is left.
func (m *bodyMover) pushOutOfEach() (free bool) {
	for range maxDepenetrationSteps {
		obstacle, normal, depth := m.deepestOverlap(isStatic)
		if obstacle == nil {
			return true
		}
		m.at = m.at.add(normal.scale(depth))
	}
	return false
}

// pushOutAlong goes along dir until the body is free, if that is nearer than limit.
func (m *bodyMover) pushOutAlong(dir vec, limit float64) (dist float64, free bool) {
	for range maxDepenetrationSteps {
		obstacle, _, _ := m.deepestOverlap(isStatic)
		if obstacle == nil {
			return dist, true
		}
		further := m.leave(dir, &obstacle.shape)
		dist += further
		if dist >= limit {
			break
		}
		m.at = m.at.add(dir.scale(further))
	}
	return 0, false
}

// deepestOverlap returns the obstacle of a kind that the body is furthest in, or nil.
func (m *bodyMover) deepestOverlap(kind proxyFlags) (deepest *proxy, normal vec, depth float64) {
	bounds := m.bounds()
	m.gatherObstacles(bounds)
	for i := range m.mem.candidates {
		obstacle := &m.mem.candidates[i]
		if !m.isStuckIn(obstacle, kind, bounds) {
			continue
		}
		if n, d := m.overlap(&obstacle.shape); d > depth {
			deepest = obstacle
			normal, depth = n, d
		}
	}
	return deepest, normal, depth
}

// isStuckIn reports whether an obstacle is of a kind, and has the body in it by more
// than the slop. A body may be inside a one-way collider.
func (m *bodyMover) isStuckIn(obstacle *proxy, kind proxyFlags, bounds geom.Rect) bool {
	return obstacle.flags&(kind|isOneWay) == kind && obstacle.bounds().Overlaps(bounds) && m.penetrates(&obstacle.shape)
}

func (m *bodyMover) crush(obstacle *proxy, normal vec, depth float64) {
	m.body.Crushed = true
	m.mem.addContact(&m.self, obstacle, normal, depth)
}
