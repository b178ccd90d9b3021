package main

import (
	"math"

	"github.com/shoal/shoal/geom"
)

type dice struct{ geom.Rand }

func roll(seed int) *dice { return &dice{geom.NewRand(uint64(seed))} }

func (d *dice) in(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }
func (d *dice) angle() float64            { return d.in(0, 2*math.Pi) }

// field is a random pattern that repeats every period units.
type field struct{ seed, period int }

// point returns two numbers from 0 to 1 that belong to a point of the lattice.
func (f field) point(x, y int) (a, b float64) {
	wrap := func(v int) int { return (v%f.period + f.period) % f.period }
	r := geom.NewRand(uint64(f.seed)<<40 | uint64(wrap(y))<<20 | uint64(wrap(x)))
	return r.Float64(), r.Float64()
}

// noise varies smoothly, from about -1 to 1.
func (f field) noise(x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	sum := 0.0
	for corner := range 4 {
		cx, cy := left+float64(corner%2), top+float64(corner/2)
		a, b := f.point(int(cx), int(cy))
		sum += ease(1, 0, math.Abs(x-cx)) * ease(1, 0, math.Abs(y-cy)) * ((a-0.5)*(x-cx) + (b-0.5)*(y-cy))
	}
	return 4 * sum
}

// rough adds finer and fainter layers of noise.
func (f field) rough(x, y float64, layers int) float64 {
	if layers == 0 {
		return 0
	}
	return f.noise(x, y) + field{f.seed + 1, 2 * f.period}.rough(2*x, 2*y, layers-1)/2
}

// cells returns the distances to the nearest two of some scattered points.
func (f field) cells(x, y float64) (first, second float64) {
	first, second = 9, 9
	for i := range 25 {
		cx, cy := int(math.Floor(x))+i%5-2, int(math.Floor(y))+i/5-2
		a, b := f.point(cx, cy)
		d := math.Hypot(float64(cx)+a-x, float64(cy)+b-y)
		first, second = min(first, d), min(second, max(first, d))
	}
	return first, second
}

func pattern(seed int) field { return field{seed, 1 << 12} }

// sunlit returns how much more light a surface gets than flat ground, given its
// height at each point. The sun is up and to the left.
func sunlit(height func(x, y float64) float64, x, y float64) float64 {
	dx, dy := height(x+0.5, y)-height(x-0.5, y), height(x, y+0.5)-height(x, y-0.5)
	return (0.42*dx+0.5*dy+0.75)/math.Sqrt(dx*dx+dy*dy+1) - 0.75
}
