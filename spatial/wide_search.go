package spatial

import (
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// wideVisit is given each item whose box passes a probe, and its key.
type wideVisit func(id int32, key float32)

// wideExact turns the key of an item's box into the key of the item itself, which
// is no lower, or rejects the item.
type wideExact func(id int32, key float32) (float32, bool)

// all visits every item that passes p.
func (t *wideTree) all(p *wideProbe, visit wideVisit) {
	if t.ready() && p.limit >= 0 {
		t.walk(0, p, visit)
	}
}

func (t *wideTree) walk(node int32, p *wideProbe, visit wideVisit) {
	var keys wideRow
	kids := &t.kids[node]
	for mask := wideTest(t.nodeRows(node), p, &keys); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		if kid := kids[lane]; kid > 0 {
			t.walk(kid, p, visit)
		} else {
			visit(^kid, keys[lane])
		}
	}
}

// ordered is all, but takes the lanes of each node by rising key, and leaves out
// what lies beyond p.limit as visit lowers it.
func (t *wideTree) ordered(p *wideProbe, visit wideVisit) {
	if t.ready() && p.limit >= 0 {
		t.descend(p, visit)
	}
}

func (t *wideTree) walkOrdered(node int32, p *wideProbe, visit wideVisit) {
	var keys wideRow
	kids := &t.kids[node]
	for mask := wideTest(t.nodeRows(node), p, &keys); mask != 0; {
		lane := keys.lowest(mask)
		if keys[lane] > p.limit {
			return
		}
		mask &^= 1 << lane
		if kid := kids[lane]; kid > 0 {
			t.walkOrdered(kid, p, visit)
		} else {
			visit(^kid, keys[lane])
		}
	}
}

// lowest returns the lane of mask with the least key.
func (r *wideRow) lowest(mask uint32) int {
	best := bits.TrailingZeros32(mask) & 7
	for mask &= mask - 1; mask != 0; mask &= mask - 1 {
		if lane := bits.TrailingZeros32(mask) & 7; r[lane] < r[best&7] {
			best = lane
		}
	}
	return best & 7
}

// first returns the item with the least exact key, and of those the least id.
// A nil exact leaves the keys as they are.
func (t *wideTree) first(p *wideProbe, exact wideExact) (id int32, key float32, ok bool) {
	t.ordered(p, func(next int32, k float32) {
		hit := true
		if exact != nil {
			k, hit = exact(next, k)
		}
		if hit && (k < p.limit || k == p.limit && (!ok || next < id)) {
			id, key, ok, p.limit = next, k, true, k
		}
	})
	return id, key, ok
}

// some reports whether exact accepts any item, and stops at the first.
func (t *wideTree) some(p *wideProbe, exact wideExact) (found bool) {
	t.ordered(p, func(id int32, key float32) {
		if key, hit := exact(id, key); hit && key <= p.limit {
			found, p.limit = true, -1
		}
	})
	return found
}

// wideRank is an item's place among the nearest.
type wideRank struct {
	key float32
	id  int32
}

func (r wideRank) before(s wideRank) bool { return r.key < s.key || r.key == s.key && r.id < s.id }

// nearest visits the k first items in order. It finds them in batches that fit
// on the stack, so that it needs no memory of its own, whatever k is.
func (t *wideTree) nearest(p *wideProbe, k int, exact wideExact, visit wideVisit) {
	var batch [64]wideRank
	for limit, last := p.limit, (wideRank{key: -1}); k > 0; k -= len(batch) {
		want, n := min(k, len(batch)), 0
		p.limit = limit
		t.ordered(p, func(id int32, key float32) {
			key, ok := exact(id, key)
			r := wideRank{key, id}
			if !ok || !(key <= p.limit) || !last.before(r) || n == want && !r.before(batch[n-1]) {
				return
			}
			n = min(n+1, want)
			i := n - 1
			for ; i > 0 && r.before(batch[i-1]); i-- {
				batch[i] = batch[i-1]
			}
			batch[i] = r
			if n == want {
				p.limit = batch[n-1].key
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

// seen visits the items whose boxes view sees, and says which are wholly inside.
func (t *wideTree) seen(view *geom.Frustum, visit func(id int32, whole bool)) {
	if t.ready() {
		t.walkSeen(0, view, viewAllPlanes, visit)
	}
}

func (t *wideTree) walkSeen(node int32, view *geom.Frustum, planes viewPlanes, visit func(int32, bool)) {
	var crossed viewCrossings
	for mask := viewTest((*wideRows)(t.nodeRows(node)), view, planes, &crossed); mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask) & 7
		if kid := t.kids[node][lane]; kid > 0 {
			t.walkSeen(kid, view, crossed[lane], visit)
		} else {
			visit(^kid, crossed[lane] == 0)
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
	for lane, kid := range &t.kids[node] {
		if box := wideLane(t.nodeRows(node), lane); kid > 0 {
			dst = t.appendNode(dst, kid, Node3{Box: box, Depth: info.Depth + 1})
		} else if !box.Empty() {
			dst[at].Items++
		}
	}
	return dst
}
