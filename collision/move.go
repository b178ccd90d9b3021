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

// moveSystem is the system Move. It decides what moves when; how one body moves is
// in slide.go.
type moveSystem struct {
	space      *Space
	workers    *workers
	clock      *app.Clock
	contacts   *Contacts
	teleports  *ecs.Receiver[motion.Teleported]
	struck     *ecs.Sender[Struck]
	solidStore *ecs.Store[Solid]
	bodyStore  *ecs.Store[Body]

	tree          *ecs.Tree
	family        []ecs.Entity
	placeChildren func()
	children      *ecs.Query[struct{}] // with colliders
	solidChildren *ecs.Query[struct{}]

	solids     *ecs.Query[solidChunk]
	crateNodes *ecs.Nodes[crateNode]
	crates     []crate
	carriers   carriers
	crowds     crowdSolver
	bodies     [2]*ecs.Query[bodyChunk]
	bodyJobs   parallelFor[bodyChunk]
	bullets    *ecs.Query[bulletChunk]
	bulletJobs parallelFor[bulletChunk]
	crossings  crossingFinder
}

type solidChunk struct {
	Entities []ecs.Entity
	Solid    []Solid
	Position []motion.Position `ecs:"read"`
}

type bodyChunk struct {
	Entities []ecs.Entity
	Position []motion.Position
	Velocity []motion.Velocity
	Body     []Body         `ecs:"optional"`
	Crowd    []Crowd        `ecs:"read,optional"`
	Solid    []Solid        `ecs:"read,optional"`
	Collider []Collider     `ecs:"read,optional"`
	Scale    []motion.Scale `ecs:"read,optional"`
}

type crateNode struct {
	Solid    *Solid
	Body     *Body
	Position *motion.Position
	Velocity *motion.Velocity
	Collider *Collider     `ecs:"read"`
	Scale    *motion.Scale `ecs:"read,optional"`
	Crowd    *Crowd        `ecs:"read,optional"`
}

func (n *crateNode) scale() geom.Vec2 {
	if n.Scale == nil {
		return unscaled
	}
	return geom.Vec2(*n.Scale)
}

// crate is an entity that is both a Body and a Solid.
type crate struct {
	crateNode
	entity ecs.Entity
	bin    *bin    // nil for a carrier, which takes its turn among the crates
	index  int     // of its proxy in the bin
	depth  float32 // how far down it is, along its gravity
}

func (p *plugin) move(s *app.Setup) func() {
	w := s.World()
	awake := ecs.Without[ecs.Frozen]()
	noPolygon := ecs.Without[Polygon]()
	m := &moveSystem{
		space:      p.space,
		workers:    p.workers,
		clock:      ecs.ReadResource[app.Clock](w),
		contacts:   ecs.ReadResource[Contacts](w),
		teleports:  ecs.ReceiverOf[motion.Teleported](s),
		solidStore: ecs.StoreOf[Solid](w),
		bodyStore:  ecs.StoreOf[Body](w),
		struck:     ecs.SenderOf[Struck](s),
		solids:     ecs.QueryOf[solidChunk](w, awake),
		crateNodes: ecs.NodesOf[crateNode](w),
		bullets:    ecs.QueryOf[bulletChunk](w, awake, noPolygon),
		bodies:     bodyQueries(w),

		tree:          ecs.TreeOf(w),
		placeChildren: motion.PlaceChildren(s),
		children:      ecs.QueryOf[struct{}](w, awake, ecs.With[motion.Local](), ecs.With[Collider]()),
		solidChildren: ecs.QueryOf[struct{}](w, awake, ecs.With[motion.Local](), ecs.With[Solid]()),
	}
	m.crowds.query = ecs.QueryOf[crowdChunk](w, awake, noPolygon, ecs.Without[Swept]())
	m.crowds.useAVX2 = cpu.AVX2()
	m.crowds.jobs.init(p.workers, m.crowds.solve)
	m.bodyJobs.init(p.workers, m.moveBodies)
	m.bulletJobs.init(p.workers, m.moveBulletRange)
	m.crossings.init(w, p)
	m.carriers.init(w)
	return func() { s.Fail(m.run()) }
}

// bodyQueries returns the queries for the bodies that pass the filters, and for the
// members of crowds that have no Body.
func bodyQueries(w *ecs.World, filters ...ecs.Filter) [2]*ecs.Query[bodyChunk] {
	filters = append(slices.Clone(filters), ecs.Without[ecs.Frozen](), ecs.Without[Polygon](), ecs.Without[Swept]())
	filters = slices.Clip(filters)
	return [2]*ecs.Query[bodyChunk]{
		ecs.QueryOf[bodyChunk](w, append(filters, ecs.With[Body]())...),
		ecs.QueryOf[bodyChunk](w, append(filters, ecs.With[Crowd](), ecs.Without[Body]())...),
	}
}

// MoveOnly returns a system that does what [motion.Move] and [Move] do, by the same
// code, for only the entities that pass the filters. It is for running a part of a
// tick again, as in prediction. It needs [Plugin], and has the whole world.
//
// The rest of the world is as the [Space] last saw it: each [Solid] is taken to have
// just made its last move, a [Crowd] does not push, and a [Swept] stays where it is.
// It makes no contacts.
//
//go:noinline
func MoveOnly(filters ...ecs.Filter) app.System {
	return func(s *app.Setup) func() {
		adoptNew := adopt(s)
		moveByVelocity := motion.MoveOnly(filters...)(s)
		m := &moveSystem{space: SpaceOf(s), clock: ecs.ReadResource[app.Clock](s), bodies: bodyQueries(s.World(), filters...)}
		mem := new(scratch)
		return func() {
			adoptNew()
			moveByVelocity()
			m.moveWithoutContacts(mem)
		}
	}
}

// moveWithoutContacts moves the bodies for [MoveOnly]. It is a method because the loop
// would allocate in a closure that is inlined into another package.
func (m *moveSystem) moveWithoutContacts(mem *scratch) {
	for _, q := range m.bodies {
		for c := range q.Chunks() {
			c.Crowd = nil // there are no separations
			m.moveBodies(mem, c, 0, len(c.Entities))
		}
	}
	mem.clearOutput()
}

func (m *moveSystem) run() error {
	for _, mem := range m.workers.scratches {
		mem.clearOutput()
	}
	m.crossings.begin(m.clock.Step)

	// The solids have already been moved, by motion.Move or by the game. Index them and
	// the walls: they are all that can stop a body.
	m.trackSolids()
	m.space.static.refresh()
	m.space.solids.refresh()
	m.space.rigid.refresh()

	// Work out the separation of crowds, from where the members are before any moves.
	m.crowds.tick = m.clock.Tick
	m.crowds.gather(m.clock.Step)
	m.crowds.jobs.run()

	// Crates stop each other, so they move one by one.
	m.moveCrates()

	// The other bodies stop nothing, so they move in parallel.
	for _, q := range m.bodies {
		for c := range q.Chunks() {
			isCrate := c.Body != nil && c.Solid != nil && c.Collider != nil
			if !isCrate {
				m.bodyJobs.add(c, len(c.Entities))
			}
		}
	}
	m.bodyJobs.run()

	if m.children.Count() > 0 {
		m.placeChildren()
	}
	m.space.Refresh()
	if h := m.space.history; h != nil && len(h.Lags) > 0 {
		h.Age++
	}

	// Fast colliders and bullets are last, to be tested against where the rest have ended up.
	m.workers.budget.reset(m.space)
	m.crossings.finish()
	if m.bullets.Count() > 0 {
		m.moveBullets()
		m.space.bullets.refresh()
	}
	for _, mem := range m.workers.scratches {
		for _, push := range mem.pushes {
			m.space.rigid.world.Push(push)
		}
	}
	return m.workers.budget.err()
}

// trackSolids works out how far each solid has gone since the last tick.
func (m *moveSystem) trackSolids() {
	hasChildren := m.solidChildren.Count() > 0

	// A solid carries nothing along on a jump, and a teleported body leaves its floor.
	for _, t := range m.teleports.Read() {
		m.family = append(m.family[:0], t.Entity)
		if hasChildren {
			m.family = m.tree.AppendFamily(m.family[:0], t.Entity)
		}
		for _, e := range m.family {
			if s := m.solidStore.Get(e); s != nil {
				s.placed = false
			}
		}
		if b := m.bodyStore.Get(t.Entity); b != nil {
			b.Grounded = false
		}
	}

	// One that has just come here has gone only as far as its velocity took it, or as
	// its parent is about to.
	for c := range m.solids.Chunks() {
		for i, e := range c.Entities {
			if !c.Solid[i].placed {
				c.Solid[i].at = geom.Vec2(c.Position[i]).Sub(m.crossings.freeWay(e))
			}
		}
	}
	if hasChildren {
		m.placeChildren()
	}
	for c := range m.solids.Chunks() {
		for i, at := range c.Position {
			c.Solid[i] = Solid{Moved: geom.Vec2(at).Sub(c.Solid[i].at), at: geom.Vec2(at), placed: true}
		}
	}
}

// moveCrates moves the crates from the bottom up, so that each finds its floor
// already moved.
func (m *moveSystem) moveCrates() {
	mover := bodyMover{space: m.space, mem: m.workers.scratches[0], isCrate: true}
	m.crates = m.crates[:0]
	for _, b := range m.space.solids.bins {
		for i := range b.proxies {
			p := &b.proxies[i]
			if !p.is(isBody) {
				continue
			}
			if n, ok := m.crateNodes.Get(p.entity); ok {
				m.crates = append(m.crates, crate{n, p.entity, b, i, p.core.Max.Y * n.Body.Gravity})
				if mayRest(n.Body, geom.Vec2(*n.Velocity)) {
					mover.begin(p.entity, n.Collider, geom.Vec2(*n.Position), n.scale())
					mover.gatherSolids()
					mover.findSolidFloor(n.Body)
				}
				p.flags |= flagIf(n.Body.Grounded && m.solidStore.Has(n.Body.Floor), willRide)
			}
		}
	}
	m.carriers.clear()
	if m.solidChildren.Count() > 0 {
		m.crates = m.carriers.gather(m.crates, m.space)
	}
	slices.SortStableFunc(m.crates, func(a, b crate) int { return cmp.Compare(b.depth, a.depth) })

	for _, c := range m.crates {
		m.moveCrate(&mover, c)
	}
	clear(m.crates) // keep no pointers into the world
}

func (m *moveSystem) moveCrate(mover *bodyMover, c crate) {
	from := geom.Vec2(*c.Position)
	scale := c.scale()
	var separation geom.Vec2
	if c.Crowd != nil {
		separation = m.crowds.separationOf(c.entity)
	}

	mover.isCrate = c.bin != nil
	mover.begin(c.entity, c.Collider, from, scale)
	body, at, velocity := mover.moveAndSlide(*c.Body, from, geom.Vec2(*c.Velocity), separation, m.clock.Step)
	*c.Body = body
	*c.Position = motion.Position(at)
	*c.Velocity = motion.Velocity(velocity)
	m.carryChildren(c.entity, at.Sub(from))
	if c.bin == nil {
		return
	}
	*c.Solid = Solid{Moved: at.Sub(from), at: at, placed: true}

	// The crates and bodies that move later must meet it where it now is.
	c.bin.proxies[c.index].flags &^= willRide
	core, _ := c.Collider.place(at, scale)
	m.space.solids.moveProxy(c.bin, c.index, core, c.Solid.Moved)
}

// moveBodies is the job that moves a range of a chunk.
func (m *moveSystem) moveBodies(mem *scratch, c bodyChunk, from, to int) {
	mover := bodyMover{space: m.space, mem: mem}
	for i := from; i < to; i++ {
		if m.carriers.has(c.Entities[i]) { // it has moved with the crates
			continue
		}
		at := geom.Vec2(c.Position[i])
		velocity := geom.Vec2(c.Velocity[i])
		var separation geom.Vec2
		var collider *Collider
		if c.Collider != nil {
			collider = &c.Collider[i]
			if c.Crowd != nil {
				separation = m.crowds.separationOf(c.Entities[i])
			}
		}

		// Nothing stops a member of a crowd that has no Body.
		if c.Body == nil {
			c.Position[i] = motion.Position(at.Add(velocity.Scale(m.clock.Step).Add(separation)))
			continue
		}

		scale := scaleAt(c.Scale, i)
		if end, ok := m.space.moveFreely(&c.Body[i], collider, at, scale, velocity, separation, m.clock.Step); ok {
			c.Position[i] = motion.Position(end)
			continue
		}
		mover.begin(c.Entities[i], collider, at, scale)
		c.Body[i], at, velocity = mover.moveAndSlide(c.Body[i], at, velocity, separation, m.clock.Step)
		c.Position[i] = motion.Position(at)
		c.Velocity[i] = motion.Velocity(velocity)
	}
}
