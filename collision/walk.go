package collision

import "math"

// walk is the move of a body with gravity, which wants to go dx sideways.
func (m *slider) walk(grounded bool, dx, seconds float64) {
	if grounded && m.velocity.y*m.down >= 0 {
		m.velocity.y = 0
		if m.run(dx); m.body.Grounded {
			return
		}
		dx = 0
		if m.body.Drop {
			m.advance(vec{0, 2 * m.slop * m.down}) // so that it is past the top, however weak gravity is
		}
	}
	m.fall(dx, seconds)
}

// uphill returns the motion along a floor that goes dx sideways.
func uphill(dx float64, normal vec) vec { return vec{dx, -dx * normal.x / normal.y} }

// run goes dx along the ground, and then down to the floor if that is near.
func (m *slider) run(dx float64) {
	from, rest := m.at, vec{dx, 0}
	for range turns {
		k, stopped := m.advance(rest)
		if !stopped {
			break
		}
		rest = rest.scale(1 - k.time)
		if m.isFloor(k.normal) {
			rest = uphill(rest.x, k.normal)
			continue
		}
		wall := *k.on
		if k.on = &wall; !m.climb(rest.x) {
			m.meet(k, m.velocity)
			m.flagWall(k.normal)
			if m.velocity.x*k.normal.x < 0 {
				m.velocity.x = 0 - float64(m.velocity.x*max(float64(m.body.Bounce), 0))
			}
		}
		break
	}
	// Going up a slope may have taken it past the crest, and the far side falls away.
	went := m.at.sub(from)
	drop := float64(math.Abs(went.x)*m.grade) + max(-went.y*m.down, 0) + max(float64(m.body.Step), 0) + float64(4*m.slop)
	m.settle(drop)
}

// settle goes down to a floor, if there is one within the drop.
func (m *slider) settle(drop float64) bool {
	from := m.at
	k, stopped := m.advance(vec{0, drop * m.down})
	if !stopped || !m.isFloor(k.normal) {
		m.at = from
		return false
	}
	m.touch(k)
	m.stand(k.on.entity, k.normal)
	return true
}

// climb tries to go dx further by stepping onto a ledge.
func (m *slider) climb(dx float64) bool {
	if !(m.body.Step > 0) {
		return false
	}
	from := m.at
	m.advance(vec{0, -float64(m.body.Step) * m.down})
	m.advance(vec{math.Copysign(max(math.Abs(dx), 4*m.slop), dx), 0})
	if went := m.at.sub(from).abs(); went.x > 2*m.slop && m.settle(went.y+m.slop) {
		return true
	}
	m.at = from
	return false
}

// accelerated returns a vertical speed after some time in the air.
func (m *slider) accelerated(speed, seconds float64) float64 {
	after := speed + float64(float64(m.body.Gravity)*seconds)
	if most := float64(m.body.MaxFall); most > 0 && after*m.down > most {
		return float64(max(most, float64(speed*m.down)) * m.down)
	}
	return after
}

// fly lets gravity act, and returns the way down meanwhile. Taking the mean speed
// makes a jump as high at any tick rate.
func (m *slider) fly(seconds float64) float64 {
	before := m.velocity.y
	m.velocity.y = m.accelerated(before, seconds)
	return float64((before + m.velocity.y) * 0.5 * seconds)
}

// fall is the move through the air.
func (m *slider) fall(dx, seconds float64) {
	// A bounce too slow to stay up for two ticks is a landing.
	least := math.Abs(float64(m.body.Gravity) * seconds)
	before := m.velocity.y
	rest := vec{dx, m.fly(seconds)}
	for turn := range turns {
		k, stopped := m.advance(rest)
		if !stopped {
			return
		}
		rest, seconds = rest.scale(1-k.time), float64(seconds*(1-k.time))
		before += float64((m.velocity.y - before) * k.time)
		then := vec{m.velocity.x, before}
		m.meet(k, then)
		floor := m.isFloor(k.normal)
		if !floor {
			m.flag(k.normal)
		}
		switch {
		case m.body.Bounce > 0 && -then.dot(k.normal)*float64(m.body.Bounce) > least:
			m.velocity = m.rebound(then, k.normal)
			before = m.velocity.y
			rest = vec{float64(m.velocity.x * seconds), m.fly(seconds)}
		case floor && m.velocity.y*m.down < 0:
			rest = uphill(rest.x, k.normal) // the slope rises faster than the jump, which goes on
		case floor:
			m.velocity.y = 0
			m.stand(k.on.entity, k.normal)
			m.run(rest.x)
			return
		case turn == turns-1 && m.body.WallLeft && m.body.WallRight && m.velocity.y*m.down > 0:
			m.velocity.y = 0 // wedged between walls: it must be able to jump out
			m.stand(k.on.entity, vec{0, -m.down})
		default:
			rest = m.brush(rest, k.normal)
		}
	}
}

// brush returns what is left of a motion through the air after a wall or a ceiling.
// A wall takes the sideways part first, so that a steep one cannot be run up.
func (m *slider) brush(rest, normal vec) vec {
	if m.isCeiling(normal) {
		if m.velocity.y*m.down < 0 {
			m.velocity.y = 0
		}
	} else {
		if m.velocity.x*normal.x < 0 {
			m.velocity.x = 0
		}
		if rest.x*normal.x < 0 {
			rest.x = 0
		}
	}
	return deflect(rest, normal, vec{})
}
