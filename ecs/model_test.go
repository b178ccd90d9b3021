package ecs_test

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// The components of the model: flat and pointer-holding, sized and not, in both stores.
type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Odd      struct{ A, B, C uint8 }
	Frozen   struct{}
	Bag      struct {
		Count int16
		Items []int
		Label string
	}
	Stunned struct{ Ticks int32 }
	Marked  struct{}
	Note    struct{ Text *string }

	Mover struct {
		Pos Position
		Vel Velocity
	}
	Carrier struct {
		Pos  Position
		Note Note
		Bag  Bag
		Ice  Frozen
	}
	Score struct{ Points []int }
)

// thing is the model's entity.
type thing struct {
	values   map[reflect.Type]string // each printed, so that nothing is shared with the world
	parent   ecs.Entity
	children []ecs.Entity
	name     string
	tags     []string
	groups   []string
}

type model map[ecs.Entity]*thing

func show(value any) string {
	if n, ok := value.(Note); ok {
		return *n.Text
	}
	return fmt.Sprint(value)
}

func (m model) put(e ecs.Entity, bundle any) {
	if t := m[e]; t != nil {
		for _, v := range reflect.ValueOf(bundle).Fields() {
			t.values[v.Type()] = show(v.Interface())
		}
	}
}

func (m model) spawn(e ecs.Entity, bundle any) {
	m[e] = &thing{values: map[reflect.Type]string{}}
	m.put(e, bundle)
}

func (m model) detach(e ecs.Entity) {
	if t := m[e]; t != nil && m[t.parent] != nil {
		m[t.parent].children = without(m[t.parent].children, e)
		t.parent = ecs.Entity{}
	}
}

func (m model) despawn(e ecs.Entity) {
	if t := m[e]; t != nil {
		m.detach(e)
		delete(m, e)
		for _, child := range t.children {
			m.despawn(child)
		}
	}
}

func (m model) clone() model {
	c := model{}
	for e, t := range m {
		c[e] = &thing{maps.Clone(t.values), t.parent, slices.Clone(t.children), t.name, slices.Clone(t.tags), slices.Clone(t.groups)}
	}
	return c
}

func (m model) with(need, ban reflect.Type) (list []ecs.Entity) {
	for e, t := range m {
		_, has := t.values[need]
		_, banned := t.values[ban]
		if has && !banned {
			list = append(list, e)
		}
	}
	return list
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(o T) bool { return o == item })
}

// trial applies random operations to a world and to its model.
type trial struct {
	*testing.T
	w        *ecs.World
	m        model
	r        geom.Rand
	ever     []ecs.Entity
	ops      []func()
	checks   []func()
	rests    []func() // operations that need the world at rest
	restored []func()
	rows     int

	held    bool     // the operations are being made inside a query
	waiting []func() // the model's side of them
	rich    bool     // pools, hooks, parents and labels are in use, which cut batches short
}

func (t *trial) then(change func()) {
	if t.held {
		t.waiting = append(t.waiting, change)
	} else {
		change()
	}
}

// pick favours recent entities, but takes dead ones too.
func (t *trial) pick() ecs.Entity {
	if len(t.ever) == 0 || t.r.IntN(50) == 0 {
		return ecs.Entity{}
	}
	return t.ever[len(t.ever)-1-t.r.IntN(t.r.IntN(min(len(t.ever), 400))+1)]
}

func (t *trial) born(e ecs.Entity, bundle any) {
	if slices.Contains(t.ever, e) || t.w.Alive(e) == t.held {
		t.Fatalf("spawned %v: handed out before, or alive at the wrong time", e)
	}
	t.ever = append(t.ever, e)
	t.then(func() { t.m.spawn(e, bundle) })
}

type node[T any] struct {
	Value  *T
	Entity ecs.Entity
}

func addComponent[T any](t *trial, fresh func() T) {
	typ := reflect.TypeFor[T]()
	store, nodes := ecs.StoreOf[T](t.w), ecs.NodesOf[node[T]](t.w)
	subject := ecs.NodesOf[struct{}](t.w, ecs.With[Velocity](), ecs.Without[Odd]())
	subjects := func() []ecs.Entity { return t.m.with(reflect.TypeFor[Velocity](), reflect.TypeFor[Odd]()) }
	remove := func(e ecs.Entity) {
		if t.m[e] != nil {
			delete(t.m[e].values, typ)
		}
	}
	waits := map[ecs.Entity]bool{} // under the zero Entity, a batch
	wait := func(e ecs.Entity) {
		waits[e] = true
		t.then(func() { clear(waits) })
	}
	t.ops = append(t.ops, func() {
		e, v := t.pick(), fresh()
		// A deferred clone or bundle would see, or race, an overwrite that is immediate.
		if t.held && store.Has(e) && !waits[e] {
			store.Remove(e)
			t.then(func() { remove(e) })
		}
		store.Set(e, v)
		wait(e)
		t.then(func() { t.m.put(e, struct{ V T }{v}) })
	}, func() {
		e := t.pick()
		store.Remove(e)
		wait(e)
		t.then(func() { remove(e) })
	}, func() {
		switch v := fresh(); t.r.IntN(12) {
		case 0:
			store.SetAll(subject, v)
			t.then(func() {
				for _, e := range subjects() {
					t.m.put(e, struct{ V T }{v})
				}
			})
		case 1:
			store.RemoveAll(subject)
			t.then(func() {
				for _, e := range subjects() {
					remove(e)
				}
			})
		}
	})
	counted := 0
	if t.rich {
		ecs.OnAdd(t.w, func(ecs.Entity, *T) { counted++ })
		ecs.OnRemove(t.w, func(ecs.Entity, *T) { counted-- })
		t.restored = append(t.restored, func() { counted = nodes.Count() })
	}
	t.checks = append(t.checks, func() {
		want, got := map[ecs.Entity]string{}, map[ecs.Entity]string{}
		for _, e := range t.m.with(typ, nil) {
			want[e] = t.m[e].values[typ]
		}
		visits := 0
		for n := range nodes.All() {
			visits++
			if got[n.Entity] = show(*n.Value); n.Value != store.Get(n.Entity) {
				t.Fatalf("the node and the store of %v point at different %v", n.Entity, typ)
			}
		}
		if !maps.Equal(got, want) || visits != len(want) || nodes.Count() != len(want) || t.rich && counted != len(want) {
			t.Fatalf("%v: %d visits, Count %d, hooks %d\n got %v\nwant %v", typ, visits, nodes.Count(), counted, got, want)
		}
		for _, e := range t.ever[max(len(t.ever)-400, 0):] {
			if _, has := want[e]; store.Has(e) != has || (ecs.ReaderOf[T](t.w).Get(e) != nil) != has {
				t.Fatalf("%v of %v: Has is %v", typ, e, !has)
			}
		}
	})
}

func addBundle[B any](t *trial, fresh func() B) {
	bundle := ecs.BundleOf[B](t.w)
	spawn := func() {
		v := fresh()
		t.born(bundle.Spawn(v), v)
	}
	t.ops = append(t.ops, spawn, spawn, spawn, func() {
		values := make([]B, t.r.IntN(t.r.IntN(t.r.IntN(300)+1)+1))
		for i := range values {
			values[i] = fresh()
		}
		ids := make([]ecs.Entity, len(values))
		bundle.SpawnEach(values, ids)
		for i, e := range ids {
			t.born(e, values[i])
		}
	}, func() {
		if !t.held {
			v, before := fresh(), len(t.m)
			n := t.r.IntN(10)
			bundle.SpawnN(n, v)
			if t.adopt(func(e ecs.Entity) { t.born(e, v) }); len(t.m) != before+n {
				t.Fatalf("SpawnN(%d) made %d", n, len(t.m)-before)
			}
		}
	}, func() {
		e, v := t.pick(), fresh()
		bundle.Insert(e, v)
		t.then(func() { t.m.put(e, v) })
	}, func() {
		e := t.pick()
		bundle.Remove(e)
		t.then(func() {
			for f := range reflect.TypeFor[B]().Fields() {
				if t.m[e] != nil {
					delete(t.m[e].values, f.Type)
				}
			}
		})
	})
}

// adopt visits the entities that the model does not know.
func (t *trial) adopt(visit func(ecs.Entity)) {
	for c := range ecs.QueryOf[struct{ All []ecs.Entity }](t.w).Chunks() {
		for _, e := range c.All {
			if t.m[e] == nil {
				visit(e)
			}
		}
	}
}

func (t *trial) addRelations() {
	tree, labels, prefabs := ecs.TreeOf(t.w), ecs.LabelsOf(t.w), ecs.PrefabsOf(t.w)
	words := []string{"a", "b", "c"}
	change := func(world func(ecs.Entity, string), model func(*thing, string)) func() {
		return func() {
			e, word := t.pick(), words[t.r.IntN(3)]
			world(e, word)
			t.then(func() {
				if t.m[e] != nil {
					model(t.m[e], word)
				}
			})
		}
	}
	var adoptClone func(clone, original ecs.Entity)
	adoptClone = func(clone, original ecs.Entity) {
		t.ever = append(t.ever, clone)
		t.m[clone] = &thing{values: maps.Clone(t.m[original].values), children: slices.Collect(tree.Children(clone))}
		for i, child := range t.m[original].children {
			adoptClone(t.m[clone].children[i], child)
			t.m[t.m[clone].children[i]].parent = clone
		}
	}
	attach := func() {
		child, parent := t.pick(), t.pick()
		if t.held || slices.Contains(tree.AppendFamily(nil, child), parent) {
			return
		}
		if tree.Attach(child, parent); t.m[child] != nil && t.m[parent] != nil {
			t.m.detach(child)
			t.m[child].parent, t.m[parent].children = parent, append(t.m[parent].children, child)
		}
	}
	t.ops = append(t.ops, attach, attach, attach,
		func() {
			e := t.pick()
			tree.Detach(e)
			t.then(func() { t.m.detach(e) })
		},
		func() {
			if e := t.pick(); !t.held {
				if clone := prefabs.Clone(e); t.m[e] != nil {
					adoptClone(clone, e)
				}
			}
		},
		func() { ecs.UUIDsOf(t.w).Assign(t.pick()) },
		change(labels.SetName, func(o *thing, w string) { o.name = w }),
		change(func(e ecs.Entity, _ string) { labels.SetName(e, "") }, func(o *thing, _ string) { o.name = "" }),
		change(labels.Tag, func(o *thing, w string) {
			if !slices.Contains(o.tags, w) {
				for _, other := range t.m {
					other.tags = without(other.tags, w)
				}
				o.tags = append(o.tags, w)
			}
		}),
		change(labels.Untag, func(o *thing, w string) { o.tags = without(o.tags, w) }),
		change(labels.Join, func(o *thing, w string) {
			if !slices.Contains(o.groups, w) {
				o.groups = append(o.groups, w)
			}
		}),
		change(labels.Leave, func(o *thing, w string) { o.groups = without(o.groups, w) }),
	)
	t.checks = append(t.checks, func() {
		uuids := ecs.UUIDsOf(t.w)
		for e, want := range t.m {
			got := thing{want.values, tree.Parent(e), slices.Collect(tree.Children(e)), labels.Name(e), labels.AppendTags(nil, e), labels.AppendGroups(nil, e)}
			if fmt.Sprint(got.parent, got.children, got.name, got.tags, got.groups) != fmt.Sprint(want.parent, want.children, want.name, want.tags, want.groups) {
				t.Fatalf("%v is %+v, want %+v", e, got, *want)
			}
			if id := uuids.Get(e); id != (ecs.UUID{}) && uuids.Find(id) != e {
				t.Fatalf("the UUID of %v leads to %v", e, uuids.Find(id))
			}
		}
		for _, word := range words {
			tagged := without([]ecs.Entity{labels.Tagged(word)}, ecs.Entity{})
			t.same("named", labels.AppendNamed(nil, word), func(o *thing) bool { return o.name == word })
			t.same("tagged", tagged, func(o *thing) bool { return slices.Contains(o.tags, word) })
			t.same("members", labels.AppendMembers(nil, word), func(o *thing) bool { return slices.Contains(o.groups, word) })
		}
	})
}

// same checks that got is exactly the entities of the model that pass a test.
func (t *trial) same(what string, got []ecs.Entity, test func(*thing) bool) {
	left := map[ecs.Entity]bool{}
	for e, o := range t.m {
		if test(o) {
			left[e] = true
		}
	}
	for _, e := range got {
		if !left[e] {
			t.Fatalf("%s: %v should not be there, or is there twice", what, e)
		}
		delete(left, e)
	}
	if len(left) > 0 {
		t.Fatalf("%s: %v are missing", what, left)
	}
}

func has[T any](o *thing) bool {
	_, ok := o.values[reflect.TypeFor[T]()]
	return ok
}

func (t *trial) addQueries() {
	type chunk struct {
		Pos      []Position `ecs:"read"`
		Entities []ecs.Entity
		Bag      []Bag `ecs:"optional"`
	}
	type wide struct {
		Pos    *Position
		Vel    *Velocity `ecs:"optional"`
		Odd    *Odd      `ecs:"optional"`
		Ice    *Frozen   `ecs:"optional"`
		Entity ecs.Entity
		Bag    *Bag `ecs:"read,optional"`
	}
	chunks, wides := ecs.QueryOf[chunk](t.w, ecs.Without[Odd]()), ecs.NodesOf[wide](t.w)
	pairs := ecs.NodesOf[struct {
		Pos *Position
		Bag *Bag `ecs:"optional"`
	}](t.w)
	mixed := ecs.NodesOf[node[Position]](t.w, ecs.With[Stunned](), ecs.Without[Marked](), ecs.Without[Odd]())
	doomed := ecs.QueryOf[struct{}](t.w, ecs.With[Position](), ecs.Without[Odd]())
	t.ops = append(t.ops, func() {
		if t.r.IntN(5) == 0 {
			doomed.DespawnAll()
			t.then(func() {
				for _, e := range t.m.with(reflect.TypeFor[Position](), reflect.TypeFor[Odd]()) {
					t.m.despawn(e)
				}
			})
		}
	})
	t.checks = append(t.checks, func() {
		pos, bags := ecs.ReaderOf[Position](t.w), ecs.ReaderOf[Bag](t.w)
		var got []ecs.Entity
		for c := range chunks.Chunks() {
			got = append(got, c.Entities...)
			for i, e := range c.Entities {
				if &c.Pos[i] != pos.Get(e) || (c.Bag != nil) != bags.Has(e) || c.Bag != nil && &c.Bag[i] != bags.Get(e) {
					t.Fatalf("the row of %v is not its own", e)
				}
			}
		}
		t.same("chunks", got, func(o *thing) bool { return has[Position](o) && !has[Odd](o) })
		got = nil
		for n := range wides.All() {
			got = append(got, n.Entity)
			if one, ok := wides.Get(n.Entity); !ok || one != n || (n.Ice != nil) != has[Frozen](t.m[n.Entity]) {
				t.Fatalf("All gives %v, and Get %v", n, one)
			}
		}
		t.same("wide nodes", got, has[Position])
		rows := 0
		for n := range pairs.All() {
			if e := got[rows]; n.Pos != pos.Get(e) || n.Bag != bags.Get(e) {
				t.Fatalf("the node of %v is not its own", e)
			}
			rows++
		}
		if rows != len(got) {
			t.Fatalf("%d nodes of two fields, want %d", rows, len(got))
		}
		got = nil
		for n := range mixed.All() {
			got = append(got, n.Entity)
		}
		t.same("mixed nodes", got, func(o *thing) bool { return has[Position](o) && has[Stunned](o) && !has[Marked](o) && !has[Odd](o) })
	})
}

func (t *trial) addSnapshots() {
	var snapshot ecs.Snapshot
	var saved model
	var hash uint64
	var points string
	var ever []ecs.Entity
	score := ecs.ResourceOf[Score](t.w)
	t.rests = append(t.rests, runtime.GC, t.w.Shrink, func() {
		t.w.Snapshot(&snapshot)
		saved, hash, points, ever = t.m.clone(), t.w.Hash(), fmt.Sprint(score), slices.Clone(t.ever)
		other := ecs.NewWorld(ecs.ChunkRows(t.rows))
		if other.Restore(&snapshot); other.Hash() != hash {
			t.Fatal("a copy in another world hashes differently")
		}
	}, func() {
		if saved != nil {
			t.w.Restore(&snapshot)
			if t.m, t.ever = saved.clone(), slices.Clone(ever); t.w.Hash() != hash || fmt.Sprint(score) != points {
				t.Fatal("the restored world is not the saved one")
			}
			for _, recount := range t.restored {
				recount()
			}
		}
	})
	t.ops = append(t.ops, func() {
		if score.Points = append(score.Points[:min(len(score.Points), 3)], 1); !t.held {
			score.Points[0]++
		}
	})
}

func TestRandomOperationsMatchAModel(t *testing.T) {
	for seed := range uint64(8) {
		rows, rich := []int{4, 128}[seed%2], seed%4 < 2
		t.Run(fmt.Sprintf("seed %d, %d rows, rich %v", seed, rows, rich), func(t *testing.T) {
			t.Parallel()
			newTrial(t, seed, rows, rich).run(60)
		})
	}
}

func newTrial(test *testing.T, seed uint64, rows int, rich bool) *trial {
	t := &trial{T: test, w: ecs.NewWorld(ecs.ChunkRows(rows)), m: model{}, r: geom.NewRand(seed), rich: rich, rows: rows}
	if rich {
		ecs.Register[Stunned](t.w, ecs.Sparse)
		ecs.Register[Marked](t.w, ecs.Sparse)
		ecs.Register[Note](t.w, ecs.Sparse)
		t.addRelations()
	}
	n := func() int { return t.r.IntN(100) }
	pos := func() Position { return Position{float64(n()), float64(n())} }
	bag := func() Bag { return Bag{int16(n()), []int{n(), n()}, fmt.Sprint("bag", n())} }
	note := func() Note { return Note{new(fmt.Sprint("note", n()))} }
	addComponent(t, pos)
	addComponent(t, bag)
	addComponent(t, note)
	addComponent(t, func() Velocity { return Velocity(pos()) })
	addComponent(t, func() Odd { return Odd{uint8(n()), 2, uint8(n())} })
	addComponent(t, func() Stunned { return Stunned{int32(n())} })
	addComponent(t, func() Frozen { return Frozen{} })
	addComponent(t, func() Marked { return Marked{} })
	addBundle(t, func() Mover { return Mover{pos(), Velocity(pos())} })
	addBundle(t, func() Carrier { return Carrier{Pos: pos(), Note: note(), Bag: bag()} })
	despawn := func() {
		e := t.pick()
		t.w.Despawn(e)
		t.then(func() { t.m.despawn(e) })
	}
	t.ops = append(t.ops, despawn, despawn, despawn, despawn, despawn)
	t.addQueries()
	t.addSnapshots()
	return t
}

func (t *trial) run(rounds int) {
	everything := ecs.QueryOf[struct{}](t.w)
	some := func() {
		for range 50 {
			t.ops[t.r.IntN(len(t.ops))]()
		}
		// A run of like changes is applied in batches.
		repeated := t.ops[t.r.IntN(len(t.ops))]
		for range 20 {
			repeated()
		}
	}
	for range rounds {
		some()
		for range everything.Chunks() {
			t.held = true
			some()
			t.held = false
			break
		}
		for _, change := range t.waiting {
			change()
		}
		t.waiting = nil
		t.rests[t.r.IntN(len(t.rests))]()
		if t.w.Len() != len(t.m) {
			t.Fatalf("Len is %d, want %d", t.w.Len(), len(t.m))
		}
		for _, e := range t.ever {
			if t.w.Alive(e) != (t.m[e] != nil) {
				t.Fatalf("Alive(%v) is %v", e, t.w.Alive(e))
			}
		}
		for _, check := range t.checks {
			check()
		}
	}
}
