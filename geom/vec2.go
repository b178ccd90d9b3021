package geom

// Vec2 is a point or a direction in the plane.
type Vec2 struct{ X, Y float32 }

// XY returns Vec2{X: x, Y: y}.
func XY(x, y float32) Vec2 { return Vec2{x, y} }

// Heading returns the unit vector at the given angle from the x axis.
func Heading(angle float32) Vec2 {
	sin, cos := SinCos(angle)
	return Vec2{cos, sin}
}

// Add returns v + u.
func (v Vec2) Add(u Vec2) Vec2 { return Vec2{v.X + u.X, v.Y + u.Y} }

// Sub returns v - u.
func (v Vec2) Sub(u Vec2) Vec2 { return Vec2{v.X - u.X, v.Y - u.Y} }

// Scale returns v times s.
func (v Vec2) Scale(s float32) Vec2 { return Vec2{float32(v.X * s), float32(v.Y * s)} }

// Mul returns the product of v and u, axis by axis.
func (v Vec2) Mul(u Vec2) Vec2 { return Vec2{float32(v.X * u.X), float32(v.Y * u.Y)} }

// Dot returns the dot product of v and u.
func (v Vec2) Dot(u Vec2) float32 { return float32(v.X*u.X) + float32(v.Y*u.Y) }

// Cross returns the signed area of the parallelogram on v and u. It is positive
// when u lies clockwise of v on the screen.
func (v Vec2) Cross(u Vec2) float32 { return float32(v.X*u.Y) - float32(v.Y*u.X) }

// Len returns the length of v.
func (v Vec2) Len() float32 { return Sqrt(v.Dot(v)) }

// Dist returns the distance from v to u.
func (v Vec2) Dist(u Vec2) float32 { return v.Sub(u).Len() }

// Unit returns v scaled to length 1, or the zero vector if v has no length.
func (v Vec2) Unit() Vec2 {
	n := v.Len()
	if n == 0 {
		return Vec2{}
	}
	return Vec2{v.X / n, v.Y / n}
}

// Limit returns v, shortened to the given length if it is longer.
func (v Vec2) Limit(length float32) Vec2 {
	if n := v.Len(); n > length {
		return v.Scale(length / n)
	}
	return v
}

// Angle returns the angle of v from the x axis, from -π to π.
func (v Vec2) Angle() float32 { return Atan2(v.Y, v.X) }

// Rotate returns v turned about the origin.
func (v Vec2) Rotate(angle float32) Vec2 {
	sin, cos := SinCos(angle)
	return Vec2{float32(v.X*cos) - float32(v.Y*sin), float32(v.X*sin) + float32(v.Y*cos)}
}

// Lerp returns the point a fraction t of the way from v to u.
func (v Vec2) Lerp(u Vec2, t float32) Vec2 { return Vec2{Lerp(v.X, u.X, t), Lerp(v.Y, u.Y, t)} }
