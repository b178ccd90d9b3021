package bind

import (
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// checkRange compares what an integer type takes with exact arithmetic, round every power of two.
func checkRange[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64](t *testing.T, least, most T) {
	c := newCodec(t)
	exact := func(n T) *big.Float {
		if n < 0 {
			return new(big.Float).SetInt64(int64(n))
		}
		return new(big.Float).SetUint64(uint64(n))
	}
	for power := range 66 {
		for _, x := range []float64{math.Ldexp(1, power), math.Ldexp(1, power) - 1, -math.Ldexp(1, power), -math.Ldexp(1, power) - 1} {
			fits := big.NewFloat(x).Cmp(exact(least)) >= 0 && big.NewFloat(x).Cmp(exact(most)) <= 0
			guarded := [3]T{7, 7, 7}
			err := Read(c, vm.Number(x), &guarded[1])
			if (err == nil) != fits || fits && Show(c, guarded[1]).Float() != x || guarded[0] != 7 || guarded[2] != 7 {
				t.Errorf("%v into a %T gave %v and %v", x, least, guarded, err)
			}
		}
	}
}

func TestAnIntegerTakesExactlyTheNumbersThatFit(t *testing.T) {
	checkRange[int8](t, math.MinInt8, math.MaxInt8)
	checkRange[uint8](t, 0, math.MaxUint8)
	checkRange[int16](t, math.MinInt16, math.MaxInt16)
	checkRange[uint16](t, 0, math.MaxUint16)
	checkRange[int32](t, math.MinInt32, math.MaxInt32)
	checkRange[uint32](t, 0, math.MaxUint32)
	checkRange[int64](t, math.MinInt64, math.MaxInt64)
	checkRange[uint64](t, 0, math.MaxUint64)
}

func TestAValueComesBackFromLuaThroughCollections(t *testing.T) {
	type branch struct {
		Name     string
		Weights  [2]float32
		Children []branch
		Next     *branch
		Counts   map[string]int16
		On       bool
	}
	want := branch{
		Name: "root", Weights: [2]float32{1, -2.5}, Counts: map[string]int16{"a": -3}, On: true,
		Children: []branch{{Name: "leaf", Counts: map[string]int16{}}}, Next: &branch{Counts: map[string]int16{"b": 1}},
	}
	c := newCodec(t)
	for range 3 { // each collection frees the names that the converters had found
		var got branch
		if err := Read(c, Show(c, want), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v and %v", got, err)
		}
		c.VM.Collect()
		c.VM.String("takes their place")
	}
}

func TestOptionalAndBorrowedArguments(t *testing.T) {
	c := newCodec(t)
	c.Mode = Ticking
	var got []float32
	err := c.Install(Func{Signature: "f(list, scale?)", When: Always, Go: func(list Borrowed[float32], scale Optional[float32]) {
		got = append(slices.Clone([]float32(list)), scale.Or(-1))
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range []struct {
		list  []float32
		scale vm.Value
		want  []float32
	}{
		{[]float32{1, 2, 3}, vm.Int(0), []float32{1, 2, 3, 0}},
		{[]float32{4}, vm.Nil, []float32{4, -1}},
		{nil, vm.Int(2), []float32{2}},
	} {
		err := c.VM.Try(c.VM.GetField(c.VM.Globals(), "f"), Show(c, call.list), call.scale)
		if err != nil || !slices.Equal(got, call.want) {
			t.Errorf("got %v and %v, want %v", got, err, call.want)
		}
	}
}
