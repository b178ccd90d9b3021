package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// initQuadrant makes n an empty child of parent, which is the given node.
// Bit 0 of quadrant is set on the right, and bit 1 at the bottom.
func (n *quadNode) initQuadrant(parent *quadNode, node, quadrant int32) {
	*n = quadNode{
		bounds: emptyRect(), entries: n.entries[:0],
		cell: parent.cell, side: parent.side / 2, parent: node, depth: parent.depth + 1,
	}
	sign := geom.Vec2{X: -1, Y: -1}
	if quadrant&1 == 0 {
		n.cell.Max.X = parent.center.X
	} else {
		n.cell.Min.X = parent.center.X
		sign.X = 1
	}
	if quadrant&2 == 0 {
		n.cell.Max.Y = parent.center.Y
	} else {
		n.cell.Min.Y = parent.center.Y
		sign.Y = 1
	}
	n.center = parent.center.Add(sign.Scale(n.side / 2))
}

// fitsChild reports whether box is small enough for a child of n.
func (n *quadNode) fitsChild(box geom.Rect) bool { return rectFits(box, n.side/2) }

func (n *quadNode) childFor(box geom.Rect) int32 {
	c := box.Center()
	return n.children + int32(oneIf(c.X >= n.center.X)+2*oneIf(c.Y >= n.center.Y))
}

// owns reports whether box would be inserted in n. It can give a false no, which
// only costs a fresh insertion.
func (n *quadNode) owns(box geom.Rect) bool {
	return n.cell.Contains(box.Center()) && rectFits(box, n.side) && (n.children == 0 || !n.fitsChild(box))
}

func rectFits(box geom.Rect, side float32) bool {
	return box.Max.X-box.Min.X <= side && box.Max.Y-box.Min.Y <= side
}

func emptyRect() geom.Rect { return geom.Rect{}.Grow(float32(math.Inf(-1))) }

func rectContains(bounds, box geom.Rect) bool {
	return bounds.Min.X <= box.Min.X && bounds.Min.Y <= box.Min.Y && box.Max.X <= bounds.Max.X && box.Max.Y <= bounds.Max.Y
}

// rectUnion is [geom.Rect.Union] without the cost of its care for NaN.
func rectUnion(bounds, box geom.Rect) geom.Rect {
	if box.Min.X < bounds.Min.X {
		bounds.Min.X = box.Min.X
	}
	if box.Min.Y < bounds.Min.Y {
		bounds.Min.Y = box.Min.Y
	}
	if box.Max.X > bounds.Max.X {
		bounds.Max.X = box.Max.X
	}
	if box.Max.Y > bounds.Max.Y {
		bounds.Max.Y = box.Max.Y
	}
	return bounds
}

// rectsOverlap is [geom.Rect.Overlaps] without branches, which in a leaf are
// unpredictable.
func rectsOverlap(a, b *geom.Rect) bool {
	return oneIf(a.Min.X < b.Max.X)&oneIf(b.Min.X < a.Max.X)&oneIf(a.Min.Y < b.Max.Y)&oneIf(b.Min.Y < a.Max.Y) != 0
}
