package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Mover is all of an entity that the move of a [Body] reads and writes.
type Mover struct {
	// Entity, if any, is not an obstacle to itself.
	Entity   ecs.Entity
	Collider Collider
	// Scale is its [motion.Scale]. The zero value means (1, 1).
	Scale    geom.Vec2
	Body     Body
	Position geom.Vec2
	Velocity geom.Vec2
}

// Advance moves m for step seconds as the system [Move] would, to the same bits, and
// changes nothing else. It serves to predict a player, or to try out a jump. Each
// [Solid] is taken to have just made its last move; a [Crowd] does not push.
func (s *Space) Advance(m *Mover, step float32) {
	w := s.borrow()
	defer s.scratches.Put(w)
	scale := m.Scale
	if scale == (geom.Vec2{}) {
		scale = unscaled
	}
	sl := slider{space: s, w: w}
	sl.begin(m.Entity, &m.Collider, m.Position, scale)
	m.Body, m.Position, m.Velocity = sl.move(m.Body, m.Position, m.Velocity, geom.Vec2{}, step)
	w.found = w.found[:0]
}

// slider moves one body through one tick.
type slider struct {
	space *Space
	w     *scratch // its items are the obstacles in area, in order
	area  geom.Rect
	self  item
	probe
	ignore  ecs.Entity // the solid that is moving it
	isCrate bool
	carried geom.Vec2 // how far the floor of a crate took it

	body     Body
	velocity vec
	down     float64 // the sign of gravity
	// A floor's normal points up by flatness or more, and it drops by grade at most.
	flatness, grade float64
	maxSlope        float32 // from which those were worked out
}

// turns is how many surfaces a body follows in one move.
const turns = 6

// begin takes up an entity. Without a collider, it meets nothing.
func (m *slider) begin(e ecs.Entity, c *Collider, at, scale geom.Vec2) {
	if c == nil {
		m.self, m.probe = item{entity: e}, probe{figure: figure{at: wide(at)}}
	} else {
		m.self.fill(e, c, at, scale, 0)
		m.probe = newProbe(c.figure(at, scale))
	}
	m.area, m.ignore, m.carried = nowhere, ecs.Entity{}, geom.Vec2{}
}

// move returns what becomes of a body. The nudge is added to its motion.
func (m *slider) move(b Body, at, velocity, nudge geom.Vec2, seconds float32) (Body, geom.Vec2, geom.Vec2) {
	step, start := float64(seconds), m.at
	m.body, m.velocity, m.down = b, wide(velocity), math.Copysign(1, float64(b.Gravity))
	m.body.forget()
	d := m.velocity.scale(step).add(wide(nudge))
	if !m.finite() || !d.finite() || !(vec{float64(b.Gravity), float64(b.Step)}).finite() {
		m.body.Drop = false
		return m.body, at, velocity
	}
	m.setSlope(b.MaxSlope)
	// One search usually serves the whole move.
	room := math.Abs(float64(float64(b.Gravity)*step)*step) + float64(8*m.slop)
	if b.Grounded && b.Gravity != 0 {
		room = float64(room) + float64(math.Abs(d.x)*m.grade) + math.Abs(float64(b.Step))
	}
	m.cover(m.path(d).Grow(float32(room)))
	m.escape()
	if len(m.space.solids.bins) > 0 {
		m.yield(&b)
	}
	if b.Gravity == 0 {
		m.glide(d, step)
	} else {
		m.walk(b.Grounded, d.x, step)
	}
	m.body.Drop = false
	return m.body, m.store(wide(at).add(m.at.sub(start))), m.velocity.narrow()
}

// store rounds a position. Near zero, single precision would keep the errors of
// double, and a body that rests at 0 could be drawn in pixel -1.
func (m *slider) store(at vec) geom.Vec2 {
	if math.Abs(at.x) < m.slop*0x1p-24 {
		at.x = 0
	}
	if math.Abs(at.y) < m.slop*0x1p-24 {
		at.y = 0
	}
	return at.narrow()
}

func (m *slider) setSlope(angle float32) {
	if angle == m.maxSlope && m.grade != 0 {
		return
	}
	m.maxSlope = angle
	if !(angle > 0) {
		angle = 50 * math.Pi / 180
	}
	// The allowance makes a slope of just that angle a floor, however it was rounded.
	sin, cos := geom.SinCos(min(float64(angle), 1.5) + 0.002)
	m.flatness, m.grade = cos, sin/cos
}

func (m *slider) isFloor(n vec) bool   { return -n.y*m.down >= m.flatness }
func (m *slider) isCeiling(n vec) bool { return n.y*m.down >= m.flatness }

// cover makes sure that w.items holds every obstacle in box.
func (m *slider) cover(box geom.Rect) {
	if holds(m.area, box) {
		return
	}
	m.area, m.w.items = box, m.w.items[:0]
	want := m.self.sieve(isSensor)
	m.space.stills.gather(m.w, box, &want)
	m.space.solids.gather(m.w, box.Union(box.Move(m.carried.Scale(-1))), &want)
	for i := range m.w.items {
		// A crate that has yet to ride is taken to go where this one went.
		if it := &m.w.items[i]; it.is(willRide) {
			it.core = it.core.Move(m.carried)
		}
	}
	sortItems(m.w.items)
}

func sortItems(items []item) {
	if len(items) > 1 {
		slices.SortFunc(items, func(a, b item) int { return a.compare(&b) })
	}
}

func (m *slider) ignores(it *item) bool {
	return it.entity == m.ignore || m.body.Drop && it.is(isOneWay)
}

// stop is a strike on an obstacle, which is good until the next search.
type stop struct {
	strike
	on *item
}

// advance moves along d as far as it can. Inside an obstacle, it can go any way
// but deeper.
func (m *slider) advance(d vec) (first stop, stopped bool) {
	if d == (vec{}) {
		return first, false
	}
	path := m.path(d)
	m.cover(path)
	for i := range m.w.items {
		it := &m.w.items[i]
		if !it.bounds().Overlaps(path) || m.ignores(it) {
			continue
		}
		k, ok := m.sweep(d, 1, &it.shape, it.is(isOneWay))
		if ok && (!k.inside || k.normal.dot(d) < -0x1p-30*d.len()) && (!stopped || k.rank < first.rank) {
			first, stopped = stop{k, it}, true
		}
	}
	if !stopped {
		m.at = m.at.add(d)
		return first, false
	}
	m.at = m.at.add(d.scale(first.time))
	// Rounding must not build up until it is more than the slop.
	if depth := m.depthAlong(first.normal, &first.on.shape); depth > 0 && !first.inside {
		m.at = m.at.add(first.normal.scale(depth))
	}
	return first, true
}

// touch records a stop as a contact.
func (m *slider) touch(k stop) { m.w.note(&m.self, k.on, k.normal, 0) }

// meet records a stop that the body's own motion led to.
func (m *slider) meet(k stop, velocity vec) {
	m.touch(k)
	m.body.Impact = max(m.body.Impact, float32(-velocity.dot(k.normal)))
}

func (m *slider) stand(on ecs.Entity, normal vec) {
	m.body.Grounded, m.body.Floor, m.body.FloorNormal = true, on, normal.narrow()
}

func (m *slider) flagWall(normal vec) {
	if normal.x > 0 {
		m.body.WallLeft = true
	} else {
		m.body.WallRight = true
	}
}

// flag sets the flag for a surface that is not a floor.
func (m *slider) flag(normal vec) {
	if m.isCeiling(normal) {
		m.body.Ceiling = true
	} else {
		m.flagWall(normal)
	}
}

// rebound returns v after a bounce off a surface.
func (m *slider) rebound(v, normal vec) vec {
	return v.sub(normal.scale((1 + float64(m.body.Bounce)) * v.dot(normal)))
}

// glide is the move of a body without gravity.
func (m *slider) glide(d vec, seconds float64) {
	var last vec
	rest := d
	for range turns {
		k, stopped := m.advance(rest)
		if !stopped {
			return
		}
		m.meet(k, m.velocity)
		if m.isFloor(k.normal) {
			m.stand(k.on.entity, k.normal)
		} else {
			m.flag(k.normal)
		}
		d, seconds = d.scale(1-k.time), seconds*(1-k.time)
		if m.body.Bounce > 0 && m.velocity.dot(k.normal) < 0 {
			m.velocity = m.rebound(m.velocity, k.normal)
			d = m.velocity.scale(seconds)
			rest = d
			continue
		}
		// Each surface deflects the first direction, and not the last deflection.
		// Otherwise a body would rock to and fro in a wide corner.
		m.velocity, rest = deflect(m.velocity, k.normal, last), deflect(d, k.normal, last)
		last = k.normal
	}
}

// deflect returns what is left of v against a surface, and perhaps a second one.
func deflect(v, normal, second vec) vec {
	if v.dot(normal) < 0 {
		v = v.flatten(normal)
	}
	if v.dot(second) < -0x1p-20*v.len() {
		return vec{}
	}
	return v
}
