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
		if e := &n.entries[i]; rectsOverlap(&e.box, box) {
			dst = append(dst, t.items[e.id])
		}
	}
	children := t.childrenOf(n)
	for i := range children {
		if rectsOverlap(&children[i].bounds, box) {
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
		if children[i].bounds.DistSq(center) < limit {
			dst = t.appendInCircle(dst, &children[i], center, limit)
		}
	}
	return dst
}

// quadNearest is one pass of a search for the nearest items. A pass finds as
// many as fit on the stack, and the next takes up after the last of them.
type quadNearest struct {
	p           geom.Vec2
	after, upTo rank // an item counts if it ranks between them
	want, found int
	ranks       [64]rank
}

// AppendNearest is described at [Index].
func (t *Quadtree[T]) AppendNearest(dst []Hit[T], p geom.Vec2, k int, radius float32, keep func(T) bool) []Hit[T] {
	s := quadNearest{p: p, after: rank{key: -1}}
	for ; k > 0 && radius > 0; k -= s.found {
		s.upTo = rank{radius * radius, -1} // with this id, nothing at the radius counts
		s.want = min(k, len(s.ranks))
		s.found = 0
		t.findNearest(&s, &t.nodes[quadRoot], keep)
		for _, r := range s.ranks[:s.found] {
			dst = append(dst, Hit[T]{t.items[r.id], geom.Sqrt(r.key)})
			s.after = r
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
		r := rank{e.box.DistSq(s.p), e.id}
		if r.before(s.upTo) && s.after.before(r) && (keep == nil || keep(t.items[e.id])) {
			// A full list loses its last item, and from then on bounds the search.
			kept := s.ranks[:min(s.found, s.want-1)]
			s.found = len(insertRank(kept, r))
			if s.found == s.want {
				s.upTo = s.ranks[s.found-1]
			}
		}
	}

	// Visit the nearest child first, so that the others can more often be skipped.
	order := make([]rank, 0, 4)
	children := t.childrenOf(n)
	for i := range children {
		if key := children[i].bounds.DistSq(s.p); key <= s.upTo.key {
			order = insertRank(order, rank{key, int32(i)})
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
	best := t.cast(&t.nodes[quadRoot], ray, test, rank{limit, math.MaxInt32})
	if best.id == math.MaxInt32 {
		return Hit[T]{}, false
	}
	return Hit[T]{t.items[best.id], best.key}, true
}

// cast returns the earlier of best and the first hit in or under n.
func (t *Quadtree[T]) cast(n *quadNode, ray geom.Ray, test HitTest[T], best rank) rank {
	for i := range n.entries {
		e := &n.entries[i]
		if entry, ok := ray.HitRect(e.box, best.key); ok {
			dist, ok := test.refine(t.items[e.id], entry, best.key)
			if ok && (rank{dist, e.id}).before(best) {
				best = rank{dist, e.id}
			}
		}
	}

	// Visit the children in the order that the ray enters them.
	order := make([]rank, 0, 4)
	children := t.childrenOf(n)
	for i := range children {
		if entry, ok := ray.HitRect(children[i].bounds, best.key); ok {
			order = insertRank(order, rank{entry, int32(i)})
		}
	}
	for _, child := range order {
		if child.key <= best.key {
			best = t.cast(&children[child.id], ray, test, best)
		}
	}
	return best
}
