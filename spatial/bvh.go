package spatial

import "github.com/shoal/shoal/geom"

// BVH is a bounding volume hierarchy over 2D boxes and segments. It suits what
// mostly stands still, such as a level's walls, and is the quickest index for
// rays and swept boxes. It needs no bounds, and its zero value is empty and ready.
//
// Add, move and remove items, and then call Update: a query between the two
// panics. Moving and removing cost a refit, which touches only the nodes above
// the item. Adding costs a build, unless the item takes a removed one's id.
//
// For a segment, queries use the methods of [geom.Segment] in place of those that
// [Index] names. They may run on several goroutines while nothing is changed.
type BVH[T any] struct {
	wideSet[T]
	// segments is indexed by id. The entry of a box is zero, or past the end.
	segments []bvhSegment
}

// bvhSegment says which diagonal of its box an item is, if any.
type bvhSegment uint8

const (
	bvhIsSegment bvhSegment = 1 << iota
	bvhFlipX
	bvhFlipY
)

var _ Index[int] = (*BVH[int])(nil)

// Add adds a box, and returns its id. Ids count up from 0, but those of removed
// items are used first.
func (b *BVH[T]) Add(box geom.Rect, item T) (id int) {
	id = b.add(2, rectToBox(box), item)
	b.setSegment(id, 0)
	return id
}

// AddSegment is Add for a segment.
func (b *BVH[T]) AddSegment(s geom.Segment, item T) (id int) {
	id = b.Add(geom.Rect{}, item)
	b.MoveSegment(id, s)
	return id
}

// Move makes an item the given box. It panics if no item has that id.
func (b *BVH[T]) Move(id int, box geom.Rect) {
	b.move(id, rectToBox(box))
	b.setSegment(id, 0)
}

// MoveSegment makes an item the given segment. It panics if no item has that id.
func (b *BVH[T]) MoveSegment(id int, s geom.Segment) {
	box := rectToBox(s.Bounds())
	if !isFinite(box.Min) || !isFinite(box.Max) {
		box = emptyBox()
	}
	b.move(id, box)
	kind := bvhIsSegment
	if s.B.X < s.A.X {
		kind |= bvhFlipX
	}
	if s.B.Y < s.A.Y {
		kind |= bvhFlipY
	}
	b.setSegment(id, kind)
}

func (b *BVH[T]) setSegment(id int, kind bvhSegment) {
	for kind != 0 && len(b.segments) <= id {
		b.segments = append(b.segments, 0)
	}
	if id < len(b.segments) {
		b.segments[id] = kind
	}
}

func (b *BVH[T]) isSegment(id int32) bool { return int(id) < len(b.segments) && b.segments[id] != 0 }

func (b *BVH[T]) segment(id int32) geom.Segment {
	box := boxToRect(b.tree.boxes[id])
	s := geom.Segment{A: box.Min, B: box.Max}
	if b.segments[id]&bvhFlipX != 0 {
		s.A.X, s.B.X = s.B.X, s.A.X
	}
	if b.segments[id]&bvhFlipY != 0 {
		s.A.Y, s.B.Y = s.B.Y, s.A.Y
	}
	return s
}

// AppendInRect appends the items that overlap box. See [Index].
func (b *BVH[T]) AppendInRect(dst []T, box geom.Rect) []T {
	var q boxQuery
	q.setOverlap(rectToBox(box))
	b.tree.visitAll(&q, func(id int32, _ float32) {
		if !b.isSegment(id) || b.segment(id).Overlaps(box) {
			dst = append(dst, b.items[id])
		}
	})
	return dst
}

// AppendInCircle appends the items nearer than radius to center. See [Index].
func (b *BVH[T]) AppendInCircle(dst []T, center geom.Vec2, radius float32) []T {
	var q boxQuery
	q.setWithin(geom.Vec3{X: center.X, Y: center.Y}, radius)
	b.tree.visitAll(&q, func(id int32, _ float32) {
		if !b.isSegment(id) || b.segment(id).DistSq(center) <= q.limit {
			dst = append(dst, b.items[id])
		}
	})
	return dst
}

// AppendNearest appends the k items nearest to point, nearest first. See [Index].
func (b *BVH[T]) AppendNearest(dst []Hit[T], point geom.Vec2, k int, radius float32, keep func(T) bool) []Hit[T] {
	var q boxQuery
	q.setWithin(geom.Vec3{X: point.X, Y: point.Y}, radius)
	exact := func(id int32, distSq float32) (float32, bool) {
		if b.isSegment(id) {
			distSq = b.segment(id).DistSq(point)
		}
		return distSq, distSq <= q.limit && (keep == nil || keep(b.items[id]))
	}
	b.tree.nearest(&q, k, exact, func(id int32, distSq float32) {
		dst = append(dst, Hit[T]{b.items[id], geom.Sqrt(distSq)})
	})
	return dst
}

// Raycast returns the first item that ray meets within limit. See [Index].
func (b *BVH[T]) Raycast(ray geom.Ray, limit float32, test HitTest[T]) (Hit[T], bool) {
	return b.Sweep(geom.Rect{Min: ray.Origin, Max: ray.Origin}, ray.Dir, limit, test)
}

// Sweep is Raycast for a box that moves up to limit times dir, by
// [geom.Rect.Sweep]. Touching counts: to slide along a wall, pass a test that
// rejects it.
func (b *BVH[T]) Sweep(box geom.Rect, dir geom.Vec2, limit float32, test HitTest[T]) (Hit[T], bool) {
	var q boxQuery
	q.setSweep(box, dir, limit)
	if test == nil && len(b.segments) == 0 {
		return b.closestHit(&q, nil)
	}
	return b.closestHit(&q, func(id int32, entry float32) (float32, bool) {
		return b.exactHit(id, entry, box, dir, q.limit, test)
	})
}

// AnyHit reports whether Raycast would find an item, but stops at the first that
// it comes across. It suits lines of sight.
func (b *BVH[T]) AnyHit(ray geom.Ray, limit float32, test HitTest[T]) bool {
	var q boxQuery
	start := geom.Rect{Min: ray.Origin, Max: ray.Origin}
	q.setSweep(start, ray.Dir, limit)
	return b.tree.anyHit(&q, func(id int32, entry float32) (float32, bool) {
		return b.exactHit(id, entry, start, ray.Dir, q.limit, test)
	})
}

// AppendSwept appends every item that box touches as it moves up to limit times
// dir, in the order of the tree. With a box of no size, these are a ray's hits.
func (b *BVH[T]) AppendSwept(dst []Hit[T], box geom.Rect, dir geom.Vec2, limit float32) []Hit[T] {
	var q boxQuery
	q.setSweep(box, dir, limit)
	b.tree.visitAll(&q, func(id int32, entry float32) {
		if dist, ok := b.exactHit(id, entry, box, dir, q.limit, nil); ok {
			dst = append(dst, Hit[T]{b.items[id], dist})
		}
	})
	return dst
}

// exactHit finishes a sweep against an item whose bounds it enters at entry.
func (b *BVH[T]) exactHit(id int32, entry float32, box geom.Rect, dir geom.Vec2, limit float32, test HitTest[T]) (float32, bool) {
	if b.isSegment(id) {
		var ok bool
		entry, ok = box.SweepSegment(dir, b.segment(id), limit)
		if !ok {
			return 0, false
		}
	}
	return test.refine(b.items[id], entry, limit)
}

// AppendNodes appends the box of each node that overlaps view, parents first,
// for drawing.
func (b *BVH[T]) AppendNodes(dst []geom.Rect, view geom.Rect) []geom.Rect {
	return b.appendOutlines(dst, 0, boxToRect(b.tree.bounds()), view)
}

func (b *BVH[T]) appendOutlines(dst []geom.Rect, node int32, box, view geom.Rect) []geom.Rect {
	if !box.Overlaps(view) {
		return dst
	}
	dst = append(dst, box)
	for lane, child := range &b.tree.children[node] {
		if child > 0 {
			childBox := laneBox(b.tree.nodeRows(node), lane)
			dst = b.appendOutlines(dst, child, boxToRect(childBox), view)
		}
	}
	return dst
}
