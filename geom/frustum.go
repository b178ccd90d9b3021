package geom

// Plane divides space. A point p is inside when Normal·p + Offset is 0 or more.
type Plane struct {
	Normal Vec3
	Offset float32
}

// Height returns how far inside the plane p is, in lengths of 1/|Normal|.
func (pl Plane) Height(p Vec3) float32 { return pl.Normal.Dot(p) + pl.Offset }

// Frustum is the space inside six planes, such as what a camera sees. One with a
// NaN in it sees nothing.
type Frustum [6]Plane

// Perspective returns what a camera sees from the distance near to the distance
// far, which may be infinite. The camera, which must not be scaled, looks along
// its z axis; fov is the angle from the top of the view to the bottom, and aspect
// is width over height.
func Perspective(camera Transform3, fov, aspect, near, far float32) Frustum {
	sin, cos := SinCos(fov / 2)
	sinX := float32(sin * aspect)
	plane := func(normal Vec3, offset float32) Plane {
		n := camera.Vector(normal.Unit())
		return Plane{n, offset - n.Dot(camera.Origin)}
	}
	return Frustum{
		plane(Vec3{cos, 0, sinX}, 0), plane(Vec3{-cos, 0, sinX}, 0),
		plane(Vec3{0, cos, sin}, 0), plane(Vec3{0, -cos, sin}, 0),
		plane(Vec3{Z: 1}, -near), plane(Vec3{Z: -1}, far),
	}
}

// Sees reports whether box is not empty, and not wholly outside any one plane. It
// never misses a box in view, but may accept one just past an edge of f.
func (f Frustum) Sees(box Box) bool {
	for _, pl := range f {
		// Test the corner that is furthest inside the plane. A NaN fails.
		n := pl.Normal
		top := support(n.X, box.Min.X, box.Max.X) + support(n.Y, box.Min.Y, box.Max.Y) + support(n.Z, box.Min.Z, box.Max.Z)
		if !(top+pl.Offset >= 0) {
			return false
		}
	}
	return !box.Empty()
}

// SeesTriangle is [Frustum.Sees] for a triangle.
func (f Frustum) SeesTriangle(t Triangle) bool {
	for _, pl := range f {
		if !(pl.Height(t.A) >= 0 || pl.Height(t.B) >= 0 || pl.Height(t.C) >= 0) {
			return false
		}
	}
	return !t.Bounds().Empty()
}

// support returns the greatest value of n·x for x from lo to hi. For an n of 0
// it skips the product, which would be NaN if the range were infinite.
func support(n, lo, hi float32) float32 {
	switch {
	case n > 0:
		return float32(n * hi)
	case n < 0:
		return float32(n * lo)
	}
	return n
}
