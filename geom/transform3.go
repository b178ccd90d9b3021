package geom

// Transform3 places something in space: it says where its three axes and its
// origin go. It may turn, scale, mirror and shear. The zero value flattens
// everything to a point; start from [Translation3], [Rotation3] or [LookAt].
type Transform3 struct{ X, Y, Z, Origin Vec3 }

// Translation3 returns the transform that shifts by d.
func Translation3(d Vec3) Transform3 { return Transform3{Vec3{X: 1}, Vec3{Y: 1}, Vec3{Z: 1}, d} }

// Scaling3 returns the transform that scales each axis about the origin.
func Scaling3(s Vec3) Transform3 {
	return Transform3{X: Vec3{X: s.X}, Y: Vec3{Y: s.Y}, Z: Vec3{Z: s.Z}}
}

// Rotation3 returns the transform that turns about an axis through the origin. A
// positive angle about z takes x towards y. The axis must not be zero.
func Rotation3(axis Vec3, angle float32) Transform3 {
	axis = axis.Unit()
	sin, cos := SinCos(angle)
	// Rodrigues' rotation formula.
	rotate := func(v Vec3) Vec3 {
		across := axis.Cross(v).Scale(sin)
		along := axis.Scale(axis.Dot(v) * (1 - cos))
		return v.Scale(cos).Add(across).Add(along)
	}
	return Transform3{X: rotate(Vec3{X: 1}), Y: rotate(Vec3{Y: 1}), Z: rotate(Vec3{Z: 1})}
}

// LookAt returns the place of a camera at eye whose z axis points at target, and
// whose y axis is as near to down as it can be. Down must not lie along the view.
func LookAt(eye, target, down Vec3) Transform3 {
	z := target.Sub(eye).Unit()
	x := down.Cross(z).Unit()
	return Transform3{x, z.Cross(x), z, eye}
}

// Vector returns where t takes a direction.
func (t Transform3) Vector(v Vec3) Vec3 {
	return Vec3{
		float32(t.X.X*v.X) + float32(t.Y.X*v.Y) + float32(t.Z.X*v.Z),
		float32(t.X.Y*v.X) + float32(t.Y.Y*v.Y) + float32(t.Z.Y*v.Z),
		float32(t.X.Z*v.X) + float32(t.Y.Z*v.Y) + float32(t.Z.Z*v.Z),
	}
}

// Point returns where t takes a point.
func (t Transform3) Point(p Vec3) Vec3 { return t.Vector(p).Add(t.Origin) }

// Box returns a box that holds where t takes each point of b, which must be
// finite or empty.
func (t Transform3) Box(b Box) Box {
	if b.Empty() {
		return b
	}
	// The sums are those of Point, in its order, so rounding cannot leave the box.
	extent := func(axis Vec3, lo, hi float32) Box {
		p, q := axis.Scale(lo), axis.Scale(hi)
		return Box{p, p}.Union(Box{q, q})
	}
	x := extent(t.X, b.Min.X, b.Max.X)
	y := extent(t.Y, b.Min.Y, b.Max.Y)
	z := extent(t.Z, b.Min.Z, b.Max.Z)
	return Box{x.Min.Add(y.Min).Add(z.Min), x.Max.Add(y.Max).Add(z.Max)}.Move(t.Origin)
}

// Then returns the transform that applies t, and then u.
func (t Transform3) Then(u Transform3) Transform3 {
	return Transform3{u.Vector(t.X), u.Vector(t.Y), u.Vector(t.Z), u.Point(t.Origin)}
}

// Inverse returns the transform that undoes t, or the zero Transform3 if t flattens
// space or is not finite.
func (t Transform3) Inverse() Transform3 {
	x, y, z := t.X.f64(), t.Y.f64(), t.Z.f64()
	origin := t.Origin.f64()

	// The rows of the inverse are cross products over the determinant. If that is
	// 0, they are not finite, which the last test catches.
	scale := 1 / x.dot(y.cross(z))
	a := y.cross(z).scale(scale)
	b := z.cross(x).scale(scale)
	c := x.cross(y).scale(scale)
	inverse := Transform3{
		vec3d{a.x, b.x, c.x}.f32(), vec3d{a.y, b.y, c.y}.f32(), vec3d{a.z, b.z, c.z}.f32(),
		vec3d{-a.dot(origin), -b.dot(origin), -c.dot(origin)}.f32(),
	}
	if !inverse.X.finite() || !inverse.Y.finite() || !inverse.Z.finite() || !inverse.Origin.finite() {
		return Transform3{}
	}
	return inverse
}
