package collision

import "math"

// walk is the move of a body with gravity, which wants to go dx sideways. It runs if
// it was on the ground and is not jumping, and otherwise moves through the air.
func (m *bodyMover) walk(wasGrounded bool, dx, seconds float64) {
	if wasGrounded && m.velocity.y*m.down >= 0 {
		m.velocity.y = 0
		m.moveOnGround(dx)
		if m.body.Grounded {
			return
		}
		// It ran off a ledge, or is dropping through a one-way floor. The sideways
		// motion is spent, and it starts to fall in this same tick.
		dx = 0
		if m.body.Drop {
			m.moveUntilHit(vec{0, 2 * m.slop * m.down}) // so that it is past the top, however weak gravity is
		}
	}
	m.moveInAir(dx, seconds)
}

// alongFloor returns the motion along a floor that goes dx sideways. Unlike
// slideAlong it keeps all of dx, so a body runs as fast in X on a slope as on the flat.
func alongFloor(dx float64, normal vec) vec { return vec{dx, -dx * normal.x / normal.y} }

// moveOnGround goes dx along the ground, and then down to the floor if that is near.
func (m *bodyMover) moveOnGround(dx float64) {
	from := m.at
	remaining := vec{dx, 0}
	for range maxSlides {
		hit, blocked := m.moveUntilHit(remaining)
		if !blocked {
			break
		}
		remaining = remaining.scale(1 - hit.time)
		if m.isFloor(hit.normal) {
			m.noteTurn()
			remaining = alongFloor(remaining.x, hit.normal)
			continue
		}

		// A wall ends the run: the body steps onto it, or stops, or bounces back.
		wall := *hit.obstacle // a copy, since stepUp may search again
		hit.obstacle = &wall
		if !m.stepUp(remaining.x) {
			m.recordImpact(hit, m.velocity)
			m.flagWall(hit.normal)
			if m.velocity.x*hit.normal.x < 0 {
				bounce := max(float64(m.body.Bounce), 0)
				m.velocity.x = 0 - float64(m.velocity.x*bounce) // 0 - x never gives -0
			}
		}
		break
	}

	// The floor may now lie lower: by the steepest slope over the way that it went,
	// by what it climbed if it went past a crest, and by a step.
	went := m.at.sub(from)
	downSlope := float64(math.Abs(went.x) * m.slopeTan)
	climbed := max(-went.y*m.down, 0)
	step := max(float64(m.body.Step), 0)
	m.snapToFloor(downSlope + climbed + step + float64(4*m.slop))
}

// snapToFloor goes down to a floor and stands on it, if there is one within maxDrop.
// Otherwise it leaves the body where it is.
func (m *bodyMover) snapToFloor(maxDrop float64) bool {
	from := m.at
	hit, blocked := m.moveUntilHit(vec{0, maxDrop * m.down})
	if !blocked || !m.isFloor(hit.normal) {
		m.at = from
		return false
	}
	m.recordContact(hit)
	m.standOn(hit.obstacle.entity, hit.normal)
	return true
}

// stepUp tries to go dx further by stepping onto a ledge: up by Body.Step, across, and
// down again. If that gains no ground, it leaves the body where it is.
func (m *bodyMover) stepUp(dx float64) bool {
	if !(m.body.Step > 0) {
		return false
	}
	from := m.at
	m.moveUntilHit(vec{0, -float64(m.body.Step) * m.down})
	// The body must overhang the ledge by more than the slop, or it would not land on it.
	across := max(math.Abs(dx), 4*m.slop)
	m.moveUntilHit(vec{math.Copysign(across, dx), 0})
	went := m.at.sub(from).abs()
	if went.x > 2*m.slop && m.snapToFloor(went.y+m.slop) {
		return true
	}
	m.at = from
	return false
}

// fallSpeedAfter returns a vertical speed after some time in the air. Gravity adds
// nothing beyond Body.MaxFall, but a body that is already faster is not slowed.
func (m *bodyMover) fallSpeedAfter(speed, seconds float64) float64 {
	after := speed + float64(float64(m.body.Gravity)*seconds)
	if maxFall := float64(m.body.MaxFall); maxFall >= 0 && after*m.down > maxFall {
		return float64(max(maxFall, float64(speed*m.down)) * m.down)
	}
	return after
}

// applyGravity changes the velocity, and returns the motion in Y meanwhile. Taking
// the mean speed makes a jump as high at any tick rate.
func (m *bodyMover) applyGravity(seconds float64) float64 {
	before := m.velocity.y
	m.velocity.y = m.fallSpeedAfter(before, seconds)
	return float64((before + m.velocity.y) * 0.5 * seconds)
}

// moveInAir jumps or falls, while going dx sideways.
func (m *bodyMover) moveInAir(dx, seconds float64) {
	// A bounce too slow to stay up for two ticks is a landing.
	minBounceSpeed := math.Abs(float64(m.body.Gravity) * seconds)
	// speedY is the vertical speed where the body is now, and m.velocity.y that at
	// the end of the tick.
	speedY := m.velocity.y
	remaining := vec{dx, m.applyGravity(seconds)}
	for slide := range maxSlides {
		hit, blocked := m.moveUntilHit(remaining)
		if !blocked {
			return
		}

		// Bring the motion, the time and the speed up to the moment of the hit.
		remaining = remaining.scale(1 - hit.time)
		seconds = float64(seconds * (1 - hit.time))
		speedY += float64((m.velocity.y - speedY) * hit.time)
		hitVelocity := vec{m.velocity.x, speedY}
		m.recordImpact(hit, hitVelocity)
		isFloor := m.isFloor(hit.normal)
		if !isFloor {
			m.flagWallOrCeiling(hit.normal)
		}

		switch {
		case m.body.Bounce > 0 && -hitVelocity.dot(hit.normal)*float64(m.body.Bounce) > minBounceSpeed:
			// It bounces, and flies on for the rest of the tick.
			m.velocity = m.bounce(hitVelocity, hit.normal)
			speedY = m.velocity.y
			remaining.x = float64(m.velocity.x * seconds)
			remaining.y = m.applyGravity(seconds)
		case isFloor && m.velocity.y*m.down < 0:
			// The slope rises faster than the jump, which goes on.
			remaining = alongFloor(remaining.x, hit.normal)
		case isFloor:
			// It lands, and runs the rest of the way.
			m.velocity.y = 0
			m.standOn(hit.obstacle.entity, hit.normal)
			m.moveOnGround(remaining.x)
			return
		case slide == maxSlides-1 && m.body.WallLeft && m.body.WallRight && m.velocity.y*m.down > 0:
			// It is wedged between steep walls. That counts as ground, so it can jump out.
			m.velocity.y = 0
			m.standOn(hit.obstacle.entity, vec{0, -m.down})
		default:
			remaining = m.slideInAir(remaining, hit.normal)
		}
	}
}

// slideInAir returns what remains of a motion through the air after a wall or a
// ceiling, and takes what was blocked from the velocity.
func (m *bodyMover) slideInAir(remaining, normal vec) vec {
	if m.isCeiling(normal) {
		if m.velocity.y*m.down < 0 {
			m.velocity.y = 0
		}
	} else {
		// A wall takes all the sideways motion first, so that a steep slope cannot be
		// run up. The fall is left, and slides down it.
		if m.velocity.x*normal.x < 0 {
			m.velocity.x = 0
		}
		if remaining.x*normal.x < 0 {
			remaining.x = 0
		}
	}
	return slideAlong(remaining, normal, vec{})
}
