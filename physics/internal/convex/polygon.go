// Package convex is the geometry of rigid shapes: making them, weighing them, and finding
// where two meet. Every shape is a [Polygon].
package convex

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// MaxCorners is the most corners of a [Polygon].
const MaxCorners = kernel.MaxCorners

type vec = geom.Vec2

// Polygon is a convex polygon grown by a radius. With one corner it is a circle, and with
// two a capsule or a segment. The corners go clockwise on the screen, and Normals[i] points
// out of the edge from corner i to the next.
type Polygon struct {
	Corners, Normals [MaxCorners]geom.Vec2
	Count            int32
	Radius           float32
}

// New returns the polygon of up to [MaxCorners] corners that are convex, distinct and in order.
func New(radius float32, corners ...geom.Vec2) Polygon {
	p := Polygon{Count: int32(len(corners)), Radius: radius}
	copy(p.Corners[:], corners)
	for i := range p.Count {
		p.Normals[i] = kernel.Perp(p.Corners[i].Sub(p.Corners[p.next(i)])).Unit()
	}
	if p.Count == 1 {
		p.Normals[0] = vec{X: 1}
	}
	return p
}

// Box returns a box about the origin. Either half of its size may be zero.
func Box(half geom.Vec2, radius float32) Polygon {
	opposite := vec{}.Sub(half)
	switch {
	case half == vec{}:
		return New(radius, half)
	case half.X == 0 || half.Y == 0:
		return New(radius, opposite, half)
	}
	return Polygon{
		Corners: [MaxCorners]vec{opposite, {X: half.X, Y: -half.Y}, half, {X: -half.X, Y: half.Y}},
		Normals: [MaxCorners]vec{{Y: -1}, {X: 1}, {Y: 1}, {X: -1}},
		Count:   4,
		Radius:  radius,
	}
}

func (p *Polygon) next(i int32) int32 {
	if i+1 == p.Count {
		return 0
	}
	return i + 1
}

// Place sets p to a polygon that is turned and then moved.
func (p *Polygon) Place(from *Polygon, pose kernel.Pose) {
	p.Count = from.Count
	p.Radius = from.Radius
	for i := range from.Count {
		p.Corners[i] = pose.Point(from.Corners[i])
		p.Normals[i] = kernel.Turn(from.Normals[i], pose.Heading)
	}
}

// Core returns the bounds of the corners, without the radius.
func (p *Polygon) Core() geom.Rect {
	box := geom.Rect{Min: p.Corners[0], Max: p.Corners[0]}
	for _, c := range p.Corners[1:p.Count] {
		box.Min = vec{X: min(box.Min.X, c.X), Y: min(box.Min.Y, c.Y)}
		box.Max = vec{X: max(box.Max.X, c.X), Y: max(box.Max.Y, c.Y)}
	}
	return box
}

// Lowest returns the least height of a corner along a direction.
func (p *Polygon) Lowest(direction geom.Vec2) float32 {
	lowest := p.Corners[0].Dot(direction)
	for _, c := range p.Corners[1:p.Count] {
		if height := c.Dot(direction); height < lowest {
			lowest = height
		}
	}
	return lowest
}

// Middle returns the mean of the corners, and the radius of a circle there that p holds.
func (p *Polygon) Middle() (middle geom.Vec2, radius float32) {
	for _, c := range p.Corners[:p.Count] {
		middle = middle.Add(c)
	}
	middle = middle.Scale(1 / float32(p.Count))
	radius = kernel.Far
	for i := range p.Count {
		radius = min(radius, p.Corners[i].Sub(middle).Dot(p.Normals[i]))
	}
	return middle, max(radius, 0) + p.Radius
}

// Moments is an area, with its first and second moments about the origin.
type Moments struct {
	Area   float32
	First  geom.Vec2
	Second float32
}

// Add adds other, times a weight.
func (m *Moments) Add(other Moments, weight float32) {
	m.Area += float32(other.Area * weight)
	m.First = m.First.Add(other.First.Scale(weight))
	m.Second += float32(other.Second * weight)
}

// Moments returns those of p about a point. Choose one near it, for precision.
func (p *Polygon) Moments(about geom.Vec2) (m Moments) {
	r := p.Radius
	squared := float32(r * r)
	for i := range p.Count {
		j := p.next(i)
		a, b := p.Corners[i].Sub(about), p.Corners[j].Sub(about)

		// The triangle between the edge and the point.
		m.Add(Moments{1, a.Add(b).Scale(1.0 / 3), (a.Dot(a) + a.Dot(b) + b.Dot(b)) / 6}, float32(a.Cross(b)/2))
		if r == 0 {
			continue
		}

		// The strip that the radius adds along the edge.
		length := a.Dist(b)
		center := a.Lerp(b, 0.5).Add(p.Normals[i].Scale(r / 2))
		m.Add(Moments{1, center, center.Dot(center) + (float32(length*length)+squared)/12}, float32(length*r))

		// The sector at its end.
		angle := geom.Atan2(geom.Abs(p.Normals[i].Cross(p.Normals[j])), p.Normals[i].Dot(p.Normals[j]))
		if p.Count == 1 {
			angle = 6.283185307179586
		}
		area := float32(angle * squared / 2)
		first := kernel.Perp(p.Normals[i].Sub(p.Normals[j])).Scale(squared * r / 3)
		m.Add(Moments{area, b.Scale(area), float32(area*b.Dot(b)) + float32(area*squared/2)}, 1)
		m.Add(Moments{0, first, float32(2 * b.Dot(first))}, 1)
	}
	return m
}

// Hull returns the corners of the convex hull of some points, in order, by Andrew's
// monotone chain. It sorts the points.
func Hull(points []geom.Vec2) (hull []geom.Vec2) {
	slices.SortFunc(points, func(a, b vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	points = slices.Compact(points)
	if len(points) < 3 {
		return points
	}
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for len(hull) >= start+2 && turn(hull[len(hull)-2], hull[len(hull)-1], p) <= 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}

// turn is above zero if the way from a through b to c bends clockwise on the screen.
func turn(a, b, c vec) float32 { return b.Sub(a).Cross(c.Sub(b)) }

// AppendFan appends a convex outline of any number of corners, in pieces that share the first.
func AppendFan(dst []Polygon, radius float32, outline []geom.Vec2) []Polygon {
	corners := [MaxCorners]vec{outline[0]}
	for rest := outline[1:]; ; rest = rest[MaxCorners-2:] {
		n := copy(corners[1:], rest)
		dst = append(dst, New(radius, corners[:n+1]...))
		if n == len(rest) {
			return dst
		}
	}
}
