package collision

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/motion"
)

// moves is the system Move. Solids go first, then crates one by one from the
// bottom up, then the other bodies and the crowds, and last what is swept. Within
// each of the last two steps nothing affects anything else, so they run in parallel.
type moves struct {
	space     *Space
	crew      *crew
	clock     *app.Clock
	contacts  *Contacts
	teleports *ecs.Receiver[motion.Teleported]
	struck    *ecs.Sender[Struck]
	solid     *ecs.Store[Solid]
	body      *ecs.Store[Body]

	solids  *ecs.Query[solids]
	crate   *ecs.Nodes[crateNode]
	crates  []crate
	crowds  crowds
	walkers [2]*ecs.Query[walkers]
	walking parts[walkers]
	sweeps  *ecs.Query[sweeps]
	flying  parts[sweeps]
}

type (
	solids struct {
		Solid    []Solid
		Position []motion.Position `ecs:"read"`
	}
	walkers struct {
		Entities []ecs.Entity
		Position []motion.Position
		Velocity []motion.Velocity
		Body     []Body         `ecs:"optional"`
		Crowd    []Crowd        `ecs:"read,optional"`
		Solid    []Solid        `ecs:"read,optional"`
		Collider []Collider     `ecs:"read,optional"`
		Scale    []motion.Scale `ecs:"read,optional"`
	}
	crateNode struct {
		Solid    *Solid
		Body     *Body
		Position *motion.Position
		Velocity *motion.Velocity
		Collider *Collider     `ecs:"read"`
		Scale    *motion.Scale `ecs:"read,optional"`
		Crowd    *Crowd        `ecs:"read,optional"`
	}
	crate struct {
		crateNode
		bin   *bin
		place int
		depth float32 // along its gravity
	}
)

func (p *plugin) move(s *app.Setup) func() {
	w := s.World()
	plain, unswept, awake := ecs.Without[Polygon](), ecs.Without[Swept](), ecs.Without[ecs.Frozen]()
	m := &moves{
		space: p.space, crew: p.crew, clock: ecs.ReadResource[app.Clock](w), contacts: ecs.ReadResource[Contacts](w),
		teleports: ecs.ReceiverOf[motion.Teleported](s), solid: ecs.StoreOf[Solid](w), body: ecs.StoreOf[Body](w),
		struck: ecs.SenderOf[Struck](s),
		solids: ecs.QueryOf[solids](w, awake), crate: ecs.NodesOf[crateNode](w), sweeps: ecs.QueryOf[sweeps](w, awake, plain),
		walkers: [2]*ecs.Query[walkers]{
			ecs.QueryOf[walkers](w, awake, plain, unswept, ecs.With[Body]()),
			ecs.QueryOf[walkers](w, awake, plain, unswept, ecs.With[Crowd](), ecs.Without[Body]()),
		},
	}
	m.crowds.query, m.crowds.wide = ecs.QueryOf[crowded](w, awake, plain, unswept), cpu.AVX2()
	m.crowds.parts.init(p.crew, m.crowds.separate)
	m.walking.init(p.crew, m.walk)
	m.flying.init(p.crew, m.shootAll)
	return m.run
}

func (m *moves) run() {
	for _, w := range m.crew.scratches {
		w.found, w.struck = w.found[:0], w.struck[:0] // in case the last tick failed before Detect
	}
	m.trackSolids()
	m.space.stills.refresh()
	m.space.solids.refresh()
	m.crowds.tick = m.clock.Tick
	m.crowds.gather(m.clock.Step)
	m.crowds.parts.run()
	m.moveCrates()
	for _, q := range m.walkers {
		for c := range q.Chunks() {
			if isCrate := c.Body != nil && c.Solid != nil && c.Collider != nil; !isCrate {
				m.walking.add(c, len(c.Entities))
			}
		}
	}
	m.walking.run()
	if m.sweeps.Count() > 0 {
		m.moveSweeps()
	}
	m.space.Refresh()
}

// trackSolids works out how far each solid has gone since the last tick.
func (m *moves) trackSolids() {
	for _, t := range m.teleports.Read() {
		if s := m.solid.Get(t.Entity); s != nil {
			s.placed = false
		}
		if b := m.body.Get(t.Entity); b != nil {
			b.Grounded = false
		}
	}
	for c := range m.solids.Chunks() {
		for i, at := range c.Position {
			now := Solid{at: geom.Vec2(at), placed: true}
			if c.Solid[i].placed {
				now.Moved = now.at.Sub(c.Solid[i].at)
			}
			c.Solid[i] = now
		}
	}
}

func (m *moves) moveCrates() {
	m.crates = m.crates[:0]
	for _, b := range m.space.solids.bins {
		for i := range b.items {
			if it := &b.items[i]; it.is(isBody) {
				if n, ok := m.crate.Get(it.entity); ok {
					m.crates = append(m.crates, crate{n, b, i, it.core.Max.Y * n.Body.Gravity})
					it.traits |= traitIf(n.Body.Grounded && m.solid.Has(n.Body.Floor), willRide)
				}
			}
		}
	}
	slices.SortStableFunc(m.crates, func(a, b crate) int { return cmp.Compare(b.depth, a.depth) })
	sl := slider{space: m.space, w: m.crew.scratches[0], isCrate: true}
	for _, c := range m.crates {
		e, from, scale, nudge := c.bin.items[c.place].entity, geom.Vec2(*c.Position), unscaled, geom.Vec2{}
		if c.Scale != nil {
			scale = geom.Vec2(*c.Scale)
		}
		if c.Crowd != nil {
			nudge = m.crowds.nudge(e)
		}
		sl.begin(e, c.Collider, from, scale)
		body, at, velocity := sl.move(*c.Body, from, geom.Vec2(*c.Velocity), nudge, m.clock.Step)
		*c.Body, *c.Position, *c.Velocity = body, motion.Position(at), motion.Velocity(velocity)
		*c.Solid = Solid{Moved: at.Sub(from), at: at, placed: true}
		c.bin.items[c.place].traits &^= willRide
		core, _ := c.Collider.place(at, scale)
		m.space.solids.shift(c.bin, c.place, core, c.Solid.Moved)
	}
	clear(m.crates)
}

func (m *moves) walk(w *scratch, c walkers, from, to int) {
	sl := slider{space: m.space, w: w}
	for i := from; i < to; i++ {
		at, velocity := geom.Vec2(c.Position[i]), geom.Vec2(c.Velocity[i])
		var nudge geom.Vec2
		var collider *Collider
		if c.Collider != nil {
			collider = &c.Collider[i]
			if c.Crowd != nil {
				nudge = m.crowds.nudge(c.Entities[i])
			}
		}
		if c.Body == nil {
			c.Position[i] = motion.Position(at.Add(velocity.Scale(m.clock.Step).Add(nudge)))
			continue
		}
		if to, ok := m.space.coast(&c.Body[i], collider, at, scaleAt(c.Scale, i), velocity, nudge, m.clock.Step); ok {
			c.Position[i] = motion.Position(to)
			continue
		}
		sl.begin(c.Entities[i], collider, at, scaleAt(c.Scale, i))
		c.Body[i], at, velocity = sl.move(c.Body[i], at, velocity, nudge, m.clock.Step)
		c.Position[i], c.Velocity[i] = motion.Position(at), motion.Velocity(velocity)
	}
}
