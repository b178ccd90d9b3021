package spatial

import (
	"fmt"

	"github.com/shoal/shoal/geom"
)

// wideSet is a wideTree with an item for each id: what BVH and BVH3 share.
type wideSet[T any] struct {
	tree    wideTree
	items   []T
	removed []bool
	free    []int32 // removed ids, which keep their lanes; the last is used first
}

// Len returns the number of items.
func (s *wideSet[T]) Len() int { return len(s.items) - len(s.free) }

// Item returns the item that has the given id. It panics if there is none.
func (s *wideSet[T]) Item(id int) T {
	s.check(id)
	return s.items[id]
}

// Remove takes an item out. A later one may get its id. It panics if no item has
// that id.
func (s *wideSet[T]) Remove(id int) {
	s.move(id, emptyBox())
	var none T
	s.items[id] = none
	s.removed[id] = true
	s.free = append(s.free, int32(id))
}

// Reset removes all items and keeps the memory. Ids start from 0 again.
func (s *wideSet[T]) Reset() {
	clear(s.items)
	s.items = s.items[:0]
	s.removed = s.removed[:0]
	s.free = s.free[:0]
	s.tree.boxes = s.tree.boxes[:0]
	s.tree.build()
}

// Update makes the tree ready for queries after changes. It refits, builds anew
// if the decay is then above 1.5, and reports whether it built.
func (s *wideSet[T]) Update() (built bool) { return s.tree.update() }

// Refit makes the tree ready for queries by resizing the nodes above changed
// items, however poor that leaves it. It builds only if there are new ids.
func (s *wideSet[T]) Refit() { s.tree.refit() }

// Build makes the tree anew by the surface-area heuristic. Ids do not change.
func (s *wideSet[T]) Build() { s.tree.build() }

// Decay returns the summed size of the nodes at the last refit, over that at the
// last build: perimeters in 2D, and surfaces in 3D. It starts at 1, and queries
// slow down as it rises. A scene that shrinks as a whole is allowed for.
func (s *wideSet[T]) Decay() float32 { return s.tree.decay() }

func (s *wideSet[T]) add(axes int, box geom.Box, item T) int {
	id := len(s.items)
	if last := len(s.free) - 1; last >= 0 {
		id = int(s.free[last])
		s.free = s.free[:last]
		s.items[id] = item
		s.removed[id] = false
	} else {
		s.items = append(s.items, item)
		s.removed = append(s.removed, false)
	}
	s.tree.axes = axes
	s.tree.set(id, box)
	return id
}

func (s *wideSet[T]) move(id int, box geom.Box) {
	s.check(id)
	s.tree.set(id, box)
}

func (s *wideSet[T]) check(id int) {
	if id < 0 || id >= len(s.removed) || s.removed[id] {
		panicNoItem(id)
	}
}

func panicNoItem(id int) {
	panic(fmt.Sprintf("spatial: no item has id %d: use an id that Add returned, of an item that is still there", id))
}

// closestHit returns the nearest hit that exact accepts.
func (s *wideSet[T]) closestHit(q *boxQuery, exact exactFunc) (Hit[T], bool) {
	id, dist, ok := s.tree.closestHit(q, exact)
	if !ok {
		return Hit[T]{}, false
	}
	return Hit[T]{s.items[id], dist}, true
}
