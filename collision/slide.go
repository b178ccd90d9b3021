package collision

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// bodyMover moves one Body through one tick, by move-and-slide. Call begin and then
// moveAndSlide; it can then be used for another body. Its methods are in five files:
//
//	slide.go        the stages of a move, and how a body without gravity slides and bounces
//	walk.go         how a body with gravity runs, climbs, falls and slides off walls
//	obstacles.go    moveUntilHit, the one straight step of which every move is made
//	depenetrate.go  getting out of static colliders
//	solid.go        being carried and pushed by solids
//
// A body with no gravity and nothing near it never comes here: see Space.moveFreely.
type bodyMover struct {
	space     *Space
	mem       *scratch  // its candidates are the obstacles in gathered, sorted
	gathered  geom.Rect // the area that was last searched
	self      proxy     // the body's entity and layers
	castShape           // the body's shape; at is where its centre is now

	ignore  ecs.Entity // the solid that is carrying or pushing it, if any
	isFast  bool       // it may go further than its own size in this tick
	isCrate bool       // it is a Solid too
	carried geom.Vec2  // how far a crate's floor has carried it in this tick

	body     Body // a copy, in which the results are set
	velocity vec
	down     float64 // the sign of gravity: 1 if the body falls towards +Y

	maxSlope float32 // the Body.MaxSlope from which the next two were worked out
	slopeCos float64 // a floor's normal points up by this much, or more
	slopeTan float64 // a floor drops by at most this much for each unit sideways
}

const (
	// maxSlides is how many surfaces a body follows in one move. Any motion that is
	// left after the last is dropped.
	maxSlides = 6

	// steepestFloor, in radians, keeps the tangent
	// finite: it is 86 degrees.
	steepestFloor = 1.5
	// slopeAllowance, a ninth of a degree, makes a slope of exactly MaxSlope a floor,
	// however its corners were rounded.
	slopeAllowance = 0.002
)

// begin takes up an entity. Without a collider, it meets nothing.
func (m *bodyMover) begin(e ecs.Entity, c *Collider, at, scale geom.Vec2) {
	if c == nil {
		m.self = proxy{entity: e}
		m.castShape = castShape{queryShape: queryShape{at: toVec(at)}}
	} else {
		m.self.fill(e, c, at, scale, 0)
		m.castShape = newCastShape(c.queryShape(at, scale))
	}
	m.gathered = emptyRect
	m.ignore = ecs.Entity{}
	m.carried = geom.Vec2{}
}

// moveAndSlide returns the body, its position and its velocity after some seconds.
// The separation, which a Crowd gives, is added to the motion but not the velocity.
func (m *bodyMover) moveAndSlide(b Body, at, velocity, separation geom.Vec2, seconds float32) (Body, geom.Vec2, geom.Vec2) {
	if !b.filled { // a literal: in a Mover, or assigned through a pointer
		b = ecs.WithDefaults(b)
	}
	step := float64(seconds)
	start := m.at
	m.body = b // b itself keeps the last tick's results
	m.body.clearResults()
	m.velocity = toVec(velocity)
	m.down = math.Copysign(1, float64(b.Gravity))
	motion := m.velocity.scale(step).add(toVec(separation))

	// A body with a NaN or an infinity in it stays where it is.
	settings := vec{float64(b.Gravity), float64(b.Step)}
	if !m.finite() || !motion.finite() || !settings.finite() {
		m.body.Drop = false
		return m.body, at, velocity
	}
	m.setMaxSlope(b.MaxSlope)
	size := m.extent().scale(2)
	m.isFast = m.self.layer != 0 && (math.Abs(motion.x) > size.x || math.Abs(motion.y) > size.y)

	// Search once for all that the move is likely to meet: along the motion, with a
	// margin for falling, slopes and steps. A step that leaves the area searches again.
	margin := math.Abs(float64(float64(b.Gravity)*step)*step) + float64(8*m.slop)
	if b.Grounded && b.Gravity != 0 {
		margin = float64(margin) + float64(math.Abs(motion.x)*m.slopeTan) + math.Abs(float64(b.Step))
	}
	m.gatherObstacles(m.sweptBounds(motion).Grow(float32(margin)))

	// First the world moves the body: out of walls, and along with solids.
	m.depenetrate()
	if len(m.space.solids.bins) > 0 || m.space.rigid.bodies > 0 {
		m.followSolids(&b)
	}

	// Then it makes its own move.
	if b.Gravity == 0 {
		m.slide(motion, step)
	} else {
		m.walk(b.Grounded, motion.x, step)
	}
	if m.body.Grounded && b.Gravity != 0 && m.space.rigid.bodies > 0 {
		m.weighOnFloor(step)
	}

	m.body.Drop = false
	moved := m.at.sub(start)
	return m.body, m.roundPosition(toVec(at).add(moved)), m.velocity.toVec2()
}

// slide is the move of a body without gravity. It goes as far as it can, loses the
// part of its motion that leads into the surface, and goes on with the rest.
func (m *bodyMover) slide(motion vec, seconds float64) {
	var lastNormal vec
	remaining := motion
	for range maxSlides {
		hit, blocked := m.moveUntilHit(remaining)
		if !blocked {
			return
		}
		m.recordImpact(hit, m.velocity)
		if m.isFloor(hit.normal) {
			m.standOn(hit.obstacle.entity, hit.normal)
		} else {
			m.flagWallOrCeiling(hit.normal)
		}

		// Take off the share of the tick that has been used.
		motion = motion.scale(1 - hit.time)
		seconds *= 1 - hit.time

		if m.body.Bounce > 0 && m.velocity.dot(hit.normal) < 0 {
			m.velocity = m.bounce(m.velocity, hit.normal)
			motion = m.velocity.scale(seconds)
			remaining = motion
			continue
		}

		// Each surface deflects the original direction, and not the last deflection.
		// Otherwise a body would rock to and fro in a wide corner.
		m.velocity = slideAlong(m.velocity, hit.normal, lastNormal)
		remaining = slideAlong(motion, hit.normal, lastNormal)
		lastNormal = hit.normal
	}
}

// slideAlong is the rule of sliding. It returns v less the part that leads into the
// surface with the given normal; there is no friction, so all the rest is kept. If
// that leads into the surface met just before, the two form a corner, and it returns
// zero. lastNormal is zero if there was no such surface.
//
// It serves slide, slideInAir and rideFloor. Running along the ground is alongFloor.
// Only slide passes the velocity through it as well as the motion, so a rule about
// speed belongs in the callers.
func slideAlong(v, normal, lastNormal vec) vec {
	if v.dot(normal) < 0 {
		v = v.reject(normal)
	}
	// Two faces of one flat wall have normals that differ by the rounding of float32
	// corners, of the order of 2^-24. The tolerance keeps that from being a corner.
	if v.dot(lastNormal) < -0x1p-20*v.len() {
		return vec{}
	}
	return v
}

// bounce returns v reflected off a surface, keeping the share Body.Bounce of its
// speed along the normal.
func (m *bodyMover) bounce(v, normal vec) vec {
	return v.sub(normal.scale((1 + float64(m.body.Bounce)) * v.dot(normal)))
}

// roundPosition narrows a position to be stored. Near zero, float32 is fine enough to
// keep the rounding errors of float64, and a body that rests at 0 could be drawn in
// pixel -1. So what is too small to change a float32 the size of the slop becomes 0.
func (m *bodyMover) roundPosition(at vec) geom.Vec2 {
	if math.Abs(at.x) < m.slop*0x1p-24 {
		at.x = 0
	}
	if math.Abs(at.y) < m.slop*0x1p-24 {
		at.y = 0
	}
	return at.toVec2()
}

// setMaxSlope works out slopeCos and slopeTan, unless the last body had this angle.
func (m *bodyMover) setMaxSlope(angle float32) {
	if angle == m.maxSlope && m.slopeTan != 0 {
		return
	}
	m.maxSlope = angle
	if !(angle > 0) {
		angle = 0
	}
	sin, cos := geom.SinCos(min(float64(angle), steepestFloor) + slopeAllowance)
	m.slopeCos = cos
	m.slopeTan = sin / cos
}

func (m *bodyMover) isFloor(normal vec) bool   { return -normal.y*m.down >= m.slopeCos }
func (m *bodyMover) isCeiling(normal vec) bool { return normal.y*m.down >= m.slopeCos }

// recordContact reports a hit to Detect, as a contact of no depth.
func (m *bodyMover) recordContact(hit obstacleHit) {
	m.mem.addContact(&m.self, hit.obstacle, hit.normal, 0)
}

// recordImpact is recordContact for a hit that the body's own motion led to. It also
// sets Body.Impact.
func (m *bodyMover) recordImpact(hit obstacleHit, velocity vec) {
	m.recordContact(hit)
	m.noteTurn()
	m.mem.addPush(m.self.entity, &m.queryShape, hit.obstacle, hit.normal, velocity, false)
	m.body.Impact = max(m.body.Impact, float32(-velocity.dot(hit.normal)))
}

func (m *bodyMover) standOn(floor ecs.Entity, normal vec) {
	m.body.Grounded = true
	m.body.Floor = floor
	m.body.FloorNormal = normal.toVec2()
}

func (m *bodyMover) flagWall(normal vec) {
	if normal.x > 0 {
		m.body.WallLeft = true
	} else {
		m.body.WallRight = true
	}
}

func (m *bodyMover) flagWallOrCeiling(normal vec) {
	if m.isCeiling(normal) {
		m.body.Ceiling = true
	} else {
		m.flagWall(normal)
	}
}
