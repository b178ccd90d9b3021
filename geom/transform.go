package geom

// Transform is an affine map: it takes the point (x, y) to Origin + x·X + y·Y.
// Its zero value flattens everything; start from [Identity].
type Transform struct{ X, Y, Origin Vec2 }

// Identity returns the transform that changes nothing.
func Identity() Transform { return Translation(Vec2{}) }

// Translation returns a transform that moves by d.
func Translation(d Vec2) Transform {
	return Transform{X: Vec2{X: 1}, Y: Vec2{Y: 1}, Origin: d}
}

// Scaling returns a transform that stretches each axis about (0, 0).
func Scaling(s Vec2) Transform { return Transform{X: Vec2{X: s.X}, Y: Vec2{Y: s.Y}} }

// Rotation returns a transform that turns clockwise about (0, 0).
func Rotation(angle float32) Transform {
	sin, cos := SinCos(angle)
	return Transform{X: Vec2{X: cos, Y: sin}, Y: Vec2{X: -sin, Y: cos}}
}

// Point returns where t takes the point p.
func (t Transform) Point(p Vec2) Vec2 {
	return Vec2{
		X: float32(p.X*t.X.X) + float32(p.Y*t.Y.X) + t.Origin.X,
		Y: float32(p.X*t.X.Y) + float32(p.Y*t.Y.Y) + t.Origin.Y,
	}
}

// Vector returns where t takes a direction.
func (t Transform) Vector(v Vec2) Vec2 { return Transform{X: t.X, Y: t.Y}.Point(v) }

// Rect returns the smallest box that holds the transformed corners of r.
func (t Transform) Rect(r Rect) Rect {
	first := t.Point(r.Min)
	box := Rect{Min: first, Max: first}
	for _, corner := range [...]Vec2{{X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}} {
		p := t.Point(corner)
		box = box.Union(Rect{Min: p, Max: p})
	}
	return box
}

// Then returns the transform that applies t, and then u.
func (t Transform) Then(u Transform) Transform {
	return Transform{X: u.Vector(t.X), Y: u.Vector(t.Y), Origin: u.Point(t.Origin)}
}

// Inverse returns the transform that undoes t, or the zero Transform if t
// flattens the plane.
func (t Transform) Inverse() Transform {
	area := t.X.Cross(t.Y)
	if area == 0 {
		return Transform{}
	}
	inverse := Transform{
		X: Vec2{X: t.Y.Y / area, Y: -t.X.Y / area},
		Y: Vec2{X: -t.Y.X / area, Y: t.X.X / area},
	}
	inverse.Origin = inverse.Point(t.Origin).Scale(-1)
	return inverse
}
