package wire

import (
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"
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

func TestAChainOfDeltasCarriesAnyValues(t *testing.T) {
	layout, err := Of(reflect.TypeFor[everything]())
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
			r := Reader{Data: layout.AppendDelta(nil, sent, now)}
			copy(sent, now)
			layout.ReadDelta(&r, received)
			if err := layout.Store(At(&got), received, 0, nil); err != nil || r.End() != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, want %+v: %v, %v", got, want, err, r.Err)
			}
		}
	})
}

func TestQuantizingRoundsAndStaysFinite(t *testing.T) {
	layout, _ := Of(reflect.TypeFor[float32]())
	for value, want := range map[float32]float32{1.13: 1.25, -1.12: -1, float32(math.NaN()): 0, float32(math.Inf(-1)): -(1 << 50)} {
		cells, got := make([]Cell, 1), float32(7)
		layout.Load(cells, At(&value), nil)
		layout.Quantize(cells, cells, 0.25)
		if err := layout.Store(At(&got), cells, 0.25, nil); err != nil || got != want {
			t.Errorf("%v became %v, want %v", value, got, want)
		}
	}
}
