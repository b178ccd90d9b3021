package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// planeMask has a bit for each plane of a frustum that still has to be tested.
// What lies in a box that is wholly inside a plane needs no test against it.
type planeMask uint32

const allPlanes planeMask = 1<<len(geom.Frustum{}) - 1

// planeMask8 is the planes that cross the box in each lane.
type planeMask8 [8]planeMask

// cullBoxesGo is geom.Frustum.Sees for eight boxes, with the same roundings. It
// returns a bit for each that is seen, and notes which planes cross those.
func cullBoxesGo(rows *boxes8, view *geom.Frustum, planes planeMask, crossed *planeMask8) (mask uint32) {
	for lane := range 8 {
		if box := laneBox(rows[:], lane); box.Min.X <= box.Max.X {
			crossing, visible := planes.clip(view, &box)
			crossed[lane] = crossing
			mask |= bitIf(visible) << lane
		}
	}
	return mask
}

// clip tests box against the planes. It is not visible if its highest corner is
// outside one, and is crossed by each that its lowest corner is outside.
func (planes planeMask) clip(view *geom.Frustum, box *geom.Box) (crossed planeMask, visible bool) {
	for rest := planes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(uint32(rest))
		pl := &view[i]
		loX, hiX := projectRange(pl.Normal.X, box.Min.X, box.Max.X)
		loY, hiY := projectRange(pl.Normal.Y, box.Min.Y, box.Max.Y)
		loZ, hiZ := projectRange(pl.Normal.Z, box.Min.Z, box.Max.Z)
		if !(hiX+hiY+hiZ+pl.Offset >= 0) {
			return 0, false
		}
		if !(loX+loY+loZ+pl.Offset >= 0) {
			crossed |= 1 << i
		}
	}
	return crossed, true
}

// projectRange returns the least and greatest n·x for x from lo to hi.
func projectRange(n, lo, hi float32) (low, high float32) {
	switch {
	case n > 0:
		return float32(n * lo), float32(n * hi)
	case n < 0:
		return float32(n * hi), float32(n * lo)
	}
	return n, n
}
