package collision

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Solid is the component that makes a moving collider stop, push and carry each
// [Body], as a lift or a door does. Move it by its velocity or by its position, and
// send [motion.Teleported] if it jumps. On a Body, it makes a crate.
type Solid struct {
	// Moved is how far it went in the last tick. It is for reading.
	Moved geom.Vec2

	at     geom.Vec2 // where it was then, if placed
	placed bool
}

const (
	// maxSolidPushes is how often a body is pushed out of solids before it is crushed.
	maxSolidPushes = 2
	// minPushGain is the least share of a push that a surface must let through for the
	// body to be pushed along it. It is cos² of the angle between them: 60 degrees.
	minPushGain = 0.25
)

// followSolids lets the solids, which have made their moves, carry and push the body.
// They never force it into anything else: they crush it. before is the body as the
// last tick left it.
func (m *bodyMover) followSolids(before *Body) {
	mem := m.mem
	m.gatherSolids()
	if mayRest(before, m.velocity.toVec2()) {
		m.findSolidFloor(before)
	}

	// The one that it stood on carries it.
	var floor ecs.Entity
	if before.Grounded && before.Gravity != 0 {
		floor = before.Floor
	}
	for i := range mem.solids {
		if solid := &mem.solids[i]; solid.entity == floor {
			m.rideFloor(solid)
			break // a rigid body may have several shapes
		}
	}

	// Those that ran into it push it.
	for i := range mem.solids {
		if solid := &mem.solids[i]; solid.entity != floor && solid.moved != (geom.Vec2{}) && !m.ignores(solid) {
			m.giveWayTo(solid)
		}
	}

	// It may be inside one even so, as when a wall stopped the push.
	for pushes := 0; len(mem.solids) > 0; pushes++ {
		solid, normal, depth := m.deepestOverlap(isSolid)
		if solid == nil {
			return
		}
		if pushes == maxSolidPushes {
			if !solid.is(isRigid) { // what rests on a body sinks a little into it
				m.crush(solid, normal, depth)
			}
			return
		}
		m.push(solid.entity, normal, depth)
	}
}

// gatherSolids sets mem.solids to those that may have touched the body on their way.
func (m *bodyMover) gatherSolids() {
	mem := m.mem
	filter := m.self.filter(isSensor)
	// A search appends to the candidates, which hold the obstacles, so the two lists
	// swap places meanwhile.
	mem.candidates, mem.solids = mem.solids[:0], mem.candidates
	for _, index := range m.space.solidIndexes() {
		index.gather(mem, m.bounds().Grow(2*index.maxMoved+float32(4*m.slop)), &filter)
	}
	mem.candidates, mem.solids = mem.solids, mem.candidates
	sortProxies(mem.solids)
}

// mayRest reports whether a body may have been put on a floor that it does not know
// of yet: it is new or was teleported, and neither jumps nor falls.
func mayRest(b *Body, velocity geom.Vec2) bool {
	return !b.Grounded && velocity.Y == 0 && b.Gravity != 0 && !b.Drop
}

// findSolidFloor stands b on the one of mem.solids, if any, that was right under it
// before the solids moved.
func (m *bodyMover) findSolidFloor(b *Body) {
	m.down = math.Copysign(1, float64(b.Gravity))
	m.setMaxSlope(b.MaxSlope)
	for i := range m.mem.solids {
		solid := &m.mem.solids[i]
		relative := m.castShape
		relative.at = relative.at.add(toVec(solid.moved))
		hit, ok := relative.timeOfImpact(vec{0, 4 * m.slop * m.down}, 1, &solid.shape, solid.is(isOneWay))
		if ok && !hit.inside && m.isFloor(hit.normal) {
			b.Grounded = true
			b.Floor = solid.entity
			return
		}
	}
}

// rideFloor moves the body as far as its floor moved, sliding along what is in the way.
func (m *bodyMover) rideFloor(floor *proxy) {
	m.ignore = floor.entity
	if floor.is(isRigid) {
		feet := m.at.add(vec{0, float64(m.extent().y * m.down)})
		floor.moved = m.space.rigid.world.MovedAt(floor.entity, feet.toVec2())
	}
	if m.isCrate {
		m.carried = floor.moved
		m.gathered = emptyRect // gather again, with the other riders carried too
	}
	var lastNormal vec
	remaining := toVec(floor.moved)
	for range maxSlides {
		hit, blocked := m.moveUntilHit(remaining)
		if !blocked {
			break
		}
		m.recordContact(hit)
		remaining = slideAlong(remaining.scale(1-hit.time), hit.normal, lastNormal)
		lastNormal = hit.normal
	}
	m.ignore = ecs.Entity{}
}

// giveWayTo pushes the body out of the way that a solid took in this tick.
func (m *bodyMover) giveWayTo(solid *proxy) {
	// Seen from the solid, which is already at its end, the body made the opposite move.
	moved := toVec(solid.moved)
	relative := m.castShape
	relative.at = relative.at.add(moved)
	hit, ok := relative.timeOfImpact(moved.neg(), 1, &solid.shape, solid.is(isOneWay))
	if !ok || hit.inside {
		return
	}
	m.recordContact(obstacleHit{hit, solid})
	// The push is what the solid went on to move along the normal, after they met.
	m.push(solid.entity, hit.normal, float64((1-hit.time)*moved.dot(hit.normal)))
}

// push moves the body a distance along a unit vector, and up any gentle slope that is
// in the way.
func (m *bodyMover) push(by ecs.Entity, dir vec, dist float64) {
	m.ignore = by
	remaining := dir.scale(dist)
	for range maxSlides {
		hit, blocked := m.moveUntilHit(remaining)
		if !blocked {
			break
		}
		m.recordContact(hit)
		// Go along the surface, by enough to cover the rest of the distance along dir.
		along := dir.reject(hit.normal)
		gain := along.dot(dir)
		if gain < minPushGain {
			break
		}
		dist *= 1 - hit.time
		remaining = along.scale(dist / gain)
	}
	m.ignore = ecs.Entity{}
}
