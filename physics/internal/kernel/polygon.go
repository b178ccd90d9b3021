package kernel

import "github.com/shoal/shoal/geom"

// MaxCorners is the most corners of an [Outline].
const MaxCorners = 8

// Outline is a row of the table of outlines: the convex polygon of a shape, about its pose and
// without its radius. Normals[i] points out of the edge from corner i to the next. Past the
// count, both lists repeat their first.
type Outline struct {
	Corners, Normals [MaxCorners]geom.Vec2
	Count            int32
	_                [3]int32
}

// has lets Go skip a corner that only repeats the first. The assembly takes them all.
func has(count int32, corner int) bool { return corner < int(count) }

// side is an edge of an outline.
type side struct{ from, to, normal vec }

func sideOf(o *Outline, k int) side {
	return side{o.Corners[k], o.Corners[following(k)], o.Normals[k]}
}

func following(corner int) int { return (corner + 1) % MaxCorners }

// widestGap returns the side of one outline that another is furthest outside, and how far.
// The pose is that of the first in the frame of the second.
func widestGap(own, other *Outline, pose Pose) (side, float32) {
	widest := side{}
	gap := float32(-Far)
	for k := range MaxCorners {
		if has(own.Count, k) {
			normal := Turn(own.Normals[k], pose.Heading)
			lowest := other.Corners[0].Dot(normal)
			for j := range MaxCorners {
				if has(other.Count, j) {
					lowest = lesser(other.Corners[j].Dot(normal), lowest)
				}
			}
			if height := lowest - pose.At.Dot(normal) - own.Corners[k].Dot(own.Normals[k]); height > gap {
				gap = height
				widest = sideOf(own, k)
			}
		}
	}
	return widest, gap
}

// facingSide returns the side of an outline that looks most nearly against a direction.
func facingSide(o *Outline, direction vec) side {
	facing := sideOf(o, 0)
	least := facing.normal.Dot(direction)
	for k := range MaxCorners {
		if has(o.Count, k) {
			if along := o.Normals[k].Dot(direction); along < least {
				least = along
				facing = sideOf(o, k)
			}
		}
	}
	return facing
}

// Within returns one pose in the frame of another.
func (p Pose) Within(frame Pose) Pose {
	return Pose{Unturn(p.At.Sub(frame.At), frame.Heading), Unturn(p.Heading, frame.Heading)}
}

// Point takes a point out of a pose's frame.
func (p Pose) Point(local geom.Vec2) geom.Vec2 { return p.At.Add(Turn(local, p.Heading)) }

// collidePolygons is the separating axis test for two outlines, of which one is not a point.
//
//shoal:kernel CollidePolygons
func collidePolygons(t *Tables, c *PairBatch, i int) {
	contact := &t.Contacts[c.Row[i]]
	a, b := &t.Shapes[contact.ShapeA], &t.Shapes[contact.ShapeB]
	outlineA, outlineB := &t.Outlines[contact.ShapeA], &t.Outlines[contact.ShapeB]

	// The side with the widest gap is the reference face.
	aInB, bInA := a.Pose.Within(b.Pose), b.Pose.Within(a.Pose)
	sideA, gapA := widestGap(outlineA, outlineB, aInB)
	sideB, gapB := widestGap(outlineB, outlineA, bInA)
	flipped := isFlipped(t, a, b, gapA, gapB)

	// The other outline's side that looks most nearly back is the incident edge.
	own := pick(flipped, sideB, sideA)
	other := side{} //nolint:wastedassign // a kernel has no var declarations
	if flipped {
		other = facingSide(outlineA, Turn(sideB.normal, bInA.Heading))
	} else {
		other = facingSide(outlineB, Turn(sideA.normal, aInB.Heading))
	}
	otherPose := pick(flipped, aInB, bInA)
	face := FaceOf(own.from, own.to, own.normal, pick(flipped, b.Radius, a.Radius))
	edge := face.Edge(otherPose.Point(other.from), otherPose.Point(other.to), pick(flipped, a.Radius, b.Radius))
	contact.Manifold = Clip(face.Placed(pick(flipped, b.Pose, a.Pose)), edge, flipped, t.Slop)
}

// FaceOf returns the face that is a side of a polygon.
func FaceOf(from, to, normal geom.Vec2, radius float32) Face {
	return Face{from.Add(to).Scale(0.5), normal, mul(normal.Cross(to.Sub(from)), 0.5), radius}
}

// Edge returns the edge that is a side of another polygon, given in the same frame.
func (f Face) Edge(from, to geom.Vec2, radius float32) Edge {
	return Edge{Unturn(to.Sub(f.Middle), f.Normal), Unturn(from.Sub(f.Middle), f.Normal), radius}
}

// Placed takes a face out of a pose's frame.
func (f Face) Placed(pose Pose) Face {
	return Face{pose.Point(f.Middle), Turn(f.Normal, pose.Heading), f.Half, f.Radius}
}
