package spatial

import "github.com/shoal/shoal/geom"

// octPage holds up to eight items of one node. Its unused lanes hold emptyBox.
type octPage struct {
	rows boxes8
	ids  [8]int32
	next int32
}

// push adds an item to the pages of a node.
func (t *octTree) push(node, id int32, box geom.Box) {
	n := &t.nodes[node]
	lane := n.count & 7
	if lane == 0 {
		n.head = t.newPage(n.head)
	}
	n.count++
	t.store(octLocation{node, n.head<<3 | lane}, id, box)
}

func (t *octTree) store(loc octLocation, id int32, box geom.Box) {
	page := &t.pages[loc.slot>>3]
	page.ids[loc.slot&7] = id
	t.locations[id] = loc
	setLaneBox(page.rows[:], int(loc.slot&7), box)
}

// newPage returns a page whose lanes are all empty, as pop leaves them.
func (t *octTree) newPage(next int32) int32 {
	page := int32(len(t.pages))
	if last := len(t.freePages) - 1; last >= 0 {
		page = t.freePages[last]
		t.freePages = t.freePages[:last]
	} else {
		t.pages = append(t.pages, octPage{})
		for lane := range 8 {
			setLaneBox(t.pages[page].rows[:], lane, emptyBox())
		}
	}
	t.pages[page].next = next
	return page
}

// pop takes the last item from the pages of a node.
func (t *octTree) pop(node int32) (id int32, box geom.Box) {
	n := &t.nodes[node]
	n.count--
	page := &t.pages[n.head]
	lane := int(n.count & 7)
	id = page.ids[lane]
	box = laneBox(page.rows[:], lane)
	setLaneBox(page.rows[:], lane, emptyBox())
	if lane == 0 {
		t.freePages = append(t.freePages, n.head)
		n.head = page.next
	}
	return id, box
}

// swapRemove frees a lane by moving the node's last item into it.
func (t *octTree) swapRemove(loc octLocation) {
	id, box := t.pop(loc.node)
	if t.locations[id] != loc {
		t.store(loc, id, box)
	}
}
