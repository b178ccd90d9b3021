package noise

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The model sums every corner nearby, with no search for the cell. It also returns the most
// that any slopes could give.
func model(seed uint64, at []float64) (sum, most float64) {
	n := float64(len(at))
	skew, unskew := (math.Sqrt(n+1)-1)/n, (1-1/math.Sqrt(n+1))/n
	var total float64
	for _, x := range at {
		total += x
	}
	for code := range 1 << (2 * len(at)) {
		key, corner, steps := seed, make([]float64, len(at)), 0.0
		for axis, x := range at {
			corner[axis] = math.Floor(x+total*skew) + float64(code>>(2*axis)&3-1)
			key += uint64(int64(corner[axis])) * []uint64{strideX, strideY, strideZ}[axis]
			steps += corner[axis]
		}
		var height, steepest, squared float64
		for axis, x := range at {
			d := x - corner[axis] + steps*unskew
			height += d * slope(scramble(key)>>(16*axis))
			steepest += math.Abs(d)
			squared += d * d
		}
		weight := math.Pow(max(0.5-squared, 0), 4) * map[int]float64{2: 70, 3: 62}[len(at)]
		sum += height * weight
		most += steepest * weight
	}
	return sum, most
}

func TestTheNoiseIsTheSumOfAllCornersAndCannotPassOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		seed, x, y, z := r.Uint64(), r.NormFloat64()*50, r.NormFloat64()*50, r.NormFloat64()*50
		for got, at := range map[float64][]float64{simplex2(seed, x, y): {x, y}, simplex3(seed, x, y, z): {x, y, z}} {
			if want, most := model(seed, at); math.Abs(got-want) > 1e-9 || most > 1 {
				t.Fatalf("at %v it is %v, want %v; it could be %v", at, got, want, most)
			}
		}
	}
}

func TestWholeCoordinatesAndNearSeedsAreUnrelated(t *testing.T) {
	const n = 10_000
	var mean, squares, products, origins float64
	for i := range n {
		x, y := float64(i%100), float64(i/100)
		a := Field{Seed: 1}.At(x, y)
		mean += a / n
		squares += a * a / n
		products += a * Field{Seed: 2}.At(x, y) / n
		origins += math.Abs(Field{Seed: uint64(i)}.At3(0, 0, 0)) / n
	}
	t.Log(mean, squares, products, origins)
	if math.Abs(mean) > 0.02 || squares < 0.05 || math.Abs(products) > 0.005 || origins < 0.1 {
		t.Errorf("mean %v, variance %v, covariance %v, at the origin %v", mean, squares, products, origins)
	}
}

func TestOctavesAddDetailAndSizeStretches(t *testing.T) {
	roughness := func(f Field) (sum float64) {
		for x := range 4000 {
			sum += math.Abs(f.At1(float64(x+1)) - f.At1(float64(x)))
		}
		return sum
	}
	plain := roughness(Field{Size: 50})
	if wide := roughness(Field{Size: 200}); wide > plain/3 {
		t.Errorf("four times the size changes by %v, against %v", wide, plain)
	}
	if fine := roughness(Field{Size: 50, Octaves: 5, Gain: 0.9}); fine < 2*plain {
		t.Errorf("five octaves change by %v, against %v", fine, plain)
	}
}

func TestTheBitsAreTheSameOnEveryCPU(t *testing.T) {
	var hash uint64
	for i := range 1000 {
		f, x := Field{Seed: uint64(i), Size: 3.7, Octaves: i % 5, Gain: 0.6}, float64(i-500)/7
		hash = scramble(hash+math.Float64bits(f.At(x, 9))) + math.Float64bits(f.At3(2, x, -x))
	}
	if hash != 0xb701cbb590e4202b {
		t.Errorf("the hash is %#x", hash)
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), -1e300} {
		if got := (Field{}).At(x, 1) + (Field{}).At3(1, 2, x); got != 0 {
			t.Errorf("at %v it is %v", x, got)
		}
	}
}

func BenchmarkAt(b *testing.B) {
	for x := 0.0; b.Loop(); x++ {
		Field{Size: 7}.At(x, 3)
	}
}
