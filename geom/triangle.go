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
	q, corners := p.wide(), [4]wide3{t.A.wide(), t.B.wide(), t.C.wide(), t.A.wide()}
	normal := corners[1].sub(corners[0]).cross(corners[2].sub(corners[0]))
	best, above := math.Inf(1), true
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
	return max(float32(best), bounds.DistSq(p))
}

// Overlaps reports whether t passes through the inside of box. Touching is not
// overlapping.
func (t Triangle) Overlaps(box Box) bool {
	bounds := t.Bounds()
	if !bounds.Overlaps(box) {
		return false
	}
	// Cutting the box down to well outside t makes an endless one finite.
	lo, hi := bounds.Min.wide(), bounds.Max.wide()
	size := hi.sub(lo)
	margin := size.x + size.y + size.z
	lo = wide3{max(lo.x-margin, float64(box.Min.X)), max(lo.y-margin, float64(box.Min.Y)), max(lo.z-margin, float64(box.Min.Z))}
	hi = wide3{min(hi.x+margin, float64(box.Max.X)), min(hi.y+margin, float64(box.Max.Y)), min(hi.z+margin, float64(box.Max.Z))}
	center, half := lo.add(hi).scale(0.5), hi.sub(lo).scale(0.5)
	a, b, c := t.A.wide().sub(center), t.B.wide().sub(center), t.C.wide().sub(center)
	separates := func(axis wide3) bool {
		reach := half.dot(wide3{math.Abs(axis.x), math.Abs(axis.y), math.Abs(axis.z)})
		p, q, r := axis.dot(a), axis.dot(b), axis.dot(c)
		return axis != wide3{} && (min(p, q, r) >= reach || max(p, q, r) <= -reach)
	}
	for _, e := range [...]wide3{b.sub(a), c.sub(b), a.sub(c)} {
		if separates(wide3{0, -e.z, e.y}) || separates(wide3{e.z, 0, -e.x}) || separates(wide3{-e.y, e.x, 0}) {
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
	origin, dir := r.Origin.wide(), r.Dir.wide()
	a, b, c := t.A.wide().sub(origin), t.B.wide().sub(origin), t.C.wide().sub(origin)
	if x, y, z := math.Abs(dir.x), math.Abs(dir.y), math.Abs(dir.z); x > y && x > z {
		a, b, c, dir = a.roll(), b.roll(), c.roll(), dir.roll()
	} else if y > z {
		a, b, c, dir = a.roll().roll(), b.roll().roll(), c.roll().roll(), dir.roll().roll()
	}
	a, b, c = a.along(dir), b.along(dir), c.along(dir)
	u, v, w := b.turn(c), c.turn(a), a.turn(b)
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) {
		return 0, false
	}
	dist = float32(wide3{u, v, w}.dot(wide3{a.z, b.z, c.z}) / ((u + v + w) * dir.z))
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

// roll renames the axes so that x becomes z.
func (v wide3) roll() wide3 { return wide3{v.y, v.z, v.x} }

// along shears v so that dir points along z, and scales x and y by dir.z.
func (v wide3) along(dir wide3) wide3 {
	return wide3{float64(v.x*dir.z) - float64(dir.x*v.z), float64(v.y*dir.z) - float64(dir.y*v.z), v.z}
}

// turn returns the cross product of v and u in the x-y plane.
func (v wide3) turn(u wide3) float64 { return float64(v.x*u.y) - float64(v.y*u.x) }
