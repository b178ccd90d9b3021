package ecs_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

func TestChangedYieldsOnlyChunksThatOthersTouched(t *testing.T) {
	w := ecs.NewWorld(ecs.ChunkRows(4))
	ids := spawnMovers(w, 12)
	watcher, other := ecs.QueryOf[positions](w, ecs.Changed[Position]()), ecs.QueryOf[struct{}](w, ecs.Changed[Position]())
	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	for _, step := range []struct {
		what   string
		change func()
		want   []int
	}{
		{"the first run", func() {}, []int{0, 4, 8}},
		{"its own writes", func() {}, nil},
		{"reads", func() { ecs.ReaderOf[Position](w).Get(ids[1]); ecs.StoreOf[Position](w).Has(ids[1]) }, nil},
		{"another component", func() { ecs.StoreOf[Velocity](w).Get(ids[1]) }, nil},
		{"Store.Get", func() { ecs.StoreOf[Position](w).Get(ids[5]) }, []int{4}},
		{"a write that another watcher saw first", func() {
			ecs.StoreOf[Position](w).Set(ids[9], Position{X: 9})
			for range other.Chunks() {
			}
		}, []int{8}},
		{"a node", func() { ecs.NodesOf[node[Position]](w).Get(ids[0]) }, []int{0}},
		{"a writing query", func() { order(w) }, []int{0, 4, 8}},
		{"a despawn", func() { w.Despawn(ids[1]) }, []int{0, 8}},
		{"a spawn", func() { spawnMovers(w, 1) }, []int{8}},
		{"a restore", func() { w.Restore(&snapshot) }, []int{0, 4, 8}},
	} {
		step.change()
		var got []int
		for c := range watcher.Chunks() {
			got = append(got, int(c.Pos[0].X))
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("after %s: chunks %v, want %v", step.what, got, step.want)
		}
	}
}

func TestAPoolChangesAsOneChunk(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Register[Position](w, ecs.Sparse)
	ids := spawnMovers(w, 3)
	watcher := ecs.NodesOf[node[Position]](w, ecs.Changed[Position]())
	count := func() int { return len(slices.Collect(watcher.All())) }
	first, second := count(), count()
	ecs.StoreOf[Position](w).Get(ids[0])
	if third := count(); first != 3 || second != 0 || third != 3 {
		t.Errorf("nodes: %d, %d, %d", first, second, third)
	}
}

func TestChangedSeesAnEntityThatComesToMatch(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld()
		ecs.Register[Stunned](w, storage)
		e, stun := spawnMovers(w, 1)[0], ecs.StoreOf[Stunned](w)
		with := ecs.NodesOf[node[Velocity]](w, ecs.Changed[Position](), ecs.With[Stunned]())
		without := ecs.NodesOf[node[Velocity]](w, ecs.Changed[Position](), ecs.Without[Stunned]())
		var got []int
		for _, change := range []func(){func() {}, func() { stun.Set(e, Stunned{}) }, func() { stun.Remove(e) }, func() {}} {
			change()
			got = append(got, len(slices.Collect(with.All())), len(slices.Collect(without.All())))
		}
		if want := []int{0, 1, 1, 0, 0, 1, 0, 0}; !slices.Equal(got, want) {
			t.Errorf("nodes %v, want %v", got, want)
		}
	})
}

func TestChangedSeesWhatAStoreWroteDuringItsLoop(t *testing.T) {
	inBothStores(t, func(t *testing.T, storage ecs.Storage) {
		w := ecs.NewWorld()
		ecs.Register[Position](w, storage)
		ids, watcher := spawnMovers(w, 2), ecs.NodesOf[node[Position]](w, ecs.Changed[Position]())
		for range watcher.All() {
			ecs.StoreOf[Position](w).Get(ids[0]).X++
		}
		if next, last := len(slices.Collect(watcher.All())), len(slices.Collect(watcher.All())); next != 2 || last != 0 {
			t.Errorf("%d nodes and then %d, want 2 and 0", next, last)
		}
	})
}

func TestSetOverwritesAtOnceUnlessAChangeWaits(t *testing.T) {
	w := ecs.NewWorld()
	ids, pos := spawnMovers(w, 2), ecs.StoreOf[Position](w)
	var born ecs.Entity
	for range ecs.QueryOf[positions](w).Chunks() {
		pos.Set(ids[0], Position{X: 5})
		pos.Remove(ids[1])
		pos.Set(ids[1], Position{X: 6})
		born = spawnMovers(w, 1)[0]
		pos.Set(born, Position{X: 7})
		if pos.Get(ids[0]).X != 5 || pos.Get(ids[1]).X != 1 || pos.Get(born) != nil {
			t.Error("the wrong changes were made inside the loop")
		}
	}
	if pos.Get(ids[1]).X != 6 || pos.Get(born).X != 7 {
		t.Error("the waiting changes were lost")
	}
}

func TestSingleNeedsExactlyOne(t *testing.T) {
	w := ecs.NewWorld()
	nodes := ecs.NodesOf[node[Position]](w)
	for n, want := range []bool{false, true, false} {
		if got, ok := nodes.Single(); ok != want || w.Alive(got.Entity) != want {
			t.Errorf("with %d entities: %v, %v", n, got, ok)
		}
		spawnMovers(w, 1)
	}
}

func TestThousandsOfComponentsAndMillionsOfEntities(t *testing.T) {
	w := ecs.NewWorld()
	ids := spawnMovers(w, 1500)
	for i, e := range ids {
		name := fmt.Sprint("C", i)
		if err := ecs.Define(w, name, []ecs.FieldSpec{{Name: "n", Type: reflect.TypeFor[int]()}}, ecs.Storage(i%2)); err != nil {
			t.Fatal(err)
		}
		d, _ := ecs.DynamicOf(w, name)
		d.Set(e, reflect.Value{})
		if got, ok := ecs.NodesOf[node[Position]](w, d.Info().With()).Single(); !ok || got.Entity != e || len(w.Components(e)) != 3 {
			t.Fatalf("component %d belongs to %v", i, got.Entity)
		}
	}
	ecs.BundleOf[struct{ Odd Odd }](w).SpawnN(2_200_000, struct{ Odd Odd }{Odd{A: 1}})
	last := ecs.BundleOf[struct{ Odd Odd }](w).Spawn(struct{ Odd Odd }{Odd{A: 2}})
	if w.Len() != 2_201_501 || ecs.ReaderOf[Odd](w).Get(last).A != 2 {
		t.Errorf("%d entities", w.Len())
	}
}

func TestShrinkGivesBackEmptyChunksAndNothingElseDoes(t *testing.T) {
	w := ecs.NewWorld(ecs.ChunkRows(128))
	for _, e := range spawnMovers(w, 1000)[3:] {
		w.Despawn(e)
	}
	before, hash := w.Stats()[0], w.Hash()
	w.Shrink()
	if after := w.Stats()[0]; before.Chunks != 8 || after.Chunks != 1 || after.Bytes != 3*40 || w.Hash() != hash {
		t.Errorf("from %+v to %+v", before, after)
	}
}

type Ship struct {
	geom.Vec2
	Hull   uint8
	Target ecs.Entity
	Guns   [2]struct{ Heat float32 }
	Crew   []ecs.Entity
	secret int
}

func TestFieldsAreReadAndWrittenByName(t *testing.T) {
	w := ecs.NewWorld()
	ids, ships := spawnMovers(w, 2), ecs.StoreOf[Ship](w)
	ships.Set(ids[0], Ship{secret: 1})
	d, _ := ecs.DynamicOf(w, "Ship")
	set := func(e ecs.Entity, path string, value any) error {
		f, err := d.Field(path)
		if err != nil {
			return err
		}
		return f.Set(e, reflect.ValueOf(value))
	}
	for path, value := range map[string]any{"X": 1, "Vec2.Y": 2.5, "Hull": 200.0, "Target": ids[1], "Guns.1.Heat": uint(3)} {
		if err := set(ids[0], path, value); err != nil {
			t.Error(err)
		}
	}
	if got := fmt.Sprint(*ships.Get(ids[0])); got != "{{1 2.5} 200 1v1 [{0} {3}] [] 1}" {
		t.Errorf("the ship is %s", got)
	}
	_, unknown := ecs.DynamicOf(w, "Shp")
	for want, err := range map[string]error{
		`no component is named "Shp" (did you mean "Ship"?)`: unknown,
		`Ship has no field "hul" (did you mean "Hull"?)`:     set(ids[0], "hul", 1),
		`Ship has no field "secret"`:                         set(ids[0], "secret", 1),
		`Ship.Guns has no field "2"`:                         set(ids[0], "Guns.2", 1),
		"Ship.Hull is of type uint8, which cannot hold 256":  set(ids[0], "Hull", 256),
		"cannot hold -1":                                     set(ids[0], "Hull", -1),
		"cannot hold 0.5":                                    set(ids[0], "Hull", 0.5),
		"Ship.X is of type float32, not string":              set(ids[0], "X", "1"),
		"entity 1v1 has no Ship":                             set(ids[1], "X", 1),
		"Ship is already defined in another way":             ecs.Define(w, "Ship", nil, ecs.Chunked),
		`"a b" is not a name for a field`:                    ecs.Define(w, "Bad", []ecs.FieldSpec{{Name: "a b"}}, ecs.Chunked),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
	target, _ := d.Field("Target")
	if w.Despawn(ids[1]); target.Get(ids[0]).Interface() != (ecs.Entity{}) {
		t.Error("a dead target does not read as none")
	}
}

func TestACopyIsDeepAndItsReferencesStayInTheFamily(t *testing.T) {
	w := ecs.NewWorld()
	ids, ships, tree, prefabs := spawnMovers(w, 3), ecs.StoreOf[Ship](w), ecs.TreeOf(w), ecs.PrefabsOf(w)
	ship, sailor, enemy := ids[0], ids[1], ids[2]
	tree.Attach(sailor, ship)
	ships.Set(ship, Ship{Target: enemy, Crew: []ecs.Entity{sailor}})
	ecs.CapturePrefab(w, "ship", ship)
	clone := prefabs.Clone(ship)
	w.Despawn(ship)
	first, _ := prefabs.Spawn("ship")
	second, _ := prefabs.Spawn("ship")
	for _, e := range []ecs.Entity{clone, first, second} {
		if got := ships.Get(e); got.Target != enemy || len(got.Crew) != 1 || tree.Parent(got.Crew[0]) != e {
			t.Errorf("copy %v is %+v", e, got)
		}
	}
	if _, err := prefabs.Spawn("shop"); err == nil || !strings.Contains(err.Error(), `did you mean "ship"`) {
		t.Errorf("error %v", err)
	}
}

func TestUUIDsComeFromTheSeed(t *testing.T) {
	draw := func(seed uint64) ecs.UUID {
		w := ecs.NewWorld(ecs.Seed(seed))
		e := spawnMovers(w, 1)[0]
		ecs.UUIDsOf(w).Assign(e)
		return ecs.UUIDsOf(w).Get(e)
	}
	id := draw(1)
	back, err := ecs.ParseUUID(id.String())
	version4 := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	if id != draw(1) || id == draw(2) || back != id || err != nil || !version4.MatchString(id.String()) {
		t.Errorf("%v, %v, %v", id, back, err)
	}
}

func TestEntitiesRoundTripThroughJSON(t *testing.T) {
	want := append(spawnMovers(ecs.NewWorld(), 2), ecs.Entity{})
	text, _ := json.Marshal(want)
	var got []ecs.Entity
	if err := json.Unmarshal(text, &got); err != nil || !slices.Equal(got, want) || string(text) != `["0v1","1v1","none"]` {
		t.Errorf("%s gives %v, %v", text, got, err)
	}
	for _, bad := range []string{"1v0", "1", "1v1x", "-1v1"} {
		if new(ecs.Entity).UnmarshalText([]byte(bad)) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestSteadyWorkDoesNotAllocate(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Register[Stunned](w, ecs.Sparse)
	ids := spawnMovers(w, 5000)
	bundle, stun, odd := ecs.BundleOf[Mover](w), ecs.StoreOf[Stunned](w), ecs.StoreOf[Odd](w)
	chunks, nodes, mixed := ecs.QueryOf[positions](w), ecs.NodesOf[node[Position]](w), ecs.NodesOf[node[Stunned]](w)
	ecs.ResourceOf[geom.Vec2](w).X = 1
	stun.Set(ids[1], Stunned{})
	var snapshot ecs.Snapshot
	w.Snapshot(&snapshot)
	for name, work := range map[string]func(){
		"spawn and despawn": func() { w.Despawn(bundle.Spawn(Mover{})) },
		"add and remove":    func() { stun.Set(ids[0], Stunned{}); odd.Set(ids[0], Odd{}); stun.Remove(ids[0]); odd.Remove(ids[0]) },
		"batches":           func() { odd.SetAll(chunks, Odd{}); odd.RemoveAll(chunks) },
		"deferred changes": func() {
			for range chunks.Chunks() {
				w.Despawn(bundle.Spawn(Mover{}))
			}
		},
		"nodes": func() {
			for n := range nodes.All() {
				n.Value.X++
			}
			for n := range mixed.All() {
				n.Value.Ticks++
			}
			mixed.Single()
		},
		"snapshot": func() { w.Snapshot(&snapshot) },
		"restore":  func() { w.Restore(&snapshot) },
		"hash":     func() { w.Hash() },
	} {
		if n := testing.AllocsPerRun(10, work); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

// nodesMatchLookUps checks a loop, which makes nodes in batches, against Get.
func nodesMatchLookUps[N comparable](t *testing.T, w *ecs.World) {
	t.Helper()
	nodes := ecs.NodesOf[N](w, ecs.With[Position]())
	var want []N
	for _, e := range order(w) {
		n, _ := nodes.Get(e)
		want = append(want, n)
	}
	if got := slices.Collect(nodes.All()); !slices.Equal(got, want) || len(got) == 0 {
		t.Errorf("%T: the loop gives other nodes than Get", *new(N))
	}
}

func TestNodesOfEverySizeCrossBatchesAndChunks(t *testing.T) {
	w := ecs.NewWorld(ecs.ChunkRows(513))
	for i, e := range spawnMovers(w, 1900) {
		if i%3 == 0 {
			ecs.StoreOf[Odd](w).Set(e, Odd{})
		}
	}
	type pair struct {
		Odd *Odd `ecs:"optional"`
		Vel *Velocity
	}
	nodesMatchLookUps[struct{}](t, w)
	nodesMatchLookUps[struct{ E ecs.Entity }](t, w)
	nodesMatchLookUps[pair](t, w)
	nodesMatchLookUps[node[Velocity]](t, w)
	nodesMatchLookUps[struct {
		Pos *Position
		E   ecs.Entity
		Odd *Odd `ecs:"optional"`
	}](t, w)
	nodesMatchLookUps[struct {
		Pos *Position
		Vel *Velocity
		Odd *Odd `ecs:"optional"`
		Bag *Bag `ecs:"optional"`
		E   ecs.Entity
	}](t, w)
}

func TestShrinkGivesBackPartOfARunOfChunks(t *testing.T) {
	const rows, kept = 64, 33*64 + 5 // the chunks from 32 to 39 are allocated together
	w := ecs.NewWorld(ecs.ChunkRows(rows))
	ids, positions := spawnMovers(w, 40*rows), ecs.ReaderOf[Position](w)
	run := weak.Make(positions.Get(ids[39*rows]))
	for _, e := range slices.Backward(ids[kept:]) {
		w.Despawn(e)
	}
	hash := w.Hash()
	if runtime.GC(); run.Value() == nil {
		t.Fatal("the memory went before Shrink")
	}
	w.Shrink()
	if runtime.GC(); run.Value() != nil || w.Hash() != hash || w.Stats()[0].Chunks != 34 {
		t.Errorf("still held: %v; same hash: %v; %+v", run.Value() != nil, w.Hash() == hash, w.Stats()[0])
	}
}

// The kernels take eight rows at a time, and Go the rest.
func TestABatchSpawnOfAnySizeIsTheSameAsSingleSpawns(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	batched, single := ecs.NewWorld(ecs.ChunkRows(100)), ecs.NewWorld(ecs.ChunkRows(100))
	var alive []ecs.Entity
	for n := range 150 {
		values, ids := make([]Mover, n), make([]ecs.Entity, n)
		for i := range values {
			values[i] = Mover{Position{X: r.Float64(), Y: r.Float64()}, Velocity{X: 1}}
		}
		ecs.BundleOf[Mover](batched).SpawnEach(values, ids)
		for i, value := range values {
			e := ecs.BundleOf[Mover](single).Spawn(value)
			if got := ecs.ReaderOf[Position](batched).Get(e); e != ids[i] || got == nil || *got != value.Pos {
				t.Fatalf("entity %d of %d is %v with %v, want %v with %v", i, n, ids[i], got, e, value.Pos)
			}
		}
		alive = append(alive, ids...)
		r.Shuffle(len(alive), reflect.Swapper(alive))
		for range r.IntN(len(alive) + 1) {
			batched.Despawn(alive[0])
			single.Despawn(alive[0])
			alive = alive[1:]
		}
		if batched.Hash() != single.Hash() {
			t.Fatalf("the worlds differ after a batch of %d", n)
		}
	}
}
