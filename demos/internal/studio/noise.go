package studio

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// Rand gives the same random numbers in every run.
type Rand struct{ geom.Rand }

// NewRand returns the stream of a seed.
func NewRand(seed int) *Rand { return &Rand{geom.NewRand(uint64(seed))} }

// In returns a number from lo to hi.
func (d *Rand) In(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }

// Angle returns any direction.
func (d *Rand) Angle() float64 { return d.In(0, 2*math.Pi) }

// Field is a random pattern that repeats every Period units.
type Field struct{ Seed, Period int }

// Pattern returns a field that is too large to be seen to repeat.
func Pattern(seed int) Field { return Field{seed, 1 << 12} }

// Point returns two numbers from 0 to 1 that belong to a point of the lattice.
func (f Field) Point(x, y int) (a, b float64) {
	wrap := func(v int) int { return (v%f.Period + f.Period) % f.Period }
	r := geom.NewRand(uint64(f.Seed)<<40 | uint64(wrap(y))<<20 | uint64(wrap(x)))
	return r.Float64(), r.Float64()
}

// Noise is gradient noise. It varies smoothly, from about -1 to 1.
func (f Field) Noise(x, y float64) float64 {
	left := math.Floor(x)
	top := math.Floor(y)
	sum := 0.0
	for corner := range 4 {
		cx, cy := left+float64(corner%2), top+float64(corner/2)
		a, b := f.Point(int(cx), int(cy))
		sum += Smoothstep(1, 0, math.Abs(x-cx)) * Smoothstep(1, 0, math.Abs(y-cy)) * ((a-0.5)*(x-cx) + (b-0.5)*(y-cy))
	}
	return 4 * sum
}

// Fractal adds finer and fainter layers of noise.
func (f Field) Fractal(x, y float64, layers int) float64 {
	if layers == 0 {
		return 0
	}
	return f.Noise(x, y) + Field{f.Seed + 1, 2 * f.Period}.Fractal(2*x, 2*y, layers-1)/2
}

// Worley returns the distances to the nearest two of some scattered points.
func (f Field) Worley(x, y float64) (first, second float64) {
	first = 9
	second = 9
	for i := range 25 {
		cx, cy := int(math.Floor(x))+i%5-2, int(math.Floor(y))+i/5-2
		a, b := f.Point(cx, cy)
		d := math.Hypot(float64(cx)+a-x, float64(cy)+b-y)
		second = min(second, max(first, d))
		first = min(first, d)
	}
	return first, second
}
