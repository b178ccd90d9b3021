package spatial

import (
	"errors"
	"fmt"
	"slices"
)

// validate checks the invariants that wideTree states.
func (t *wideTree) validate() error {
	switch {
	case t.stale || slices.ContainsFunc(t.dirty, func(word uint64) bool { return word != 0 }):
		return errors.New("the tree is stale")
	case len(t.slots) != len(t.boxes):
		return fmt.Errorf("%d ids have %d lanes", len(t.boxes), len(t.slots))
	case len(t.rows) != len(t.children)*2*t.axes || len(t.nodes) != len(t.children):
		return errors.New("the node tables differ in length")
	}
	items, nodes := 0, min(1, len(t.children))
	for node := range int32(len(t.children)) {
		union, cost := emptyBox(), 0.0
		for lane, child := range t.children[node] {
			box, slot := laneBox(t.nodeRows(node), lane), node<<3|int32(lane)
			union = union.Union(box)
			switch {
			case child == 0 && t.differ(box, emptyBox()):
				return fmt.Errorf("unused lane %d holds %v", slot, box)
			case child < 0 && (t.slots[^child] != slot || t.differ(box, t.boxes[^child])):
				return fmt.Errorf("lane %d holds %v, but id %d has %v in lane %d", slot, box, ^child, t.boxes[^child], t.slots[^child])
			case child > 0 && (child <= node || t.nodes[child].slot != slot):
				return fmt.Errorf("node %d is wrongly linked to lane %d", child, slot)
			case child < 0:
				items++
			case child > 0:
				nodes++
				cost += t.area(box) + t.nodes[child].cost
			}
		}
		stored := t.root
		if slot := t.nodes[node].slot; node > 0 {
			stored = laneBox(t.nodeRows(slot>>3), int(slot&7))
		}
		if t.differ(stored, union) || cost != t.nodes[node].cost {
			return fmt.Errorf("node %d has %v and cost %v, want %v and %v", node, stored, t.nodes[node].cost, union, cost)
		}
	}
	if items != len(t.boxes) || nodes != len(t.children) {
		return fmt.Errorf("%d of %d items and %d of %d nodes are linked", items, len(t.boxes), nodes, len(t.children))
	}
	return nil
}

func (t *wideTree) differ(a, b box3) bool {
	if t.axes == 2 {
		return boxToRect(a) != boxToRect(b)
	}
	return a != b
}

func (t *wideTree) height() int {
	depths, deepest := make([]int, len(t.nodes)), 0
	for node := 1; node < len(t.nodes); node++ {
		depths[node] = depths[t.nodes[node].slot>>3] + 1
		deepest = max(deepest, depths[node])
	}
	return deepest
}

// validate checks the invariants that octTree states, and that nothing leaks.
func (t *octTree) validate() error {
	blocks, pages := len(t.freeBlocks), len(t.freePages)
	for open := []int32{0}; len(open) > 0; open = open[1:] {
		n := &t.nodes[open[0]]
		if err := errors.Join(t.validateItems(open[0]), t.validateChildren(open[0])); err != nil {
			return fmt.Errorf("node %d at depth %d: %w", open[0], n.depth, err)
		}
		pages += int(n.count+7) / 8
		if n.children != 0 {
			blocks++
			for i := range int32(8) {
				open = append(open, n.children+i)
			}
		}
	}
	live := 0
	for _, home := range t.locations {
		live += int(bitIf(home.node != octNone))
	}
	if blocks != len(t.blocks) || pages != len(t.pages) || live != int(t.nodes[0].total) {
		return fmt.Errorf("found %d of %d blocks, %d of %d pages and %d of %d items",
			blocks, len(t.blocks), pages, len(t.pages), t.nodes[0].total, live)
	}
	return nil
}

func (t *octTree) validateItems(node int32) error {
	n := &t.nodes[node]
	seen := int32(0)
	for at, used := n.head, (n.count-1)&7+1; at != octNone; at, used = t.pages[at].next, 8 {
		seen += used
		for lane, id := range t.pages[at].ids {
			box := laneBox(t.pages[at].rows[:], lane)
			switch {
			case lane >= int(used):
				if box != emptyBox() {
					return fmt.Errorf("an unused lane holds %v", box)
				}
			case t.locations[id] != octLocation{node, at<<3 | int32(lane)}:
				return fmt.Errorf("id %d has another home", id)
			case node != 0 && (box.Empty() || n.loose.Union(box) != n.loose):
				return fmt.Errorf("%v is not within %v", box, n.loose)
			case t.childFor(node, &box) != 0:
				return fmt.Errorf("%v belongs in a child", box)
			}
		}
	}
	if seen != n.count {
		return fmt.Errorf("its pages hold %d of %d items", seen, n.count)
	}
	return nil
}

func (t *octTree) validateChildren(node int32) error {
	n := &t.nodes[node]
	total := n.count
	for i := int32(0); i < 8 && n.children != 0; i++ {
		c := &t.nodes[n.children+i]
		total += c.total
		if c.parent != node || c.depth != n.depth+1 || n.loose.Union(c.loose) != n.loose ||
			laneBox(t.blocks[n.children>>3][:], int(i)) != c.loose {
			return fmt.Errorf("child %d does not belong to it", i)
		}
	}
	switch o := t.options; {
	case total != n.total:
		return fmt.Errorf("its total is %d, want %d", n.total, total)
	case int(n.depth) > o.MaxDepth:
		return errors.New("it is too deep")
	case n.children == 0 && int(n.count) > o.Capacity && int(n.depth) < o.MaxDepth:
		return fmt.Errorf("it has %d items and is not split", n.count)
	case n.children != 0 && int(total) < o.MergeBelow:
		return fmt.Errorf("it has %d items and is not merged", total)
	}
	return nil
}
