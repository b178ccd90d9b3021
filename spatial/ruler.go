package spatial

import "math"

// ruler numbers equal slots along an axis. Whatever lies beyond an end is in
// that end's slot, and NaN is in the first. A greater value is never in an
// earlier slot, which is all that its users' answers depend on: a poor ruler
// only makes them slow.
type ruler struct{ origin, scale, last float32 }

// extent is a stretch of one axis.
type extent struct{ lo, hi float32 }

// divide returns a ruler of the given number of slots, which is at most 2²⁴.
func (e extent) divide(slots int) ruler {
	scale := float32(slots) / (e.hi - e.lo)
	if !(scale > 0 && scale <= math.MaxFloat32) {
		return ruler{}
	}
	return ruler{e.lo, scale, float32(slots - 1)}
}

func (r ruler) slot(v float32) int32 {
	t := (v - r.origin) * r.scale
	if t > r.last {
		return int32(r.last)
	}
	if t > 0 {
		return int32(t)
	}
	return 0
}

// cutsUpTo returns how many of the sorted cuts are at or below v.
func cutsUpTo(cuts []float32, v float32) int32 {
	base := 0
	for n := len(cuts); n > 0; n /= 2 {
		below := 0
		if cuts[base+n/2] <= v {
			below = 1
		}
		base += -below & (n - n/2) // arithmetic, since a branch here is a coin toss
	}
	return int32(base)
}

// cutsBelow returns how many of the sorted cuts are below v.
func cutsBelow(cuts []float32, v float32) int32 {
	return cutsUpTo(cuts, math.Nextafter32(v, float32(math.Inf(-1))))
}
