package draw

import "github.com/shoal/shoal/geom"

// Transform is an affine map: it takes the point (x, y) to Origin + x·X + y·Y.
// Its zero value flattens everything; start from [Identity].
type Transform struct{ X, Y, Origin geom.Vec2 }

// Identity returns the transform that changes nothing.
func Identity() Transform { return Translate(geom.Vec2{}) }

// Translate returns a transform that moves by d.
func Translate(d geom.Vec2) Transform {
	return Transform{X: geom.Vec2{X: 1}, Y: geom.Vec2{Y: 1}, Origin: d}
}

// Scale returns a transform that stretches each axis about (0, 0).
func Scale(x, y float32) Transform { return Transform{X: geom.Vec2{X: x}, Y: geom.Vec2{Y: y}} }

// Rotate returns a transform that turns clockwise about (0, 0).
func Rotate(angle float32) Transform {
	sin, cos := geom.SinCos(angle)
	return Transform{X: geom.Vec2{X: cos, Y: sin}, Y: geom.Vec2{X: -sin, Y: cos}}
}

// Apply returns where t takes the point p.
func (t Transform) Apply(p geom.Vec2) geom.Vec2 {
	return geom.Vec2{
		X: float32(p.X*t.X.X) + float32(p.Y*t.Y.X) + t.Origin.X,
		Y: float32(p.X*t.X.Y) + float32(p.Y*t.Y.Y) + t.Origin.Y,
	}
}

// ApplyRect returns the smallest box that holds the transformed corners of r.
func (t Transform) ApplyRect(r geom.Rect) geom.Rect {
	first := t.Apply(r.Min)
	box := geom.Rect{Min: first, Max: first}
	for _, corner := range [...]geom.Vec2{{X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}} {
		p := t.Apply(corner)
		box = box.Union(geom.Rect{Min: p, Max: p})
	}
	return box
}

// Then returns the transform that applies t, and then u.
func (t Transform) Then(u Transform) Transform {
	linear := Transform{X: u.X, Y: u.Y}
	return Transform{X: linear.Apply(t.X), Y: linear.Apply(t.Y), Origin: u.Apply(t.Origin)}
}

// Invert returns the transform that undoes t, or the zero Transform if t
// flattens the plane.
func (t Transform) Invert() Transform {
	area := t.X.Cross(t.Y)
	if area == 0 {
		return Transform{}
	}
	inverse := Transform{
		X: geom.Vec2{X: t.Y.Y / area, Y: -t.X.Y / area},
		Y: geom.Vec2{X: -t.Y.X / area, Y: t.X.X / area},
	}
	inverse.Origin = inverse.Apply(t.Origin).Scale(-1)
	return inverse
}
