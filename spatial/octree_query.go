package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// AppendInBox appends the items that overlap box. See [Index3].
func (o *Octree[T]) AppendInBox(dst []T, box geom.Box) []T {
	var q boxQuery
	q.setOverlap(normalizeBox(box))
	o.tree.search(&q, func(id int32, _ float32) { dst = append(dst, o.items[id]) })
	return dst
}

// AppendInSphere appends the items nearer than radius to center. See [Index3].
func (o *Octree[T]) AppendInSphere(dst []T, center geom.Vec3, radius float32) []T {
	var q boxQuery
	q.setWithin(center, radius)
	o.tree.search(&q, func(id int32, _ float32) { dst = append(dst, o.items[id]) })
	return dst
}

// Raycast returns the first item that ray meets within limit. See [Index3].
func (o *Octree[T]) Raycast(ray geom.Ray3, limit float32, test HitTest[T]) (hit Hit[T], ok bool) {
	var q boxQuery
	q.setRay(ray, limit)
	var best int32
	o.tree.search(&q, func(id int32, entry float32) {
		if entry > q.limit {
			return
		}
		dist, met := test.refine(o.items[id], entry, q.limit)
		if met && (dist < q.limit || !ok || id < best) {
			hit = Hit[T]{o.items[id], dist}
			ok = true
			best = id
			q.limit = dist
		}
	})
	return hit, ok
}

func (t *octTree) search(q *boxQuery, visit visitFunc) {
	if t.nodes != nil && q.limit >= 0 {
		t.walk(&t.nodes[0], q, visit)
	}
}

// walk visits the items that pass q. For a ray it takes children nearest first,
// and leaves out those beyond q.limit as visit lowers it.
func (t *octTree) walk(n *octNode, q *boxQuery, visit visitFunc) {
	var keys float8
	for at := n.head; at != octNone; at = t.pages[at].next {
		page := &t.pages[at]
		for mask := testBoxes(page.rows[:], q, &keys); mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask) & 7
			visit(page.ids[lane], keys[lane])
		}
	}
	if n.children == 0 {
		return
	}
	for mask := testBoxes(t.blocks[n.children>>3][:], q, &keys); mask != 0; {
		lane := bits.TrailingZeros32(mask) & 7
		if q.kind == sweepQuery {
			lane = keys.argMin(mask)
			if keys[lane] > q.limit {
				return
			}
		}
		mask &^= 1 << lane
		t.walk(&t.nodes[int(n.children)+lane], q, visit)
	}
}

// AppendInFrustum appends the items that view sees. Those of a node that is
// wholly in view are taken without a test. See [Index3].
func (o *Octree[T]) AppendInFrustum(dst []T, view geom.Frustum) []T {
	if o.tree.nodes == nil {
		return dst
	}
	return o.appendVisible(dst, &o.tree.nodes[0], &view, allPlanes)
}

// appendVisible appends the items in and below n that are inside the given planes.
// The node is known to be wholly inside the others.
func (o *Octree[T]) appendVisible(dst []T, n *octNode, view *geom.Frustum, planes planeMask) []T {
	t := &o.tree
	var crossed planeMask8
	used := (n.count-1)&7 + 1
	for at := n.head; at != octNone; at = t.pages[at].next {
		page := &t.pages[at]
		mask := uint32(1)<<used - 1
		used = 8 // every page but the first is full
		if planes != 0 {
			mask = cullBoxes(&page.rows, view, planes, &crossed)
		}
		for ; mask != 0; mask &= mask - 1 {
			dst = append(dst, o.items[page.ids[bits.TrailingZeros32(mask)&7]])
		}
	}
	if n.children == 0 {
		return dst
	}
	for mask := cullBoxes(&t.blocks[n.children>>3], view, planes, &crossed); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		dst = o.appendVisible(dst, &t.nodes[int(n.children)+lane], view, crossed[lane])
	}
	return dst
}

// AppendNodes appends the cell of each node with items in or below it, parents
// first, for drawing.
func (o *Octree[T]) AppendNodes(dst []Node3) []Node3 {
	if o.tree.nodes == nil {
		return dst
	}
	return o.tree.appendNodes(dst, 0)
}

func (t *octTree) appendNodes(dst []Node3, node int32) []Node3 {
	n := &t.nodes[node]
	if n.total == 0 {
		return dst
	}
	dst = append(dst, Node3{Box: n.cell, Depth: int(n.depth), Items: int(n.count)})
	for i := int32(0); i < 8 && n.children != 0; i++ {
		dst = t.appendNodes(dst, n.children+i)
	}
	return dst
}
