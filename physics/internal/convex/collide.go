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

// Collide returns the manifold of two polygons, by the separating axis test. If they are
// further apart than margin, it says only that. Two circles are for [kernel.CollideBoxes].
func Collide(a, b *Polygon, slop, margin float32) kernel.Manifold {
	faceA, gapA := a.WidestGap(b, -1)
	faceB, gapB := b.WidestGap(a, -1)
	if max(gapA, gapB) > margin+a.Radius+b.Radius {
		return kernel.Manifold{Least: kernel.Far}
	}
	if gapB-b.Reluctance(slop) > gapA-a.Reluctance(slop)+float32(slop*kernel.Tie) {
		return b.CollideFace(faceB, a, true, slop)
	}
	return a.CollideFace(faceA, b, false, slop)
}

// CollideFace returns the manifold of one face of p and another polygon. p is A, or B if flipped.
func (p *Polygon) CollideFace(i int32, other *Polygon, flipped bool, slop float32) kernel.Manifold {
	from, to := p.Corners[i], p.Corners[p.next(i)]
	normal := p.Normals[i]
	face := kernel.Face{Middle: from.Lerp(to, 0.5), Normal: normal, Half: float32(to.Sub(from).Dot(kernel.Perp(normal)) / 2), Radius: p.Radius}

	// The incident edge is, of the two at the deepest corner, the one that looks more nearly back.
	deepest, before := int32(0), other.Count-1
	for j := int32(1); j < other.Count; j++ {
		if other.Corners[j].Dot(normal) < other.Corners[deepest].Dot(normal) {
			deepest, before = j, j-1
		}
	}
	j := deepest
	if other.Normals[before].Dot(normal) < other.Normals[j].Dot(normal) {
		j = before
	}
	edge := kernel.Edge{
		From:   kernel.Unturn(other.Corners[other.next(j)].Sub(face.Middle), normal),
		To:     kernel.Unturn(other.Corners[j].Sub(face.Middle), normal),
		Radius: other.Radius,
	}
	return kernel.Clip(face, edge, flipped, slop)
}

// Distance returns the gap between two polygons, which is below zero if they overlap, and
// the direction from a to b in which it is measured.
func Distance(a, b *Polygon) (gap float32, normal geom.Vec2) {
	radius := a.Radius + b.Radius

	// Cores that overlap are parted along a face. Two points have none.
	faceA, gapA := a.WidestGap(b, -1)
	faceB, gapB := b.WidestGap(a, -1)
	if gap = max(gapA, gapB); gap < 0 && a.Count+b.Count > 2 {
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
