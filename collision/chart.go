package collision

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// chart is a bitmap of where still colliders may be, which spares a mover in the
// open the search of a tree. It errs only towards yes: marks stay until it is
// redrawn, and what lies beyond its edge counts as in the cells of the border.
type chart struct {
	origin        geom.Vec2
	scale         float32 // cells to a unit
	columns, rows int32   // there are none until it is first drawn
	stride        int32   // words to a row
	words         []uint64

	drawn, added int // boxes: at the last redraw, and since
	credit       int // words that may yet be written; below zero, everywhere counts as marked
}

const (
	cellsPerBox            = 128
	fewestCells, mostCells = 1 << 12, 1 << 22
	// mostRows is the height of a search beyond which a tree is as quick.
	mostRows = 8
)

// boxes returns how many the chart needs for a slot.
func (it *still) boxes() int {
	if it.mesh != nil {
		return it.mesh.Len()
	}
	return 1
}

func (c *chart) add(it *still) {
	c.added += it.boxes()
	if it.mesh == nil {
		c.mark(it.bounds())
		return
	}
	for i := range it.mesh.pieces {
		c.mark(it.mesh.pieces[i].core)
	}
}

// isStale reports whether enough has changed to repay a pass over so many slots.
func (c *chart) isStale(slots int) bool { return c.rows == 0 || c.added > c.drawn+slots/8+16 }

// redraw fits the chart to a forest's slots.
func (c *chart) redraw(slots []still, f *forest) {
	bounds, boxes := nowhere, 0
	for i := range slots {
		if it := &slots[i]; f.has(it) {
			bounds, boxes = bounds.Union(it.bounds()), boxes+it.boxes()
		}
	}
	size, cells := bounds.Size(), float32(min(max(cellsPerBox*boxes, fewestCells), mostCells))
	c.origin, c.scale = bounds.Min, min(geom.Sqrt(cells/size.X/size.Y), geom.Sqrt(cells)*16/max(size.X, size.Y))
	if !(c.scale > 0 && c.scale < 1e30) {
		c.origin, c.scale, size = geom.Vec2{}, 1, geom.Vec2{}
	}
	c.columns, c.rows = geom.Int32(size.X*c.scale)+1, geom.Int32(size.Y*c.scale)+1
	c.stride = c.columns/64 + 1
	c.words = slices.Grow(c.words[:0], int(c.stride*c.rows))[:c.stride*c.rows]
	clear(c.words)
	c.credit = 4 * int(cells)
	for i := range slots {
		if it := &slots[i]; f.has(it) {
			c.add(it)
		}
	}
	c.drawn, c.added = boxes, 0
}

// cell never gives a greater coordinate an earlier cell, which is all that the
// chart's answers rest on.
func (c *chart) cell(v, origin float32, count int32) int32 {
	t := (v - origin) * c.scale
	if t >= float32(count) {
		return count - 1
	}
	if t > 0 {
		return int32(t)
	}
	return 0
}

// span returns the first and last columns and rows that a box reaches.
func (c *chart) span(box geom.Rect) (left, right, top, bottom int32) {
	return c.cell(box.Min.X, c.origin.X, c.columns), c.cell(box.Max.X, c.origin.X, c.columns),
		c.cell(box.Min.Y, c.origin.Y, c.rows), c.cell(box.Max.Y, c.origin.Y, c.rows)
}

// bitsOf returns those of a row's word that lie from one column to another.
func bitsOf(word, left, right int32) uint64 {
	return ^uint64(0) << (max(left-word<<6, 0) & 63) & (^uint64(0) >> (max(word<<6+63-right, 0) & 63))
}

func (c *chart) mark(box geom.Rect) {
	if c.rows == 0 || c.credit < 0 {
		return
	}
	left, right, top, bottom := c.span(box)
	c.credit -= int((right>>6 - left>>6 + 1) * (bottom - top + 1))
	for word := left >> 6; word <= right>>6; word++ {
		for row := top; row <= bottom; row++ {
			c.words[row*c.stride+word] |= bitsOf(word, left, right)
		}
	}
}

// touches reports false only if no box that was added overlaps this one.
func (c *chart) touches(box geom.Rect) bool {
	left, right, top, bottom := c.span(box)
	if c.rows == 0 || c.credit < 0 || bottom-top >= mostRows || right-left >= 64 || right < left {
		return true
	}
	var found uint64
	for word := left >> 6; word <= right>>6; word++ {
		var marks uint64
		for row := top; row <= bottom; row++ {
			marks |= c.words[row*c.stride+word]
		}
		found |= marks & bitsOf(word, left, right)
	}
	return found != 0
}
