package spatial

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

// wideTest tests the boxes of a node, and returns a bit for each that passes.
func wideTest(rows []wideRow, p *wideProbe, keys *wideRow) uint32 {
	if cpu.AVX2() {
		return wideTestAVX2(rows, p, keys)
	}
	return wideTestGo(rows, p, keys)
}

// wideTestAVX2 is wideTestGo. It is safe because nodeRows gives it four or six
// rows, so it reads only those and the three axes of p, whose near is 0 or 1.
//
//go:noescape
func wideTestAVX2(rows []wideRow, p *wideProbe, keys *wideRow) uint32

// wideCursor is a sweep's place in a tree: a stack of nodes with lanes still to take.
//
//nolint:unused // the assembly uses its fields
type wideCursor struct {
	keys   [wideCursorLevels]wideRow
	kids   [wideCursorLevels]int // byte offsets into wideTree.kids
	height int                   // of the stack; -1 before the first step
}

// wideCursorLevels is enough for a balanced tree of any size.
const wideCursorLevels = 16

// descend is walkOrdered from the root.
func (t *wideTree) descend(p *wideProbe, visit wideVisit) {
	if !cpu.AVX2() || p.kind != wideSweep || t.levels > wideCursorLevels {
		t.walkOrdered(0, p, visit)
		return
	}
	c := wideCursor{height: -1}
	for kid, key := wideNextAVX2(t, p, &c); kid != 0; kid, key = wideNextAVX2(t, p, &c) {
		visit(^kid, key)
	}
}

// wideNextAVX2 returns the item, as ^id, that walkOrdered would visit next, or 0
// at the end. It is safe because it follows only the links of a tree that is
// ready, and stacks at most one node for each level, which descend has counted.
//
//go:noescape
func wideNextAVX2(t *wideTree, p *wideProbe, c *wideCursor) (kid int32, key float32)

func viewTest(rows *wideRows, view *geom.Frustum, planes viewPlanes, crossed *viewCrossings) uint32 {
	if cpu.AVX2() {
		return viewTestAVX2(rows, view, planes, crossed)
	}
	return viewTestGo(rows, view, planes, crossed)
}

// viewTestAVX2 is viewTestGo. It is safe because its arguments have fixed sizes,
// and planes has no bit that viewAllPlanes lacks.
//
//go:noescape
func viewTestAVX2(rows *wideRows, view *geom.Frustum, planes viewPlanes, crossed *viewCrossings) uint32

func wideCenters(refs []wideRef, centers *wideExtent) {
	if cpu.AVX2() {
		wideCentersAVX2(refs, centers)
	} else {
		wideCentersGo(refs, centers)
	}
}

// wideCentersAVX2 is wideCentersGo. It reads only refs.
//
//go:noescape
func wideCentersAVX2(refs []wideRef, centers *wideExtent)

func wideFill(bins *[wideBins]wideBin, refs []wideRef, ruler *wideRuler) {
	if cpu.AVX2() {
		wideFillAVX2(bins, refs, ruler)
	} else {
		wideFillGo(bins, refs, ruler)
	}
}

// wideFillAVX2 is wideFillGo. It is safe because it masks the number of each bin.
//
//go:noescape
func wideFillAVX2(bins *[wideBins]wideBin, refs []wideRef, ruler *wideRuler)
