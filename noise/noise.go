// Package noise gives smooth random values over a line, a plane or a space, for terrain,
// clouds and wobbles. Start at [Field].
//
// It is simplex noise, and gives the same bits on every CPU.
package noise

import (
	"cmp"
	"math"
)

// MaxOctaves is the most layers that a [Field] sums. More count as this many.
const MaxOctaves = 16

// Field is one endless pattern of values from -1 to 1. Its zero value works. It is a plain
// value with no tables, so a component may hold one, and any goroutine may read it.
type Field struct {
	// Seed chooses the pattern.
	Seed uint64
	// Size is about the distance from a peak to the next trough. Zero means 1.
	Size float64
	// Octaves is how many layers are summed, each twice as fine as the last. Zero means 1.
	Octaves int
	// Gain is how strong each layer is beside the last. Zero means a half.
	Gain float64
}

// At1 returns the value at a point of a line, such as a time.
func (f Field) At1(x float64) float64 { return f.At(x, 0) }

// At returns the value at a point of the plane. It is 0 where a coordinate is not finite.
func (f Field) At(x, y float64) float64 {
	return f.sum(func(seed uint64, scale float64) float64 {
		return simplex2(seed, place(x, scale, seed), place(y, scale, seed>>16))
	})
}

// At3 returns the value at a point of space. With time as z, a plane's pattern changes smoothly.
func (f Field) At3(x, y, z float64) float64 {
	return f.sum(func(seed uint64, scale float64) float64 {
		return simplex3(seed, place(x, scale, seed), place(y, scale, seed>>16), place(z, scale, seed>>32))
	})
}

// sum returns the weighted mean of the layers.
func (f Field) sum(layer func(seed uint64, scale float64) float64) float64 {
	seed := f.Seed
	scale := 1 / cmp.Or(f.Size, 1)
	gain := math.Abs(cmp.Or(f.Gain, 0.5))
	weight := 1.0
	var total, weights float64
	for range min(max(f.Octaves, 1), MaxOctaves) {
		seed = scramble(seed + strideX)
		total += float64(weight * layer(seed, scale))
		weights += weight
		weight = float64(weight * gain)
		scale = float64(scale * 2)
	}
	if mean := total / weights; !math.IsNaN(mean) {
		return mean
	}
	return 0
}

// place scales a coordinate, and shifts it by a fraction from some random bits. The noise is 0
// on its lattice, which would otherwise go through the origin for every seed.
func place(x, scale float64, random uint64) float64 {
	return float64(x*scale) + float64(float64(uint16(random))*0x1p-16)
}
