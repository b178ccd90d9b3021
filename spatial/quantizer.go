package spatial

import "math"

// quantizer maps an axis onto equal, numbered slots. Whatever lies beyond an end is
// in that end's slot, and NaN is in the first. The mapping is monotonic, which is
// all that its users' answers depend on: a poor range only makes them slow.
type quantizer struct{ origin, scale, last float32 }

// maxSlots is the largest count that a float32 holds exactly, with all below it.
const maxSlots = 1 << 24

// interval is a range of one axis.
type interval struct{ lo, hi float32 }

// divide returns a quantizer of the given number of slots, at most maxSlots. If the
// range is empty or infinite, everything is in slot 0.
func (e interval) divide(slots int) quantizer {
	scale := float32(slots) / (e.hi - e.lo)
	if !(scale > 0 && scale <= math.MaxFloat32) {
		return quantizer{}
	}
	return quantizer{e.lo, scale, float32(slots - 1)}
}

func (r quantizer) slot(v float32) int32 {
	t := (v - r.origin) * r.scale
	if t > r.last {
		return int32(r.last)
	}
	if t > 0 {
		return int32(t)
	}
	return 0
}

// cutsUpTo returns how many of the sorted cuts are at or below v, by binary search.
func cutsUpTo(cuts []float32, v float32) int32 {
	base := 0
	for n := len(cuts); n > 0; n /= 2 {
		below := 0
		if cuts[base+n/2] <= v {
			below = 1
		}
		base += -below & (n - n/2) // arithmetic, since a branch here is unpredictable
	}
	return int32(base)
}

// cutsBelow returns how many of the sorted cuts are below v.
func cutsBelow(cuts []float32, v float32) int32 {
	return cutsUpTo(cuts, math.Nextafter32(v, float32(math.Inf(-1))))
}
