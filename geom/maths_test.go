package geom_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/geom"
)

func agree(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) || want == 0 {
		return math.IsNaN(got) && math.IsNaN(want) || got == want && math.Signbit(got) == math.Signbit(want)
	}
	return math.Abs(got-want) <= tolerance*math.Abs(want)
}

func TestFunctionsAgreeWithPackageMath(t *testing.T) {
	r := geom.NewRand(1)
	signed := func(digits float64) float64 { return (r.Float64()*2 - 1) * math.Pow(10, r.Float64()*digits) }
	for range 50000 {
		a := signed(7)
		if sin, cos := geom.SinCos(a); math.Abs(sin-math.Sin(a)) > 1e-15 || math.Abs(cos-math.Cos(a)) > 1e-15 {
			t.Fatalf("SinCos(%v) = %v, %v", a, sin, cos)
		}
		x, y := signed(2.5), signed(1.5)
		for name, pair := range map[string][3]float64{
			"Atan2":     {geom.Atan2(y, x), math.Atan2(y, x), 1e-15},
			"Exp":       {geom.Exp(x), math.Exp(x), 1e-15},
			"Log":       {geom.Log(x), math.Log(x), 1e-15},
			"Pow":       {geom.Pow(x, y), math.Pow(x, y), 2e-14},
			"whole Pow": {geom.Pow(x, math.Round(y)), math.Pow(x, math.Round(y)), 2e-14},
		} {
			if !agree(pair[0], pair[1], pair[2]) {
				t.Fatalf("%s at x=%v y=%v: got %v, want %v", name, x, y, pair[0], pair[1])
			}
		}
	}
}

func TestSpecialCasesAreThoseOfPackageMath(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -3, 1e308, -1e308, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range values {
		if !agree(geom.Exp(x), math.Exp(x), 1e-15) || !agree(geom.Log(x), math.Log(x), 1e-15) {
			t.Errorf("Exp, Log(%v) = %v, %v", x, geom.Exp(x), geom.Log(x))
		}
		if got := geom.Sin(x); math.IsNaN(got) != math.IsNaN(math.Sin(x)) || math.Abs(got) > 1 {
			t.Errorf("Sin(%v) = %v", x, got)
		}
		for _, y := range values {
			if got, want := geom.Pow(x, y), math.Pow(x, y); !agree(got, want, 1e-12) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
			if got, want := geom.Atan2(y, x), math.Atan2(y, x); !agree(got, want, 1e-15) {
				t.Errorf("Atan2(%v, %v) = %v, want %v", y, x, got, want)
			}
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for base := int64(2); base < 50; base++ {
		for n, want := 1, base; want < 1<<53; n, want = n+1, want*base {
			if got := geom.Pow(float64(base), float64(n)); got != float64(want) {
				t.Errorf("Pow(%d, %d) = %v, want %d", base, n, got, want)
			}
		}
	}
	if got := geom.Pow(10.0, -3); got != 0.001 {
		t.Errorf("Pow(10, -3) = %v", got)
	}
}

func TestInt32Saturates(t *testing.T) {
	for x, want := range map[float32]int32{
		3e10: math.MaxInt32, -3e10: math.MinInt32, 1 << 31: math.MaxInt32, -1.9: -1, 7.9: 7, float32(math.NaN()): 0,
	} {
		if got := geom.Int32(x); got != want {
			t.Errorf("Int32(%v) = %d, want %d", x, got, want)
		}
	}
}

func TestRandIsSplitMix64AndEven(t *testing.T) {
	var r geom.Rand
	if got := r.Uint64(); got != 0xe220a8397b1dcdaf {
		t.Errorf("first number of seed 0 = %#x", got)
	}
	var bins [10]int
	for key := range uint64(100000) {
		fork := r.Fork(key)
		bins[fork.IntN(10)]++
	}
	for i, n := range bins {
		if n < 9600 || n > 10400 {
			t.Errorf("bin %d holds %d of 100000", i, n)
		}
	}
}

func TestShapes(t *testing.T) {
	unit := geom.RectAt(geom.Vec2{}, geom.Vec2{X: 1, Y: 1})
	if unit.Overlaps(unit.Move(geom.Vec2{X: 1})) || !unit.Overlaps(unit.Move(geom.Vec2{X: 0.99})) {
		t.Error("touching must not overlap, and a sliver must")
	}
	if unit.Overlaps(unit.Move(geom.Vec2{X: float32(math.NaN())})) {
		t.Error("NaN overlaps")
	}
	if !unit.Contains(unit.Min) || unit.Contains(unit.Max) {
		t.Error("a box holds its top left corner and not its bottom right")
	}
	if got := (geom.Vec2{X: 2}).Rotate(math.Pi / 2); got.Sub(geom.Vec2{Y: 2}).Len() > 1e-6 {
		t.Errorf("a quarter turn of (2, 0) = %v", got)
	}
	if got := (geom.Vec2{X: 6, Y: 8}).Limit(5); got != (geom.Vec2{X: 3, Y: 4}) {
		t.Errorf("Limit = %v", got)
	}
}
