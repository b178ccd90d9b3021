package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Components of each size that is copied in its own way.
type (
	bytes3  [3]byte
	bytes7  [7]byte
	bytes12 [12]byte
	bytes31 [31]byte
	bytes40 [40]byte

	everySize struct {
		A bytes3
		B bytes7
		C bytes12
		D bytes31
		E bytes40
		F Bag
		G Stunned
	}
)

// changer makes changes through one scope. Each takes an entity, and a number for its values.
type changer struct {
	changes []func(e ecs.Entity, n int)
	ever    []ecs.Entity
}

func numbered(n int) (v everySize) {
	for _, bytes := range [][]byte{v.A[:], v.B[:], v.C[:], v.D[:], v.E[:]} {
		for i := range bytes {
			bytes[i] = byte(n + i)
		}
	}
	v.F.Label = fmt.Sprint(n)
	v.G.Ticks = int32(n)
	return v
}

func toggle[T any](c *changer, s ecs.Scope, value func(n int) T) {
	store := ecs.StoreOf[T](s)
	c.changes = append(c.changes,
		func(e ecs.Entity, n int) { store.Set(e, value(n)) },
		func(e ecs.Entity, _ int) { store.Remove(e) })
}

func newChanger(s ecs.Scope) *changer {
	c := new(changer)
	whole := ecs.BundleOf[everySize](s)
	spawn := func(_ ecs.Entity, n int) { c.ever = append(c.ever, whole.Spawn(numbered(n))) }
	c.changes = append(c.changes, spawn, spawn,
		func(e ecs.Entity, _ int) { s.Despawn(e) },
		func(e ecs.Entity, n int) { whole.Insert(e, numbered(n)) },
		func(e ecs.Entity, _ int) { whole.Remove(e) })
	toggle(c, s, func(n int) bytes12 { return numbered(n).C })
	toggle(c, s, func(n int) Stunned { return numbered(n).G })
	toggle(c, s, func(int) Frozen { return Frozen{} })
	toggle(c, s, func(int) Marked { return Marked{} })
	return c
}

func TestARunOfChangesGivesTheWorldOfTheSameChangesOneByOne(t *testing.T) {
	for seed := range uint64(6) {
		var worlds [2]*ecs.World
		var hooked [2][]ecs.Entity
		for i := range worlds {
			w := ecs.NewWorld(ecs.ChunkRows([]int{5, 300, 4096}[seed%3]))
			ecs.Register[Stunned](w, ecs.Sparse)
			ecs.Register[Marked](w, ecs.Sparse)
			if seed >= 3 {
				ecs.OnRemove(w, func(e ecs.Entity, _ *Frozen) { hooked[i] = append(hooked[i], e) })
				ecs.OnRemove(w, func(e ecs.Entity, _ *Marked) { hooked[i] = append(hooked[i], e) })
			}
			worlds[i] = w
		}
		system := worlds[1].NewAccess("system")
		atOnce, inRuns := newChanger(worlds[0]), newChanger(system)
		r := geom.NewRand(seed)
		for round := range 150 {
			// Mostly neighbours, forwards or backwards, with repeats, strays and the dead among them.
			kind, at, step := r.IntN(len(atOnce.changes)), r.IntN(1<<20)+1000, 1-2*r.IntN(2)
			for n := range r.IntN(700) {
				var e ecs.Entity
				at += step
				if recent := atOnce.ever[max(len(atOnce.ever)-1500, 0):]; len(recent) > 0 {
					e = recent[(at+r.IntN(40)/39*r.IntN(5))%len(recent)]
				}
				atOnce.changes[kind](e, n)
				inRuns.changes[kind](e, n)
			}
			system.Sync()
			if differ := ecs.Differences(worlds[0].AppendHashParts(nil), worlds[1].AppendHashParts(nil)); differ != nil {
				t.Fatalf("seed %d, round %d, change %d: %v differ", seed, round, kind, differ)
			}
		}
		if !slices.Equal(hooked[0], hooked[1]) || seed >= 3 && len(hooked[0]) == 0 {
			t.Errorf("seed %d: %d hooks one by one, and %d or another order in runs", seed, len(hooked[0]), len(hooked[1]))
		}
	}
}

func TestAHookThatPanicsLosesOnlyItsOwnChangeOfARun(t *testing.T) {
	w := ecs.NewWorld()
	ids := spawnMovers(w, 9)
	ecs.StoreOf[Frozen](w).Set(ids[4], Frozen{})
	ecs.OnRemove(w, func(ecs.Entity, *Frozen) { panic("stuck") })
	system := w.NewAccess("system")
	for _, e := range ids {
		system.Despawn(e)
	}
	if got := panicOf(system.Sync); got != "stuck" || w.Len() != 5 {
		t.Fatalf("panic %q, with %d left", got, w.Len())
	}
	system.Sync()
	if w.Len() != 1 || !w.Alive(ids[4]) || system.Pending() {
		t.Errorf("%d are left", w.Len())
	}
}

func TestOnlyAChangeThatStillWaitsHoldsUpAnOverwrite(t *testing.T) {
	w := ecs.NewWorld()
	stale := spawnMovers(w, 1)[0]
	w.Despawn(stale)
	ids := spawnMovers(w, 3)
	system := w.NewAccess("system")
	velocities := ecs.StoreOf[Velocity](system)
	for round := range 3 {
		velocities.Remove(stale)
		velocities.Remove(ids[round])
		want := Velocity{X: float64(round + 7)}
		for i, e := range ids {
			velocities.Set(e, want)
			if atOnce := *velocities.Get(e) == want; atOnce != (i != round) {
				t.Errorf("round %d: entity %d was overwritten at once: %v", round, i, atOnce)
			}
		}
		system.Sync()
		if got := velocities.Get(ids[round]); got == nil || *got != want {
			t.Errorf("round %d: a Remove and a Set left %v", round, got)
		}
	}
}

func TestSpawnOfPartsIsThatOfABundle(t *testing.T) {
	type parts struct {
		Pos   Position
		Stun  Stunned
		Bag   Bag
		Ice   Frozen
		Power powered
	}
	v := parts{Pos: Position{1, 2}, Stun: Stunned{3}, Bag: Bag{Label: "bag"}}
	var hashes []uint64
	for _, spawn := range []func(*ecs.World) ecs.Entity{
		func(w *ecs.World) ecs.Entity { return ecs.BundleOf[parts](w).Spawn(v) },
		func(w *ecs.World) ecs.Entity { return ecs.Spawn(w, v.Pos, v.Stun, v.Bag, v.Ice, v.Power) },
	} {
		w := ecs.NewWorld()
		ecs.Register[Stunned](w, ecs.Sparse)
		powers := ecs.ReaderOf[powered](w)
		total := 0
		ecs.OnAdd(w, func(e ecs.Entity, _ *Position) { total += powers.Get(e).Watts })
		spawn(w)
		for range ecs.QueryOf[positions](w).Chunks() {
			if w.Alive(spawn(w)) {
				t.Error("a spawn inside a loop did not wait")
			}
		}
		if total != 120 {
			t.Errorf("the hooks saw %d watts, want two defaults of 60", total)
		}
		hashes = append(hashes, w.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Error("the worlds differ")
	}
}

type powered struct {
	Watts int `default:"60"`
}

func TestNamedFindsTheFirstOfManyWithoutCopyingThem(t *testing.T) {
	w := ecs.NewWorld()
	labels := ecs.LabelsOf(w)
	ids := spawnMovers(w, 1000)
	for _, e := range ids {
		labels.SetName(e, "orc")
	}
	w.Despawn(ids[0])
	var found ecs.Entity
	allocs := testing.AllocsPerRun(5, func() { found = labels.Named("orc") })
	if found != labels.AppendNamed(nil, "orc")[0] || allocs != 0 || labels.Named("elf") != (ecs.Entity{}) {
		t.Errorf("found %v with %v allocations", found, allocs)
	}
}
