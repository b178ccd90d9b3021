package spatial

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// buildRef is an item while the tree is built.
type buildRef struct {
	bounds buildBounds `name:"extent"`
	id     int32
	bin    int32 // during a split
}

// buildBounds is a finite box as its min corner and its negated max corner, so
// that a union is the least of each number. Each corner is padded with a zero.
type buildBounds [8]float32

// buildPart is a run of refs that will fill one lane.
type buildPart struct {
	refs []buildRef
	area float64
}

const (
	sahBins = 16
	// maxCoordinate bounds the coordinates that the builder sees, so that sums of them
	// stay finite. Items that meet nothing are gathered there, out of the way.
	maxCoordinate = 1e37
	// Below maxSAHDepth, runs are simply halved, which bounds the depth on any input.
	maxSAHDepth = 24
)

// build makes the tree anew from its boxes, top down. The shape depends on
// nothing but the boxes and their order.
func (t *wideTree) build() {
	t.rows = t.rows[:0]
	t.children = t.children[:0]
	t.nodes = t.nodes[:0]
	t.dirty = t.dirty[:0]
	t.slots = slices.Grow(t.slots[:0], len(t.boxes))[:len(t.boxes)]
	t.refs = slices.Grow(t.refs[:0], len(t.boxes))
	t.stale = false
	t.levels = 0
	if len(t.boxes) == 0 {
		return
	}
	for id, box := range t.boxes {
		t.refs = append(t.refs, buildRef{bounds: newBuildBounds(box), id: int32(id)})
	}

	// Building sets the lanes of items only. The refit fills in those of nodes.
	t.buildNode(t.refs, 0, 0)
	t.refit()
	t.builtCost = t.nodes[0].cost
	t.builtTop = t.topArea()
}

func newBuildBounds(box geom.Box) buildBounds {
	if box.Min.X > math.MaxFloat32 { // it is emptyBox
		return buildBounds{maxCoordinate, maxCoordinate, maxCoordinate, 0, -maxCoordinate, -maxCoordinate, -maxCoordinate}
	}
	e := buildBounds{box.Min.X, box.Min.Y, box.Min.Z, 0, -box.Max.X, -box.Max.Y, -box.Max.Z}
	for i, x := range e {
		e[i] = geom.Clamp(x, -maxCoordinate, maxCoordinate)
	}
	return e
}

// buildNode makes the subtree over refs, to hang in the given slot, and returns its root.
func (t *wideTree) buildNode(refs []buildRef, slot int32, depth int) int32 {
	node := t.newNode(slot)
	t.levels = max(t.levels, depth+1)
	var buffer [8]buildPart
	next := node << 3
	for _, part := range t.divide(buffer[:0], refs, depth) {
		if len(part.refs) == 1 {
			id := part.refs[0].id
			t.children[node][next&7] = ^id
			t.slots[id] = next
			t.setLane(next, t.boxes[id])
		} else {
			child := t.buildNode(part.refs, next, depth+1)
			t.children[node][next&7] = child
		}
		next++
	}
	return node
}

func (t *wideTree) newNode(slot int32) int32 {
	node := int32(len(t.nodes))
	t.nodes = append(t.nodes, wideNode{slot: slot})
	t.children = append(t.children, [8]int32{})
	lo, hi := emptyBox().Min.X, emptyBox().Max.X
	for range t.axes {
		t.rows = append(t.rows, float8{lo, lo, lo, lo, lo, lo, lo, lo}, float8{hi, hi, hi, hi, hi, hi, hi, hi})
	}
	if node&63 == 0 {
		t.dirty = append(t.dirty, 0)
	}
	return node
}

// divide shares refs among at most eight lanes. It splits the costliest part
// that would not fit one node, again and again, and then spreads whole small
// parts over the lanes that are left.
func (t *wideTree) divide(parts []buildPart, refs []buildRef, depth int) []buildPart {
	parts = append(parts, buildPart{refs: refs})
	for len(parts) < 8 {
		worst := -1
		for i, p := range parts {
			if len(p.refs) > 8 && (worst < 0 || p.costlier(parts[worst])) {
				worst = i
			}
		}
		if worst < 0 {
			break
		}
		a, b := t.split(parts[worst].refs, depth)
		parts[worst] = a
		parts = append(parts, b)
	}

	// A part that is spread keeps its lane for its first item, hence 9.
	for i := range len(parts) {
		if run := parts[i].refs; len(parts)+len(run) <= 9 {
			parts[i].refs = run[:1]
			for j := 1; j < len(run); j++ {
				parts = append(parts, buildPart{refs: run[j : j+1]})
			}
		}
	}
	return parts
}

func (p buildPart) costlier(q buildPart) bool {
	return p.area > q.area || p.area == q.area && len(p.refs) > len(q.refs)
}
