package spatial

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shoal/shoal/geom"
)

// QuadtreeOptions shape a [Quadtree]. They affect its speed and the order of its
// results, never what it finds.
type QuadtreeOptions struct {
	// Bounds should hold most of the items. The others share the leaves of the border.
	Bounds geom.Rect
	// Capacity is how many items a leaf holds before it splits; 0 means 16.
	// Leaves merge again when half as many are left in them all.
	Capacity int
	// MaxDepth is how many times the root can be split, from 1 to 24; 0 means
	// 12. A leaf at that depth holds any number of items.
	MaxDepth int
}

// Quadtree indexes 2D boxes that come, go and move one by one. Make one with
// [NewQuadtree]. It answers the queries of [Index], and [Quadtree.AppendPairs].
// An item's id is the int that [Quadtree.Add] returned.
//
// It is a loose quadtree: an item is placed by its centre, in the smallest square
// of the tree that is no smaller than it, so one that lies across a dividing line
// sinks as deep as any other. Each node keeps the bounds of all the boxes in and
// under it, and queries look at those alone.
type Quadtree[T any] struct {
	nodes     []quadNode     // quadRoot, quadNaN, and then siblings in fours
	freeNodes []int32        // the first of each unused four
	locations []quadLocation `name:"places"` // by id
	items     []T            // by id
	freeIDs   []int32

	capacity int
	maxDepth int32
}

const (
	quadRoot = 0
	quadNaN  = 1 // holds the boxes with a NaN, which no query visits
	quadNone = -1
)

type quadNode struct {
	bounds   geom.Rect `name:"hull"` // around all boxes in and under it; not always tight
	children int32     // the first of four, or 0 in a leaf
	count    int32     // of the items in and under it
	entries  []quadEntry

	cell   geom.Rect // where its items' centres lie; infinite at the tree's border
	center geom.Vec2
	side   float32
	parent int32
	depth  int32
}

type quadEntry struct {
	box geom.Rect
	id  int32
}

// quadLocation says where an id's entry is. The node of a free id is quadNone.
type quadLocation struct{ node, index int32 }

// NewQuadtree returns an empty tree. It panics if an option is out of range, or
// if Bounds is not a finite box with some width or height.
func NewQuadtree[T any](o QuadtreeOptions) *Quadtree[T] {
	size := o.Bounds.Size()
	side := max(size.X, size.Y)
	if !(min(size.X, size.Y) >= 0 && side > 0 && side <= math.MaxFloat32) {
		panic(fmt.Sprintf("spatial: QuadtreeOptions.Bounds is %v: give a finite box around most of the items", o.Bounds))
	}
	if o.Capacity < 0 || o.MaxDepth < 0 || o.MaxDepth > 24 {
		panic(fmt.Sprintf("spatial: QuadtreeOptions needs a Capacity of 0 or more and a MaxDepth from 0 to 24, not %d and %d", o.Capacity, o.MaxDepth))
	}
	root := quadNode{
		bounds: emptyRect(),
		cell:   geom.Rect{}.Grow(float32(math.Inf(1))),
		center: o.Bounds.Min.Add(geom.Vec2{X: side, Y: side}.Scale(0.5)),
		side:   side,
		parent: quadNone,
	}
	return &Quadtree[T]{
		nodes:    []quadNode{root, {parent: quadNone}},
		capacity: cmp.Or(o.Capacity, 16),
		maxDepth: int32(cmp.Or(o.MaxDepth, 12)),
	}
}

// Len returns the number of items.
func (t *Quadtree[T]) Len() int { return len(t.locations) - len(t.freeIDs) }

// Add adds an item, and returns its id. Ids count up from 0, and those of
// removed items are used again.
func (t *Quadtree[T]) Add(box geom.Rect, item T) int {
	if t.nodes == nil {
		panic("spatial: the zero Quadtree has no bounds: make one with NewQuadtree")
	}
	id := int32(len(t.locations))
	if last := len(t.freeIDs) - 1; last >= 0 {
		id = t.freeIDs[last]
		t.freeIDs = t.freeIDs[:last]
		t.items[id] = item
	} else {
		t.locations = append(t.locations, quadLocation{})
		t.items = append(t.items, item)
	}
	t.insert(quadEntry{box, id})
	return int(id)
}

// Move gives an item another box. It is quickest when the item stays in its
// leaf. It panics if the tree has no such id.
func (t *Quadtree[T]) Move(id int, box geom.Rect) {
	at := t.locate(id)
	if n := &t.nodes[at.node]; n.owns(box) {
		n.entries[at.index].box = box
		// Grow the bounds upwards, until a node already holds the box.
		for !rectContains(n.bounds, box) {
			n.bounds = rectUnion(n.bounds, box)
			if n.parent != quadNone {
				n = &t.nodes[n.parent]
			}
		}
		return
	}
	t.extract(at)
	t.insert(quadEntry{box, int32(id)})
}

// Remove takes an item out. It panics if the tree has no such id.
func (t *Quadtree[T]) Remove(id int) {
	t.extract(t.locate(id))
	var none T
	t.locations[id].node = quadNone
	t.items[id] = none
	t.freeIDs = append(t.freeIDs, int32(id))
}

// Item returns the item that has the given id. It panics if there is none.
func (t *Quadtree[T]) Item(id int) T {
	t.locate(id)
	return t.items[id]
}

// locate returns where an item is. It panics if the tree has no such id.
func (t *Quadtree[T]) locate(id int) quadLocation {
	if uint(id) >= uint(len(t.locations)) || t.locations[id].node == quadNone {
		panic(fmt.Sprintf("spatial: the Quadtree has no item %d: it was removed, or never added", id))
	}
	return t.locations[id]
}

// insert puts an entry where it belongs.
func (t *Quadtree[T]) insert(e quadEntry) {
	if !isNaNFree(e.box) {
		t.nodes[quadNaN].count++
		t.attach(quadNaN, e)
		return
	}
	for node := int32(quadRoot); ; {
		n := &t.nodes[node]
		n.count++
		n.bounds = rectUnion(n.bounds, e.box)
		if n.children == 0 || !n.fitsChild(e.box) {
			t.attach(node, e)
			t.splitIfFull(node)
			return
		}
		node = n.childFor(e.box)
	}
}

func (t *Quadtree[T]) attach(node int32, e quadEntry) {
	n := &t.nodes[node]
	t.locations[e.id] = quadLocation{node, int32(len(n.entries))}
	n.entries = append(n.entries, e)
}

// extract takes an entry out, and merges and tightens the nodes above it.
func (t *Quadtree[T]) extract(at quadLocation) {
	n := &t.nodes[at.node]

	// The node's last entry fills the gap.
	last := len(n.entries) - 1
	n.entries[at.index] = n.entries[last]
	t.locations[n.entries[last].id].index = at.index
	n.entries = n.entries[:last]

	for node := at.node; node != quadNone; node = n.parent {
		n = &t.nodes[node]
		n.count--
		if n.children != 0 && int(n.count) <= t.capacity/2 {
			t.merge(node)
		}
		// A crowded node keeps its bounds, or emptying it would take quadratic time.
		if len(n.entries) <= 2*t.capacity {
			t.tighten(n)
		}
	}
}

// tighten shrinks the bounds of n to fit its entries and children.
func (t *Quadtree[T]) tighten(n *quadNode) {
	bounds := emptyRect()
	for i := range n.entries {
		bounds = rectUnion(bounds, n.entries[i].box)
	}
	children := t.childrenOf(n)
	for i := range children {
		bounds = rectUnion(bounds, children[i].bounds)
	}
	n.bounds = bounds
}

func (t *Quadtree[T]) childrenOf(n *quadNode) []quadNode {
	if n.children == 0 {
		return nil
	}
	return t.nodes[n.children : n.children+4]
}

// splitIfFull splits a leaf that is over capacity, and then its children if they are.
func (t *Quadtree[T]) splitIfFull(node int32) {
	if n := &t.nodes[node]; n.children != 0 || len(n.entries) <= t.capacity || n.depth == t.maxDepth {
		return
	}
	children := t.newBlock()
	n := &t.nodes[node] // only now, since t.nodes may have moved
	n.children = children
	for i := range int32(4) {
		t.nodes[children+i].initQuadrant(n, node, i)
	}

	// Hand down the entries that are small enough. The rest are packed in place.
	entries := n.entries
	n.entries = entries[:0]
	for _, e := range entries {
		to := node
		if n.fitsChild(e.box) {
			to = n.childFor(e.box)
			child := &t.nodes[to]
			child.count++
			child.bounds = rectUnion(child.bounds, e.box)
		}
		t.attach(to, e)
	}
	for i := range int32(4) {
		t.splitIfFull(children + i)
	}
}

// newBlock returns the first of four unused nodes. New ones take the room for
// their entries from one allocation.
func (t *Quadtree[T]) newBlock() (first int32) {
	if last := len(t.freeNodes) - 1; last >= 0 {
		first = t.freeNodes[last]
		t.freeNodes = t.freeNodes[:last]
		return first
	}
	room := min(t.capacity, 64) + 1
	block := make([]quadEntry, 4*room)
	for i := range 4 {
		t.nodes = append(t.nodes, quadNode{entries: block[i*room : i*room : (i+1)*room]})
	}
	return int32(len(t.nodes) - 4)
}

// merge makes a leaf of a node. Its children are leaves: they hold no more than
// it does, so they have merged already.
func (t *Quadtree[T]) merge(node int32) {
	n := &t.nodes[node]
	children := t.childrenOf(n)
	for i := range children {
		for _, e := range children[i].entries {
			t.attach(node, e)
		}
	}
	t.freeNodes = append(t.freeNodes, n.children)
	n.children = 0
}
