//go:build !amd64

package spatial

import "github.com/shoal/shoal/geom"

// testBoxes tests the boxes of a node, and returns a bit for each that passes.
func testBoxes(rows []float8, q *boxQuery, keys *float8) uint32 { return testBoxesGo(rows, q, keys) }

// descend is walkOrdered from the root.
func (t *wideTree) descend(q *boxQuery, visit visitFunc) { t.walkOrdered(0, q, visit) }

func cullBoxes(rows *boxes8, view *geom.Frustum, planes planeMask, crossed *planeMask8) uint32 {
	return cullBoxesGo(rows, view, planes, crossed)
}

func centroidBounds(refs []buildRef, centers *buildBounds) { centroidBoundsGo(refs, centers) }

func fillBins(bins *[sahBins]sahBin, refs []buildRef, mapping *binQuantizer) {
	fillBinsGo(bins, refs, mapping)
}
