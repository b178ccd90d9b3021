package spatial

import (
	"math"
	"math/bits"

	"github.com/shoal/shoal/geom"
)

// wideTree is the hierarchy behind BVH, BVH3, Mesh and Instances. It knows items
// only as ids with boxes; a 2D box has a z of 0.
//
// A node has eight lanes, each holding the box of one child: an item or another
// node. It stores one row of eight numbers for each face of the boxes, so that
// all lanes are tested at once. Node 0 is the root.
//
// Invariants, whenever the tree is not stale:
//   - a child node has a higher number than its parent;
//   - each id, removed or not, has one lane, which holds exactly its box;
//   - the lane of a node holds exactly the union of that node's lanes;
//   - an unused lane, and that of an item that meets nothing, holds wideVoid.
type wideTree struct {
	axes  int        // 2 or 3
	rows  []wideRow  // for each node: min x, max x, min y, max y, and so on
	kids  [][8]int32 // a node's number, ^id for an item, or 0 for nothing
	nodes []wideNode
	dirty []uint64 // a bit for each node whose lanes changed since the last refit

	boxes []geom.Box // by id
	slots []int32    // by id: node*8 + lane. Ids added since the last build have none.
	root  geom.Box
	stale bool
	// levels counts the nodes on the longest path down.
	levels int

	builtCost, builtTop float64 // what decay compares with
	refs                []wideRef
}

// wideRow is one number for each lane of a node.
type wideRow [8]float32

// wideRows is eight 3D boxes.
type wideRows [6]wideRow

// wideNode is the part of a node that no query reads.
type wideNode struct {
	slot int32   // its lane in its parent
	cost float64 // the summed sizes of all nodes below it
}

// wideDecayLimit is the decay at which update builds anew.
const wideDecayLimit = 1.5

// wideVoid returns the box that meets nothing and adds nothing to a union.
func wideVoid() geom.Box {
	inf := math.Float32frombits(0x7f800000)
	return geom.Box{Min: geom.Vec3{X: inf, Y: inf, Z: inf}, Max: geom.Vec3{X: -inf, Y: -inf, Z: -inf}}
}

// wideBox returns box as a tree stores it.
func wideBox(box geom.Box) geom.Box {
	if box.Empty() {
		return wideVoid()
	}
	return box
}

// wideRect returns r as a tree stores it.
func wideRect(r geom.Rect) geom.Box {
	if r != r { // it has a NaN
		return wideVoid()
	}
	return geom.Box{Min: geom.Vec3{X: r.Min.X, Y: r.Min.Y}, Max: geom.Vec3{X: r.Max.X, Y: r.Max.Y}}
}

func wideFlatten(b geom.Box) geom.Rect {
	return geom.Rect{Min: geom.Vec2{X: b.Min.X, Y: b.Min.Y}, Max: geom.Vec2{X: b.Max.X, Y: b.Max.Y}}
}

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

func (t *wideTree) nodeRows(node int32) []wideRow {
	return t.rows[int(node)*2*t.axes:][:2*t.axes]
}

func (t *wideTree) setLane(slot int32, box geom.Box) {
	node, lane := slot>>3, slot&7
	t.dirty[node>>6] |= 1 << (node & 63)
	wideSetLane(t.nodeRows(node), int(lane), box)
}

// wideSetLane puts a box in one lane of a node's rows.
func wideSetLane(r []wideRow, lane int, box geom.Box) {
	r[0][lane], r[1][lane], r[2][lane], r[3][lane] = box.Min.X, box.Max.X, box.Min.Y, box.Max.Y
	if len(r) == 6 {
		r[4][lane], r[5][lane] = box.Min.Z, box.Max.Z
	}
}

// wideLane returns the box in one lane of a node's rows.
func wideLane(r []wideRow, lane int) geom.Box {
	box := geom.Box{Min: geom.Vec3{X: r[0][lane], Y: r[2][lane]}, Max: geom.Vec3{X: r[1][lane], Y: r[3][lane]}}
	if len(r) == 6 {
		box.Min.Z, box.Max.Z = r[4][lane], r[5][lane]
	}
	return box
}

// refit brings the ancestors of changed lanes up to date, or builds if an id has
// no lane yet. It reports whether it built.
func (t *wideTree) refit() (built bool) {
	if len(t.slots) < len(t.boxes) {
		t.build()
		return true
	}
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

func (t *wideTree) refitNode(node int32) {
	rows := t.nodeRows(node)
	cost := 0.0
	for lane, kid := range &t.kids[node] {
		if kid > 0 {
			cost += t.size(wideLane(rows, lane)) + t.nodes[kid].cost
		}
	}
	t.nodes[node].cost = cost
	var union geom.Box
	wideUnion(rows, &union)
	if node == 0 {
		t.root = union
	} else {
		t.setLane(t.nodes[node].slot, union)
	}
}

// size is in proportion to the chance that a random ray meets box: half its
// perimeter in 2D, and half its surface in 3D. An endless box counts as nothing,
// since no tree could do better with it.
func (t *wideTree) size(box geom.Box) float64 {
	x, y, z := float64(box.Max.X-box.Min.X), float64(box.Max.Y-box.Min.Y), float64(box.Max.Z-box.Min.Z)
	size := x + y
	if t.axes == 3 {
		size = float64(x*y) + float64(size*z)
	}
	if x >= 0 && y >= 0 && size <= math.MaxFloat64 {
		return size
	}
	return 0
}

// top returns the summed sizes of the nodes just below the root. Unlike the size
// of the root, it ignores a far outlier that has a lane to itself.
func (t *wideTree) top() float64 {
	sum := 0.0
	for lane, kid := range &t.kids[0] {
		if kid > 0 {
			sum += t.size(wideLane(t.nodeRows(0), lane))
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
	if top := t.top(); 0 < top && top < t.builtTop {
		decay *= t.builtTop / top
	}
	return float32(decay)
}

func (t *wideTree) update() (built bool) {
	if t.refit() {
		return true
	}
	if t.decay() <= wideDecayLimit {
		return false
	}
	t.build()
	return true
}

// bounds returns the union of all boxes, or wideVoid.
func (t *wideTree) bounds() geom.Box {
	if !t.ready() {
		return wideVoid()
	}
	return t.root
}

// ready reports whether there is a root to search.
func (t *wideTree) ready() bool {
	if t.stale {
		panic("spatial: a BVH was queried after a change: call Update first")
	}
	return len(t.kids) > 0
}
