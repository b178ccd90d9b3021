package delta

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

type everything struct {
	Flag   bool
	Small  int8
	Medium [2]int16
	Large  int64
	Count  uint64
	Ratio  float32
	Exact  float64
	Text   string
	Rows   []struct {
		Name  string
		Marks []int32
	}
}

func deltaOf(layout *Layout, old, now []Cell) []byte {
	var w wire.Writer
	layout.WriteDelta(&w, old, now)
	return w
}

func TestAChainOfDeltasCarriesAnyValues(t *testing.T) {
	layout, err := Of(schema.For[everything]())
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		sent, now, received := make([]Cell, layout.Len()), make([]Cell, layout.Len()), make([]Cell, layout.Len())
		var got everything
		for _, want := range rapid.SliceOfN(rapid.Make[everything](), 1, 4).Draw(t, "values") {
			if len(want.Rows) == 0 { // an empty slice arrives as nil
				want.Rows = nil
			}
			for i := range want.Rows {
				want.Rows[i].Marks = append([]int32(nil), want.Rows[i].Marks...)
			}
			layout.Load(now, At(&want), nil)
			r := wire.Reader{Data: deltaOf(layout, sent, now)}
			copy(sent, now)
			layout.ReadDelta(&r, received)
			if err := layout.Store(At(&got), received, 0, nil); err != nil || r.End() != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, want %+v: %v, %v", got, want, err, r.Err)
			}
		}
	})
}

func TestQuantizingRoundsAndStaysFinite(t *testing.T) {
	layout, _ := Of(schema.For[float32]())
	for value, want := range map[float32]float32{1.13: 1.25, -1.12: -1, float32(math.NaN()): 0, float32(math.Inf(-1)): -(1 << 50)} {
		cells, got := make([]Cell, 1), float32(7)
		layout.Load(cells, At(&value), nil)
		layout.Quantize(cells, cells, 0.25)
		if err := layout.Store(At(&got), cells, 0.25, nil); err != nil || got != want {
			t.Errorf("%v became %v, want %v", value, got, want)
		}
	}
}

func FuzzDeltas(f *testing.F) {
	layout, _ := Of(schema.For[everything]())
	seed, cells := everything{Text: "tea"}, make([]Cell, layout.Len())
	seed.Rows = slices.Grow(seed.Rows, 2)[:2]
	seed.Rows[1].Marks = []int32{-1, 7}
	layout.Load(cells, At(&seed), nil)
	f.Add(deltaOf(layout, make([]Cell, len(cells)), cells), []byte{0, 1, 1, 1, 1, 'x'})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var got, again everything
		cells, sent := make([]Cell, layout.Len()), make([]Cell, layout.Len())
		layout.ReadDelta(&wire.Reader{Data: first}, cells)
		layout.ReadDelta(&wire.Reader{Data: second}, cells)
		if layout.Store(At(&got), cells, 0, nil) != nil {
			return
		}
		// Whatever was accepted is a value that can be sent on.
		layout.Load(sent, At(&got), nil)
		err := layout.Store(At(&again), sent, 0, nil)
		if changed := layout.Load(sent, At(&again), nil); err != nil || changed {
			t.Fatalf("%+v came back as %+v: %v", got, again, err)
		}
	})
}

func TestASmallChangeToALongSliceTakesFewBytes(t *testing.T) {
	layout, _ := Of(schema.For[[]int32]())
	value, old, now := slices.Repeat([]int32{5}, 1000), make([]Cell, 1), make([]Cell, 1)
	layout.Load(old, At(&value), nil)
	value[600]++
	layout.Load(now, At(&value), nil)
	if n := len(deltaOf(layout, old, now)); n > 8 {
		t.Errorf("it takes %d bytes", n)
	}
}
