package schema

import (
	"bytes"
	"math"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/geom"
)

type handle struct {
	bits uint64 `schema:"entity"`
}

type picture uint64

func (picture) IsAssetID() {}

type pair[A, B any] struct{}

type chosen struct{}

func (chosen) StableName() string { return "game.chosen" }

func TestAGenericTypeHasOneNameWithNoPathInIt(t *testing.T) {
	generic := For[pair[geom.Vec2, map[string][]*pair[int, bytes.Buffer]]]()
	const name = "pair[Vec2,map[string][]*pair[int,Buffer]]"
	got := []string{
		generic.Name(), generic.StableName(), generic.QualifiedName(), TrimTypeArguments(generic.Go.String()),
		For[chosen]().Name(), For[chosen]().StableName(), For[chosen]().QualifiedName(), For[[]chosen]().StableName(),
	}
	want := []string{name, name, "schema." + name, "schema." + name, "chosen", "game.chosen", "game.chosen", ""}
	if !slices.Equal(got, want) {
		t.Errorf("names are %q, not %q", got, want)
	}
}

type base struct{ Depth int16 }

type tagged struct {
	_ int
	base
	Speed  float32 `name:"Pace" lua:"number"`
	Cache  *int    `ecs:"-"`
	Secret int     `net:"-"`
	Slots  [3]int8 `ecs:"read, optional"`
}

func TestTagsAreReadOnce(t *testing.T) {
	f := For[tagged]().Fields
	if !f[0].Transient || !f[1].Embedded || f[2].Name != "Pace" || f[2].LuaType != "number" || !f[3].Transient || !f[3].Local ||
		f[4].Transient || !f[4].Local || !slices.Equal(f[5].Options, []string{"read", "optional"}) {
		t.Errorf("fields are %+v", f)
	}
}

func TestMembersLieWhereGoPutsThem(t *testing.T) {
	var v tagged
	for name, want := range map[string]uintptr{"Depth": unsafe.Offsetof(v.base), "Pace": unsafe.Offsetof(v.Speed), "Speed": unsafe.Offsetof(v.Speed)} {
		if f, ok := For[tagged]().Member(name); !ok || f.Offset != want {
			t.Errorf("%s is at %d (%v), not %d", name, f.Offset, ok, want)
		}
	}
	for name, want := range map[string]bool{"2": true, "3": false, "-1": false, "x": false} {
		if _, ok := For[[3]int8]().Member(name); ok != want {
			t.Errorf("element %s: found is %v", name, ok)
		}
	}
	if _, ok := For[tagged]().Member("base"); ok {
		t.Error("an unexported field was found")
	}
}

type web struct {
	Self    *web
	One     handle
	Shared  [2]*handle
	List    []handle
	ByOwner map[handle][]handle
	Any     any
	Look    picture
	Cache   handle `ecs:"-"`
}

func newWeb(add uint64) *web {
	shared := &handle{2 + add}
	w := &web{
		One: handle{1 + add}, Shared: [2]*handle{shared, shared}, List: []handle{{3 + add}},
		// The first key becomes what the second was.
		ByOwner: map[handle][]handle{{4 + add}: {{5 + add}}, {104 + add}: nil},
		Any:     map[string]any{"target": handle{6 + add}}, Look: 7, Cache: handle{8},
	}
	w.Self = w
	return w
}

func TestAVisitorChangesEachEntityOnceWhereverItLies(t *testing.T) {
	w := newWeb(0)
	v := Visitor{Roles: Entities, Visit: func(_ Role, p unsafe.Pointer) { (*handle)(p).bits += 100 }}
	v.Walk(For[*web](), unsafe.Pointer(&w), 1)
	if want := newWeb(100); !reflect.DeepEqual(w, want) {
		t.Errorf("got %+v, want %+v", w, want)
	}

	var found []picture
	v = Visitor{Roles: Assets, Visit: func(_ Role, p unsafe.Pointer) { found = append(found, *(*picture)(p)) }}
	v.Walk(For[*web](), unsafe.Pointer(&w), 1)
	if !slices.Equal(found, []picture{7}) {
		t.Errorf("the assets are %v", found)
	}
}

func TestGoroutinesShareOneDescriptionAndOneHash(t *testing.T) {
	type fresh struct {
		Web  *web
		Flag bool
		X    float64
	}
	var types [8]*Type
	var sums [8]Digest
	var all sync.WaitGroup
	for i := range types {
		all.Go(func() {
			types[i] = For[fresh]()
			new(Hasher).Hash(&sums[i], types[i], unsafe.Pointer(&fresh{newWeb(0), true, 2}), 1)
		})
	}
	all.Wait()
	if len(slices.Compact(types[:])) != 1 || len(slices.Compact(sums[:])) != 1 {
		t.Errorf("types %v, hashes %v", types, sums)
	}
}

func TestAnIntegerTakesANumberOnlyIfItIsExact(t *testing.T) {
	numbers := []any{0.5, -1.0, 255.0, 256.0, -0x1p63, 0x1p63, 0x1p64, math.Inf(1), int64(-129), int64(math.MinInt64), uint64(1 << 63), uint8(127)}
	for _, zero := range []any{int8(0), uint8(0), int64(0), uint64(0)} {
		typ := reflect.TypeOf(zero)
		low, high := new(big.Float), big.NewFloat(math.Ldexp(1, typ.Bits()))
		if reflect.Zero(typ).CanInt() {
			low, high = big.NewFloat(-math.Ldexp(1, typ.Bits()-1)), big.NewFloat(math.Ldexp(1, typ.Bits()-1))
		}
		for _, n := range numbers {
			exact := big.NewFloat(reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float())
			want := exact.IsInt() && exact.Cmp(low) >= 0 && exact.Cmp(high) < 0
			dst := reflect.New(typ).Elem()
			if got := ConvertNumber(dst, reflect.ValueOf(n)); got != want || got && FormatScalar(dst) != exact.Text('f', 0) {
				t.Errorf("%v into %v: %v, and it holds %v", n, typ, got, dst)
			}
		}
	}
}
