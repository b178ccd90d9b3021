package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// viewPlanes has a bit for each plane of a frustum that still has to be tested.
// What lies in a box that is wholly inside a plane needs no test against it.
type viewPlanes uint32

const viewAllPlanes viewPlanes = 1<<len(geom.Frustum{}) - 1

// viewCrossings is the planes that cross the box in each lane.
type viewCrossings [8]viewPlanes

// viewTestGo is geom.Frustum.Sees for eight boxes, with the same roundings. It
// returns a bit for each that is seen, and notes which planes cross those.
func viewTestGo(rows *wideRows, view *geom.Frustum, planes viewPlanes, crossed *viewCrossings) (mask uint32) {
	for lane := range 8 {
		if box := wideLane(rows[:], lane); box.Min.X <= box.Max.X {
			cut, visible := planes.clip(view, &box)
			crossed[lane], mask = cut, mask|wideBit(visible)<<lane
		}
	}
	return mask
}

func (planes viewPlanes) clip(view *geom.Frustum, box *geom.Box) (crossed viewPlanes, visible bool) {
	for rest := planes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(uint32(rest))
		pl := &view[i]
		loX, hiX := viewReach(pl.Normal.X, box.Min.X, box.Max.X)
		loY, hiY := viewReach(pl.Normal.Y, box.Min.Y, box.Max.Y)
		loZ, hiZ := viewReach(pl.Normal.Z, box.Min.Z, box.Max.Z)
		if !(hiX+hiY+hiZ+pl.Offset >= 0) {
			return 0, false
		}
		if !(loX+loY+loZ+pl.Offset >= 0) {
			crossed |= 1 << i
		}
	}
	return crossed, true
}

// viewReach returns the least and greatest n·x for x from lo to hi.
func viewReach(n, lo, hi float32) (least, greatest float32) {
	switch {
	case n > 0:
		return float32(n * lo), float32(n * hi)
	case n < 0:
		return float32(n * hi), float32(n * lo)
	}
	return n, n
}
