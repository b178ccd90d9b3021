package save_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

type (
	Hull   struct{ Plates []int }
	Turret struct{ On ecs.Entity }
)

// shipyard defines a prefab on its second tick, replaces it on the fourth, and spawns it from then on.
func shipyard(t *testing.T) (*app.App, *save.Saves) {
	a, saves := bare(t, 1)
	a.Add(app.Tick, "yard", func(s *app.Setup) func() {
		w := s.World()
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			switch tick := int(clock.Tick); {
			case tick == 1 || tick == 3:
				ecs.DefinePrefab(w, "buoy", thing{Place{X: float32(tick)}})
				ship := ecs.Spawn(w, Hull{[]int{tick}})
				ecs.TreeOf(w).Attach(ecs.Spawn(w, Turret{ship}), ship)
				ecs.CapturePrefab(w, "ship", ship)
				w.Despawn(ship)
			case tick > 4:
				_, err := ecs.PrefabsOf(w).Spawn("ship")
				s.Fail(err)
			}
		}
	})
	return a, saves
}

func TestAPrefabThatATickDefinesIsSaved(t *testing.T) {
	played, saves := shipyard(t)
	must(t, played.Step(5))
	loaded, fresh := shipyard(t)
	must(t, fresh.Decode(encoded(t, saves))) // it has used neither Hull nor Turret
	sameHash(t, "after the load", played.World(), loaded.World())
	must(t, fresh.Decode(encoded(t, fresh)))
	for range 2 {
		must(t, played.Step(2))
		must(t, loaded.Step(2))
		sameHash(t, "playing on", played.World(), loaded.World())
		ecs.Register[Hull](loaded.World())
		ecs.Register[Turret](loaded.World())
	}
	ships := 0
	for n := range ecs.NodesOf[struct {
		Entity ecs.Entity
		Turret *Turret
	}](loaded.World()).All() {
		ships++
		hull := ecs.ReaderOf[Hull](loaded.World()).Get(n.Turret.On)
		if n.Turret.On != ecs.TreeOf(loaded.World()).Parent(n.Entity) || hull.Plates[0] != 3 {
			t.Errorf("turret %v is on %v, with %v", n.Entity, n.Turret.On, hull)
		}
	}
	if ships != 4 {
		t.Errorf("%d ships", ships)
	}
}

func TestAPrefabThatATickDefinesIsRewound(t *testing.T) {
	a, _ := shipyard(t)
	w := a.World()
	var before, between ecs.Snapshot
	must(t, a.Step(1))
	w.Snapshot(&before)
	must(t, a.Step(1))
	w.Snapshot(&between)
	must(t, a.Step(5))

	w.Restore(&between)
	ship, err := ecs.PrefabsOf(w).Spawn("ship")
	must(t, err)
	if hull := ecs.ReaderOf[Hull](w).Get(ship); hull.Plates[0] != 1 {
		t.Errorf("the ship has %v, which is from a later tick", hull)
	}
	w.Restore(&before)
	if names := ecs.PrefabsOf(w).Names(); len(names) > 0 {
		t.Errorf("prefabs %q are from later ticks", names)
	}
}

func TestAPrefabsTransientComponentIsNotSaved(t *testing.T) {
	a, saves := shipyard(t)
	saves.Transient = []string{"Hull"}
	must(t, a.Step(5))
	must(t, saves.Decode(encoded(t, saves)))
	ship, err := ecs.PrefabsOf(a.World()).Spawn("ship")
	must(t, err)
	if got := a.World().Components(ship); len(got) != 0 || a.World().Len() != 2 {
		t.Errorf("the ship has %v, in a world of %d", got, a.World().Len())
	}
}
