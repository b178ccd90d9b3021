package ecs_test

import (
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
)

// Storage has its own paths for some sizes, and for pointers. These tests put
// awkward types through each of them, between neighbours that would show a spill.

type (
	shaped[T any] struct{ V T }
	before        struct{ V [3]byte }
	wedged[T any] struct {
		Before before
		Shaped shaped[T]
		Pos    Position
	}
	wedgedNode[T any] struct {
		Before *before
		Shaped *shaped[T] `ecs:"optional"`
		Entity ecs.Entity
		Pos    *Position
		Odd    *Odd `ecs:"optional"`
	}
)

func TestComponentsOfAnySizeAndAlignmentKeepTheirValues(t *testing.T) {
	type padded struct {
		A byte
		B float64
		C [0]int
	}
	tryShape(t, func(int) struct{} { return struct{}{} })
	tryShape(t, func(int) [0]*int { return [0]*int{} })
	tryShape(t, func(i int) byte { return byte(i) })
	tryShape(t, func(i int) [7]byte { return [7]byte{0: 1, 6: byte(i)} })
	tryShape(t, func(i int) [8]byte { return [8]byte{0: 1, 7: byte(i)} })
	tryShape(t, func(i int) [8]int16 { return [8]int16{0: 1, 7: int16(i)} })
	tryShape(t, func(i int) [17]byte { return [17]byte{0: 1, 16: byte(i)} })
	tryShape(t, func(i int) padded { return padded{A: 1, B: float64(i)} })
	tryShape(t, func(i int) [9001]byte { return [9001]byte{0: 1, 9000: byte(i)} })
	tryShape(t, func(i int) *int { return &i })
	tryShape(t, func(i int) any { return []int{i} })
	tryShape(t, func(i int) map[int]int { return map[int]int{i: 1} })
}

func tryShape[T any](t *testing.T, value func(int) T) {
	t.Run(reflect.TypeFor[T]().String(), func(t *testing.T) {
		inBothStores(t, func(t *testing.T, storage ecs.Storage) {
			w := ecs.NewWorld(ecs.ChunkRows(257))
			ecs.Register[shaped[T]](w, storage)
			bundle, store, odd := ecs.BundleOf[wedged[T]](w), ecs.StoreOf[shaped[T]](w), ecs.StoreOf[Odd](w)
			wedge := func(i int) wedged[T] {
				return wedged[T]{before{[3]byte{1, 2, byte(i)}}, shaped[T]{value(i)}, Position{X: float64(i)}}
			}
			ids, batch := make([]ecs.Entity, 600), make([]wedged[T], 300)
			for i := range batch {
				batch[i], ids[300+i] = wedge(i), bundle.Spawn(wedge(300+i))
			}
			bundle.SpawnEach(batch, ids)
			for i, e := range ids {
				switch i % 6 {
				case 0:
					w.Despawn(e)
				case 1:
					store.Remove(e)
				case 2:
					odd.Set(e, Odd{})
				case 3:
					store.Remove(e)
					store.Set(e, wedge(i).Shaped)
				case 4:
					bundle.Remove(e)
					bundle.Insert(e, wedge(i))
				}
			}
			nodes, hash := ecs.NodesOf[wedgedNode[T]](w), w.Hash()
			var snapshot ecs.Snapshot
			w.Snapshot(&snapshot)
			nodes.DespawnAll()
			w.Shrink()
			w.Restore(&snapshot)
			if runtime.GC(); w.Hash() != hash {
				t.Error("a restore changed the hash")
			}
			visits := 0
			for n := range nodes.All() {
				visits++
				i := slices.Index(ids, n.Entity)
				want := wedge(i)
				if *n.Before != want.Before || *n.Pos != want.Pos || (n.Odd != nil) != (i%6 == 2) || (n.Shaped == nil) != (i%6 == 1) ||
					n.Shaped != store.Get(n.Entity) || n.Shaped != nil && !reflect.DeepEqual(*n.Shaped, want.Shaped) {
					t.Fatalf("entity %d has the wrong values", i)
				}
			}
			if visits != 500 {
				t.Errorf("%d entities, want 500", visits)
			}
		})
	})
}

func TestChangesWaitForTheOutermostLoopHoweverItEnds(t *testing.T) {
	w := ecs.NewWorld(ecs.ChunkRows(4))
	ids := spawnMovers(w, 10)
	chunks, nodes := ecs.QueryOf[positions](w), ecs.NodesOf[node[Position]](w)
	despawnOnSight := func(e ecs.Entity) {
		for n := range nodes.All() {
			for c := range chunks.Chunks() {
				if n.Entity == e && slices.Contains(c.Entities, e) {
					w.Despawn(e)
					return
				}
			}
		}
	}
outer:
	for range chunks.Chunks() {
		for range nodes.All() {
			if despawnOnSight(ids[9]); !w.Alive(ids[9]) {
				t.Fatal("despawned under a loop")
			}
			break outer
		}
	}
	if despawnOnSight(ids[0]); w.Alive(ids[0]) || w.Alive(ids[9]) || chunks.Count() != 8 {
		t.Errorf("left with %v", order(w))
	}
}

func TestAHooksChangesJoinThoseThatWaitInTheWorld(t *testing.T) {
	for _, system := range []bool{false, true} {
		w := ecs.NewWorld()
		e, access := spawnMovers(w, 1)[0], w.NewAccess("system")
		var log []string
		ecs.OnAdd(w, func(e ecs.Entity, _ *Odd) { ecs.StoreOf[Marked](w).Set(e, Marked{}) })
		ecs.OnAdd(w, func(ecs.Entity, *Marked) { log = append(log, "the hook's") })
		ecs.OnAdd(w, func(ecs.Entity, *Stunned) { log = append(log, "the next") })
		scope, want := ecs.Scope(w), []string{"the next", "the hook's"}
		if system {
			scope, want = access, []string{"the hook's", "the next"}
		}
		for range ecs.QueryOf[positions](scope).Chunks() {
			ecs.StoreOf[Odd](scope).Set(e, Odd{})
			ecs.StoreOf[Stunned](scope).Set(e, Stunned{})
		}
		if access.Sync(); !slices.Equal(log, want) {
			t.Errorf("system %v: applied %q, want %q", system, log, want)
		}
	}
}
