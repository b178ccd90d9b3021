package collision

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

type sweeps struct {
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
	self     item
	contacts *Contacts // of the last tick
}

// isPiercing reports whether b entered it in an earlier tick, and went on.
func (b *bullet) isPiercing(it *item) bool {
	_, ok := b.contacts.Find(b.self.entity, it.entity)
	return ok
}

func (b *bullet) isStoppedBy(it *item) bool {
	return !it.is(isSensor) && (it.is(isStill) || b.Pierce <= 0 && !b.isPiercing(it))
}

func (m *moves) moveSweeps() {
	m.space.children.refresh()
	m.space.others.refresh()
	for c := range m.sweeps.Chunks() {
		m.flying.add(c, len(c.Entities))
	}
	m.flying.run()
	for _, w := range m.crew.scratches {
		for _, event := range w.struck {
			m.struck.Send(event)
		}
	}
}

func (m *moves) shootAll(w *scratch, c sweeps, from, to int) {
	for i := from; i < to; i++ {
		m.shoot(w, &c, i)
	}
}

func (m *moves) shoot(w *scratch, c *sweeps, i int) {
	if c.Swept[i].Target != (ecs.Entity{}) {
		return
	}
	at := geom.Vec2(c.Position[i])
	d := wide(geom.Vec2(c.Velocity[i])).scale(float64(m.clock.Step))
	if c.Collider != nil {
		b := &w.bullet
		b.Swept, b.contacts = c.Swept[i], m.contacts
		b.self.fill(c.Entities[i], &c.Collider[i], at, scaleAt(c.Scale, i), 0)
		t := tracer{
			space: m.space, w: w, probe: newProbe(c.Collider[i].figure(at, scaleAt(c.Scale, i))),
			dir: d, limit: 1, want: b.self.sieve(0), bullet: b,
		}
		t.run(&m.space.solids, &m.space.children, &m.space.others)
		d = d.scale(b.fly(w, wide(at), d))
		c.Swept[i] = b.Swept
	}
	c.Position[i] = motion.Position(wide(at).add(d).narrow())
}

// fly makes the contacts among w.strikes, and returns the share of its way that b goes.
func (b *bullet) fly(w *scratch, from, d vec) float64 {
	first := len(w.found)
	for i := range w.strikes {
		k := &w.strikes[i]
		// An item that was found twice is next to itself, but a terrain's pieces need not be.
		isRepeat := func(c Contact) bool { return c.A == k.entity || c.B == k.entity }
		if i > 0 && k.entity == w.strikes[i-1].entity || k.piece > 0 && slices.ContainsFunc(w.found[first:], isRepeat) {
			continue
		}
		depth := 0.0
		if k.inside {
			f := b.self.figure()
			_, depth = f.overlap(&k.shape)
		}
		w.note(&b.self, &k.item, k.normal, max(depth, 0))
		stopped := b.isStoppedBy(&k.item)
		if !stopped && b.isPiercing(&k.item) {
			continue
		}
		contact, _ := w.found[len(w.found)-1].Of(b.self.entity)
		w.struck = append(w.struck, Struck{contact, from.add(d.scale(k.time)).narrow()})
		if stopped {
			b.Target = k.entity
			return k.time
		}
		if !k.is(isSensor) {
			b.Pierce--
		}
	}
	return 1
}
