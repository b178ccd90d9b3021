package geom

// vec3d is a Vec3 in float64, in which products of a few finite float32 values
// neither overflow nor lose much to cancellation.
type vec3d struct{ x, y, z float64 }

func (v Vec3) f64() vec3d { return vec3d{float64(v.X), float64(v.Y), float64(v.Z)} }

func (v vec3d) f32() Vec3 { return Vec3{float32(v.x), float32(v.y), float32(v.z)} }

func (v vec3d) add(u vec3d) vec3d { return vec3d{v.x + u.x, v.y + u.y, v.z + u.z} }

func (v vec3d) sub(u vec3d) vec3d { return vec3d{v.x - u.x, v.y - u.y, v.z - u.z} }

func (v vec3d) scale(s float64) vec3d {
	return vec3d{float64(v.x * s), float64(v.y * s), float64(v.z * s)}
}

func (v vec3d) dot(u vec3d) float64 { return float64(v.x*u.x) + float64(v.y*u.y) + float64(v.z*u.z) }

func (v vec3d) cross(u vec3d) vec3d {
	return vec3d{
		float64(v.y*u.z) - float64(v.z*u.y),
		float64(v.z*u.x) - float64(v.x*u.z),
		float64(v.x*u.y) - float64(v.y*u.x),
	}
}

// nearestOnEdge returns the point from a to b that is nearest to p.
func nearestOnEdge(a, b, p vec3d) vec3d {
	edge := b.sub(a)
	along := p.sub(a).dot(edge)
	lengthSq := edge.dot(edge)
	switch {
	case along <= 0:
		return a
	case along >= lengthSq:
		return b
	}
	return a.add(edge.scale(along / lengthSq))
}
