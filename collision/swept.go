package collision

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Swept is the component for a bullet. Its collider is tested along the whole way
// that its [motion.Velocity] takes it, against where the others are at the end of
// the tick. It makes contact with the sensors on its way, and stops at the first
// other collider, and with that one alone; see [Struck]. Two Swept never meet, and a
// [Body] or a [Crowd] on the same entity is ignored.
type Swept struct {
	// Owner is never hit.
	Owner ecs.Entity
	// Pierce is how many more moving colliders it goes through, with a contact for
	// each. Static ones always stop it.
	Pierce int
	// Target is set to what stopped it. Until that is cleared, it is spent: it
	// stays where it is, and makes no more contacts.
	Target ecs.Entity
	// Viewer is the player by whose view the server of a replicated match judges it. Zero means that
	// of Owner, if it is an avatar or a part of one, and -1 means the present.
	Viewer Viewer
}

type bulletChunk struct {
	Entities []ecs.Entity
	Swept    []Swept
	Position []motion.Position
	Velocity []motion.Velocity `ecs:"read"`
	Collider []Collider        `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// bullet is a Swept in flight.
type bullet struct {
	Swept
	self     proxy
	contacts *Contacts // of the last tick
	lags     bool      // it meets things where they were
}

// isPiercing reports whether b entered p in an earlier tick, and went on.
func (b *bullet) isPiercing(p *proxy) bool {
	_, ok := b.contacts.findInAll(b.self.entity, p.entity)
	return ok
}

func (b *bullet) isStoppedBy(p *proxy) bool {
	return !p.is(isSensor) && (p.is(isStatic) || b.Pierce <= 0 && !b.isPiercing(p))
}

// moveBullets moves every Swept, in parallel, and sends the events.
func (m *moveSystem) moveBullets() {
	for c := range m.bullets.Chunks() {
		m.bulletJobs.add(c, len(c.Entities))
	}
	m.bulletJobs.run()
	// Each job has its own scratch, so this order is the query's on any number of threads.
	for _, mem := range m.workers.scratches {
		for _, event := range mem.struck {
			m.struck.Send(event)
		}
	}
}

func (m *moveSystem) moveBulletRange(mem *scratch, c bulletChunk, from, to int) {
	for i := from; i < to && !m.workers.budget.isSpent(); i++ {
		before := len(mem.contacts)
		m.moveBullet(mem, &c, i)
		m.workers.budget.spend(len(mem.contacts) - before)
	}
}

func (m *moveSystem) moveBullet(mem *scratch, c *bulletChunk, i int) {
	if c.Swept[i].Target != (ecs.Entity{}) {
		return // it is spent
	}
	at := geom.Vec2(c.Position[i])
	way := toVec(geom.Vec2(c.Velocity[i])).scale(float64(m.clock.Step))
	if c.Collider != nil {
		scale := scaleAt(c.Scale, i)
		b := &mem.bullet
		b.Swept = c.Swept[i]
		b.contacts = m.contacts
		b.self.fill(c.Entities[i], &c.Collider[i], at, scale, 0)
		cast := shapeCast{
			space:  m.space,
			mem:    mem,
			shape:  newCastShape(c.Collider[i].queryShape(at, scale)),
			dir:    way,
			limit:  1,
			filter: b.self.filter(0),
			bullet: b,
		}
		cast.filter.viewer = m.space.ViewerOf(b.Owner, b.Viewer)
		b.lags = cast.filter.viewer != 0
		cast.run(&m.space.solids, &m.space.children, &m.space.others, m.space.rigid.get())
		share := b.resolveHits(mem, toVec(at), way, toVec(geom.Vec2(c.Velocity[i])))
		way = way.scale(share)
		c.Swept[i] = b.Swept
	}
	c.Position[i] = motion.Position(toVec(at).add(way).toVec2())
}

// resolveHits goes through mem.castHits in order until one stops b, and makes their
// contacts and events. It returns the share of its way that b goes.
func (b *bullet) resolveHits(mem *scratch, from, way, velocity vec) float64 {
	firstContact := len(mem.contacts)
	for i := range mem.castHits {
		hit := &mem.castHits[i]

		// Take each entity once. A collider that was found twice is next to itself in
		// the list, but the pieces of a terrain need not be.
		if i > 0 && hit.entity == mem.castHits[i-1].entity {
			continue
		}
		involves := func(c Contact) bool { return c.A == hit.entity || c.B == hit.entity }
		if hit.piece > 0 && slices.ContainsFunc(mem.contacts[firstContact:], involves) {
			continue
		}

		depth := 0.0
		if hit.inside {
			q := b.self.asQuery()
			_, depth = q.overlap(&hit.shape)
		}
		mem.addContact(&b.self, &hit.proxy, hit.normal, max(depth, 0))

		// What it is still passing through keeps its contact, but was struck already.
		stopped := b.isStoppedBy(&hit.proxy)
		if !stopped && b.isPiercing(&hit.proxy) {
			continue
		}
		contact, _ := mem.contacts[len(mem.contacts)-1].Of(b.self.entity)
		at := from.add(way.scale(hit.time))
		mem.struck = append(mem.struck, Struck{contact, at.toVec2()})
		struck := b.self.asQuery()
		struck.at = struck.at.add(way.scale(hit.time))
		pushes := len(mem.pushes)
		mem.addPush(b.self.entity, &struck, &hit.proxy, hit.normal, velocity, false)
		if b.lags && len(mem.pushes) > pushes { // the body is pushed where it now is
			mem.pushes[pushes].Point = mem.pushes[pushes].Point.Add(hit.moved)
		}
		if stopped {
			b.Target = hit.entity
			return hit.time
		}
		if !hit.is(isSensor) {
			b.Pierce--
		}
	}
	return 1
}
