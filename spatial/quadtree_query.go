package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

var _ Index[int] = (*Quadtree[int])(nil)

// AppendInRect is described at [Index].
func (t *Quadtree[T]) AppendInRect(dst []T, box geom.Rect) []T {
	return t.appendInRect(dst, &t.nodes[quadRoot], &box)
}

func (t *Quadtree[T]) appendInRect(dst []T, n *quadNode, box *geom.Rect) []T {
	for i := range n.entries {
		if e := &n.entries[i]; quadOverlap(&e.box, box) {
			dst = append(dst, t.items[e.id])
		}
	}
	children := t.childrenOf(n)
	for i := range children {
		if quadOverlap(&children[i].hull, box) {
			dst = t.appendInRect(dst, &children[i], box)
		}
	}
	return dst
}

// AppendInCircle is described at [Index].
func (t *Quadtree[T]) AppendInCircle(dst []T, center geom.Vec2, radius float32) []T {
	if !(radius > 0) {
		return dst
	}
	return t.appendInCircle(dst, &t.nodes[quadRoot], center, radius*radius)
}

func (t *Quadtree[T]) appendInCircle(dst []T, n *quadNode, center geom.Vec2, limit float32) []T {
	for i := range n.entries {
		if e := &n.entries[i]; e.box.DistSq(center) < limit {
			dst = append(dst, t.items[e.id])
		}
	}
	children := t.childrenOf(n)
	for i := range children {
		if children[i].hull.DistSq(center) < limit {
			dst = t.appendInCircle(dst, &children[i], center, limit)
		}
	}
	return dst
}

// quadRank orders items by a distance, and then by id.
type quadRank struct {
	key float32
	id  int32
}

func (r quadRank) before(s quadRank) bool { return r.key < s.key || r.key == s.key && r.id < s.id }

// quadInsert adds r to sorted ranks, which have room for it.
func quadInsert(ranks []quadRank, r quadRank) []quadRank {
	i := len(ranks)
	ranks = ranks[:i+1]
	for ; i > 0 && r.before(ranks[i-1]); i-- {
		ranks[i] = ranks[i-1]
	}
	ranks[i] = r
	return ranks
}

// quadNearest is one pass of a search for the nearest items. A pass finds as
// many as fit on the stack, and the next takes up after the last of them.
type quadNearest struct {
	p           geom.Vec2
	after, upTo quadRank // an item counts if it ranks between them
	want, found int
	ranks       [64]quadRank
}

// AppendNearest is described at [Index].
func (t *Quadtree[T]) AppendNearest(dst []Hit[T], p geom.Vec2, k int, radius float32, keep func(T) bool) []Hit[T] {
	s := quadNearest{p: p, after: quadRank{key: -1}}
	for ; k > 0 && radius > 0; k -= s.found {
		s.upTo, s.want, s.found = quadRank{radius * radius, -1}, min(k, len(s.ranks)), 0
		t.findNearest(&s, &t.nodes[quadRoot], keep)
		for _, r := range s.ranks[:s.found] {
			dst, s.after = append(dst, Hit[T]{t.items[r.id], geom.Sqrt(r.key)}), r
		}
		if s.found < s.want {
			break
		}
	}
	return dst
}

func (t *Quadtree[T]) findNearest(s *quadNearest, n *quadNode, keep func(T) bool) {
	for i := range n.entries {
		e := &n.entries[i]
		r := quadRank{e.box.DistSq(s.p), e.id}
		if r.before(s.upTo) && s.after.before(r) && (keep == nil || keep(t.items[e.id])) {
			s.found = len(quadInsert(s.ranks[:min(s.found, s.want-1)], r))
			if s.found == s.want {
				s.upTo = s.ranks[s.found-1]
			}
		}
	}
	order, children := make([]quadRank, 0, 4), t.childrenOf(n)
	for i := range children {
		if key := children[i].hull.DistSq(s.p); key <= s.upTo.key {
			order = quadInsert(order, quadRank{key, int32(i)})
		}
	}
	for _, child := range order {
		if child.key <= s.upTo.key {
			t.findNearest(s, &children[child.id], keep)
		}
	}
}

// Raycast is described at [Index].
func (t *Quadtree[T]) Raycast(ray geom.Ray, limit float32, test HitTest[T]) (Hit[T], bool) {
	best := t.cast(&t.nodes[quadRoot], ray, test, quadRank{limit, math.MaxInt32})
	if best.id == math.MaxInt32 {
		return Hit[T]{}, false
	}
	return Hit[T]{t.items[best.id], best.key}, true
}

func (t *Quadtree[T]) cast(n *quadNode, ray geom.Ray, test HitTest[T], best quadRank) quadRank {
	for i := range n.entries {
		e := &n.entries[i]
		if entry, ok := ray.HitRect(e.box, best.key); ok {
			if dist, ok := test.refine(t.items[e.id], entry, best.key); ok && (quadRank{dist, e.id}).before(best) {
				best = quadRank{dist, e.id}
			}
		}
	}
	order, children := make([]quadRank, 0, 4), t.childrenOf(n)
	for i := range children {
		if entry, ok := ray.HitRect(children[i].hull, best.key); ok {
			order = quadInsert(order, quadRank{entry, int32(i)})
		}
	}
	for _, child := range order {
		if child.key <= best.key {
			best = t.cast(&children[child.id], ray, test, best)
		}
	}
	return best
}

// AppendPairs appends each pair of items that overlap, by [geom.Rect.Overlaps],
// once, with the item of the lower id first. If most items move on every tick
// and pairs are all that is wanted, a [Broadphase] is quicker.
func (t *Quadtree[T]) AppendPairs(dst [][2]T) [][2]T {
	return t.appendWithin(dst, &t.nodes[quadRoot])
}

// appendWithin appends the pairs of which both are in or under n.
func (t *Quadtree[T]) appendWithin(dst [][2]T, n *quadNode) [][2]T {
	for i := range n.entries {
		dst = t.appendAgainst(dst, &n.entries[i], n.entries[i+1:])
	}
	children := t.childrenOf(n)
	for i := range children {
		child := &children[i]
		dst = t.appendWithin(dst, child)
		dst = t.appendAcross(dst, n.entries, child)
		for j := range i {
			dst = t.appendBetween(dst, child, &children[j])
		}
	}
	return dst
}

// appendBetween appends the pairs of which one is in or under a, and the other b.
func (t *Quadtree[T]) appendBetween(dst [][2]T, a, b *quadNode) [][2]T {
	if !quadOverlap(&a.hull, &b.hull) {
		return dst
	}
	if a.children == 0 || b.children != 0 && b.depth < a.depth {
		a, b = b, a
	}
	dst = t.appendAcross(dst, a.entries, b)
	children := t.childrenOf(a)
	for i := range children {
		dst = t.appendBetween(dst, &children[i], b)
	}
	return dst
}

// appendAcross appends the pairs of which one is among entries, and the other
// in or under n.
func (t *Quadtree[T]) appendAcross(dst [][2]T, entries []quadEntry, n *quadNode) [][2]T {
	for i := range entries {
		if quadOverlap(&entries[i].box, &n.hull) {
			dst = t.appendAgainst(dst, &entries[i], n.entries)
			children := t.childrenOf(n)
			for j := range children {
				dst = t.appendAcross(dst, entries[i:i+1], &children[j])
			}
		}
	}
	return dst
}

func (t *Quadtree[T]) appendAgainst(dst [][2]T, e *quadEntry, others []quadEntry) [][2]T {
	box := e.box
	for i := range others {
		if other := &others[i]; quadOverlap(&box, &other.box) {
			dst = append(dst, [2]T{t.items[min(e.id, other.id)], t.items[max(e.id, other.id)]})
		}
	}
	return dst
}
