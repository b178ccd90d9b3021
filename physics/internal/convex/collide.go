package convex

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// Reluctance returns the [kernel.Shape.Reluctance] of p.
func (p *Polygon) Reluctance(slop float32) float32 {
	switch {
	case p.Count == 1:
		return kernel.Far
	case p.Radius > 0:
		return float32(2 * kernel.Tie * slop)
	}
	return 0
}

// WidestGap returns the face of p, other than skip, that the corners of another are
// furthest outside, and how far. Neither radius is counted.
func (p *Polygon) WidestGap(other *Polygon, skip int32) (face int32, gap float32) {
	gap = -kernel.Far
	for i := range p.Count {
		if height := other.Lowest(p.Normals[i]) - p.Corners[i].Dot(p.Normals[i]); height > gap && i != skip {
			face, gap = i, height
		}
	}
	return face, gap
}

// CollideFace returns the manifold of one face of p and another polygon. Both are in the frame
// of a pose.
func (p *Polygon) CollideFace(i int32, other *Polygon, pose kernel.Pose, slop float32) kernel.Manifold {
	face := kernel.FaceOf(p.Corners[i], p.Corners[p.next(i)], p.Normals[i], p.Radius)
	facing := int32(0)
	for j := range other.Count {
		if other.Normals[j].Dot(face.Normal) < other.Normals[facing].Dot(face.Normal) {
			facing = j
		}
	}
	edge := face.Edge(other.Corners[facing], other.Corners[other.next(facing)], other.Radius)
	return kernel.Clip(face.Placed(pose), edge, false, slop)
}

// Outline returns p for the kernels.
func (p *Polygon) Outline() kernel.Outline {
	o := kernel.Outline{Corners: p.Corners, Normals: p.Normals, Count: p.Count}
	for i := p.Count; i < MaxCorners; i++ {
		o.Corners[i] = p.Corners[0]
		o.Normals[i] = p.Normals[0]
	}
	return o
}

// Distance returns the gap between two polygons, which is below zero if they overlap, and
// the direction from a to b in which it is measured.
func Distance(a, b *Polygon) (gap float32, normal geom.Vec2) {
	radius := a.Radius + b.Radius

	// Cores that overlap are parted along a face. Two points have none.
	faceA, gapA := a.WidestGap(b, -1)
	faceB, gapB := b.WidestGap(a, -1)
	gap = max(gapA, gapB)
	if gap < 0 && a.Count+b.Count > 2 {
		if gapB > gapA {
			return gap - radius, b.Normals[faceB].Scale(-1)
		}
		return gap - radius, a.Normals[faceA]
	}

	// Otherwise they are nearest at a corner of one or the other.
	way := a.wayTo(b)
	if back := b.wayTo(a); back.Dot(back) < way.Dot(way) {
		way = back.Scale(-1)
	}
	if way == (vec{}) {
		return -radius, a.Normals[faceA]
	}
	return way.Len() - radius, way.Unit()
}

// wayTo returns the shortest way from an edge of p to a corner of another.
func (p *Polygon) wayTo(other *Polygon) vec {
	shortest := vec{X: kernel.Far}
	for i := range p.Count {
		along := kernel.Perp(p.Normals[i])
		length := p.Corners[p.next(i)].Sub(p.Corners[i]).Dot(along)
		for _, corner := range other.Corners[:other.Count] {
			way := corner.Sub(p.Corners[i])
			if at := way.Dot(along); at > length {
				way = way.Sub(along.Scale(length))
			} else if at > 0 {
				way = p.Normals[i].Scale(way.Dot(p.Normals[i]))
			}
			if way.Dot(way) < shortest.Dot(shortest) {
				shortest = way
			}
		}
	}
	return shortest
}

// Holds reports whether a point is in p, or about within a tolerance of it.
func (p *Polygon) Holds(point geom.Vec2, tolerance float32) bool {
	for i := range p.Count {
		if point.Sub(p.Corners[i]).Dot(p.Normals[i]) > p.Radius+tolerance {
			return false
		}
	}
	if p.Count > 2 && p.Radius == 0 {
		return true
	}
	spot := New(0, point)
	gap, _ := Distance(p, &spot)
	return gap <= tolerance
}
