package app_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// A system that has the whole world may mix the world's handles with its own.

func TestTheWorldsChangesWaitForTheLoopOfASystemThatHasIt(t *testing.T) {
	a := newApp(t, app.Config{ChunkRows: 4})
	ecs.BundleOf[Ember](a.World()).SpawnN(10, Ember{})
	visits, left := map[ecs.Entity]int{}, -1
	a.Add(app.Tick, "douse", func(s *app.Setup) func() {
		w, q := s.World(), ecs.QueryOf[heats](s)
		return func() {
			for c := range q.Chunks() {
				for _, e := range c.Entities {
					visits[e]++
					w.Despawn(e)
				}
			}
			left = w.Len()
		}
	})
	if must(t, a.Step(1)); len(visits) != 10 || left != 0 {
		t.Errorf("visited %v, and %d were left after the loop", visits, left)
	}
}

func TestAParallelBodyIsGuardedAgainstHandlesOfEitherKind(t *testing.T) {
	for _, worldsQuery := range []bool{false, true} {
		a := newApp(t, app.Config{Workers: 1})
		ecs.BundleOf[Ember](a.World()).Spawn(Ember{})
		a.Add(app.Tick, "douse", func(s *app.Setup) func() {
			var loop, change ecs.Scope = s, s.World()
			if worldsQuery {
				loop, change = change, loop
			}
			q := ecs.QueryOf[heats](loop)
			return func() { q.Parallel(func(c heats, _ *ecs.Task) { change.Despawn(c.Entities[0]) }) }
		})
		wantError(t, a.Step(1), `"douse"`, "use Task.Despawn")
		if w := a.World(); !w.Alive(ecs.BundleOf[Ember](w).Spawn(Ember{})) || w.Len() != 2 {
			t.Errorf("%d entities after the failure, want 2", w.Len())
		}
	}
}

func TestASetUpThatPanicsInALoopLeavesTheWorldAtRest(t *testing.T) {
	a := newApp(t, app.Config{})
	embers := ecs.BundleOf[Ember](a.World())
	embers.Spawn(Ember{})
	a.Add(app.Tick, "survey", func(s *app.Setup) func() {
		for range ecs.QueryOf[heats](s.World()).Chunks() {
			panic("too hot")
		}
		return nil
	})
	wantError(t, a.Start(), `"survey"`, "too hot")
	if !a.World().Alive(embers.Spawn(Ember{})) {
		t.Error("changes still wait for the loop")
	}
}

func TestAHookThatPanicsLosesNoOtherChange(t *testing.T) {
	a := newApp(t, app.Config{})
	w := a.World()
	all := ecs.QueryOf[heats](w)
	ecs.OnAdd(w, func(_ ecs.Entity, heat *Heat) {
		for range all.Chunks() {
			if heat.V == 1 {
				panic("too hot")
			}
		}
	})
	a.Add(app.Startup, "light", func(s *app.Setup) func() {
		embers := ecs.BundleOf[Ember](s)
		return func() { embers.SpawnEach([]Ember{{}, {Heat: Heat{1}}, {}}, nil) }
	})
	if wantError(t, a.Start(), `"light"`, "too hot"); w.Len() != 3 {
		t.Fatalf("%d entities, want 3", w.Len())
	}
	must(t, a.Step(1))
}

func TestSnapshotAndRestoreApplyTheSpawnsThatWait(t *testing.T) {
	a := newApp(t, app.Config{})
	var before, during ecs.Snapshot
	var kept, dropped, next ecs.Entity
	a.Add(app.Tick, "meddle", func(s *app.Setup) func() {
		w, embers := s.World(), ecs.BundleOf[Ember](s)
		return func() {
			w.Snapshot(&before)
			kept = embers.Spawn(Ember{})
			w.Snapshot(&during)
			dropped = embers.Spawn(Ember{})
			w.Restore(&before)
			next = embers.Spawn(Ember{})
		}
	})
	must(t, a.Step(1))
	if w := a.World(); next != kept || !w.Alive(next) || w.Alive(dropped) || w.Len() != 1 {
		t.Errorf("after the restore %v was spawned, want %v alone; the world has %d", next, kept, w.Len())
	}
	if a.World().Restore(&during); !a.World().Alive(kept) {
		t.Errorf("the snapshot lacks %v, whose id it had given out", kept)
	}
}

func TestWhatASetUpSpawnsIsThereOnceTheAppHasStarted(t *testing.T) {
	a := newApp(t, app.Config{})
	var e ecs.Entity
	a.Add(app.PostTick, "kindle", func(s *app.Setup) func() {
		e = ecs.BundleOf[Ember](s).Spawn(Ember{})
		return func() {}
	})
	if must(t, a.Start()); !a.World().Alive(e) {
		t.Errorf("%v still waits", e)
	}
}
