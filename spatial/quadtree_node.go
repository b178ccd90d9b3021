package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// becomeQuarter makes n an empty child of parent, which is the given node.
// Bit 0 of quarter is set on the right, and bit 1 at the bottom.
func (n *quadNode) becomeQuarter(parent *quadNode, node, quarter int32) {
	*n = quadNode{
		hull: quadEmptyHull(), entries: n.entries[:0],
		cell: parent.cell, side: parent.side / 2, parent: node, depth: parent.depth + 1,
	}
	way := geom.Vec2{X: -1, Y: -1}
	if quarter&1 == 0 {
		n.cell.Max.X = parent.center.X
	} else {
		n.cell.Min.X, way.X = parent.center.X, 1
	}
	if quarter&2 == 0 {
		n.cell.Max.Y = parent.center.Y
	} else {
		n.cell.Min.Y, way.Y = parent.center.Y, 1
	}
	n.center = parent.center.Add(way.Scale(n.side / 2))
}

// passesDown reports whether box is small enough for a child of n.
func (n *quadNode) passesDown(box geom.Rect) bool { return quadFits(box, n.side/2) }

func (n *quadNode) childFor(box geom.Rect) int32 {
	c := box.Center()
	return n.children + int32(oneIf(c.X >= n.center.X)+2*oneIf(c.Y >= n.center.Y))
}

// keeps reports whether box would be filed in n. It may say no in doubt.
func (n *quadNode) keeps(box geom.Rect) bool {
	return n.cell.Contains(box.Center()) && quadFits(box, n.side) && (n.children == 0 || !n.passesDown(box))
}

func quadFits(box geom.Rect, side float32) bool {
	return box.Max.X-box.Min.X <= side && box.Max.Y-box.Min.Y <= side
}

func quadEmptyHull() geom.Rect { return geom.Rect{}.Grow(float32(math.Inf(-1))) }

func quadHolds(hull, box geom.Rect) bool {
	return hull.Min.X <= box.Min.X && hull.Min.Y <= box.Min.Y && box.Max.X <= hull.Max.X && box.Max.Y <= hull.Max.Y
}

// quadUnion is [geom.Rect.Union] without the cost of its care for NaN.
func quadUnion(hull, box geom.Rect) geom.Rect {
	if box.Min.X < hull.Min.X {
		hull.Min.X = box.Min.X
	}
	if box.Min.Y < hull.Min.Y {
		hull.Min.Y = box.Min.Y
	}
	if box.Max.X > hull.Max.X {
		hull.Max.X = box.Max.X
	}
	if box.Max.Y > hull.Max.Y {
		hull.Max.Y = box.Max.Y
	}
	return hull
}

// quadOverlap is [geom.Rect.Overlaps] without branches, which in a leaf are coin tosses.
func quadOverlap(a, b *geom.Rect) bool {
	return oneIf(a.Min.X < b.Max.X)&oneIf(b.Min.X < a.Max.X)&oneIf(a.Min.Y < b.Max.Y)&oneIf(b.Min.Y < a.Max.Y) != 0
}
