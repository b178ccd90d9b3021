package geom

import "math"

// Triangle is a flat face in space, edges included. One with a NaN or an infinity
// in it meets nothing.
type Triangle struct{ A, B, C Vec3 }

// Bounds returns the smallest box that holds t, or an empty box if t is not
// finite.
func (t Triangle) Bounds() Box {
	if !t.A.finite() || !t.B.finite() || !t.C.finite() {
		inf := float32(math.Inf(1))
		return Box{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
	}
	return Box{t.A, t.A}.Union(Box{t.B, t.B}).Union(Box{t.C, t.C})
}

// Normal returns the unit vector along (B-A)×(C-A), or zero if t has no area.
func (t Triangle) Normal() Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Unit() }

// DistSq returns the square of the distance from p to t.
func (t Triangle) DistSq(p Vec3) float32 {
	bounds := t.Bounds()
	if bounds.Empty() {
		return bounds.DistSq(p)
	}
	q := p.f64()
	corners := [4]vec3d{t.A.f64(), t.B.f64(), t.C.f64(), t.A.f64()}
	normal := corners[1].sub(corners[0]).cross(corners[2].sub(corners[0]))

	// The nearest point is on an edge, unless p is straight above or below the face.
	best := math.Inf(1)
	above := true
	for i := range 3 {
		a, b := corners[i], corners[i+1]
		d := nearestOnEdge(a, b, q).sub(q)
		best = min(best, d.dot(d))
		above = above && b.sub(a).cross(q.sub(a)).dot(normal) > 0
	}
	if above {
		height := q.sub(corners[0]).dot(normal)
		best = min(best, height*height/normal.dot(normal))
	}
	// Never reporting less than the bounds do lets a tree prune by them exactly.
	return max(float32(best), bounds.DistSq(p))
}

// Overlaps reports whether t passes through the inside of box. Touching is not
// overlapping.
func (t Triangle) Overlaps(box Box) bool {
	bounds := t.Bounds()
	if !bounds.Overlaps(box) {
		return false
	}
	// Cutting the box down to well outside t makes an infinite one finite.
	lo, hi := bounds.Min.f64(), bounds.Max.f64()
	size := hi.sub(lo)
	margin := size.x + size.y + size.z
	lo = vec3d{max(lo.x-margin, float64(box.Min.X)), max(lo.y-margin, float64(box.Min.Y)), max(lo.z-margin, float64(box.Min.Z))}
	hi = vec3d{min(hi.x+margin, float64(box.Max.X)), min(hi.y+margin, float64(box.Max.Y)), min(hi.z+margin, float64(box.Max.Z))}

	// A separating axis test, about the centre of the box. The bounds have tested
	// x, y and z. That leaves each edge crossed with each of those, and the normal.
	center := lo.add(hi).scale(0.5)
	half := hi.sub(lo).scale(0.5)
	a, b, c := t.A.f64().sub(center), t.B.f64().sub(center), t.C.f64().sub(center)
	separates := func(axis vec3d) bool {
		radius := half.dot(vec3d{math.Abs(axis.x), math.Abs(axis.y), math.Abs(axis.z)})
		p, q, r := axis.dot(a), axis.dot(b), axis.dot(c)
		return axis != vec3d{} && (min(p, q, r) >= radius || max(p, q, r) <= -radius)
	}
	for _, e := range [...]vec3d{b.sub(a), c.sub(b), a.sub(c)} {
		if separates(vec3d{0, -e.z, e.y}) || separates(vec3d{e.z, 0, -e.x}) || separates(vec3d{-e.y, e.x, 0}) {
			return false
		}
	}
	return !separates(b.sub(a).cross(c.sub(a)))
}

// HitTriangle returns the distance, from 0 to limit, at which r meets t, from
// either side. No ray slips between triangles that share an edge or a corner. A
// ray in the plane of t, and a triangle without area, give no hit.
func (r Ray3) HitTriangle(t Triangle, limit float32) (dist float32, ok bool) {
	// Seen along the ray, the triangle must cover the origin. Each corner is
	// projected on its own, so neighbours agree on the side of a shared edge.
	origin := r.Origin.f64()
	dir := r.Dir.f64()
	a, b, c := t.A.f64().sub(origin), t.B.f64().sub(origin), t.C.f64().sub(origin)

	// Make the ray's longest axis z, and then shear the ray onto that axis.
	x, y, z := math.Abs(dir.x), math.Abs(dir.y), math.Abs(dir.z)
	if x > y && x > z {
		a, b, c = a.yzx(), b.yzx(), c.yzx()
		dir = dir.yzx()
	} else if y > z {
		a, b, c = a.zxy(), b.zxy(), c.zxy()
		dir = dir.zxy()
	}
	a, b, c = a.shear(dir), b.shear(dir), c.shear(dir)

	// These are barycentric coordinates, not yet divided by their sum. They have
	// one sign inside the triangle, and weigh the depths of its corners.
	u, v, w := b.crossXY(c), c.crossXY(a), a.crossXY(b)
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return 0, false
	}
	dist = float32(vec3d{u, v, w}.dot(vec3d{a.z, b.z, c.z}) / ((u + v + w) * dir.z))
	if !(dist >= 0 && dist <= min(limit, math.MaxFloat32)) {
		return 0, false
	}
	// Never reporting a hit before the bounds lets a tree prune by them exactly.
	entry, ok := r.HitBox(t.Bounds(), limit)
	if !ok {
		return 0, false
	}
	return max(dist, entry), true
}

// yzx and zxy permute the axes, keeping their handedness.
func (v vec3d) yzx() vec3d { return vec3d{v.y, v.z, v.x} }
func (v vec3d) zxy() vec3d { return vec3d{v.z, v.x, v.y} }

// shear skews v so that dir points along z, and scales x and y by dir.z.
func (v vec3d) shear(dir vec3d) vec3d {
	return vec3d{float64(v.x*dir.z) - float64(dir.x*v.z), float64(v.y*dir.z) - float64(dir.y*v.z), v.z}
}

// crossXY returns the cross product of v and u in the x-y plane.
func (v vec3d) crossXY(u vec3d) float64 { return float64(v.x*u.y) - float64(v.y*u.x) }
