package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// octTree is an Octree without its items, which it knows as ids with boxes.
//
// Node 0 is the root, and the rest come in blocks of eight siblings. A node keeps
// its boxes in a linked list of pages of eight, of which only the first may be
// partly used. Blocks and pages lay out their boxes as a wideTree does, so that
// all eight are tested at once.
//
// Invariants:
//   - a node's loose box holds its items, and its children's loose boxes; the
//     root alone also keeps the items that fit nowhere, and is never culled;
//   - an item in a split node does not fit the child that its centre is in;
//   - a leaf above MaxDepth has at most Capacity items;
//   - a split node has at least MergeBelow items in and below it.
type octTree struct {
	options   OctreeOptions
	nodes     []octNode
	blocks    []boxes8 `name:"families"` // block b has the loose boxes of nodes 8b+1 to 8b+8
	pages     []octPage
	locations []octLocation `name:"homes"` // by id

	freeBlocks []int32 `name:"freeFamilies"`
	freePages  []int32
}

type octNode struct {
	loose        geom.Box
	children     int32 // the first of eight, or 0 in a leaf
	count, total int32 // items in the node; in and below it
	head         int32 // its first page
	parent       int32
	depth        int32
	cell         geom.Box
}

// octLocation is where an item is: its node, and page*8 + lane.
type octLocation struct{ node, slot int32 }

const octNone = -1

// fits reports whether box is in the loose box of n, and is not empty.
func (n *octNode) fits(box *geom.Box) bool {
	l := &n.loose
	return l.Min.X <= box.Min.X && box.Max.X <= l.Max.X && box.Max.X-box.Min.X >= 0 &&
		l.Min.Y <= box.Min.Y && box.Max.Y <= l.Max.Y && box.Max.Y-box.Min.Y >= 0 &&
		l.Min.Z <= box.Min.Z && box.Max.Z <= l.Max.Z && box.Max.Z-box.Min.Z >= 0
}

// middle is Center, but cannot overflow.
func (n *octNode) middle() geom.Vec3 { return n.cell.Min.Add(n.cell.Size().Scale(0.5)) }

// childFor returns the child of a node that box belongs in, or 0 if there is none.
func (t *octTree) childFor(node int32, box *geom.Box) int32 {
	n := &t.nodes[node]
	if n.children == 0 {
		return 0
	}
	c := box.Center()
	m := n.middle()
	octant := bitIf(c.X >= m.X) | bitIf(c.Y >= m.Y)<<1 | bitIf(c.Z >= m.Z)<<2
	child := n.children + int32(octant)
	if !t.nodes[child].fits(box) {
		return 0
	}
	return child
}

// find returns the deepest node that box belongs in.
func (t *octTree) find(box geom.Box) (node int32) {
	for child := t.childFor(0, &box); child != 0; child = t.childFor(node, &box) {
		node = child
	}
	return node
}

// move gives an item a new box. While that fits the item's leaf, it stays there.
func (t *octTree) move(id int32, box geom.Box) {
	loc := t.locations[id]
	if n := &t.nodes[loc.node]; n.children != 0 || !n.fits(&box) {
		box = normalizeBox(box)
		if node := t.find(box); node != loc.node {
			// Merging comes last, so that it cannot take away the node just found.
			t.extract(id)
			t.insert(node, id, box)
			t.mergeIfSparse(loc.node)
			return
		}
	}
	setLaneBox(t.pages[loc.slot>>3].rows[:], int(loc.slot&7), box)
}

func (t *octTree) insert(node, id int32, box geom.Box) {
	t.push(node, id, box)
	t.addToTotals(node, 1)
	t.splitIfFull(node)
}

// extract takes an item out, and returns the node that it was in.
func (t *octTree) extract(id int32) (node int32) {
	loc := t.locations[id]
	t.swapRemove(loc)
	t.locations[id].node = octNone
	t.addToTotals(loc.node, -1)
	return loc.node
}

// addToTotals adds change to the total of a node, and of each node above it.
func (t *octTree) addToTotals(node, change int32) {
	for ; node != octNone; node = t.nodes[node].parent {
		t.nodes[node].total += change
	}
}

// splitIfFull splits a leaf that is too full, and then its children if they are.
func (t *octTree) splitIfFull(node int32) {
	n := t.nodes[node]
	if n.children != 0 || int(n.count) <= t.options.Capacity || int(n.depth) >= t.options.MaxDepth {
		return
	}
	first := t.newBlock(node)
	// Going from the last item to the first, swapRemove moves only those already seen.
	lane := (n.count - 1) & 7
	for page := n.head; page != octNone; {
		next := t.pages[page].next
		for ; lane >= 0; lane-- {
			id := t.pages[page].ids[lane]
			box := laneBox(t.pages[page].rows[:], int(lane))
			if child := t.childFor(node, &box); child != 0 {
				t.swapRemove(t.locations[id])
				t.push(child, id, box)
				t.nodes[child].total++
			}
		}
		page = next
		lane = 7 // every page but the first is full
	}
	for i := range int32(8) {
		t.splitIfFull(first + i)
	}
}

// newBlock gives a leaf eight empty children, and returns the first.
func (t *octTree) newBlock(parent int32) (first int32) {
	block := int32(len(t.blocks))
	if last := len(t.freeBlocks) - 1; last >= 0 {
		block = t.freeBlocks[last]
		t.freeBlocks = t.freeBlocks[:last]
	} else {
		t.blocks = append(t.blocks, boxes8{})
		t.nodes = append(t.nodes, make([]octNode, 8)...)
	}
	p := &t.nodes[parent]
	p.children = 8*block + 1

	// Bits 0, 1 and 2 of an octant choose the upper half of x, y and z.
	ends := [3]geom.Vec3{p.cell.Min, p.middle(), p.cell.Max}
	for i := range 8 {
		x, y, z := i&1, i>>1&1, i>>2
		cell := geom.Box{
			Min: geom.Vec3{X: ends[x].X, Y: ends[y].Y, Z: ends[z].Z},
			Max: geom.Vec3{X: ends[x+1].X, Y: ends[y+1].Y, Z: ends[z+1].Z},
		}
		loose := clampBox(t.options.loosen(cell), p.loose)
		t.nodes[int(p.children)+i] = octNode{loose: loose, cell: cell, head: octNone, parent: parent, depth: p.depth + 1}
		setLaneBox(t.blocks[block][:], i, loose)
	}
	return p.children
}

// clampBox cuts off what rounding, or overflow, has put outside limit.
func clampBox(box, limit geom.Box) geom.Box {
	const far = math.MaxFloat32
	return geom.Box{
		Min: geom.Vec3{X: max(box.Min.X, limit.Min.X, -far), Y: max(box.Min.Y, limit.Min.Y, -far), Z: max(box.Min.Z, limit.Min.Z, -far)},
		Max: geom.Vec3{X: min(box.Max.X, limit.Max.X, far), Y: min(box.Max.Y, limit.Max.Y, far), Z: min(box.Max.Z, limit.Max.Z, far)},
	}
}

// mergeIfSparse makes a leaf of the highest node, from this one up, that has too
// few items.
func (t *octTree) mergeIfSparse(node int32) {
	top := int32(octNone)
	for ; node != octNone && int(t.nodes[node].total) < t.options.MergeBelow; node = t.nodes[node].parent {
		top = node
	}
	if top != octNone {
		t.collapse(top, top)
	}
}

// collapse moves the items below a node into another, and frees its descendants.
func (t *octTree) collapse(node, into int32) {
	first := t.nodes[node].children
	if first == 0 {
		return
	}
	for child := first; child < first+8; child++ {
		t.collapse(child, into)
		for t.nodes[child].count > 0 {
			id, box := t.pop(child)
			t.push(into, id, box)
		}
	}
	t.nodes[node].children = 0
	t.freeBlocks = append(t.freeBlocks, first>>3)
}
