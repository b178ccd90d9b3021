package entities

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
)

// Like the append floor, these run in a world that has had room for n before.

func spawning(n int, spawn func(*ecs.Bundle[mover])) harness.Sample {
	w := ecs.NewWorld()
	bundle := ecs.BundleOf[mover](w)
	all := ecs.QueryOf[movers](w)
	return harness.Prepared(n, all.DespawnAll, func() { spawn(bundle) })
}

func spawn(n int) harness.Sample {
	return spawning(n, func(b *ecs.Bundle[mover]) {
		for i := range n {
			b.Spawn(mover{position{float64(i), 1}, velocity{1, 1}})
		}
	})
}

func spawnN(n int) harness.Sample {
	return spawning(n, func(b *ecs.Bundle[mover]) { b.SpawnN(n, mover{position{1, 1}, velocity{1, 1}}) })
}

func spawnEach(n int) harness.Sample {
	values := filled(n, mover{position{1, 1}, velocity{1, 1}})
	return spawning(n, func(b *ecs.Bundle[mover]) { b.SpawnEach(values, nil) })
}

func despawning(n int, despawn func(*ecs.World, *ecs.Query[movers], []ecs.Entity)) harness.Sample {
	w := ecs.NewWorld()
	bundle := ecs.BundleOf[mover](w)
	all := ecs.QueryOf[movers](w)
	values := make([]mover, n)
	ids := make([]ecs.Entity, n)
	return harness.Prepared(n, func() { bundle.SpawnEach(values, ids) }, func() { despawn(w, all, ids) })
}

func despawn(n int) harness.Sample {
	return despawning(n, func(w *ecs.World, _ *ecs.Query[movers], ids []ecs.Entity) {
		for _, e := range ids {
			w.Despawn(e)
		}
	})
}

func despawnAll(n int) harness.Sample {
	return despawning(n, func(_ *ecs.World, all *ecs.Query[movers], _ []ecs.Entity) { all.DespawnAll() })
}

// churnInSystem replaces every entity through a system's queue of changes.
func churnInSystem(n int) harness.Sample {
	a := app.New(app.Config{Workers: 1})
	ids := populate(a.World(), n, mover{})
	a.Add(app.Tick, "churn", func(s *app.Setup) func() {
		bundle := ecs.BundleOf[mover](s)
		return func() {
			for i, e := range ids {
				s.Despawn(e)
				ids[i] = bundle.Spawn(mover{position{float64(i), 1}, velocity{1, 1}})
			}
		}
	})
	return harness.Timed(n, func() {
		if err := a.Step(1); err != nil {
			panic(err)
		}
	})
}

// addRemove gives a velocity to each entity, which has a position and some more
// components, and then takes it from each.
//
//go:noinline
func addRemove(storage ecs.Storage, extras int) func(int) harness.Sample {
	return func(n int) harness.Sample {
		w := ecs.NewWorld()
		ecs.Register[velocity](w, storage)
		ids := populate(w, n, struct{ Pos position }{})
		for _, mark := range marks(w)[:extras] {
			for _, e := range ids {
				mark(e)
			}
		}
		store := ecs.StoreOf[velocity](w)
		return harness.Timed(n, func() {
			for _, e := range ids {
				store.Set(e, velocity{1, 1})
			}
			for _, e := range ids {
				store.Remove(e)
			}
		})
	}
}

func addRemoveAll(n int) harness.Sample {
	w := ecs.NewWorld()
	populate(w, n, struct{ Pos position }{})
	store := ecs.StoreOf[velocity](w)
	all := ecs.QueryOf[struct{ Pos []position }](w)
	return repeated(n, func() {
		store.SetAll(all, velocity{1, 1})
		store.RemoveAll(all)
	})
}
