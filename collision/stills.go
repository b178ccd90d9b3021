package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// stills is the index of still colliders and terrains. It reads only the chunks that
// have changed. Its slots and the shapes of its trees depend on its history, so
// whoever searches it must order what they find by item.compare.
type stills struct {
	slots  []still
	free   []int32
	slotOf []int32 // by stillKey: the slot, plus one
	// Sensors are apart from walls: pick-ups come and go, and bodies ignore them.
	walls, sensors forest

	colliders []*ecs.Query[stillColliders]
	terrains  *ecs.Query[stillTerrains]
	plain     *ecs.Nodes[entityNode]
	polygons  *ecs.Nodes[entityNode]
	grounds   *ecs.Nodes[entityNode]
	suspects  []int32 // slots that have probably gone
}

// still is a slot. It is free if it has no entity. A terrain's shape is its bounds.
type still struct {
	item
	mesh    *Mesh
	outline *[]geom.Vec2 // the corners from which a polygon's hull was made
	tree    *spatial.BVH[int32]
	id      int
}

// forest holds slots in two trees, since adding to a tree builds it anew: new ones
// wait in the small tree until there are enough to repay baking the large.
type forest struct {
	baked, recent spatial.BVH[int32]
	changed       bool
	bounds        geom.Rect // holds every slot
	layer, mask   Layers    // of every slot, and perhaps of some that have gone
	chart         chart
}

type (
	stillColliders struct {
		Entities []ecs.Entity
		Position []motion.Position `ecs:"read"`
		Collider []Collider        `ecs:"read"`
		Scale    []motion.Scale    `ecs:"read,optional"`
		Polygon  []Polygon         `ecs:"read,optional"`
	}
	stillTerrains struct {
		Entities []ecs.Entity
		Terrain  []Terrain `ecs:"read"`
	}
	entityNode struct{ Entity ecs.Entity }
)

func (s *stills) init(w *ecs.World) {
	awake := ecs.Without[ecs.Frozen]()
	placed := []ecs.Filter{awake, ecs.With[motion.Position](), ecs.With[Collider]()}
	plain := slices.Concat(placed, []ecs.Filter{
		ecs.Without[Polygon](), ecs.Without[motion.Velocity](), ecs.Without[motion.Local](),
		ecs.Without[Body](), ecs.Without[Crowd](), ecs.Without[Solid](), ecs.Without[Swept](),
	})
	polygons := slices.Concat(placed, []ecs.Filter{ecs.With[Polygon]()})
	s.colliders = slices.Concat(watchers[stillColliders](w, plain), watchers[stillColliders](w, polygons, ecs.Changed[Polygon]()))
	s.terrains = ecs.QueryOf[stillTerrains](w, awake, ecs.Changed[Terrain]())
	s.plain, s.polygons = ecs.NodesOf[entityNode](w, plain...), ecs.NodesOf[entityNode](w, polygons...)
	s.grounds = ecs.NodesOf[entityNode](w, awake, ecs.With[Terrain]())
	ecs.OnRemove(w, func(e ecs.Entity, _ *Collider) { s.suspect(stillKey(e, 0)) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *Terrain) { s.suspect(stillKey(e, 1)) })
}

// watchers returns queries that between them yield each chunk in which the place or
// shape of a collider may have changed. Scale needs its own, as it is optional.
func watchers[C any](w *ecs.World, filters []ecs.Filter, more ...ecs.Filter) []*ecs.Query[C] {
	filters = slices.Concat(filters, more, []ecs.Filter{ecs.Changed[motion.Position](), ecs.Changed[Collider]()})
	return []*ecs.Query[C]{
		ecs.QueryOf[C](w, append(slices.Clip(filters), ecs.Without[motion.Scale]())...),
		ecs.QueryOf[C](w, append(slices.Clip(filters), ecs.Changed[motion.Scale]())...),
	}
}

func scaleAt(scales []motion.Scale, i int) geom.Vec2 {
	if scales == nil {
		return unscaled
	}
	return geom.Vec2(scales[i])
}

// stillKey tells an entity's collider, piece 0, from its terrain, piece 1.
func stillKey(e ecs.Entity, piece int32) int { return 2*int(e.Index()) + int(piece) }

func (s *stills) find(key int) (slot int32, ok bool) {
	if key >= len(s.slotOf) {
		return 0, false
	}
	return s.slotOf[key] - 1, s.slotOf[key] > 0
}

func (s *stills) suspect(key int) {
	if slot, ok := s.find(key); ok {
		s.suspects = append(s.suspects, slot)
	}
}

func (s *stills) refresh() {
	for _, q := range s.colliders {
		for c := range q.Chunks() {
			s.readColliders(&c)
		}
	}
	for c := range s.terrains.Chunks() {
		for i, e := range c.Entities {
			s.readTerrain(e, &c.Terrain[i])
		}
	}
	for _, slot := range s.suspects {
		s.verify(slot)
	}
	s.suspects = s.suspects[:0]
	// Every still collider now has a slot. If there are more slots, some went with
	// no hook to say so: by a Restore, or by starting to move, or by freezing.
	if len(s.slots)-len(s.free) != s.plain.Count()+s.polygons.Count()+s.grounds.Count() {
		for slot := range s.slots {
			s.verify(int32(slot))
		}
	}
	s.update(&s.walls)
	s.update(&s.sensors)
}

func (s *stills) readColliders(c *stillColliders) {
	var next still
	for i, e := range c.Entities {
		at, scale := geom.Vec2(c.Position[i]), scaleAt(c.Scale, i)
		next.fill(e, &c.Collider[i], at, scale, isStill)
		if c.Polygon != nil {
			s.shapePolygon(&next, &c.Polygon[i], at.Add(c.Collider[i].Offset.Mul(scale)), scale)
		}
		s.put(&next)
	}
}

// shapePolygon gives next a polygon's hull: the one that it has, if that is current.
func (s *stills) shapePolygon(next *still, p *Polygon, center, scale geom.Vec2) {
	placed := p.Corners
	corners := placed[:min(max(p.Count, 0), len(placed))]
	for i := range corners {
		corners[i] = center.Add(corners[i].Mul(scale))
	}
	if slot, ok := s.find(stillKey(next.entity, 0)); ok {
		if old := &s.slots[slot]; old.outline != nil && slices.Equal(*old.outline, corners) {
			next.shape, next.outline = old.shape, old.outline
			return
		}
	}
	kept := append([]geom.Vec2(nil), corners...)
	next.shape, next.outline = hullOf(kept), &kept
}

func (s *stills) readTerrain(e ecs.Entity, t *Terrain) {
	next := still{mesh: t.Mesh, item: item{
		shape: shape{core: nowhere}, entity: e, layer: t.Layer.or(Default), mask: t.Mask.or(All),
		piece: 1, traits: isStill | traitIf(t.Sensor, isSensor),
	}}
	if t.Mesh != nil && t.Mesh.Len() > 0 {
		next.core = t.Mesh.bounds
	}
	s.put(&next)
}

func (s *stills) forestOf(it *item) *forest {
	if it.is(isSensor) {
		return &s.sensors
	}
	return &s.walls
}

// put adds or updates a slot.
func (s *stills) put(next *still) {
	key := stillKey(next.entity, next.piece)
	if slot, ok := s.find(key); ok {
		old := &s.slots[slot]
		if old.item == next.item && old.mesh == next.mesh {
			return
		}
		if old.tree != nil && old.entity == next.entity && old.traits == next.traits && finite(next.bounds()) {
			old.item, old.mesh, old.outline = next.item, next.mesh, next.outline
			old.tree.Move(old.id, old.bounds())
			s.forestOf(&old.item).grow(old)
			return
		}
		s.remove(slot)
	}
	slot := int32(len(s.slots))
	if last := len(s.free) - 1; last >= 0 {
		slot, s.free = s.free[last], s.free[:last]
		s.slots[slot] = *next
	} else {
		s.slots = append(s.slots, *next)
	}
	for len(s.slotOf) <= key {
		s.slotOf = append(s.slotOf, 0)
	}
	s.slotOf[key] = slot + 1
	if added := &s.slots[slot]; finite(added.bounds()) {
		f := s.forestOf(&added.item)
		added.tree, added.id = &f.recent, f.recent.Add(added.bounds(), slot)
		f.grow(added)
	}
}

func (f *forest) grow(it *still) {
	f.bounds, f.layer, f.mask, f.changed = f.bounds.Union(it.bounds()), f.layer|it.layer, f.mask|it.mask, true
	f.chart.add(it)
}

func (f *forest) suits(want *sieve) bool { return f.layer&want.mask != 0 && f.mask&want.layer != 0 }

// mayHold reports false only if a search of the trees would find nothing.
func (f *forest) mayHold(box geom.Rect, want *sieve) bool {
	return f.suits(want) && f.bounds.Overlaps(box) && f.chart.touches(box)
}

func (f *forest) has(it *still) bool { return it.tree == &f.baked || it.tree == &f.recent }

func (f *forest) len() int { return f.baked.Len() + f.recent.Len() }

// verify frees a slot if the world no longer has it as a still collider.
func (s *stills) verify(slot int32) {
	it := &s.slots[slot]
	if it.entity == (ecs.Entity{}) {
		return
	}
	var there bool
	if it.piece > 0 {
		_, there = s.grounds.Get(it.entity)
	} else if _, there = s.plain.Get(it.entity); !there {
		_, there = s.polygons.Get(it.entity)
	}
	if !there {
		s.remove(slot)
	}
}

func (s *stills) remove(slot int32) {
	it := &s.slots[slot]
	if it.tree != nil {
		it.tree.Remove(it.id)
		s.forestOf(&it.item).changed = true
	}
	s.slotOf[stillKey(it.entity, it.piece)] = 0
	*it = still{}
	s.free = append(s.free, slot)
}

func (s *stills) update(f *forest) {
	if !f.changed {
		return
	}
	if f.recent.Len() > 32+2*int(math.Sqrt(float64(f.baked.Len()))) {
		f.baked.Reset()
		f.recent.Reset()
		for slot := range s.slots {
			if it := &s.slots[slot]; f.has(it) {
				it.tree, it.id = &f.baked, f.baked.Add(it.bounds(), int32(slot))
			}
		}
	}
	if f.chart.isStale(len(s.slots)) {
		f.chart.redraw(s.slots, f)
	}
	f.baked.Update()
	f.recent.Update()
	f.changed = false
}

// trees returns those that may hold what a search wants; the rest are nil.
func (s *stills) trees(want *sieve) [4]*spatial.BVH[int32] {
	trees := [4]*spatial.BVH[int32]{&s.walls.baked, &s.walls.recent, &s.sensors.baked, &s.sensors.recent}
	for i, tree := range trees {
		if tree.Len() == 0 || i >= 2 && want.ban&isSensor != 0 {
			trees[i] = nil
		}
	}
	return trees
}

// gather appends to w.items what is wanted, of all whose bounds overlap box.
func (s *stills) gather(w *scratch, box geom.Rect, want *sieve) {
	s.gatherFrom(&s.walls, w, box, want)
	if want.ban&isSensor == 0 {
		s.gatherFrom(&s.sensors, w, box, want)
	}
}

func (s *stills) gatherFrom(f *forest, w *scratch, box geom.Rect, want *sieve) {
	if !f.mayHold(box, want) {
		return
	}
	w.slots = w.slots[:0]
	if f.baked.Len() > 0 {
		w.slots = f.baked.AppendInRect(w.slots, box)
	}
	if f.recent.Len() > 0 {
		w.slots = f.recent.AppendInRect(w.slots, box)
	}
	for _, slot := range w.slots {
		switch it := &s.slots[slot]; {
		case !want.passes(&it.item):
		case it.mesh == nil:
			w.items = append(w.items, it.item)
		default:
			w.pieces = it.mesh.tree.AppendInRect(w.pieces[:0], box)
			for _, i := range w.pieces {
				w.items = append(w.items, it.pieceAt(i))
			}
		}
	}
}

func (it *still) pieceAt(i int32) item {
	piece, p := it.item, &it.mesh.pieces[i]
	piece.shape, piece.piece = p.shape, i+1
	piece.traits |= traitIf(p.oneWay, isOneWay)
	return piece
}
