package collision

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// crossingFinder makes the contacts of fast colliders with what they pass through
// within one tick. A collider is fast if it goes further than its own size: only then
// is there a gap between where it starts and where it ends, in which something thin
// could lie. What it overlaps at the end is left to Detect.
type crossingFinder struct {
	space   *Space
	workers *workers
	step    float32

	// Those that motion.Move moves have gone by their velocity. The way of the rest,
	// which are bodies, members of crowds and children, is tracked.
	free      *ecs.Query[wayChunk]
	freeNodes *ecs.Nodes[velocityNode]
	tracked   [3]*ecs.Query[wayChunk]
	tracks    []track // by entity index
	epoch     uint32  // counts the moves; a track of another is stale

	fast   []fastCollider
	masks  Layers // the union of their masks
	jobs   parallelFor[struct{}]
	broad  spatial.Broadphase
	boxes  []geom.Rect // the swept bounds of those that may meet each other
	owners []int       // the index in fast of each box
	pairs  []spatial.Pair
}

type wayChunk struct {
	Entities []ecs.Entity
	Position []motion.Position `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Velocity []motion.Velocity `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
	Body     []Body            `ecs:"read,optional"`
	Solid    []Solid           `ecs:"read,optional"`
	Crowd    []Crowd           `ecs:"read,optional"`
}

type velocityNode struct {
	Velocity *motion.Velocity `ecs:"read"`
}

// track is how one entity moved in this tick.
type track struct {
	epoch      uint32
	start, way geom.Vec2
	turns      []turn // in a scratch
}

// turn is where the centre of a fast body was when it met a surface.
type turn struct {
	entity ecs.Entity
	at     vec
}

// fastCollider is a proxy at the end of its way, which is straight but for its turns.
type fastCollider struct {
	proxy
	way   vec
	turns []turn
	swept geom.Rect // the bounds of the whole way
}

func (f *crossingFinder) init(w *ecs.World, p *plugin) {
	f.space = p.space
	f.workers = p.workers
	f.broad.Jobs = w.Jobs()
	f.jobs.init(p.workers, f.search)

	query := func(filters ...ecs.Filter) *ecs.Query[wayChunk] {
		return ecs.QueryOf[wayChunk](w, append(filters, ecs.Without[ecs.Frozen](), ecs.Without[Polygon](), ecs.Without[Swept](), ecs.Without[Rigid]())...)
	}
	f.free = query(ecs.With[motion.Velocity](), ecs.Without[motion.Manual](), ecs.Without[motion.Local]())
	f.freeNodes = ecs.NodesOf[velocityNode](w, ecs.Without[motion.Manual](), ecs.Without[motion.Local]())
	f.tracked = [...]*ecs.Query[wayChunk]{
		query(ecs.With[Body]()),
		query(ecs.With[Crowd](), ecs.Without[Body]()),
		query(ecs.With[motion.Local](), ecs.Without[Body](), ecs.Without[Crowd]()),
	}
}

// begin notes where the tracked colliders are, before they move.
func (f *crossingFinder) begin(step float32) {
	f.step = step
	f.epoch++
	for _, q := range f.tracked {
		for c := range q.Chunks() {
			for i, e := range c.Entities {
				for len(f.tracks) <= int(e.Index()) {
					f.tracks = append(f.tracks, track{})
				}
				f.tracks[e.Index()] = track{epoch: f.epoch, start: geom.Vec2(c.Position[i])}
			}
		}
	}
}

// finish adds the contacts to the scratches. All must have moved, and be indexed.
func (f *crossingFinder) finish() {
	// The turns of one body lie together.
	for _, mem := range f.workers.scratches {
		for i := 0; i < len(mem.turns); {
			first := i
			for i < len(mem.turns) && mem.turns[i].entity == mem.turns[first].entity {
				i++
			}
			f.tracks[mem.turns[first].entity.Index()].turns = mem.turns[first:i]
		}
	}

	f.fast = f.fast[:0]
	f.masks = 0
	for c := range f.free.Chunks() {
		for i, velocity := range c.Velocity {
			if way := geom.Vec2(velocity).Scale(f.step); c.isFast(i, way) {
				f.add(&c, i, way, nil)
			}
		}
	}
	for _, q := range f.tracked {
		for c := range q.Chunks() {
			for i, e := range c.Entities {
				t := &f.tracks[e.Index()]
				t.way = geom.Vec2(c.Position[i]).Sub(t.start)
				if t.turns != nil || c.isFast(i, t.way) {
					f.add(&c, i, t.way, t.turns)
				}
			}
		}
	}

	f.jobs.add(struct{}{}, len(f.fast))
	f.jobs.run()
	f.crossEachOther()
}

// isFast reports whether a way is longer than the collider of a row.
func (c *wayChunk) isFast(i int, way geom.Vec2) bool {
	collider := &c.Collider[i]
	half, radius := collider.Size.Scale(0.5), collider.Radius
	if c.Scale != nil {
		_, half, radius = collider.measure(geom.Vec2(c.Scale[i]))
	}
	if radius > 0 {
		return way.Dot(way) > 4*radius*radius
	}
	return geom.Abs(way.X) > 2*geom.Abs(half.X) || geom.Abs(way.Y) > 2*geom.Abs(half.Y)
}

func (f *crossingFinder) add(c *wayChunk, i int, way geom.Vec2, turns []turn) {
	fast := fastCollider{way: toVec(way), turns: turns}
	kind := flagIf(c.Solid != nil, isSolid) | flagIf(c.Body != nil, isBody) | flagIf(c.Crowd != nil, isCrowd)
	fast.fill(c.Entities[i], &c.Collider[i], geom.Vec2(c.Position[i]), scaleAt(c.Scale, i), kind)
	q := fast.asQuery()
	fast.swept = q.sweptBounds(fast.way.neg())
	for _, t := range turns {
		q.at = t.at
		fast.swept = fast.swept.Union(q.bounds())
	}
	if finite(fast.swept) {
		f.fast = append(f.fast, fast)
		f.masks |= fast.mask
	}
}

// wayOf returns how far a proxy has gone in this tick.
func (f *crossingFinder) wayOf(p *proxy) vec {
	if p.is(isStatic) {
		return vec{}
	}
	if i := int(p.entity.Index()); i < len(f.tracks) && f.tracks[i].epoch == f.epoch {
		return toVec(f.tracks[i].way)
	}
	return toVec(f.freeWay(p.entity))
}

// freeWay returns how far motion.Move has taken an entity in this tick.
func (f *crossingFinder) freeWay(e ecs.Entity) geom.Vec2 {
	if n, ok := f.freeNodes.Get(e); ok {
		return geom.Vec2(*n.Velocity).Scale(f.step)
	}
	return geom.Vec2{}
}

// search is the job that tests a range of f.fast against what now lies on their ways.
func (f *crossingFinder) search(mem *scratch, _ struct{}, from, to int) {
	for i := from; i < to && !f.workers.budget.isSpent(); i++ {
		fast := &f.fast[i]
		filter := fast.filter(fast.flags & isCrowd)
		mem.candidates = mem.candidates[:0]
		f.space.static.gather(mem, fast.swept, &filter)
		for _, index := range [...]*dynamicIndex{&f.space.solids, &f.space.children, &f.space.others, f.space.rigid.get()} {
			index.gather(mem, fast.swept, &filter)
		}
		before := len(mem.contacts)
		for j := range mem.candidates {
			other := &mem.candidates[j]
			fast.cross(mem, other, f.wayOf(other))
		}
		f.workers.budget.spend(len(mem.contacts) - before)
	}
}

// crossEachOther tests the fast colliders whose ways cross, wherever they have ended.
func (f *crossingFinder) crossEachOther() {
	f.boxes = f.boxes[:0]
	f.owners = f.owners[:0]
	anyOutsideCrowds := false
	for i := range f.fast {
		if fast := &f.fast[i]; fast.layer&f.masks != 0 {
			f.boxes = append(f.boxes, fast.swept)
			f.owners = append(f.owners, i)
			anyOutsideCrowds = anyOutsideCrowds || !fast.is(isCrowd)
		}
	}
	if !anyOutsideCrowds {
		return
	}
	f.pairs = f.workers.budget.appendPairs(&f.broad, f.pairs[:0], f.boxes)
	for _, pair := range f.pairs {
		a, b := &f.fast[f.owners[pair.A]], &f.fast[f.owners[pair.B]]
		if len(b.turns) > len(a.turns) { // only one of the two is followed round its turns
			a, b = b, a
		}
		if filter := a.filter(a.flags & isCrowd); filter.accepts(&b.proxy) {
			a.cross(f.workers.scratches[0], &b.proxy, b.way)
		}
	}
}

// cross adds a contact of no depth if c entered another proxy, which went straight
// along otherWay meanwhile.
func (c *fastCollider) cross(mem *scratch, other *proxy, otherWay vec) {
	if c.blocksOrIsBlockedBy(other) || !otherWay.finite() {
		return
	}
	end := c.asQuery()
	start := end.at.sub(c.way)
	corner := func(leg int) vec {
		if leg < len(c.turns) {
			return c.turns[leg].at
		}
		return end.at
	}

	// Each leg takes its share of the tick, by length.
	length := 0.0
	for leg, from := 0, start; leg <= len(c.turns); leg++ {
		length += corner(leg).sub(from).len()
		from = corner(leg)
	}
	if length == 0 {
		return
	}

	// Cast each leg as the other sees it from where it has ended.
	shape := newCastShape(end)
	shape.at = start.add(otherWay)
	for leg, from := 0, start; leg <= len(c.turns); leg++ {
		d := corner(leg).sub(from)
		d = d.sub(otherWay.scale(d.len() / length))
		hit, ok := shape.timeOfImpact(d, 1, &other.shape, false)
		if ok && hit.inside && leg == 0 {
			return // it is leaving what it was in
		}
		if ok && hit.shrunkTime <= 1 {
			mem.addContact(&c.proxy, other, hit.normal, 0)
			return
		}
		shape.at = shape.at.add(d)
		from = corner(leg)
	}
}

// noteTurn records that a fast body changes its direction where it now is.
func (m *bodyMover) noteTurn() {
	if m.isFast {
		m.mem.turns = append(m.mem.turns, turn{m.self.entity, m.at})
	}
}
