package ecs_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
)

type positions struct {
	Entities []ecs.Entity
	Pos      []Position
}

func spawnMovers(w *ecs.World, n int) []ecs.Entity {
	ids := make([]ecs.Entity, n)
	for i := range ids {
		ids[i] = ecs.BundleOf[Mover](w).Spawn(Mover{Pos: Position{X: float64(i)}})
	}
	return ids
}

func order(w *ecs.World) (list []ecs.Entity) {
	for c := range ecs.QueryOf[positions](w).Chunks() {
		list = append(list, c.Entities...)
	}
	return list
}

func inBothStores(t *testing.T, test func(t *testing.T, storage ecs.Storage)) {
	t.Run("chunks", func(t *testing.T) { test(t, ecs.Chunked) })
	t.Run("pool", func(t *testing.T) { test(t, ecs.Sparse) })
}

func TestTheRecordOfAMovedRowFollowsIt(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld(ecs.ChunkRows(4))
		ecs.Register[Position](w, storage)
		ids, pos := spawnMovers(w, 10), ecs.StoreOf[Position](w)
		w.Despawn(ids[0])
		pos.Remove(ids[1])
		for i := 2; i < 10; i++ {
			if got := pos.Get(ids[i]); got == nil || got.X != float64(i) {
				t.Errorf("entity %d is at %v", i, got)
			}
		}
	})
}

func TestAnEntityThatGainsAComponentWhileVisitedIsVisitedOnce(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld(ecs.ChunkRows(4))
		ecs.Register[Stunned](w, storage)
		ids, stun := spawnMovers(w, 300), ecs.StoreOf[Stunned](w)
		var visited []ecs.Entity
		for n := range ecs.NodesOf[node[Position]](w).All() {
			visited = append(visited, n.Entity)
			if stun.Set(n.Entity, Stunned{1}); stun.Has(n.Entity) {
				t.Fatal("the change did not wait for the loop")
			}
		}
		if !slices.Equal(visited, ids) || ecs.NodesOf[node[Stunned]](w).Count() != 300 {
			t.Errorf("%d visits", len(visited))
		}
	})
}

func TestAnEmptiedArchetypeCanBeQueriedAndRefilled(t *testing.T) {
	w := ecs.NewWorld(ecs.ChunkRows(4))
	for round, n := range []int{9, 4, 1, 8, 5} {
		ids := spawnMovers(w, n)
		if !slices.Equal(order(w), ids) {
			t.Fatalf("round %d: rows %v, want %v", round, order(w), ids)
		}
		for _, e := range ids {
			w.Despawn(e)
		}
		if round%2 == 1 {
			w.Shrink()
		}
		for range ecs.QueryOf[positions](w).Chunks() {
			t.Fatal("an empty chunk was yielded")
		}
	}
}

func TestAStaleHandleStaysDeadOnEveryPath(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld()
		ecs.Register[Position](w, storage)
		pos, stun, bundle := ecs.StoreOf[Position](w), ecs.StoreOf[Stunned](w), ecs.BundleOf[Mover](w)
		a := bundle.Spawn(Mover{})
		w.Despawn(a)
		b := bundle.Spawn(Mover{Pos: Position{X: 7}})
		bundle.SpawnN(3, Mover{})
		stun.Set(b, Stunned{}) // so that the quick ways to add and remove are known
		stun.Remove(b)
		if a.Index() != b.Index() {
			t.Fatal("the slot was not reused")
		}
		ecs.TreeOf(w)
		want := w.Hash()
		for _, dead := range []ecs.Entity{a, {}, ecs.EntityFromBits(1<<32 | 1<<31), ecs.EntityFromBits(1<<64 - 1)} {
			pos.Set(dead, Position{})
			pos.Remove(dead)
			stun.Set(dead, Stunned{})
			bundle.Insert(dead, Mover{})
			bundle.Remove(dead)
			ecs.TreeOf(w).Attach(b, dead)
			ecs.LabelsOf(w).Tag(dead, "ghost")
			ecs.UUIDsOf(w).Assign(dead)
			w.Despawn(dead)
			_, matches := ecs.NodesOf[node[Position]](w).Get(dead)
			if matches || w.Alive(dead) || pos.Get(dead) != nil || ecs.ReaderOf[Position](w).Get(dead) != nil ||
				dead.OrNone(w) != (ecs.Entity{}) || w.Components(dead) != nil || w.Hash() != want {
				t.Errorf("%v is not quite dead", dead)
			}
		}
	})
}

func TestAnIndexIsRetiredBeforeItsGenerationWraps(t *testing.T) {
	for name, despawn := range map[string]func(*ecs.World, ecs.Entity){
		"one": (*ecs.World).Despawn,
		"all": func(w *ecs.World, _ ecs.Entity) { ecs.QueryOf[positions](w).DespawnAll() },
	} {
		w := ecs.NewWorld()
		first := spawnMovers(w, 3)[2]
		w.Despawn(first)
		w.AgeFreeIDs()
		old := spawnMovers(w, 1)[0]
		if old.Index() != first.Index() || !w.Alive(old) {
			t.Fatalf("%s: the aged entity is %v", name, old)
		}
		despawn(w, old)
		for _, e := range spawnMovers(w, 5) {
			if e.Index() == old.Index() || w.Alive(old) || w.Alive(first) {
				t.Errorf("%s: %v came back as %v", name, old, e)
			}
		}
	}
}

func TestASliceOutlivesAMoveAndVacatedRowsLetGo(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld(ecs.ChunkRows(4))
		ecs.Register[Bag](w, storage)
		ids, bags := spawnMovers(w, 20), ecs.StoreOf[Bag](w)
		var watch []weak.Pointer[int]
		for i, e := range ids {
			items := slices.Repeat([]int{i}, 100)
			watch = append(watch, weak.Make(&items[0]))
			bags.Set(e, Bag{Items: items})
		}
		for i, e := range ids {
			switch ecs.StoreOf[Odd](w).Set(e, Odd{}); i % 4 {
			case 1:
				w.Despawn(e)
			case 2:
				bags.Remove(e)
			case 3:
				ecs.StoreOf[Marked](w).Set(e, Marked{})
			}
		}
		ecs.QueryOf[struct{}](w, ecs.With[Marked]()).DespawnAll()
		runtime.GC()
		for i, e := range ids {
			if kept := i%4 == 0; (watch[i].Value() != nil) != kept || kept && bags.Get(e).Items[99] != i {
				t.Errorf("the slice of entity %d is alive: %v", i, !kept)
			}
		}
	})
}

func TestAParentIsDespawnedAfterAChildWasDetached(t *testing.T) {
	w := ecs.NewWorld()
	ids, tree := spawnMovers(w, 5), ecs.TreeOf(w)
	for _, child := range ids[1:4] {
		tree.Attach(child, ids[0])
	}
	tree.Attach(ids[4], ids[2])
	archetypes := len(w.Stats())
	tree.Detach(ids[2])
	w.Despawn(ids[0])
	if got := tree.AppendFamily(nil, ids[2]); !slices.Equal(got, []ecs.Entity{ids[2], ids[4]}) || w.Len() != 2 || tree.Parent(ids[2]) != (ecs.Entity{}) {
		t.Errorf("left: %v of %d", got, w.Len())
	}
	if archetypes != 1 {
		t.Errorf("links split the entities into %d archetypes", archetypes)
	}
}

func TestAHookSeesTheWholeDyingEntity(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Register[Stunned](w, ecs.Sparse)
	ids, tree, labels := spawnMovers(w, 2), ecs.TreeOf(w), ecs.LabelsOf(w)
	pos, stun := ecs.ReaderOf[Position](w), ecs.StoreOf[Stunned](w)
	tree.Attach(ids[1], ids[0])
	var log []string
	see := func(e ecs.Entity) {
		log = append(log, fmt.Sprint(labels.Name(e), pos.Get(e).X, stun.Get(e).Ticks, w.Alive(tree.Parent(e)), w.Len()))
	}
	for i, e := range ids {
		labels.SetName(e, fmt.Sprint("n", i, " "))
		stun.Set(e, Stunned{9})
	}
	ecs.OnDespawn(w, func(e ecs.Entity) { see(e); w.Despawn(e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *Stunned) { see(e); spawnMovers(w, 1) })
	w.Despawn(ids[0])
	want := "n0 0 9 false 2, n0 0 9 false 2, n1 1 9 true 2, n1 1 9 true 2"
	if got := strings.Join(log, ", "); got != want || w.Len() != 2 || w.Alive(ids[1]) {
		t.Errorf("the hooks saw %q, and %d are left", got, w.Len())
	}
}

func TestATagHasOneOwnerAndAReusedSlotInheritsNothing(t *testing.T) {
	w := ecs.NewWorld()
	ids, labels, uuids := spawnMovers(w, 2), ecs.LabelsOf(w), ecs.UUIDsOf(w)
	labels.Tag(ids[0], "player")
	labels.Tag(ids[1], "player")
	if labels.Tagged("player") != ids[1] || labels.AppendTags(nil, ids[0]) != nil {
		t.Error("the tag did not move")
	}
	labels.Join(ids[1], "heroes")
	labels.SetName(ids[1], "Ada")
	uuids.Assign(ids[1])
	id := uuids.Get(ids[1])
	w.Despawn(ids[1])
	heir := spawnMovers(w, 1)[0]
	if heir.Index() != ids[1].Index() || labels.InGroup(heir, "heroes") || labels.AppendMembers(nil, "heroes") != nil ||
		labels.Name(heir) != "" || labels.Tagged("player") != (ecs.Entity{}) || uuids.Find(id) != (ecs.Entity{}) {
		t.Error("something was inherited")
	}
}

func TestARestoreKeepsTheIdsToComeAndTheOrder(t *testing.T) {
	play := func(detour bool) ([]ecs.Entity, uint64) {
		w := ecs.NewWorld(ecs.ChunkRows(4))
		ids := spawnMovers(w, 10)
		w.Despawn(ids[2])
		w.Despawn(ids[7])
		if detour {
			var s ecs.Snapshot
			w.Snapshot(&s)
			for _, e := range spawnMovers(w, 20) { // which makes the archetypes in another order
				ecs.StoreOf[Stunned](w).Set(e, Stunned{})
			}
			w.Despawn(ids[0])
			w.Restore(&s)
		}
		spawnMovers(w, 3)
		ecs.StoreOf[Odd](w).Set(ids[1], Odd{})
		ecs.StoreOf[Stunned](w).Set(ids[3], Stunned{})
		return order(w), w.Hash()
	}
	want, wantHash := play(false)
	if got, hash := play(true); !slices.Equal(got, want) || hash != wantHash {
		t.Errorf("order %v, want %v", got, want)
	}
}

func TestAMillionCyclesLeaveTheHeapFlat(t *testing.T) {
	testtool.Long(t)
	w := ecs.NewWorld()
	ecs.Register[Stunned](w, ecs.Sparse)
	bundle, stun, labels, tree := ecs.BundleOf[Mover](w), ecs.StoreOf[Stunned](w), ecs.LabelsOf(w), ecs.TreeOf(w)
	root := bundle.Spawn(Mover{})
	heapAfter := func(cycles int) int64 {
		for i := range cycles {
			e := bundle.Spawn(Mover{})
			if stun.Set(e, Stunned{}); i%10 == 0 {
				labels.SetName(e, fmt.Sprint(e))
				tree.Attach(e, root)
			}
			w.Despawn(e)
		}
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before := heapAfter(1000)
	if growth := heapAfter(1_000_000) - before; growth > 100<<10 || w.Len() != 1 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func TestAssignDoesNotTakeAUUIDThatIsInUse(t *testing.T) {
	// A level is made in one world, and read into another of the same seed.
	editor := ecs.NewWorld()
	original := ecs.Spawn(editor)
	ecs.UUIDsOf(editor).Assign(original)
	id := ecs.UUIDsOf(editor).Get(original)

	w := ecs.NewWorld()
	uuids := ecs.UUIDsOf(w)
	door := ecs.Spawn(w)
	uuids.Set(door, id)
	key := ecs.Spawn(w)
	uuids.Assign(key)
	if uuids.Get(door) != id || uuids.Get(key) == id || uuids.Find(uuids.Get(key)) != key {
		t.Errorf("the door was given %v and has %v, and the key has %v", id, uuids.Get(door), uuids.Get(key))
	}
}

func TestLaterMayRunItsOwnQueryAgain(t *testing.T) {
	w := ecs.NewWorld()
	spawnMovers(w, 1)
	q := ecs.QueryOf[positions](w)
	q.Parallel(func(_ positions, task *ecs.Task) {
		task.Later(func() { q.Parallel(func(positions, *ecs.Task) {}) })
	})
	called := false
	q.Parallel(func(_ positions, task *ecs.Task) { task.Later(func() { called = true }) })
	if !called {
		t.Error("the next run lost its first command")
	}
}

func TestAPanicInLaterLeavesNoCommandForTheNextRun(t *testing.T) {
	w := ecs.NewWorld()
	e := spawnMovers(w, 1)[0]
	q := ecs.QueryOf[positions](w)
	var before ecs.Snapshot
	w.Snapshot(&before)
	panicOf(func() {
		q.Parallel(func(_ positions, task *ecs.Task) {
			task.Later(func() { panic("a fault in the game") })
			task.Despawn(e)
		})
	})
	w.Recover()
	w.Restore(&before)
	q.Parallel(func(positions, *ecs.Task) {})
	if !w.Alive(e) {
		t.Error("a despawn from before the restore was applied after it")
	}
}

func TestAHooksSetWaitsBehindOneQueuedBeforeTheSpawn(t *testing.T) {
	for _, overwriteAnother := range []bool{false, true} {
		w := ecs.NewWorld()
		other := spawnMovers(w, 1)[0]
		pos := ecs.StoreOf[Position](w)
		ecs.OnAdd(w, func(e ecs.Entity, _ *Velocity) { pos.Set(e, Position{X: 2}) })
		var e ecs.Entity
		for range ecs.QueryOf[positions](w).Chunks() {
			e = ecs.BundleOf[Mover](w).Spawn(Mover{})
			pos.Set(e, Position{X: 1})
			if overwriteAnother {
				pos.Set(other, Position{})
			}
		}
		if got := pos.Get(e).X; got != 2 {
			t.Errorf("overwriting another: %v. X is %v, but the last Set gave 2", overwriteAnother, got)
		}
	}
}

type Budget struct {
	Total float32 `default:"derived"`
	Spent map[string]float32
}

func (b *Budget) DeriveDefaults() {
	b.Total = 10
	b.Spent = map[string]float32{"rent": 1}
}

func TestAskingForAResourceWhoseDefaultsHoldAMapKeepsTheHash(t *testing.T) {
	w := ecs.NewWorld()
	before := w.Hash()
	ecs.ResourceOf[Budget](w)
	if w.Hash() != before {
		t.Error("the hash changed")
	}
}

func TestASavedPrefabSpawnsAfterItsComponentChangesStorage(t *testing.T) {
	old := ecs.NewWorld()
	old.SetTicking(true)
	ecs.DefinePrefab(old, "mover", Mover{Pos: Position{X: 3}})

	w := ecs.NewWorld()
	ecs.Register[Position](w, ecs.Sparse)
	ecs.Register[Velocity](w)
	must(t, w.Import(old.Export()))
	e, err := ecs.PrefabsOf(w).Spawn("mover")
	must(t, err)
	if got := ecs.StoreOf[Position](w).Get(e); got == nil || got.X != 3 {
		t.Errorf("the copy is at %v", got)
	}
}

func TestAQueuedSpawnSurvivesItsPrefabBeingDefinedOutsideATick(t *testing.T) {
	w := ecs.NewWorld()
	system := w.NewAccess("spawner")
	w.SetTicking(true)
	ecs.DefinePrefab(w, "mover", Mover{Pos: Position{X: 1}})
	w.SetTicking(false)
	e, err := ecs.PrefabsOf(system).Spawn("mover")
	must(t, err)
	ecs.DefinePrefab(w, "mover", Mover{Pos: Position{X: 2}})
	system.Sync()
	if got := ecs.StoreOf[Position](w).Get(e); got == nil || got.X != 2 {
		t.Errorf("the copy is at %v", got)
	}
}

func TestComponentNameSaysWhichTypeItDoesNotKnow(t *testing.T) {
	got := panicOf(func() { ecs.NewWorld().ComponentName(reflect.TypeFor[Position]()) })
	if !strings.Contains(got, "Position is not a component of this world") {
		t.Errorf("the panic is %q", got)
	}
}
