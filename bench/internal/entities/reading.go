package entities

import (
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
)

func populate[B any](w *ecs.World, n int, value B) []ecs.Entity {
	ids := make([]ecs.Entity, n)
	ecs.BundleOf[B](w).SpawnEach(filled(n, value), ids)
	return ids
}

// marks returns functions that each give an entity a different component.
func marks(w *ecs.World) []func(ecs.Entity) {
	return []func(ecs.Entity){
		mark[[0]int](w), mark[[1]int](w), mark[[2]int](w), mark[[3]int](w), mark[[4]int](w),
		mark[[5]int](w), mark[[6]int](w), mark[[7]int](w), mark[[8]int](w), mark[[9]int](w),
	}
}

func mark[K any](w *ecs.World) func(ecs.Entity) {
	store := ecs.StoreOf[extra[K]](w)
	return func(e ecs.Entity) { store.Set(e, extra[K]{1, 1}) }
}

// scatter deals entities round that many archetypes.
func scatter(w *ecs.World, ids []ecs.Entity, archetypes int) {
	for bit, mark := range marks(w) {
		for i, e := range ids {
			if i%archetypes>>bit&1 != 0 {
				mark(e)
			}
		}
	}
}

// chunkLoop has n movers in some archetypes, and as many other entities in others.
//
//go:noinline
func chunkLoop(archetypes, others int) func(int) harness.Sample {
	return func(n int) harness.Sample {
		w := ecs.NewWorld()
		scatter(w, populate(w, n, mover{Vel: velocity{1, 1}}), archetypes)
		if others > 0 {
			scatter(w, populate(w, n, struct{ Pos position }{}), others)
		}
		q := ecs.QueryOf[movers](w)
		return repeated(n, func() {
			for c := range q.Chunks() {
				add(c.Pos, c.Vel)
			}
		})
	}
}

type (
	node2 struct {
		Pos *position
		Vel *velocity `ecs:"read"`
	}
	node4 struct {
		Entity ecs.Entity
		Pos    *position
		Vel    *velocity `ecs:"read"`
		A      *extra[[0]int]
	}
	node8 struct {
		Pos *position
		Vel *velocity `ecs:"read"`
		A   *extra[[0]int]
		B   *extra[[1]int]
		C   *extra[[2]int]
		D   *extra[[3]int]
		E   *extra[[4]int]
		F   *extra[[5]int]
	}
)

// wideWorld has n movers with some more components each.
func wideWorld(n, extras int) (*ecs.World, []ecs.Entity) {
	w := ecs.NewWorld()
	ids := populate(w, n, mover{Vel: velocity{1, 1}})
	for _, mark := range marks(w)[:extras] {
		for _, e := range ids {
			mark(e)
		}
	}
	return w, ids
}

// The node loops are written in a closure and in a plain function, because the
// compiler treats the two differently. A function that returns a closure is kept
// from being inlined, as docs/ecs.md advises, since nothing in the copy would be.

//go:noinline
func nodeLoop2(storage ecs.Storage) func(int) harness.Sample {
	return func(n int) harness.Sample {
		w := ecs.NewWorld()
		ecs.Register[velocity](w, storage)
		ids := populate(w, n, struct{ Pos position }{})
		if storage == ecs.Sparse {
			shuffled(ids) // as a pool is after some play
		}
		velocities := ecs.StoreOf[velocity](w)
		for _, e := range ids {
			velocities.Set(e, velocity{1, 1})
		}
		q := ecs.NodesOf[node2](w)
		return repeated(n, func() {
			for n := range q.All() {
				n.Pos.X += n.Vel.X
				n.Pos.Y += n.Vel.Y
			}
		})
	}
}

func nodeLoop4(n int) harness.Sample {
	w, _ := wideWorld(n, 1)
	q := ecs.NodesOf[node4](w)
	return repeated(n, func() { moveNodes(q) })
}

//go:noinline
func moveNodes(q *ecs.Nodes[node4]) {
	for n := range q.All() {
		n.Pos.X += n.Vel.X
		n.Pos.Y += n.Vel.Y
	}
}

func nodeLoop8(n int) harness.Sample {
	w, _ := wideWorld(n, 6)
	q := ecs.NodesOf[node8](w)
	return repeated(n, func() {
		for n := range q.All() {
			n.Pos.X += n.Vel.X
			n.Pos.Y += n.Vel.Y
		}
	})
}

func lookupScene(storage ecs.Storage, n int) (*ecs.World, []ecs.Entity) {
	w := ecs.NewWorld()
	ecs.Register[position](w, storage)
	return w, shuffled(populate(w, n, mover{Pos: position{1, 1}}))
}

func storeGet(storage ecs.Storage) func(int) harness.Sample {
	return func(n int) harness.Sample {
		w, order := lookupScene(storage, n)
		store := ecs.StoreOf[position](w)
		total := new(float64)
		return repeated(n, func() { *total = sumStore(store, order) })
	}
}

func sumStore(store *ecs.Store[position], order []ecs.Entity) (sum float64) {
	for _, e := range order {
		sum += store.Get(e).X
	}
	return sum
}

func readerGet(storage ecs.Storage) func(int) harness.Sample {
	return func(n int) harness.Sample {
		w, order := lookupScene(storage, n)
		reader := ecs.ReaderOf[position](w)
		total := new(float64)
		return repeated(n, func() { *total = sumReader(reader, order) })
	}
}

func sumReader(reader *ecs.Reader[position], order []ecs.Entity) (sum float64) {
	for _, e := range order {
		sum += reader.Get(e).X
	}
	return sum
}

// structLoop is the loop floor over an array of structs, each with room for six
// more components that the loop does not use.
func structLoop(n int) harness.Sample {
	type object struct {
		mover
		_ [6]position
	}
	objects := filled(n, object{mover: mover{Vel: velocity{1, 1}}})
	return repeated(n, func() {
		for i := range objects {
			o := &objects[i]
			o.Pos.X += o.Vel.X
			o.Pos.Y += o.Vel.Y
		}
	})
}

// wideChunkLoop is structLoop in chunks, which are structs of arrays.
func wideChunkLoop(n int) harness.Sample {
	w, _ := wideWorld(n, 6)
	q := ecs.QueryOf[movers](w)
	return repeated(n, func() {
		for c := range q.Chunks() {
			add(c.Pos, c.Vel)
		}
	})
}
