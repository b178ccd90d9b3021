package collision

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// occupancyGrid is a bitmap of where static colliders may be, which spares a mover in
// the open the search of a tree. It errs only towards yes: marks stay until it is
// rebuilt, and what lies beyond its edge counts as in the cells of the border.
type occupancyGrid struct {
	origin        geom.Vec2
	scale         float32  // cells to a unit
	columns, rows int32    // there are none until it is first built
	stride        int32    // words to a row
	words         []uint64 // column x of row y is bit x%64 of word y*stride + x/64

	built, added int // boxes: at the last rebuild, and since
	// budget is how many more words may be written, so that many huge boxes cost no
	// more than a few passes. Below zero, every cell counts as marked.
	budget int
}

const (
	cellsPerBox = 128
	minCells    = 1 << 12
	maxCells    = 1 << 22 // half a megabyte
	// maxSearchRows is the height of a search beyond which a tree is as quick.
	maxSearchRows = 8
)

// boxes returns how many boxes the slot marks in the grid.
func (slot *staticSlot) boxes() int {
	if slot.mesh != nil {
		return slot.mesh.Len()
	}
	return 1
}

func (g *occupancyGrid) add(slot *staticSlot) {
	g.added += slot.boxes()
	if slot.mesh == nil {
		g.mark(slot.bounds())
		return
	}
	for i := range slot.mesh.pieces {
		g.mark(slot.mesh.pieces[i].core)
	}
}

// isStale reports whether enough has changed to repay a pass over so many slots.
func (g *occupancyGrid) isStale(slots int) bool { return g.rows == 0 || g.added > g.built+slots/8+16 }

// rebuild fits the grid to those of the slots that are in the trees, and marks them.
func (g *occupancyGrid) rebuild(slots []staticSlot, trees *staticTrees) {
	bounds := emptyRect
	boxes := 0
	for i := range slots {
		if slot := &slots[i]; trees.has(slot) {
			bounds = bounds.Union(slot.bounds())
			boxes += slot.boxes()
		}
	}

	// Choose square cells, about so many in all. The second term bounds the longer side
	// of an area that is very thin.
	size := bounds.Size()
	cells := float32(min(max(cellsPerBox*boxes, minCells), maxCells))
	g.origin = bounds.Min
	g.scale = min(geom.Sqrt(cells/size.X/size.Y), geom.Sqrt(cells)*16/max(size.X, size.Y))
	if !(g.scale > 0 && g.scale < 1e30) { // no slots, a point, or an overflow: use one cell
		g.origin = geom.Vec2{}
		g.scale = 1
		size = geom.Vec2{}
	}
	g.columns, g.rows = geom.Int32(size.X*g.scale)+1, geom.Int32(size.Y*g.scale)+1
	g.stride = g.columns/64 + 1
	g.words = slices.Grow(g.words[:0], int(g.stride*g.rows))[:g.stride*g.rows]
	clear(g.words)

	g.budget = 4 * int(cells)
	for i := range slots {
		if slot := &slots[i]; trees.has(slot) {
			g.add(slot)
		}
	}
	g.built = boxes
	g.added = 0
}

// cell returns the column or row of a coordinate. It never gives a greater coordinate
// an earlier cell, so boxes that overlap share a cell however the floats round.
func (g *occupancyGrid) cell(v, origin float32, count int32) int32 {
	t := (v - origin) * g.scale
	if t >= float32(count) {
		return count - 1
	}
	if t > 0 {
		return int32(t)
	}
	return 0
}

// span returns the first and last columns and rows that a box reaches.
func (g *occupancyGrid) span(box geom.Rect) (left, right, top, bottom int32) {
	return g.cell(box.Min.X, g.origin.X, g.columns), g.cell(box.Max.X, g.origin.X, g.columns),
		g.cell(box.Min.Y, g.origin.Y, g.rows), g.cell(box.Max.Y, g.origin.Y, g.rows)
}

// columnMask returns the bits of a row's word that lie from column left to right.
func columnMask(word, left, right int32) uint64 {
	first := word << 6
	fromLeft := ^uint64(0) << (max(left-first, 0) & 63)
	toRight := ^uint64(0) >> (max(first+63-right, 0) & 63)
	return fromLeft & toRight
}

func (g *occupancyGrid) mark(box geom.Rect) {
	if g.rows == 0 || g.budget < 0 {
		return
	}
	left, right, top, bottom := g.span(box)
	g.budget -= int((right>>6 - left>>6 + 1) * (bottom - top + 1))
	for word := left >> 6; word <= right>>6; word++ {
		for row := top; row <= bottom; row++ {
			g.words[row*g.stride+word] |= columnMask(word, left, right)
		}
	}
}

// mayOverlap reports false only if no box that was added overlaps this one.
func (g *occupancyGrid) mayOverlap(box geom.Rect) bool {
	left, right, top, bottom := g.span(box)
	if g.rows == 0 || g.budget < 0 || bottom-top >= maxSearchRows || right-left >= 64 || right < left {
		return true
	}
	var found uint64
	for word := left >> 6; word <= right>>6; word++ {
		var marks uint64
		for row := top; row <= bottom; row++ {
			marks |= g.words[row*g.stride+word]
		}
		found |= marks & columnMask(word, left, right)
	}
	return found != 0
}
