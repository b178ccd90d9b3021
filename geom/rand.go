package geom

import (
	"math"
	"math/bits"
)

// Rand is a seeded stream of random numbers, the same on every CPU. It is a
// plain value: a copy continues with the same numbers, and one kept in a
// component is snapshotted with it. The zero value is the stream of seed 0.
//
// It is not safe for use by several goroutines, nor fit for secrets. A *Rand is
// a math/rand/v2 Source.
type Rand struct{ state uint64 }

// NewRand returns the stream of the given seed.
func NewRand(seed uint64) Rand { return Rand{mix64(seed)} }

// Fork returns an unrelated stream that depends on the state of r and on key.
// It does not advance r.
func (r *Rand) Fork(key uint64) Rand { return Rand{mix64(r.state ^ mix64(key+goldenGamma))} }

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += goldenGamma
	return mix64(r.state)
}

// IntN returns a number from 0 up to, but not including, n. It panics unless n
// is positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic("geom: Rand.IntN needs an n above 0")
	}
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// Float32 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float32() float32 { return float32(float32(r.Uint64()>>40) * 0x1p-24) }

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// Range returns a number between lo and hi.
func (r *Rand) Range(lo, hi float32) float32 { return Lerp(lo, hi, r.Float32()) }

// In returns a point in the box.
func (r *Rand) In(box Rect) Vec2 {
	return Vec2{r.Range(box.Min.X, box.Max.X), r.Range(box.Min.Y, box.Max.Y)}
}

// Direction returns a unit vector. All angles are equally likely.
func (r *Rand) Direction() Vec2 { return Heading(r.Range(0, 2*math.Pi)) }

// The generator is SplitMix64: a counter stepped by 2^64/φ, then scrambled.
const goldenGamma = 0x9e3779b97f4a7c15

func mix64(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
