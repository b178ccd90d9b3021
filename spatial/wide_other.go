//go:build !amd64

package spatial

import "github.com/shoal/shoal/geom"

// wideTest tests the boxes of a node, and returns a bit for each that passes.
func wideTest(rows []wideRow, p *wideProbe, keys *wideRow) uint32 { return wideTestGo(rows, p, keys) }

// descend is walkOrdered from the root.
func (t *wideTree) descend(p *wideProbe, visit wideVisit) { t.walkOrdered(0, p, visit) }

func viewTest(rows *wideRows, view *geom.Frustum, planes viewPlanes, crossed *viewCrossings) uint32 {
	return viewTestGo(rows, view, planes, crossed)
}

func wideCenters(refs []wideRef, centers *wideExtent) { wideCentersGo(refs, centers) }

func wideFill(bins *[wideBins]wideBin, refs []wideRef, ruler *wideRuler) {
	wideFillGo(bins, refs, ruler)
}
