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
	stills stills
	// Each herd changes at its own point in a tick, and is read again only then.
	solids, children, others, sweeps herd
	scratches                        sync.Pool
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
	s.stills.init(w)
	s.sweeps.include(w, []ecs.Filter{ecs.With[Swept]()})
	s.solids.include(w, []ecs.Filter{ecs.With[Solid](), ecs.Without[Swept]()}, ecs.Changed[Solid]())
	s.children.include(w, []ecs.Filter{ecs.With[motion.Local](), ecs.Without[Swept](), ecs.Without[Solid]()})
	rest := []ecs.Filter{ecs.Without[Swept](), ecs.Without[Solid](), ecs.Without[motion.Local]()}
	for _, sign := range [][2]ecs.Filter{
		{ecs.With[motion.Velocity](), ecs.Without[motion.Velocity]()},
		{ecs.With[Body](), ecs.Without[Body]()}, {ecs.With[Crowd](), ecs.Without[Crowd]()},
	} {
		s.others.include(w, append(rest, sign[0]))
		rest = append(rest, sign[1])
	}
	return s
}

// Refresh makes s see the world as it is now. Call it to ask about what was just
// spawned or moved: between ticks, or in a system that has the whole world. In any
// other system it may panic.
func (s *Space) Refresh() {
	s.stills.refresh()
	for _, h := range s.herds() {
		h.refresh()
	}
}

func (s *Space) herds() [4]*herd { return [4]*herd{&s.solids, &s.children, &s.others, &s.sweeps} }

func (s *Space) borrow() *scratch { return s.scratches.Get().(*scratch) }

// gather sets w.items to what is wanted and alive, of all whose bounds overlap box.
func (s *Space) gather(w *scratch, box geom.Rect, want *sieve) {
	w.items = w.items[:0]
	s.stills.gather(w, box, want)
	for _, h := range s.herds() {
		h.gather(w, box, want)
	}
	alive := 0
	for i := range w.items {
		if s.world.Alive(w.items[i].entity) {
			w.items[alive] = w.items[i]
			alive++
		}
	}
	w.items = w.items[:alive]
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
	Corners               []geom.Vec2
	Sensor, OneWay, Still bool
}

// AppendOutlines appends each shape whose bounds overlap view, in no promised order.
func (s *Space) AppendOutlines(dst []Outline, view geom.Rect) []Outline {
	w := s.borrow()
	defer s.scratches.Put(w)
	s.gather(w, view, &sieve{layer: All, mask: All})
	for i := range w.items {
		it := &w.items[i]
		dst = append(dst, Outline{it.entity, it.bounds(), it.radius, it.corners(), it.is(isSensor), it.is(isOneWay), it.is(isStill)})
	}
	return dst
}

// AppendNodes appends those boxes of the trees of still colliders and terrains that
// overlap view. They are for drawing: they depend on when the trees were built.
func (s *Space) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	w := s.borrow()
	defer s.scratches.Put(w)
	for _, tree := range s.stills.trees(&sieve{}) {
		if tree == nil {
			continue
		}
		dst, w.slots = tree.AppendNodes(dst, view), tree.AppendInRect(w.slots[:0], view)
		for _, slot := range w.slots {
			if mesh := s.stills.slots[slot].mesh; mesh != nil {
				dst = mesh.tree.AppendNodes(dst, view)
			}
		}
	}
	return dst
}
