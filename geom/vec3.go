package geom

// Vec3 is a point or a direction in space. As seen from a camera, x points
// right, y down and z ahead.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + u.
func (v Vec3) Add(u Vec3) Vec3 { return Vec3{v.X + u.X, v.Y + u.Y, v.Z + u.Z} }

// Sub returns v - u.
func (v Vec3) Sub(u Vec3) Vec3 { return Vec3{v.X - u.X, v.Y - u.Y, v.Z - u.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Dot returns the dot product of v and u.
func (v Vec3) Dot(u Vec3) float32 { return float32(v.X*u.X) + float32(v.Y*u.Y) + float32(v.Z*u.Z) }

// Cross returns the cross product of v and u: x crossed with y is z.
func (v Vec3) Cross(u Vec3) Vec3 {
	return Vec3{
		float32(v.Y*u.Z) - float32(v.Z*u.Y),
		float32(v.Z*u.X) - float32(v.X*u.Z),
		float32(v.X*u.Y) - float32(v.Y*u.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float32 { return Sqrt(v.Dot(v)) }

// Dist returns the distance from v to u.
func (v Vec3) Dist(u Vec3) float32 { return v.Sub(u).Len() }

// Unit returns v scaled to length 1, or the zero vector if v has no length.
func (v Vec3) Unit() Vec3 {
	n := v.Len()
	if n == 0 {
		return Vec3{}
	}
	return Vec3{v.X / n, v.Y / n, v.Z / n}
}

func (v Vec3) finite() bool { return finite(v.X) && finite(v.Y) && finite(v.Z) }
