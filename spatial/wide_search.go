package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// visitFunc is given each item whose box passes a query, and its key.
type visitFunc func(id int32, key float32)

// exactFunc turns the key of an item's box into the key of the item itself, which
// is no lower, or rejects the item.
type exactFunc func(id int32, key float32) (float32, bool)

// visitAll visits every item that passes q.
func (t *wideTree) visitAll(q *boxQuery, visit visitFunc) {
	if t.ready() && q.limit >= 0 {
		t.walk(0, q, visit)
	}
}

func (t *wideTree) walk(node int32, q *boxQuery, visit visitFunc) {
	var keys float8
	children := &t.children[node]
	for mask := testBoxes(t.nodeRows(node), q, &keys); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		if child := children[lane]; child > 0 {
			t.walk(child, q, visit)
		} else {
			visit(^child, keys[lane])
		}
	}
}

// visitOrdered is visitAll, but takes the lanes of each node by rising key, and
// leaves out what lies beyond q.limit as visit lowers it.
func (t *wideTree) visitOrdered(q *boxQuery, visit visitFunc) {
	if t.ready() && q.limit >= 0 {
		t.descend(q, visit)
	}
}

func (t *wideTree) walkOrdered(node int32, q *boxQuery, visit visitFunc) {
	var keys float8
	children := &t.children[node]
	for mask := testBoxes(t.nodeRows(node), q, &keys); mask != 0; {
		lane := keys.argMin(mask)
		if keys[lane] > q.limit {
			return
		}
		mask &^= 1 << lane
		if child := children[lane]; child > 0 {
			t.walkOrdered(child, q, visit)
		} else {
			visit(^child, keys[lane])
		}
	}
}

// closestHit returns the item with the least exact key, and of those the least id.
// A nil exact leaves the keys as they are.
func (t *wideTree) closestHit(q *boxQuery, exact exactFunc) (id int32, key float32, ok bool) {
	t.visitOrdered(q, func(next int32, k float32) {
		hit := true
		if exact != nil {
			k, hit = exact(next, k)
		}
		if hit && (k < q.limit || k == q.limit && (!ok || next < id)) {
			id = next
			key = k
			ok = true
			q.limit = k
		}
	})
	return id, key, ok
}

// anyHit reports whether exact accepts any item, and stops at the first.
func (t *wideTree) anyHit(q *boxQuery, exact exactFunc) (found bool) {
	t.visitOrdered(q, func(id int32, key float32) {
		key, hit := exact(id, key)
		if hit && key <= q.limit {
			found = true
			q.limit = -1 // nothing else passes, which ends the walk
		}
	})
	return found
}

// nearest visits the k first items in order. It finds them in batches that fit
// on the stack, so that it needs no memory of its own, whatever k is.
func (t *wideTree) nearest(q *boxQuery, k int, exact exactFunc, visit visitFunc) {
	var batch [64]rank
	limit := q.limit
	last := rank{key: -1} // of the batch before
	for ; k > 0; k -= len(batch) {
		want := min(k, len(batch))
		n := 0
		q.limit = limit
		t.visitOrdered(q, func(id int32, key float32) {
			key, ok := exact(id, key)
			r := rank{key, id}
			if !ok || !(key <= q.limit) || !last.before(r) {
				return
			}
			if n == want && !r.before(batch[n-1]) {
				return
			}

			// A full batch loses its last item, and from then on bounds the search.
			n = min(n+1, want)
			insertRank(batch[:n-1], r)
			if n == want {
				q.limit = batch[n-1].key
			}
		})
		for _, r := range batch[:n] {
			visit(r.id, r.key)
		}
		if n < want {
			return
		}
		last = batch[n-1]
	}
}

// visitVisible visits the items whose boxes view sees, and says which are wholly inside.
func (t *wideTree) visitVisible(view *geom.Frustum, visit func(id int32, whole bool)) {
	if t.ready() {
		t.walkVisible(0, view, allPlanes, visit)
	}
}

func (t *wideTree) walkVisible(node int32, view *geom.Frustum, planes planeMask, visit func(int32, bool)) {
	var crossed planeMask8
	for mask := cullBoxes((*boxes8)(t.nodeRows(node)), view, planes, &crossed); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		if child := t.children[node][lane]; child > 0 {
			t.walkVisible(child, view, crossed[lane], visit)
		} else {
			visit(^child, crossed[lane] == 0)
		}
	}
}

func (t *wideTree) appendNodes(dst []Node3) []Node3 {
	return t.appendNode(dst, 0, Node3{Box: t.bounds()})
}

func (t *wideTree) appendNode(dst []Node3, node int32, info Node3) []Node3 {
	if info.Box.Empty() {
		return dst
	}
	at := len(dst)
	dst = append(dst, info)
	for lane, child := range &t.children[node] {
		box := laneBox(t.nodeRows(node), lane)
		if child > 0 {
			dst = t.appendNode(dst, child, Node3{Box: box, Depth: info.Depth + 1})
		} else if !box.Empty() {
			dst[at].Items++
		}
	}
	return dst
}
