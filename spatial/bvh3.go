package spatial

import "github.com/shoal/shoal/geom"

// BVH3 is a bounding volume hierarchy over 3D boxes. It is used as a [BVH] is:
// change it, call Update, and then query it. Its zero value is empty and ready.
type BVH3[T any] struct{ wideSet[T] }

var _ Index3[int] = (*BVH3[int])(nil)

// Add adds a box, and returns its id. Ids count up from 0, but those of removed
// items are used first.
func (b *BVH3[T]) Add(box geom.Box, item T) (id int) { return b.add(3, normalizeBox(box), item) }

// Move gives an item a new box. It panics if no item has that id.
func (b *BVH3[T]) Move(id int, box geom.Box) { b.move(id, normalizeBox(box)) }

// AppendInBox appends the items that overlap box. See [Index3].
func (b *BVH3[T]) AppendInBox(dst []T, box geom.Box) []T {
	var q boxQuery
	q.setOverlap(normalizeBox(box))
	b.tree.visitAll(&q, func(id int32, _ float32) { dst = append(dst, b.items[id]) })
	return dst
}

// AppendInSphere appends the items nearer than radius to center. See [Index3].
func (b *BVH3[T]) AppendInSphere(dst []T, center geom.Vec3, radius float32) []T {
	var q boxQuery
	q.setWithin(center, radius)
	b.tree.visitAll(&q, func(id int32, _ float32) { dst = append(dst, b.items[id]) })
	return dst
}

// AppendInFrustum appends the items that view sees. See [Index3].
func (b *BVH3[T]) AppendInFrustum(dst []T, view geom.Frustum) []T {
	b.tree.visitVisible(&view, func(id int32, _ bool) { dst = append(dst, b.items[id]) })
	return dst
}

// Raycast returns the first item that ray meets within limit. See [Index3].
func (b *BVH3[T]) Raycast(ray geom.Ray3, limit float32, test HitTest[T]) (Hit[T], bool) {
	var q boxQuery
	q.setRay(ray, limit)
	return b.closestHit(&q, func(id int32, entry float32) (float32, bool) {
		return test.refine(b.items[id], entry, q.limit)
	})
}

// AnyHit reports whether Raycast would find an item, but stops at the first that
// it comes across.
func (b *BVH3[T]) AnyHit(ray geom.Ray3, limit float32, test HitTest[T]) bool {
	var q boxQuery
	q.setRay(ray, limit)
	return b.tree.anyHit(&q, func(id int32, entry float32) (float32, bool) {
		return test.refine(b.items[id], entry, q.limit)
	})
}

// AppendNodes appends the box of each node that holds anything, parents first,
// for drawing. The root has depth 0.
func (b *BVH3[T]) AppendNodes(dst []Node3) []Node3 { return b.tree.appendNodes(dst) }
