package render

import (
	"math"
	"slices"
)

// place is where a quad goes in the drawing order.
type place struct {
	depth uint32 // in its layer: 0 unless it is y-sorted
	quad  uint32 // 1 more than its index among the staged quads; 0 for no quad
	layer int16
}

// depthOf returns a depth above zero that grows with y.
func depthOf(y float32) uint32 {
	bits := math.Float32bits(y + 0) // adding 0 makes -0 and 0 one
	return max(bits^(uint32(int32(bits)>>31)|1<<31), 1)
}

// order sorts places by layer and then by depth, and keeps equal ones as they
// are. It is a radix sort that skips the digits in which all places agree, so a
// single layer with no y-sorting costs one reading.
type order struct {
	places, spare []place
}

const digitBits = 11

func (o *order) sort() {
	if len(o.places) == 0 {
		return
	}
	first := o.places[0]
	low, high, differ := first.layer, first.layer, uint32(0)
	for _, p := range o.places {
		low, high, differ = min(low, p.layer), max(high, p.layer), differ|(p.depth^first.depth)
	}
	for shift := uint(0); shift < 32; shift += digitBits {
		if differ>>shift&(1<<digitBits-1) != 0 {
			o.byDigit(shift, low)
		}
	}
	for shift := uint(0); uint16(high-low)>>shift != 0; shift += digitBits {
		o.byDigit(3*digitBits+shift, low)
	}
}

// byDigit sorts by one digit of the layer, less low, followed by the depth.
func (o *order) byDigit(shift uint, low int16) {
	digit := func(p *place) uint64 {
		return (uint64(uint16(p.layer-low))<<(3*digitBits) | uint64(p.depth)) >> (shift & 63) & (1<<digitBits - 1)
	}
	var starts [1 << digitBits]uint32
	from, to := o.places, slices.Grow(o.spare[:0], len(o.places))[:len(o.places)]
	for i := range from {
		starts[digit(&from[i])]++
	}
	var sum uint32
	for i, n := range &starts {
		starts[i], sum = sum, sum+n
	}
	for i := range from {
		start := &starts[digit(&from[i])]
		to[*start] = from[i]
		*start++
	}
	o.places, o.spare = to, from
}
