package draw

import "github.com/shoal/shoal/geom"

// Quad is part of an image, stretched over a parallelogram. The source's top
// left corner goes to Pos, its top edge runs along Right, and its left edge
// along Down. A quad with no area, or with a NaN, draws nothing.
type Quad struct {
	Image            *Image    // nil for plain Tint
	Src              geom.Rect // in the image's pixels, and within it; zero for all of it
	Pos, Right, Down geom.Vec2
	Tint             Color // multiplies the image; White for none
	Blend            Blend
	Filter           Filter
}

// QuadOf returns an untinted quad that shows the part src of img in the box dst.
func QuadOf(img *Image, src, dst geom.Rect) Quad {
	size := dst.Size()
	return Quad{Image: img, Src: src, Pos: dst.Min, Right: geom.Vec2{X: size.X}, Down: geom.Vec2{Y: size.Y}, Tint: White}
}

// FlipX returns q with its picture's left and right exchanged, in place.
func (q Quad) FlipX() Quad {
	q.Pos = q.Pos.Add(q.Right)
	q.Right = q.Right.Scale(-1)
	return q
}

// FlipY returns q with its picture's top and bottom exchanged, in place.
func (q Quad) FlipY() Quad {
	q.Pos = q.Pos.Add(q.Down)
	q.Down = q.Down.Scale(-1)
	return q
}

// Transformed returns q with t applied to its corners.
func (q Quad) Transformed(t geom.Transform) Quad {
	placed := geom.Transform{X: q.Right, Y: q.Down, Origin: q.Pos}.Then(t)
	q.Pos = placed.Origin
	q.Right = placed.X
	q.Down = placed.Y
	return q
}

// Bounds returns the smallest box that holds q.
func (q Quad) Bounds() geom.Rect {
	return geom.Transform{X: q.Right, Y: q.Down, Origin: q.Pos}.Rect(geom.Rect{Max: geom.Vec2{X: 1, Y: 1}})
}

// Vertex is a corner of a [Triangle].
type Vertex struct {
	Pos  geom.Vec2
	Src  geom.Vec2 // in the image's pixels; beyond the image its edge repeats
	Tint Color
}

// Triangle is a textured or plain triangle. Its tints are blended across it,
// premultiplied.
type Triangle struct {
	Image   *Image // nil for plain tints
	Corners [3]Vertex
	Blend   Blend
	Filter  Filter
}
