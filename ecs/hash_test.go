package ecs_test

import (
	"fmt"
	"math"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/ecs"
)

type ring struct {
	next *ring
	n    int
}

// Everything has a field of each kind, with padding between.
type Everything struct {
	Flag    bool
	Wide    float64
	Small   int8
	Narrow  [3]float32
	Complex complex64
	Text    string
	Rows    [][]int
	Table   map[string]*int
	Ring    *ring
	Boxed   any
	Call    func()
	hidden  uint16
	Cache   []int `ecs:"-"`
}

func everything() Everything {
	r := &ring{n: 1}
	r.next = &ring{r, 2}
	table := map[string]*int{}
	shared := new(7)
	for i := range 20 {
		table[fmt.Sprint(i)] = shared
	}
	return Everything{Text: fmt.Sprint("a", 1), Rows: [][]int{{1}, {2, 3}}, Table: table, Ring: r, Boxed: []int{1}}
}

func eachEdit() []func(*Everything) {
	return []func(*Everything){
		func(v *Everything) { v.Flag = true },
		func(v *Everything) { v.Wide = math.Copysign(0, -1) },
		func(v *Everything) { v.Wide = math.Inf(1) },
		func(v *Everything) { v.Wide = math.NaN() },
		func(v *Everything) { v.Small = 1 },
		func(v *Everything) { v.Narrow[2] = 1 },
		func(v *Everything) { v.Complex = 1i },
		func(v *Everything) { v.Text = "a2" },
		func(v *Everything) { v.Rows[1][1]++ },
		func(v *Everything) { v.Rows = [][]int{{1, 2}, {3}} },
		func(v *Everything) { *v.Table["3"]++ },
		func(v *Everything) { delete(v.Table, "3") },
		func(v *Everything) { v.Ring.next.n++ },
		func(v *Everything) { v.Ring.next.next = v.Ring.next },
		func(v *Everything) { v.Boxed.([]int)[0]++ },
		func(v *Everything) { v.Boxed = []uint{1} },
		func(v *Everything) { v.Call = func() {} },
		func(v *Everything) { v.hidden = 1 },
	}
}

// eachHome returns ways to keep an Everything in a world. Each gives a function
// that finds it again.
func eachHome() map[string]func(*ecs.World) func() *Everything {
	component := func(storage ecs.Storage) func(*ecs.World) func() *Everything {
		return func(w *ecs.World) func() *Everything {
			ecs.Register[Everything](w, storage)
			store, ids := ecs.StoreOf[Everything](w), spawnMovers(w, 100)
			for _, e := range ids {
				store.Set(e, everything())
			}
			return func() *Everything { return store.Get(ids[77]) }
		}
	}
	return map[string]func(*ecs.World) func() *Everything{
		"chunk": component(ecs.Chunked),
		"pool":  component(ecs.Sparse),
		"resource": func(w *ecs.World) func() *Everything {
			v := ecs.ResourceOf[Everything](w)
			*v = everything()
			return func() *Everything { return v }
		},
		"event": func(w *ecs.World) func() *Everything {
			receiver := ecs.ReceiverOf[Everything](w)
			ecs.SenderOf[Everything](w).Send(everything())
			w.TrimEvents()
			return func() *Everything { return &receiver.Peek()[0] }
		},
	}
}

func TestTheHashChangesWithEveryFieldAndARestoreUndoesIt(t *testing.T) {
	for name, home := range eachHome() {
		w := ecs.NewWorld()
		find := home(w)
		var snapshot ecs.Snapshot
		w.Snapshot(&snapshot)
		start := w.Hash()
		seen := map[uint64]bool{start: true}
		for i, edit := range eachEdit() {
			if edit(find()); seen[w.Hash()] {
				t.Errorf("%s: edit %d gives a hash seen before", name, i)
			}
			seen[w.Hash()] = true
			if w.Restore(&snapshot); w.Hash() != start {
				t.Fatalf("%s: edit %d survives a restore", name, i)
			}
		}
	}
}

func TestTheHashIgnoresPaddingAddressesNaNBitsAndCaches(t *testing.T) {
	for name, home := range eachHome() {
		a, b := ecs.NewWorld(), ecs.NewWorld()
		ecs.StoreOf[Stunned](b) // and the order of registration
		ecs.ResourceOf[Score](b)
		ecs.Provide(b, &Bag{Count: 1})
		one, other := home(a)(), home(b)()
		one.Wide, other.Wide = math.NaN(), math.Float64frombits(0xfff0000000000001)
		one.Narrow[1], other.Narrow[1] = float32(math.NaN()), math.Float32frombits(0xff800001)
		(*[8]byte)(unsafe.Pointer(other))[5] = 0xaa
		other.Cache = []int{1}
		if a.Hash() != b.Hash() {
			t.Errorf("%s: the hashes differ", name)
		}
	}
}

func TestTheHashChangesWithStructure(t *testing.T) {
	seen := map[uint64]string{}
	for name, change := range map[string]func(*ecs.World, []ecs.Entity){
		"nothing":      func(*ecs.World, []ecs.Entity) {},
		"a tag":        func(w *ecs.World, e []ecs.Entity) { ecs.StoreOf[Frozen](w).Set(e[2], Frozen{}) },
		"a pooled tag": func(w *ecs.World, e []ecs.Entity) { ecs.StoreOf[Marked](w).Set(e[2], Marked{}) },
		"a free id":    func(w *ecs.World, _ []ecs.Entity) { w.Despawn(spawnMovers(w, 1)[0]) },
		"a parent":     func(w *ecs.World, e []ecs.Entity) { ecs.TreeOf(w).Attach(e[0], e[1]) },
		"a name":       func(w *ecs.World, e []ecs.Entity) { ecs.LabelsOf(w).SetName(e[0], "a") },
		"a group":      func(w *ecs.World, e []ecs.Entity) { ecs.LabelsOf(w).Join(e[0], "a") },
		"a draw":       func(w *ecs.World, _ []ecs.Entity) { ecs.RandOf(w).Uint64() },
		"an event":     func(w *ecs.World, _ []ecs.Entity) { ecs.SenderOf[Marked](w).Send(Marked{}) },
	} {
		w := ecs.NewWorld()
		ecs.Register[Marked](w, ecs.Sparse)
		change(w, spawnMovers(w, 3))
		if other, ok := seen[w.Hash()]; ok {
			t.Errorf("%s hashes as %s does", name, other)
		}
		seen[w.Hash()] = name
	}
}
