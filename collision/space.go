package collision

import (
	"sync"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Space answers questions about where colliders are. It sees them as they were at
// the last of the systems [Index], [Move] and [Detect], or at the start of phase
// [app.Frame], less those despawned since and those that are [ecs.Frozen]. It is a
// cache, but what it answers depends only on the world. Its queries may run on
// several goroutines at once.
type Space struct {
	world  *ecs.World
	static staticIndex

	// Each moving collider is in one of these: the first that fits. Each kind moves at
	// its own point in a tick, and is read again only then.
	bullets  dynamicIndex // with Swept
	solids   dynamicIndex // with Solid
	children dynamicIndex // with motion.Local
	others   dynamicIndex // with motion.Velocity, Body or Crowd

	rigid rigidIndex

	history *history     // nil without a multiplayer plugin
	placed  dynamicIndex // the static colliders that it follows

	scratches sync.Pool // for queries
}

// SpaceOf returns the world's space, and declares a read of it. It panics unless
// [Plugin] is in use.
func SpaceOf(s ecs.Scope) *Space {
	if !ecs.HasResource[Space](s) {
		panic("collision: the world has no Space: call App.Use(collision.Plugin) first")
	}
	return ecs.ReadResource[Space](s)
}

func newSpace(w *ecs.World) *Space {
	s := &Space{world: w}
	s.scratches.New = func() any { return newScratch() }
	s.static.init(w)
	s.bullets.include(w, []ecs.Filter{ecs.With[Swept]()})
	s.solids.include(w, []ecs.Filter{ecs.With[Solid](), ecs.Without[Swept]()}, ecs.Changed[Solid]())
	s.children.include(w, []ecs.Filter{ecs.With[motion.Local](), ecs.Without[Swept](), ecs.Without[Solid]()})

	// Filters cannot say "or", so each component has a query, which leaves out the
	// entities of those before it.
	rest := []ecs.Filter{ecs.Without[Swept](), ecs.Without[Solid](), ecs.Without[motion.Local]()}
	for _, component := range []struct{ with, without ecs.Filter }{
		{ecs.With[motion.Velocity](), ecs.Without[motion.Velocity]()},
		{ecs.With[Body](), ecs.Without[Body]()},
		{ecs.With[Crowd](), ecs.Without[Crowd]()},
	} {
		s.others.include(w, append(rest, component.with))
		rest = append(rest, component.without)
	}
	return s
}

// Refresh makes s see the world as it is now. Call it to ask about what was just
// spawned or moved: between ticks, or in a system that has the whole world. In any
// other system it may panic.
func (s *Space) Refresh() {
	s.static.refresh()
	s.rigid.refresh()
	for _, index := range s.dynamicIndexes() {
		index.refresh()
	}
	if s.history != nil && len(s.history.Trails) > 0 {
		s.placed.refresh()
		s.forgetReaches()
	}
}

func (s *Space) dynamicIndexes() [4]*dynamicIndex {
	return [4]*dynamicIndex{&s.solids, &s.children, &s.others, &s.bullets}
}

// searchedIndexes returns all that a query looks in, beside the static index.
func (s *Space) searchedIndexes() [5]*dynamicIndex {
	return [5]*dynamicIndex{&s.solids, &s.children, &s.others, &s.bullets, s.rigid.get()}
}

// solidIndexes returns those of what stops a Body, beside the static index.
func (s *Space) solidIndexes() [2]*dynamicIndex { return [2]*dynamicIndex{&s.solids, s.rigid.get()} }

// borrow returns a scratch for one query, to be put back in s.scratches.
func (s *Space) borrow() *scratch { return s.scratches.Get().(*scratch) }

// gather sets mem.candidates to the proxies of living entities that the filter accepts
// and whose bounds overlap box.
func (s *Space) gather(mem *scratch, box geom.Rect, filter *queryFilter) {
	mem.candidates = mem.candidates[:0]
	s.static.gather(mem, box, filter)
	if filter.viewer != 0 {
		s.gatherView(mem, box, filter)
	} else {
		for _, index := range s.searchedIndexes() {
			index.gather(mem, box, filter)
		}
	}
	alive := 0
	for i := range mem.candidates {
		if s.world.Alive(mem.candidates[i].entity) {
			mem.candidates[alive] = mem.candidates[i]
			alive++
		}
	}
	mem.candidates = mem.candidates[:alive]
}

// Outline is a collider, or a piece of a terrain, exactly as it is tested.
type Outline struct {
	Entity ecs.Entity
	// Box is the shape, unless there is a Radius or there are Corners. Then it is
	// the bounds.
	Box geom.Rect
	// Radius is that of a circle around the centre of Box.
	Radius float32
	// Corners are those of a polygon, clockwise, or of a segment. They are shared:
	// do not change them.
	Corners                []geom.Vec2
	Sensor, OneWay, Static bool
}

// AppendOutlines appends each shape whose bounds overlap view, in no promised order.
func (s *Space) AppendOutlines(dst []Outline, view geom.Rect) []Outline {
	mem := s.borrow()
	defer s.scratches.Put(mem)
	s.gather(mem, view, &queryFilter{anyMask: true, mask: All})
	for i := range mem.candidates {
		p := &mem.candidates[i]
		dst = append(dst, Outline{p.entity, p.bounds(), p.radius, p.corners(), p.is(isSensor), p.is(isOneWay), p.is(isStatic)})
	}
	return dst
}

// AppendNodes appends those boxes of the trees of static colliders and terrains that
// overlap view. They are for drawing: they depend on when the trees were built.
func (s *Space) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	mem := s.borrow()
	defer s.scratches.Put(mem)
	for _, tree := range s.static.trees(&queryFilter{}) {
		if tree == nil {
			continue
		}
		dst = tree.AppendNodes(dst, view)
		mem.slots = tree.AppendInRect(mem.slots[:0], view)
		for _, slot := range mem.slots {
			if mesh := s.static.slots[slot].mesh; mesh != nil {
				dst = mesh.tree.AppendNodes(dst, view)
			}
		}
	}
	return dst
}
