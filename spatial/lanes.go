package spatial

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// float8 is one number for each lane of a node.
type float8 [8]float32

// boxes8 is eight 3D boxes as a structure of arrays: the rows are min x, max x,
// min y, max y, min z and max z. Eight 2D boxes are a slice of the first four.
type boxes8 [6]float8

// emptyBox returns the box that meets nothing and adds nothing to a union.
func emptyBox() geom.Box {
	inf := math.Float32frombits(0x7f800000)
	return geom.Box{Min: geom.Vec3{X: inf, Y: inf, Z: inf}, Max: geom.Vec3{X: -inf, Y: -inf, Z: -inf}}
}

// normalizeBox returns box as a tree stores it.
func normalizeBox(box geom.Box) geom.Box {
	if box.Empty() {
		return emptyBox()
	}
	return box
}

// rectToBox returns r as a tree stores it.
func rectToBox(r geom.Rect) geom.Box {
	if r != r { // it has a NaN
		return emptyBox()
	}
	return geom.Box{Min: geom.Vec3{X: r.Min.X, Y: r.Min.Y}, Max: geom.Vec3{X: r.Max.X, Y: r.Max.Y}}
}

func boxToRect(b geom.Box) geom.Rect {
	return geom.Rect{Min: geom.Vec2{X: b.Min.X, Y: b.Min.Y}, Max: geom.Vec2{X: b.Max.X, Y: b.Max.Y}}
}

// setLaneBox puts a box in one lane of a node's rows.
func setLaneBox(r []float8, lane int, box geom.Box) {
	r[0][lane], r[1][lane], r[2][lane], r[3][lane] = box.Min.X, box.Max.X, box.Min.Y, box.Max.Y
	if len(r) == 6 {
		r[4][lane], r[5][lane] = box.Min.Z, box.Max.Z
	}
}

// laneBox returns the box in one lane of a node's rows.
func laneBox(r []float8, lane int) geom.Box {
	box := geom.Box{Min: geom.Vec3{X: r[0][lane], Y: r[2][lane]}, Max: geom.Vec3{X: r[1][lane], Y: r[3][lane]}}
	if len(r) == 6 {
		box.Min.Z, box.Max.Z = r[4][lane], r[5][lane]
	}
	return box
}

// unionOfLanes finds the union of a node's lanes. It leaves z alone in 2D.
func unionOfLanes(rows []float8, union *geom.Box) {
	union.Min.X, union.Max.X = rows[0].minLane(), rows[1].maxLane()
	union.Min.Y, union.Max.Y = rows[2].minLane(), rows[3].maxLane()
	if len(rows) == 6 {
		union.Min.Z, union.Max.Z = rows[4].minLane(), rows[5].maxLane()
	}
}

func (r *float8) minLane() float32 {
	return min(min(r[0], r[1]), min(r[2], r[3]), min(min(r[4], r[5]), min(r[6], r[7])))
}

// maxLane negates twice, as Go's max of floats is slower than its min.
func (r *float8) maxLane() float32 {
	return -min(min(-r[0], -r[1]), min(-r[2], -r[3]), min(min(-r[4], -r[5]), min(-r[6], -r[7])))
}

// argMin returns the lane of mask with the least key.
func (r *float8) argMin(mask uint32) int {
	best := bits.TrailingZeros32(mask) & 7
	for mask &= mask - 1; mask != 0; mask &= mask - 1 {
		if lane := bits.TrailingZeros32(mask) & 7; r[lane] < r[best&7] {
			best = lane
		}
	}
	return best & 7
}
