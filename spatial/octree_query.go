package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// AppendInBox appends the items that overlap box. See [Index3].
func (o *Octree[T]) AppendInBox(dst []T, box geom.Box) []T {
	var p wideProbe
	p.overlap(wideBox(box))
	o.tree.search(&p, func(id int32, _ float32) { dst = append(dst, o.items[id]) })
	return dst
}

// AppendInSphere appends the items nearer than radius to center. See [Index3].
func (o *Octree[T]) AppendInSphere(dst []T, center geom.Vec3, radius float32) []T {
	var p wideProbe
	p.within(center, radius)
	o.tree.search(&p, func(id int32, _ float32) { dst = append(dst, o.items[id]) })
	return dst
}

// Raycast returns the first item that ray meets within limit. See [Index3].
func (o *Octree[T]) Raycast(ray geom.Ray3, limit float32, test HitTest[T]) (hit Hit[T], ok bool) {
	var p wideProbe
	p.cast(ray, limit)
	var best int32
	o.tree.search(&p, func(id int32, entry float32) {
		if entry > p.limit {
			return
		}
		if dist, met := test.refine(o.items[id], entry, p.limit); met && (dist < p.limit || !ok || id < best) {
			hit, ok, best, p.limit = Hit[T]{o.items[id], dist}, true, id, dist
		}
	})
	return hit, ok
}

func (t *octTree) search(p *wideProbe, visit wideVisit) {
	if t.nodes != nil && p.limit >= 0 {
		t.walk(&t.nodes[0], p, visit)
	}
}

// walk visits the items that pass p. For a ray it takes children nearest first,
// and leaves out those beyond p.limit as visit lowers it.
func (t *octTree) walk(n *octNode, p *wideProbe, visit wideVisit) {
	var keys wideRow
	for at := n.head; at != octNone; at = t.pages[at].next {
		page := &t.pages[at]
		for mask := wideTest(page.rows[:], p, &keys); mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask) & 7
			visit(page.ids[lane], keys[lane])
		}
	}
	if n.children == 0 {
		return
	}
	for mask := wideTest(t.families[n.children>>3][:], p, &keys); mask != 0; {
		lane := bits.TrailingZeros32(mask) & 7
		if p.kind == wideSweep {
			if lane = keys.lowest(mask); keys[lane] > p.limit {
				return
			}
		}
		mask &^= 1 << lane
		t.walk(&t.nodes[int(n.children)+lane], p, visit)
	}
}

// AppendInFrustum appends the items that view sees. Those of a node that is
// wholly in view are taken without a test. See [Index3].
func (o *Octree[T]) AppendInFrustum(dst []T, view geom.Frustum) []T {
	if o.tree.nodes == nil {
		return dst
	}
	return o.appendSeen(dst, &o.tree.nodes[0], &view, viewAllPlanes)
}

func (o *Octree[T]) appendSeen(dst []T, n *octNode, view *geom.Frustum, planes viewPlanes) []T {
	t := &o.tree
	var crossed viewCrossings
	for at, used := n.head, (n.count-1)&7+1; at != octNone; at, used = t.pages[at].next, 8 {
		page, mask := &t.pages[at], uint32(1)<<used-1
		if planes != 0 {
			mask = viewTest(&page.rows, view, planes, &crossed)
		}
		for ; mask != 0; mask &= mask - 1 {
			dst = append(dst, o.items[page.ids[bits.TrailingZeros32(mask)&7]])
		}
	}
	if n.children == 0 {
		return dst
	}
	for mask := viewTest(&t.families[n.children>>3], view, planes, &crossed); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		dst = o.appendSeen(dst, &t.nodes[int(n.children)+lane], view, crossed[lane])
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
