package spatial

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal/geom"
)

// OctreeOptions shape an [Octree]. Only Bounds is needed.
type OctreeOptions struct {
	// Bounds is the cell of the root. Items may lie outside it, but every query
	// tests those one by one.
	Bounds geom.Box
	// Looseness is the side of the box that a node's items must fit, over the side
	// of its cell. With 1, the plain octree, an item that crosses a split plane is
	// stuck above it, however small it is. Zero means 1.5.
	Looseness float32
	// Capacity is the most items that a leaf holds before it splits. Zero means 48.
	Capacity int
	// MergeBelow is the fewest items that keep a node split. It must not be above
	// Capacity. Zero means half of Capacity, rounded up.
	MergeBelow int
	// MaxDepth is the depth, at most 24, of leaves that never split. The root has
	// depth 0. Zero means 10.
	MaxDepth int
}

// Octree is a loose octree over 3D boxes. It suits items that come, go and move
// one by one: each change takes effect at once, and a move that stays within its
// leaf only stores the new box. Make one with [NewOctree].
//
// Queries may run on several goroutines while nothing is changed.
type Octree[T any] struct {
	tree  octTree
	items []T     // by id
	free  []int32 // removed ids; the last is used first
}

var _ Index3[int] = (*Octree[int])(nil)

// NewOctree returns an empty octree. It panics if an option is out of range.
func NewOctree[T any](o OctreeOptions) *Octree[T] {
	o.Looseness = cmp.Or(o.Looseness, 1.5)
	o.Capacity = cmp.Or(o.Capacity, 48)
	o.MaxDepth = cmp.Or(o.MaxDepth, 10)
	o.MergeBelow = cmp.Or(o.MergeBelow, o.Capacity-o.Capacity/2)
	if fault := o.fault(); fault != "" {
		panic("spatial: OctreeOptions." + fault)
	}
	root := octNode{cell: o.Bounds, loose: o.loosen(o.Bounds), parent: octNone, head: octNone}
	return &Octree[T]{tree: octTree{options: o, nodes: []octNode{root}}}
}

// fault describes the first option that is out of range, or returns "".
func (o OctreeOptions) fault() string {
	size := o.Bounds.Size()
	switch {
	case o.Bounds.Empty() || !isFinite(size) || size == geom.Vec3{}:
		return fmt.Sprintf("Bounds is %v: give a finite box around where the items will be", o.Bounds)
	case !(o.Looseness >= 1 && o.Looseness <= 8):
		return fmt.Sprintf("Looseness is %v: it must be from 1 to 8", o.Looseness)
	case o.Capacity < 1:
		return fmt.Sprintf("Capacity is %d: it must be 1 or more", o.Capacity)
	case o.MergeBelow < 1 || o.MergeBelow > o.Capacity:
		return fmt.Sprintf("MergeBelow is %d: it must be from 1 to Capacity, which is %d", o.MergeBelow, o.Capacity)
	case o.MaxDepth < 1 || o.MaxDepth > 24:
		return fmt.Sprintf("MaxDepth is %d: it must be from 1 to 24", o.MaxDepth)
	}
	return ""
}

func (o OctreeOptions) loosen(cell geom.Box) geom.Box {
	margin := cell.Size().Scale((o.Looseness - 1) / 2)
	return geom.Box{Min: cell.Min.Sub(margin), Max: cell.Max.Add(margin)}
}

// Len returns the number of items.
func (o *Octree[T]) Len() int { return len(o.items) - len(o.free) }

// Add adds a box, and returns its id. Ids count up from 0, but those of removed
// items are used first.
func (o *Octree[T]) Add(box geom.Box, item T) (id int) {
	if o.tree.nodes == nil {
		panic("spatial: the zero Octree has no bounds: make one with NewOctree")
	}
	if last := len(o.free) - 1; last >= 0 {
		id = int(o.free[last])
		o.free = o.free[:last]
		o.items[id] = item
	} else {
		id = len(o.items)
		o.items = append(o.items, item)
		o.tree.locations = append(o.tree.locations, octLocation{})
	}
	box = normalizeBox(box)
	o.tree.insert(o.tree.find(box), int32(id), box)
	return id
}

// Move gives an item a new box. It panics if no item has that id.
func (o *Octree[T]) Move(id int, box geom.Box) {
	o.check(id)
	o.tree.move(int32(id), box)
}

// Remove takes an item out. A later one may get its id. It panics if no item has
// that id.
func (o *Octree[T]) Remove(id int) {
	o.check(id)
	node := o.tree.extract(int32(id))
	o.tree.mergeIfSparse(node)
	var none T
	o.items[id] = none
	o.free = append(o.free, int32(id))
}

// Item returns the item that has the given id. It panics if there is none.
func (o *Octree[T]) Item(id int) T {
	o.check(id)
	return o.items[id]
}

func (o *Octree[T]) check(id int) {
	if uint(id) >= uint(len(o.tree.locations)) || o.tree.locations[id].node == octNone {
		panicNoItem(id)
	}
}
