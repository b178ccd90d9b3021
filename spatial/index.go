package spatial

import "github.com/shoal/shoal/geom"

// Index is what every 2D tree can be asked. Each answer is the one that testing
// every item with the named method of package geom would give, so an item or a
// query with a NaN in it finds nothing.
//
// Unless a method says otherwise, the order of its results follows the shape of
// the tree: the same calls give the same order, but a tree that reached the same
// contents by other calls may give another.
//
// Only this package implements it, so that it can gain methods.
type Index[T any] interface {
	// Len returns the number of items.
	Len() int

	// AppendInRect appends the items that overlap box, by [geom.Rect.Overlaps].
	// Touching is not overlapping.
	AppendInRect(dst []T, box geom.Rect) []T

	// AppendInCircle appends the items whose [geom.Rect.DistSq] from center is
	// below radius squared. A radius of 0 or less finds nothing.
	AppendInCircle(dst []T, center geom.Vec2, radius float32) []T

	// AppendNearest appends the k items nearest to p, nearest first, of those
	// that AppendInCircle would find and that keep accepts. The radius may be
	// infinite, and keep may be nil. Of equally near items, the one with the
	// lower id comes first.
	AppendNearest(dst []Hit[T], p geom.Vec2, k int, radius float32, keep func(T) bool) []Hit[T]

	// Raycast returns the first item that ray meets within limit, by
	// [geom.Ray.HitRect] and then by test, which may be nil. Of items met at the
	// same distance, it returns the one with the lower id.
	Raycast(ray geom.Ray, limit float32, test HitTest[T]) (Hit[T], bool)

	sealed()
}

// Index3 is what every 3D tree can be asked. What [Index] says of answers and
// their order holds here too.
type Index3[T any] interface {
	// Len returns the number of items.
	Len() int

	// AppendInBox appends the items that overlap box, by [geom.Box.Overlaps].
	AppendInBox(dst []T, box geom.Box) []T

	// AppendInSphere appends the items whose [geom.Box.DistSq] from center is
	// below radius squared. A radius of 0 or less finds nothing.
	AppendInSphere(dst []T, center geom.Vec3, radius float32) []T

	// AppendInFrustum appends the items that [geom.Frustum.Sees].
	AppendInFrustum(dst []T, view geom.Frustum) []T

	// Raycast returns the first item that ray meets within limit, by
	// [geom.Ray3.HitBox] and then by test, which may be nil. Of items met at the
	// same distance, it returns the one with the lower id.
	Raycast(ray geom.Ray3, limit float32, test HitTest[T]) (Hit[T], bool)

	sealed()
}

// Hit is an item and how far away it is.
type Hit[T any] struct {
	Item T
	// Dist is the distance from a point, or the distance along a ray in lengths
	// of its Dir.
	Dist float32
}

// HitTest filters or refines the hits of a ray. It is called, in no promised
// order, for items that the ray meets at the distance entry and that might be
// the answer. A filter returns entry and whether the item counts. An exact test
// returns the distance to the item's true shape: one below entry counts as
// entry, and one above the query's limit, or NaN, as a miss.
type HitTest[T any] func(item T, entry float32) (dist float32, ok bool)

// refine applies the contract of a HitTest, which may be nil.
func (test HitTest[T]) refine(item T, entry, limit float32) (float32, bool) {
	if test == nil {
		return entry, entry <= limit
	}
	dist, ok := test(item, entry)
	if dist <= entry {
		dist = entry
	}
	return dist, ok && dist <= limit
}

// Node3 is a node of a 3D tree, for drawing.
type Node3 struct {
	Box geom.Box
	// Depth is 0 for the root.
	Depth int
	// Items counts the items in the node itself, not those below it.
	Items int
}

func (*BVH[T]) sealed()       {}
func (*Quadtree[T]) sealed()  {}
func (*BVH3[T]) sealed()      {}
func (*Octree[T]) sealed()    {}
func (*Mesh) sealed()         {}
func (*Instances[T]) sealed() {}
