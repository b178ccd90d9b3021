package kernel

import "github.com/shoal/shoal/geom"

// Shape is a row of the table of shapes. To the kernels each is a box grown by a radius,
// which covers circles and capsules too. For a polygon it is only the bounds.
type Shape struct {
	Pose Pose // in the world

	Half   geom.Vec2
	Radius float32
	// Reluctance is taken off the gaps along its own faces, so that a round shape leaves it
	// to the other to give the normal.
	Reluctance float32

	Local  Pose      // from the body's centre of mass
	Bounds geom.Rect // grown by the margin
	Fat    geom.Rect // holds Bounds, with room to move
}

// ShapeBatch is eight shapes, and their bodies.
type ShapeBatch struct {
	Row, Body Rows
	// Escape is set by PlaceShapes. It is above zero if the shape has left its fat bounds.
	Escape [Lanes]float32
}

// Place moves a shape to where its body is, and returns how far it sticks out of its fat bounds.
func (s *Shape) Place(body Pose, margin float32) float32 {
	at := body.Point(s.Local.At)
	heading := Turn(s.Local.Heading, body.Heading)
	s.Pose = Pose{at, heading}
	room := s.Radius + margin
	extent := extentOf(s.Half, heading).Add(vec{X: room, Y: room})
	s.Bounds = geom.Rect{Min: at.Sub(extent), Max: at.Add(extent)}
	before, after := s.Fat.Min.Sub(s.Bounds.Min), s.Bounds.Max.Sub(s.Fat.Max)
	return greater(greater(before.X, before.Y), greater(after.X, after.Y))
}

// extentOf returns half the size of the bounds of a turned box.
func extentOf(half, heading vec) vec {
	cos, sin := geom.Abs(heading.X), geom.Abs(heading.Y)
	return vec{X: mul(half.X, cos) + mul(half.Y, sin), Y: mul(half.X, sin) + mul(half.Y, cos)}
}

//shoal:kernel PlaceShapes
func placeShape(t *Tables, c *ShapeBatch, i int) {
	c.Escape[i] = t.Shapes[c.Row[i]].Place(t.Bodies[c.Body[i]].Pose, t.Margin)
}

// PairBatch is eight contacts whose manifolds are wanted.
type PairBatch struct{ Row Rows }

// Face is the side of one shape along whose normal another is pushed out: the reference face.
type Face struct {
	Middle, Normal geom.Vec2
	Half           float32 // of its length
	Radius         float32 // of its shape
}

// Edge is the side of the other shape that most nearly faces it: the incident edge. Its ends
// are in the face's frame, where X is the height above the face and Y runs along it.
type Edge struct {
	From, To geom.Vec2
	Radius   float32
}

// collideBoxes is the separating axis test for two boxes.
//
//shoal:kernel CollideBoxes
func collideBoxes(t *Tables, c *PairBatch, i int) {
	contact := &t.Contacts[c.Row[i]]
	a, b := &t.Shapes[contact.ShapeA], &t.Shapes[contact.ShapeB]
	poseA, halfA := a.Pose, a.Half
	poseB, halfB := b.Pose, b.Half

	// The gaps along each box's own two axes. The widest gives the face.
	between := poseB.At.Sub(poseA.At)
	turn := Unturn(poseB.Heading, poseA.Heading)
	gapsA := absolute(Unturn(between, poseA.Heading)).Sub(halfA).Sub(extentOf(halfB, turn))
	gapsB := absolute(Unturn(between, poseB.Heading)).Sub(halfB).Sub(extentOf(halfA, turn))
	flipped := isFlipped(t, a, b, greater(gapsA.X, gapsA.Y), greater(gapsB.X, gapsB.Y))
	gaps := pick(flipped, gapsB, gapsA)
	own, half := pick(flipped, poseB, poseA), pick(flipped, halfB, halfA)
	other, otherHalf := pick(flipped, poseA, poseB), pick(flipped, halfA, halfB)

	// The face looks towards the other box.
	between = other.At.Sub(own.At)
	alongX := gaps.X > gaps.Y
	normal := pick(alongX, own.Heading, Perp(own.Heading))
	normal = normal.Scale(sign(normal.Dot(between)))
	depth := pick(alongX, half.X, half.Y)
	face := Face{own.At.Add(normal.Scale(depth)), normal, pick(alongX, half.Y, half.X), pick(flipped, b.Radius, a.Radius)}

	// The edge is the other's side that looks most nearly back.
	center := Unturn(between, normal).Sub(vec{X: depth})
	axis := Unturn(other.Heading, normal)
	endOn := geom.Abs(axis.X) > geom.Abs(axis.Y)
	axis = pick(endOn, axis, Perp(axis))
	axis = axis.Scale(sign(axis.X))
	middle := center.Sub(axis.Scale(pick(endOn, otherHalf.X, otherHalf.Y)))
	along := Perp(axis).Scale(pick(endOn, otherHalf.Y, otherHalf.X))
	edge := Edge{middle.Sub(along), middle.Add(along), pick(flipped, a.Radius, b.Radius)}

	contact.Manifold = Clip(face, edge, flipped, t.Slop)
}

// isFlipped reports whether the face is B's, given the widest gap along the faces of each. A
// wins a near tie, so that the choice does not flicker.
func isFlipped(t *Tables, a, b *Shape, gapA, gapB float32) bool {
	return gapB-b.Reluctance > gapA-a.Reluctance+mul(t.Slop, Tie)
}

// Tie is the share of the slop within which two gaps count as equal.
const Tie = 0.1

func absolute(v vec) vec { return vec{X: geom.Abs(v.X), Y: geom.Abs(v.Y)} }

func sign(x float32) float32 { return pick[float32](x < 0, -1, 1) }

// Clip returns the manifold of a face and an edge whose Y rises from its first end to its
// second. The face is A's, or B's if flipped.
func Clip(face Face, edge Edge, flipped bool, slop float32) Manifold {
	radius := face.Radius + edge.Radius
	run := edge.To.Sub(edge.From)

	// Cut the edge to the length of the face. Sharp shapes that meet only at their corners
	// slip past each other.
	low, high := greater(edge.From.Y, -face.Half), lesser(edge.To.Y, face.Half)
	slope := mul(run.X, inverse(run.Y))
	gaps := [2]float32{edge.From.X + mul(slope, low-edge.From.Y) - radius, edge.To.X + mul(slope, high-edge.To.Y) - radius}
	reach := face.Half - pick(radius > 0, 0, mul(slop, Tie))
	misses := edge.From.Y > reach || edge.To.Y < -reach
	least := lesser(gaps[0], gaps[1])
	span := high - low
	normal := vec{X: 1}
	point := vec{X: face.Radius + mul(least, 0.5), Y: pick(flipped, high, low)}
	gaps = pick(flipped, [2]float32{gaps[1], gaps[0]}, gaps)

	// Round shapes may be nearest at a corner of each, and then meet on the line between them.
	fromCorner, toCorner := vec{Y: clamp(edge.From.Y, -face.Half, face.Half)}, vec{Y: clamp(edge.To.Y, -face.Half, face.Half)}
	fromWay, toWay := edge.From.Sub(fromCorner), edge.To.Sub(toCorner)
	atFrom := geom.Abs(fromWay.Y) > 0 && fromWay.Dot(run) >= 0
	atTo := geom.Abs(toWay.Y) > 0 && toWay.Dot(run) <= 0
	way := pick(atFrom, fromWay, toWay)
	atCorners := (atFrom || atTo) && radius > 0 && way.X > 0
	if atCorners {
		distance := way.Len()
		normal = way.Scale(inverse(distance))
		least = distance - radius
		point = pick(atFrom, fromCorner, toCorner).Add(normal.Scale(face.Radius + mul(least, 0.5)))
	} else if misses {
		least = Far
	}
	if atCorners || misses || span < slop {
		gaps = [2]float32{least, Far}
		span = 0
	}

	normal = Turn(normal, face.Normal).Scale(pick[float32](flipped, -1, 1))
	return Manifold{normal, gaps, face.Middle.Add(Turn(point, face.Normal)), span, least}
}
