package spatial

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

// testBoxes tests the boxes of a node, and returns a bit for each that passes.
func testBoxes(rows []float8, q *boxQuery, keys *float8) uint32 {
	if cpu.AVX2() {
		return testBoxesAVX2(rows, q, keys)
	}
	return testBoxesGo(rows, q, keys)
}

// testBoxesAVX2 is testBoxesGo. It is safe because nodeRows gives it four or six
// rows, so it reads only those and the three axes of q, whose near is 0 or 1.
//
//go:noescape
func testBoxesAVX2(rows []float8, q *boxQuery, keys *float8) uint32

// traversalStack is a sweep's place in a tree: a stack of nodes with lanes still to take.
//
//nolint:unused // the assembly uses its fields
type traversalStack struct {
	keys     [maxStackDepth]float8
	children [maxStackDepth]int // byte offsets into wideTree.children
	height   int                // of the stack; -1 before the first step
}

// maxStackDepth is enough for a balanced tree of any size.
const maxStackDepth = 16

// descend is walkOrdered from the root.
func (t *wideTree) descend(q *boxQuery, visit visitFunc) {
	if !cpu.AVX2() || q.kind != sweepQuery || t.levels > maxStackDepth {
		t.walkOrdered(0, q, visit)
		return
	}
	c := traversalStack{height: -1}
	for {
		child, key := nextItemAVX2(t, q, &c)
		if child == 0 {
			return
		}
		visit(^child, key)
	}
}

// nextItemAVX2 returns the item, as ^id, that walkOrdered would visit next, or 0
// at the end. It is safe because it follows only the links of a tree that is
// ready, and stacks at most one node for each level, which descend has counted.
//
//go:noescape
func nextItemAVX2(t *wideTree, q *boxQuery, c *traversalStack) (child int32, key float32)

func cullBoxes(rows *boxes8, view *geom.Frustum, planes planeMask, crossed *planeMask8) uint32 {
	if cpu.AVX2() {
		return cullBoxesAVX2(rows, view, planes, crossed)
	}
	return cullBoxesGo(rows, view, planes, crossed)
}

// cullBoxesAVX2 is cullBoxesGo. It is safe because its arguments have fixed sizes,
// and planes has no bit that allPlanes lacks.
//
//go:noescape
func cullBoxesAVX2(rows *boxes8, view *geom.Frustum, planes planeMask, crossed *planeMask8) uint32

func centroidBounds(refs []buildRef, centers *buildBounds) {
	if cpu.AVX2() {
		centroidBoundsAVX2(refs, centers)
	} else {
		centroidBoundsGo(refs, centers)
	}
}

// centroidBoundsAVX2 is centroidBoundsGo. It reads only refs.
//
//go:noescape
func centroidBoundsAVX2(refs []buildRef, centers *buildBounds)

func fillBins(bins *[sahBins]sahBin, refs []buildRef, mapping *binQuantizer) {
	if cpu.AVX2() {
		fillBinsAVX2(bins, refs, mapping)
	} else {
		fillBinsGo(bins, refs, mapping)
	}
}

// fillBinsAVX2 is fillBinsGo. It is safe because it masks the number of each bin.
//
//go:noescape
func fillBinsAVX2(bins *[sahBins]sahBin, refs []buildRef, mapping *binQuantizer)
