package spatial

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Mesh is a bounding volume hierarchy over triangles. Its items are their
// numbers, so a hit names the triangle. Queries test the triangles themselves,
// with the methods of [geom.Triangle], and may run on several goroutines while
// nothing is changed.
//
// To deform a mesh, move its triangles and call Update: a query between the two
// panics. To move it as a whole, place it in [Instances].
type Mesh struct {
	tree      wideTree
	triangles []geom.Triangle
}

var _ Index3[int] = (*Mesh)(nil)

// NewMesh builds a mesh over a copy of triangles.
func NewMesh(triangles []geom.Triangle) *Mesh {
	m := &Mesh{
		tree:      wideTree{axes: 3, boxes: make([]geom.Box, len(triangles))},
		triangles: slices.Clone(triangles),
	}
	for i, t := range triangles {
		m.tree.boxes[i] = t.Bounds()
	}
	m.tree.build()
	m.tree.refs = nil // most meshes are never built again
	return m
}

// Len returns the number of triangles.
func (m *Mesh) Len() int { return len(m.triangles) }

// Triangle returns triangle i. It panics if there is none.
func (m *Mesh) Triangle(i int) geom.Triangle {
	m.check(i)
	return m.triangles[i]
}

// Move replaces triangle i. It panics if there is none.
func (m *Mesh) Move(i int, t geom.Triangle) {
	m.check(i)
	m.triangles[i] = t
	m.tree.set(i, t.Bounds())
}

func (m *Mesh) check(i int) {
	if i < 0 || i >= len(m.triangles) {
		panic(fmt.Sprintf("spatial: a Mesh of %d triangles has no triangle %d", len(m.triangles), i))
	}
}

// Update is [BVH.Update].
func (m *Mesh) Update() (built bool) { return m.tree.update() }

// Refit is [BVH.Refit].
func (m *Mesh) Refit() { m.tree.refit() }

// Build is [BVH.Build].
func (m *Mesh) Build() { m.tree.build() }

// Decay is [BVH.Decay].
func (m *Mesh) Decay() float32 { return m.tree.decay() }

// Bounds returns the smallest box that holds every finite triangle.
func (m *Mesh) Bounds() geom.Box { return m.tree.bounds() }

// AppendInBox appends the triangles that pass through box.
func (m *Mesh) AppendInBox(dst []int, box geom.Box) []int {
	var q boxQuery
	q.setOverlap(normalizeBox(box))
	m.tree.visitAll(&q, func(id int32, _ float32) {
		if m.triangles[id].Overlaps(box) {
			dst = append(dst, int(id))
		}
	})
	return dst
}

// AppendInSphere appends the triangles nearer than radius to center.
func (m *Mesh) AppendInSphere(dst []int, center geom.Vec3, radius float32) []int {
	var q boxQuery
	q.setWithin(center, radius)
	m.tree.visitAll(&q, func(id int32, _ float32) {
		if m.triangles[id].DistSq(center) <= q.limit {
			dst = append(dst, int(id))
		}
	})
	return dst
}

// AppendInFrustum appends the triangles that view sees.
func (m *Mesh) AppendInFrustum(dst []int, view geom.Frustum) []int {
	m.tree.visitVisible(&view, func(id int32, whole bool) {
		if whole || view.SeesTriangle(m.triangles[id]) {
			dst = append(dst, int(id))
		}
	})
	return dst
}

// Raycast returns the first triangle that ray meets within limit, from either
// side, by [geom.Ray3.HitTriangle] and then by test, which may be nil.
func (m *Mesh) Raycast(ray geom.Ray3, limit float32, test HitTest[int]) (Hit[int], bool) {
	var q boxQuery
	q.setRay(ray, limit)
	id, dist, ok := m.tree.closestHit(&q, func(id int32, _ float32) (float32, bool) {
		return m.exactHit(id, ray, q.limit, test)
	})
	return Hit[int]{int(id), dist}, ok
}

// AnyHit reports whether Raycast would find a triangle, but stops at the first
// that it comes across.
func (m *Mesh) AnyHit(ray geom.Ray3, limit float32, test HitTest[int]) bool {
	var q boxQuery
	q.setRay(ray, limit)
	return m.tree.anyHit(&q, func(id int32, _ float32) (float32, bool) {
		return m.exactHit(id, ray, q.limit, test)
	})
}

func (m *Mesh) exactHit(id int32, ray geom.Ray3, limit float32, test HitTest[int]) (float32, bool) {
	dist, ok := ray.HitTriangle(m.triangles[id], limit)
	if !ok {
		return 0, false
	}
	return test.refine(int(id), dist, limit)
}
