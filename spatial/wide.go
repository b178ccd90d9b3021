package spatial

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// wideTree is the eight-wide BVH behind BVH, BVH3, Mesh and Instances. It knows
// items only as ids with boxes; a 2D box has a z of 0.
//
// A node has eight lanes, each holding the box of one child: an item or another
// node. It stores one row of eight numbers for each face of the boxes, so that
// all lanes are tested at once. Node 0 is the root.
//
// Invariants, whenever the tree is not stale:
//   - a child node has a higher number than its parent;
//   - each id, removed or not, has one lane, which holds exactly its box;
//   - the lane of a node holds exactly the union of that node's lanes;
//   - an unused lane, and that of an item that meets nothing, holds emptyBox.
type wideTree struct {
	axes     int        // 2 or 3
	rows     []float8   // for each node: min x, max x, min y, max y, and so on
	children [][8]int32 `name:"kids"` // a node's number, ^id for an item, or 0 for nothing
	nodes    []wideNode
	dirty    []uint64 // a bit for each node whose lanes changed since the last refit

	boxes []geom.Box // by id
	slots []int32    // by id: node*8 + lane. Ids added since the last build have none.
	root  geom.Box
	stale bool // changed since the last refit or build
	// levels counts the nodes on the longest path down.
	levels int

	builtCost, builtTop float64    // what decay compares with
	refs                []buildRef // the builder's scratch memory
}

// wideNode is the part of a node that no query reads.
type wideNode struct {
	slot int32   // its lane in its parent
	cost float64 // the summed areas of all nodes below it
}

// maxDecay is the decay at which update builds anew.
const maxDecay = 1.5

// set gives an id, which may be the next unused one, its box.
func (t *wideTree) set(id int, box geom.Box) {
	t.stale = true
	if id == len(t.boxes) {
		t.boxes = append(t.boxes, box)
		return
	}
	t.boxes[id] = box
	if id < len(t.slots) {
		t.setLane(t.slots[id], box)
	}
}

// nodeRows returns the boxes of a node's children.
func (t *wideTree) nodeRows(node int32) []float8 {
	return t.rows[int(node)*2*t.axes:][:2*t.axes]
}

func (t *wideTree) setLane(slot int32, box geom.Box) {
	node, lane := slot>>3, slot&7
	t.dirty[node>>6] |= 1 << (node & 63)
	setLaneBox(t.nodeRows(node), int(lane), box)
}

// refit brings the ancestors of changed lanes up to date, or builds if an id has
// no lane yet. It reports whether it built.
func (t *wideTree) refit() (built bool) {
	if len(t.slots) < len(t.boxes) {
		t.build()
		return true
	}
	// Children have higher numbers than their parents, so going from the highest
	// dirty node down refits each once, after all its children.
	for word := len(t.dirty) - 1; word >= 0; word-- {
		for t.dirty[word] != 0 {
			bit := bits.Len64(t.dirty[word]) - 1
			t.dirty[word] &^= 1 << bit
			t.refitNode(int32(word<<6 | bit))
		}
	}
	t.stale = false
	return false
}

// refitNode recomputes a node's cost, and its box in its parent, which that makes dirty.
func (t *wideTree) refitNode(node int32) {
	rows := t.nodeRows(node)
	cost := 0.0
	for lane, child := range &t.children[node] {
		if child > 0 {
			cost += t.area(laneBox(rows, lane)) + t.nodes[child].cost
		}
	}
	t.nodes[node].cost = cost
	var union geom.Box
	unionOfLanes(rows, &union)
	if node == 0 {
		t.root = union
	} else {
		t.setLane(t.nodes[node].slot, union)
	}
}

// area is the measure of the surface-area heuristic (SAH), in proportion to the
// chance that a random ray meets box: half its perimeter in 2D, and half its surface
// in 3D. An infinite box counts as nothing, since no tree could do better with it.
func (t *wideTree) area(box geom.Box) float64 {
	x, y, z := float64(box.Max.X-box.Min.X), float64(box.Max.Y-box.Min.Y), float64(box.Max.Z-box.Min.Z)
	area := x + y
	if t.axes == 3 {
		area = float64(x*y) + float64(area*z)
	}
	if x >= 0 && y >= 0 && area <= math.MaxFloat64 {
		return area
	}
	return 0
}

// topArea returns the summed areas of the nodes just below the root. Unlike that
// of the root, it ignores a far outlier that has a lane to itself.
func (t *wideTree) topArea() float64 {
	sum := 0.0
	for lane, child := range &t.children[0] {
		if child > 0 {
			sum += t.area(laneBox(t.nodeRows(0), lane))
		}
	}
	return sum
}

// decay returns the cost of the tree over its cost when built. Where the scene
// as a whole has shrunk, the nodes should have shrunk with it.
func (t *wideTree) decay() float32 {
	if len(t.nodes) == 0 || t.nodes[0].cost == 0 {
		return 1
	}
	decay := t.nodes[0].cost / t.builtCost
	if top := t.topArea(); 0 < top && top < t.builtTop {
		decay *= t.builtTop / top
	}
	return float32(decay)
}

// update refits, and builds anew if the tree has decayed too far.
func (t *wideTree) update() (built bool) {
	if t.refit() {
		return true
	}
	if t.decay() <= maxDecay {
		return false
	}
	t.build()
	return true
}

// bounds returns the union of all boxes, or emptyBox.
func (t *wideTree) bounds() geom.Box {
	if !t.ready() {
		return emptyBox()
	}
	return t.root
}

// ready reports whether there is a root to search.
func (t *wideTree) ready() bool {
	if t.stale {
		panic("spatial: a BVH was queried after a change: call Update first")
	}
	return len(t.children) > 0
}
