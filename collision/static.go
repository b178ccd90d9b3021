package collision

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// staticIndex is the index of static colliders and terrains. Each has a slot, and each
// slot with finite bounds is in one tree, of walls or of sensors. A terrain takes one
// slot, and has its pieces in its mesh's own tree. staticsync.go keeps the slots up
// to date with the world.
//
// The order of the slots and the shapes of the trees depend on the index's history, so
// whoever searches it must order what they find by proxy.compare.
type staticIndex struct {
	slots  []staticSlot
	free   []int32
	slotOf []int32 // by staticKey: the number of the slot, plus one
	// Sensors are apart from walls: pick-ups come and go, and bodies ignore them.
	walls, sensors staticTrees
	changedWalls   geom.Rect // holds those that changed since package physics last asked

	changedColliders []*ecs.Query[staticChunk]
	changedTerrains  *ecs.Query[terrainChunk]
	plainNodes       *ecs.Nodes[entityNode] // static boxes and circles
	polygonNodes     *ecs.Nodes[entityNode]
	terrainNodes     *ecs.Nodes[entityNode]
	maybeRemoved     []int32 // slots whose component was removed, and may be back
}

// staticSlot is free if it has no entity. A terrain's shape is its bounds.
type staticSlot struct {
	proxy
	mesh    *Mesh               // of a terrain
	outline *[]geom.Vec2        // the corners from which a polygon's hull was made
	tree    *spatial.BVH[int32] // nil if the bounds are not finite
	id      int                 // in the tree
}

// staticTrees holds slots in two trees, since adding to a tree builds it anew: new
// ones wait in the small tree until there are enough to repay baking the large.
type staticTrees struct {
	baked, recent spatial.BVH[int32]
	changed       bool
	// These three cover every slot, and perhaps some that have gone.
	bounds      geom.Rect
	layer, mask Layers
	occupancy   occupancyGrid
}

// cover takes in a slot that was added to a tree, or changed.
func (t *staticTrees) cover(slot *staticSlot) {
	t.bounds = t.bounds.Union(slot.bounds())
	t.layer |= slot.layer
	t.mask |= slot.mask
	t.occupancy.add(slot)
	t.changed = true
}

// matches reports false only if the filter's layers rule out every slot.
func (t *staticTrees) matches(filter *queryFilter) bool {
	return filter.suits(t.layer, t.mask)
}

// mayOverlap reports false only if a search of the trees would find nothing.
func (t *staticTrees) mayOverlap(box geom.Rect, filter *queryFilter) bool {
	return t.matches(filter) && t.bounds.Overlaps(box) && t.occupancy.mayOverlap(box)
}

func (t *staticTrees) has(slot *staticSlot) bool {
	return slot.tree == &t.baked || slot.tree == &t.recent
}

func (t *staticTrees) len() int { return t.baked.Len() + t.recent.Len() }

// staticKey tells an entity's collider, piece 0, from its terrain, piece 1.
func staticKey(e ecs.Entity, piece int32) int { return 2*int(e.Index()) + int(piece) }

// find returns the number of a key's slot.
func (s *staticIndex) find(key int) (i int32, ok bool) {
	if key >= len(s.slotOf) {
		return 0, false
	}
	return s.slotOf[key] - 1, s.slotOf[key] > 0
}

func (s *staticIndex) treesOf(p *proxy) *staticTrees {
	if p.is(isSensor) {
		return &s.sensors
	}
	return &s.walls
}

// put adds or updates a slot.
func (s *staticIndex) put(next *staticSlot) {
	key := staticKey(next.entity, next.piece)
	if i, ok := s.find(key); ok {
		old := &s.slots[i]
		if old.proxy == next.proxy && old.mesh == next.mesh {
			return // only its chunk has changed
		}
		// If it stays in the same tree, move it there. Otherwise start afresh.
		if old.tree != nil && old.entity == next.entity && old.flags == next.flags && finite(next.bounds()) {
			s.noteChange(old)
			s.noteChange(next)
			old.proxy = next.proxy
			old.mesh = next.mesh
			old.outline = next.outline
			old.tree.Move(old.id, old.bounds())
			s.treesOf(&old.proxy).cover(old)
			return
		}
		s.remove(i)
	}

	// Take a free slot, or a new one.
	s.noteChange(next)
	i := int32(len(s.slots))
	if last := len(s.free) - 1; last >= 0 {
		i = s.free[last]
		s.free = s.free[:last]
		s.slots[i] = *next
	} else {
		s.slots = append(s.slots, *next)
	}
	for len(s.slotOf) <= key {
		s.slotOf = append(s.slotOf, 0)
	}
	s.slotOf[key] = i + 1

	if added := &s.slots[i]; finite(added.bounds()) {
		t := s.treesOf(&added.proxy)
		added.tree = &t.recent
		added.id = t.recent.Add(added.bounds(), i)
		t.cover(added)
	}
}

func (s *staticIndex) noteChange(slot *staticSlot) {
	if box := slot.bounds(); finite(box) && !slot.is(isSensor) {
		s.changedWalls = s.changedWalls.Union(box)
	}
}

func (s *staticIndex) remove(i int32) {
	slot := &s.slots[i]
	s.noteChange(slot)
	if slot.tree != nil {
		slot.tree.Remove(slot.id)
		s.treesOf(&slot.proxy).changed = true
	}
	s.slotOf[staticKey(slot.entity, slot.piece)] = 0
	*slot = staticSlot{}
	s.free = append(s.free, i)
}

// update makes t ready for searches, after its slots have changed.
func (s *staticIndex) update(t *staticTrees) {
	if !t.changed {
		return
	}
	// With r slots waiting, an addition costs about r, and a share n/r of a bake. The
	// sum is least where r is near the root of n.
	if t.recent.Len() > 32+2*int(math.Sqrt(float64(t.baked.Len()))) {
		t.baked.Reset()
		t.recent.Reset()
		for i := range s.slots {
			if slot := &s.slots[i]; t.has(slot) {
				slot.tree = &t.baked
				slot.id = t.baked.Add(slot.bounds(), int32(i))
			}
		}
	}
	if t.occupancy.isStale(len(s.slots)) {
		t.occupancy.rebuild(s.slots, t)
	}
	t.baked.Update()
	t.recent.Update()
	t.changed = false
}

// trees returns those that may hold what a filter accepts; the rest are nil.
func (s *staticIndex) trees(filter *queryFilter) [4]*spatial.BVH[int32] {
	trees := [4]*spatial.BVH[int32]{&s.walls.baked, &s.walls.recent, &s.sensors.baked, &s.sensors.recent}
	for i, tree := range trees {
		ofSensors := i >= 2
		if tree.Len() == 0 || ofSensors && filter.exclude&isSensor != 0 {
			trees[i] = nil
		}
	}
	return trees
}

// gather appends to mem.candidates the proxies that the filter accepts and whose bounds
// overlap box. A terrain gives a proxy for each such piece.
func (s *staticIndex) gather(mem *scratch, box geom.Rect, filter *queryFilter) {
	s.gatherFrom(&s.walls, mem, box, filter)
	if filter.exclude&isSensor == 0 {
		s.gatherFrom(&s.sensors, mem, box, filter)
	}
}

// gatherFrom is gather for only the walls, or only the sensors.
func (s *staticIndex) gatherFrom(t *staticTrees, mem *scratch, box geom.Rect, filter *queryFilter) {
	if !t.mayOverlap(box, filter) {
		return
	}
	mem.slots = mem.slots[:0]
	if t.baked.Len() > 0 {
		mem.slots = t.baked.AppendInRect(mem.slots, box)
	}
	if t.recent.Len() > 0 {
		mem.slots = t.recent.AppendInRect(mem.slots, box)
	}
	for _, i := range mem.slots {
		switch slot := &s.slots[i]; {
		case !filter.accepts(&slot.proxy):
		case slot.mesh == nil:
			mem.candidates = append(mem.candidates, slot.proxy)
		default:
			mem.pieces = slot.mesh.tree.AppendInRect(mem.pieces[:0], box)
			for _, piece := range mem.pieces {
				mem.candidates = append(mem.candidates, slot.pieceAt(piece))
			}
		}
	}
}

// pieceAt returns the proxy of a piece of a terrain's mesh.
func (slot *staticSlot) pieceAt(i int32) proxy {
	piece := &slot.mesh.pieces[i]
	p := slot.proxy
	p.shape = piece.shape
	p.piece = i + 1
	p.flags |= flagIf(piece.oneWay, isOneWay)
	return p
}
