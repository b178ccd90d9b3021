package physics

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
)

type entityChunk struct{ Entities []ecs.Entity }

// companions gives each RigidBody the components that it needs, and takes back the marks
// when it is removed.
type companions struct {
	suppliers []func()
	marked    *ecs.Query[entityChunk]
	bodies    *ecs.Query[entityChunk]
	released  *ecs.Query[entityChunk]
	conflicts [3]*ecs.Query[entityChunk]
	marks     *ecs.Store[collision.Rigid]
	manuals   *ecs.Store[motion.Manual]
}

// supplier returns a function that gives a zero T to the bodies that lack one.
func supplier[T any](w *ecs.World) func() {
	store := ecs.StoreOf[T](w)
	lacking := ecs.QueryOf[entityChunk](w, ecs.With[RigidBody](), ecs.Without[T]())
	return func() {
		if lacking.Count() > 0 {
			store.SetAll(lacking, *new(T))
		}
	}
}

func (c *companions) init(w *ecs.World) {
	c.suppliers = []func(){
		supplier[motion.Position](w), supplier[motion.Velocity](w), supplier[motion.Rotation](w),
		supplier[motion.Manual](w), supplier[collision.Rigid](w),
	}
	c.marked = ecs.QueryOf[entityChunk](w, ecs.With[collision.Rigid]())
	c.bodies = ecs.QueryOf[entityChunk](w, ecs.With[RigidBody]())
	c.released = ecs.QueryOf[entityChunk](w, ecs.With[collision.Rigid](), ecs.Without[RigidBody]())
	for i, mover := range [...]ecs.Filter{ecs.With[collision.Body](), ecs.With[collision.Swept](), ecs.With[collision.Crowd]()} {
		c.conflicts[i] = ecs.QueryOf[entityChunk](w, ecs.With[RigidBody](), mover)
	}
	c.marks = ecs.StoreOf[collision.Rigid](w)
	c.manuals = ecs.StoreOf[motion.Manual](w)
	ecs.OnAdd(w, func(ecs.Entity, *RigidBody) { c.supply() })
}

func (c *companions) count() int { return c.marked.Count() + c.bodies.Count() }

func (c *companions) supply() {
	for _, supply := range c.suppliers {
		supply()
	}
}

// refresh supplies and takes back components. It fails for a body that something else moves too.
func (c *companions) refresh() error {
	c.supply()
	if c.released.Count() > 0 {
		c.manuals.RemoveAll(c.released)
		c.marks.RemoveAll(c.released)
	}
	for i, name := range [...]string{"Body, which a Platformer brings,", "Swept", "Crowd"} {
		for chunk := range c.conflicts[i].Chunks() {
			return blame("RigidBody", slices.MinFunc(chunk.Entities, byIndex), fmt.Errorf("a %s would move it too: keep one of the two", name))
		}
	}
	return nil
}

func byIndex(a, b ecs.Entity) int { return int(a.Index()) - int(b.Index()) }
