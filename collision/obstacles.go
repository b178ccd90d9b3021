package collision

import "github.com/shoal/shoal/geom"

// obstacleHit is where a body met an obstacle. The pointer is into the scratch's
// candidates, so it is good only until the next gatherObstacles or moveUntilHit.
type obstacleHit struct {
	impact
	obstacle *proxy
}

// gatherObstacles makes sure that mem.candidates holds every static or Solid collider
// in box that can stop the body. It searches only if box leaves the last area.
func (m *bodyMover) gatherObstacles(box geom.Rect) {
	if contains(m.gathered, box) {
		return
	}
	m.gathered = box
	m.mem.candidates = m.mem.candidates[:0]
	filter := m.self.filter(isSensor)
	m.space.static.gather(m.mem, box, &filter)

	// Crates move one at a time. One that has yet to ride its floor is taken to go
	// where this one was carried, or crates side by side on a lift would collide.
	beforeCarry := box.Move(m.carried.Scale(-1))
	m.space.solids.gather(m.mem, box.Union(beforeCarry), &filter)
	m.space.rigid.get().gather(m.mem, box, &filter)
	for i := range m.mem.candidates {
		if p := &m.mem.candidates[i]; p.is(willRide) {
			p.core = p.core.Move(m.carried)
		}
	}

	// Ties go to the earlier obstacle, so the order must not depend on the indexes.
	sortProxies(m.mem.candidates)
}

// ignores reports whether the body passes through an obstacle for now.
func (m *bodyMover) ignores(obstacle *proxy) bool {
	return obstacle.entity == m.ignore || m.body.Drop && obstacle.is(isOneWay)
}

// moveUntilHit moves the body in a straight line, by the whole motion or up to the
// first obstacle. Inside an obstacle, it can go any way but deeper.
func (m *bodyMover) moveUntilHit(motion vec) (first obstacleHit, blocked bool) {
	if motion == (vec{}) {
		return first, false
	}

	// Find the earliest impact.
	path := m.sweptBounds(motion)
	m.gatherObstacles(path)
	for i := range m.mem.candidates {
		obstacle := &m.mem.candidates[i]
		if !obstacle.bounds().Overlaps(path) || m.ignores(obstacle) {
			continue
		}
		hit, ok := m.timeOfImpact(motion, 1, &obstacle.shape, obstacle.is(isOneWay))
		// A motion that was slid along this very surface is parallel to it, but for
		// float64 rounding. The tolerance keeps that from counting as deeper.
		blocks := ok && (!hit.inside || hit.normal.dot(motion) < -0x1p-30*motion.len())
		if blocks && (!blocked || hit.shrunkTime < first.shrunkTime) {
			first = obstacleHit{hit, obstacle}
			blocked = true
		}
	}
	if !blocked {
		m.at = m.at.add(motion)
		return first, false
	}

	// Go there, and back out of any slight overlap: rounding must not build up over
	// the ticks until it is more than the slop.
	m.at = m.at.add(motion.scale(first.time))
	if depth := m.depthAlong(first.normal, &first.obstacle.shape); depth > 0 && !first.inside {
		m.at = m.at.add(first.normal.scale(depth))
	}
	return first, true
}
