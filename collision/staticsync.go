package collision

import (
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

type staticChunk struct {
	Entities []ecs.Entity
	Position []motion.Position `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read,optional"`
	Polygon  []Polygon         `ecs:"read,optional"`
}

type terrainChunk struct {
	Entities []ecs.Entity
	Terrain  []Terrain `ecs:"read"`
}

type entityNode struct{ Entity ecs.Entity }

// init makes the queries and hooks by which s follows a world.
func (s *staticIndex) init(w *ecs.World) {
	s.changedWalls = emptyRect
	awake := ecs.Without[ecs.Frozen]()
	placed := []ecs.Filter{awake, ecs.With[motion.Position](), ecs.With[Collider](), ecs.Without[Rigid]()}
	plain := slices.Concat(placed, []ecs.Filter{
		ecs.Without[Polygon](), ecs.Without[motion.Velocity](), ecs.Without[motion.Local](),
		ecs.Without[Body](), ecs.Without[Crowd](), ecs.Without[Solid](), ecs.Without[Swept](),
	})
	polygons := slices.Concat(placed, []ecs.Filter{ecs.With[Polygon]()})

	s.changedColliders = slices.Concat(
		changeQueries[staticChunk](w, plain),
		changeQueries[staticChunk](w, polygons, ecs.Changed[Polygon]()),
	)
	s.changedTerrains = ecs.QueryOf[terrainChunk](w, awake, ecs.Changed[Terrain]())
	s.plainNodes = ecs.NodesOf[entityNode](w, plain...)
	s.polygonNodes = ecs.NodesOf[entityNode](w, polygons...)
	s.terrainNodes = ecs.NodesOf[entityNode](w, awake, ecs.With[Terrain]())
	ecs.OnRemove(w, func(e ecs.Entity, _ *Collider) { s.markMaybeRemoved(staticKey(e, 0)) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *Terrain) { s.markMaybeRemoved(staticKey(e, 1)) })
}

// changeQueries returns queries that between them yield each chunk in which the place
// or shape of a collider may have changed. Scale needs its own, as it is optional.
func changeQueries[C any](w *ecs.World, filters []ecs.Filter, more ...ecs.Filter) []*ecs.Query[C] {
	filters = slices.Concat(filters, more, []ecs.Filter{ecs.Changed[motion.Position](), ecs.Changed[Collider]()})
	return []*ecs.Query[C]{
		ecs.QueryOf[C](w, append(slices.Clip(filters), ecs.Without[motion.Scale]())...),
		ecs.QueryOf[C](w, append(slices.Clip(filters), ecs.Changed[motion.Scale]())...),
	}
}

// scaleAt reads an optional column of scales.
func scaleAt(scales []motion.Scale, i int) geom.Vec2 {
	if scales == nil {
		return unscaled
	}
	return geom.Vec2(scales[i])
}

func (s *staticIndex) markMaybeRemoved(key int) {
	if i, ok := s.find(key); ok {
		s.maybeRemoved = append(s.maybeRemoved, i)
	}
}

// refresh brings s up to date. It reads only the chunks that have changed.
func (s *staticIndex) refresh() {
	// Additions and changes.
	for _, q := range s.changedColliders {
		for c := range q.Chunks() {
			s.readColliders(&c)
		}
	}
	for c := range s.changedTerrains.Chunks() {
		for i, e := range c.Entities {
			s.readTerrain(e, &c.Terrain[i])
		}
	}

	// Removals that a hook reported.
	for _, i := range s.maybeRemoved {
		s.removeIfGone(i)
	}
	s.maybeRemoved = s.maybeRemoved[:0]

	// Every static collider now has a slot. If there are more slots, some went with
	// no hook to say so: by a Restore, or by starting to move, or by freezing.
	inWorld := s.plainNodes.Count() + s.polygonNodes.Count() + s.terrainNodes.Count()
	if len(s.slots)-len(s.free) != inWorld {
		for i := range s.slots {
			s.removeIfGone(int32(i))
		}
	}

	s.update(&s.walls)
	s.update(&s.sensors)
}

func (s *staticIndex) readColliders(c *staticChunk) {
	var next staticSlot
	for i, e := range c.Entities {
		at := geom.Vec2(c.Position[i])
		scale := scaleAt(c.Scale, i)
		next.fill(e, &c.Collider[i], at, scale, isStatic)
		if c.Polygon != nil {
			center := at.Add(c.Collider[i].Offset.Mul(scale))
			s.setPolygon(&next, &c.Polygon[i], center, scale)
		}
		s.put(&next)
	}
}

// setPolygon gives next the shape of a polygon.
func (s *staticIndex) setPolygon(next *staticSlot, p *Polygon, center, scale geom.Vec2) {
	placed := p.Corners
	corners := placed[:p.Len()]
	for i := range corners {
		corners[i] = center.Add(corners[i].Mul(scale))
	}
	// Keep the old hull if the corners are the same: making one allocates.
	if i, ok := s.find(staticKey(next.entity, 0)); ok {
		if old := &s.slots[i]; old.outline != nil && slices.Equal(*old.outline, corners) {
			next.shape = old.shape
			next.outline = old.outline
			return
		}
	}
	outline := append([]geom.Vec2(nil), corners...)
	next.shape = hullOf(outline)
	next.outline = &outline
}

func (s *staticIndex) readTerrain(e ecs.Entity, t *Terrain) {
	layer, mask := (&Collider{Layer: t.Layer, Mask: t.Mask, filled: t.filled}).layers()
	next := staticSlot{mesh: t.Mesh, proxy: proxy{
		shape:  shape{core: emptyRect},
		entity: e,
		layer:  layer,
		mask:   mask,
		piece:  1,
		flags:  isStatic | flagIf(t.Sensor, isSensor),
	}}
	if t.Mesh != nil && t.Mesh.Len() > 0 {
		next.core = t.Mesh.bounds
	}
	s.put(&next)
}

// removeIfGone frees slot i if the world no longer has it as a static collider.
func (s *staticIndex) removeIfGone(i int32) {
	slot := &s.slots[i]
	if slot.entity == (ecs.Entity{}) {
		return
	}
	var present bool
	if slot.piece > 0 {
		_, present = s.terrainNodes.Get(slot.entity)
	} else {
		_, present = s.plainNodes.Get(slot.entity)
		if !present {
			_, present = s.polygonNodes.Get(slot.entity)
		}
	}
	if !present {
		s.remove(i)
	}
}
