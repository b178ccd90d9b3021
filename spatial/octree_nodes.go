package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// octTree is an Octree without its items, which it knows as ids with boxes.
//
// Node 0 is the root, and the rest come in families of eight. A node keeps its
// boxes in a list of pages of eight, of which only the first may be partly used.
// Families and pages lay out their boxes as a wideTree does, to be tested at once.
//
// Invariants:
//   - a node's loose box holds its items, and its children's loose boxes; the
//     root alone also keeps the items that fit nowhere, and is never culled;
//   - an item in a split node does not fit the child that its centre is in;
//   - a leaf above MaxDepth has at most Capacity items;
//   - a split node has at least MergeBelow items in and below it.
type octTree struct {
	options  OctreeOptions
	nodes    []octNode
	families []wideRows // the loose boxes of nodes 8f+1 to 8f+8
	pages    []octPage
	homes    []octHome // by id

	freeFamilies, freePages []int32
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

type octPage struct {
	rows wideRows
	ids  [8]int32
	next int32
}

// octHome is where an item is: its node, and page*8 + lane.
type octHome struct{ node, slot int32 }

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

// below returns the child of a node that box belongs in, or 0 if there is none.
func (t *octTree) below(node int32, box *geom.Box) int32 {
	n := &t.nodes[node]
	if n.children == 0 {
		return 0
	}
	c, m := box.Center(), n.middle()
	child := n.children + int32(wideBit(c.X >= m.X)|wideBit(c.Y >= m.Y)<<1|wideBit(c.Z >= m.Z)<<2)
	if !t.nodes[child].fits(box) {
		return 0
	}
	return child
}

// find returns the deepest node that box belongs in.
func (t *octTree) find(box geom.Box) (node int32) {
	for child := t.below(0, &box); child != 0; child = t.below(node, &box) {
		node = child
	}
	return node
}

func (t *octTree) move(id int32, box geom.Box) {
	home := t.homes[id]
	if n := &t.nodes[home.node]; n.children != 0 || !n.fits(&box) {
		box = wideBox(box)
		if node := t.find(box); node != home.node {
			// Merging comes last, so that it cannot take away the node just found.
			t.extract(id)
			t.insert(node, id, box)
			t.shrink(home.node)
			return
		}
	}
	wideSetLane(t.pages[home.slot>>3].rows[:], int(home.slot&7), box)
}

func (t *octTree) insert(node, id int32, box geom.Box) {
	t.push(node, id, box)
	t.tally(node, 1)
	t.grow(node)
}

// extract takes an item out, and returns the node that it was in.
func (t *octTree) extract(id int32) (node int32) {
	home := t.homes[id]
	t.drop(home)
	t.homes[id].node = octNone
	t.tally(home.node, -1)
	return home.node
}

func (t *octTree) tally(node, change int32) {
	for ; node != octNone; node = t.nodes[node].parent {
		t.nodes[node].total += change
	}
}

// grow splits a leaf that is too full, and then its children if they are.
func (t *octTree) grow(node int32) {
	n := t.nodes[node]
	if n.children != 0 || int(n.count) <= t.options.Capacity || int(n.depth) >= t.options.MaxDepth {
		return
	}
	first := t.newFamily(node)
	// Going from the last item to the first, drop moves only those already seen.
	for page, lane := n.head, (n.count-1)&7; page != octNone; lane = 7 {
		next := t.pages[page].next
		for ; lane >= 0; lane-- {
			id, box := t.pages[page].ids[lane], wideLane(t.pages[page].rows[:], int(lane))
			if child := t.below(node, &box); child != 0 {
				t.drop(t.homes[id])
				t.push(child, id, box)
				t.nodes[child].total++
			}
		}
		page = next
	}
	for i := range int32(8) {
		t.grow(first + i)
	}
}

func (t *octTree) newFamily(parent int32) (first int32) {
	family := int32(len(t.families))
	if last := len(t.freeFamilies) - 1; last >= 0 {
		family, t.freeFamilies = t.freeFamilies[last], t.freeFamilies[:last]
	} else {
		t.families, t.nodes = append(t.families, wideRows{}), append(t.nodes, make([]octNode, 8)...)
	}
	p := &t.nodes[parent]
	p.children = 8*family + 1
	ends := [3]geom.Vec3{p.cell.Min, p.middle(), p.cell.Max}
	for i := range 8 {
		x, y, z := i&1, i>>1&1, i>>2
		cell := geom.Box{
			Min: geom.Vec3{X: ends[x].X, Y: ends[y].Y, Z: ends[z].Z},
			Max: geom.Vec3{X: ends[x+1].X, Y: ends[y+1].Y, Z: ends[z+1].Z},
		}
		loose := octWithin(t.options.loosen(cell), p.loose)
		t.nodes[int(p.children)+i] = octNode{loose: loose, cell: cell, head: octNone, parent: parent, depth: p.depth + 1}
		wideSetLane(t.families[family][:], i, loose)
	}
	return p.children
}

// octWithin cuts off what rounding, or overflow, has put outside limit.
func octWithin(box, limit geom.Box) geom.Box {
	const most = math.MaxFloat32
	return geom.Box{
		Min: geom.Vec3{X: max(box.Min.X, limit.Min.X, -most), Y: max(box.Min.Y, limit.Min.Y, -most), Z: max(box.Min.Z, limit.Min.Z, -most)},
		Max: geom.Vec3{X: min(box.Max.X, limit.Max.X, most), Y: min(box.Max.Y, limit.Max.Y, most), Z: min(box.Max.Z, limit.Max.Z, most)},
	}
}

// shrink makes a leaf of the highest node, from this one up, that has too few items.
func (t *octTree) shrink(node int32) {
	top := int32(octNone)
	for ; node != octNone && int(t.nodes[node].total) < t.options.MergeBelow; node = t.nodes[node].parent {
		top = node
	}
	if top != octNone {
		t.gather(top, top)
	}
}

// gather moves the items below a node into another, and frees its descendants.
func (t *octTree) gather(node, into int32) {
	first := t.nodes[node].children
	if first == 0 {
		return
	}
	for child := first; child < first+8; child++ {
		t.gather(child, into)
		for t.nodes[child].count > 0 {
			id, box := t.pop(child)
			t.push(into, id, box)
		}
	}
	t.nodes[node].children = 0
	t.freeFamilies = append(t.freeFamilies, first>>3)
}

// push adds an item to the pages of a node.
func (t *octTree) push(node, id int32, box geom.Box) {
	n := &t.nodes[node]
	lane := n.count & 7
	if lane == 0 {
		n.head = t.newPage(n.head)
	}
	n.count++
	t.store(octHome{node, n.head<<3 | lane}, id, box)
}

func (t *octTree) store(home octHome, id int32, box geom.Box) {
	page := &t.pages[home.slot>>3]
	page.ids[home.slot&7], t.homes[id] = id, home
	wideSetLane(page.rows[:], int(home.slot&7), box)
}

// newPage returns a page whose lanes are all void, as pop leaves them.
func (t *octTree) newPage(next int32) int32 {
	page := int32(len(t.pages))
	if last := len(t.freePages) - 1; last >= 0 {
		page, t.freePages = t.freePages[last], t.freePages[:last]
	} else {
		t.pages = append(t.pages, octPage{})
		for lane := range 8 {
			wideSetLane(t.pages[page].rows[:], lane, wideVoid())
		}
	}
	t.pages[page].next = next
	return page
}

// pop takes the last item from the pages of a node.
func (t *octTree) pop(node int32) (id int32, box geom.Box) {
	n := &t.nodes[node]
	n.count--
	page, lane := &t.pages[n.head], int(n.count&7)
	id, box = page.ids[lane], wideLane(page.rows[:], lane)
	wideSetLane(page.rows[:], lane, wideVoid())
	if lane == 0 {
		t.freePages, n.head = append(t.freePages, n.head), page.next
	}
	return id, box
}

// drop frees a lane by moving the node's last item into it.
func (t *octTree) drop(home octHome) {
	if id, box := t.pop(home.node); t.homes[id] != home {
		t.store(home, id, box)
	}
}
