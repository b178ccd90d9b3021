package spatial

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/geom"
)

// Run is the places from Start up to, but not including, End in a grid's order.
type Run struct{ Start, End int }

// cellSort orders points by the cell that they lie in: row by row, left
// to right, and by index within a cell. So the cells of one row that a box
// reaches are one run. Points with a NaN come last, in a cell of their own.
type cellSort struct {
	bounds  geom.Rect
	xAxis   quantizer `name:"across"`
	yAxis   quantizer `name:"down"`
	columns int32
	cells   int32    // not counting the one for NaN
	keys    []int32  // by point: its cell
	starts  []uint32 // cell c is order[starts[c]:starts[c+1]]
	order   []uint32
}

// reset lays out cells for n points. The caller then fills keys, and sorts.
func (s *cellSort) reset(n int, bounds geom.Rect, cell geom.Vec2) {
	size := bounds.Size()
	if !(size.X >= 0 && size.Y >= 0 && size.X <= math.MaxFloat32 && size.Y <= math.MaxFloat32) {
		panic(fmt.Sprintf("spatial: the bounds of a grid or flock are %v: give a finite box whose Min is its top left corner", bounds))
	}
	var columns, rows int32
	// Cells that far outnumber the points cost more to clear than they save.
	maxCells := min(4*int64(n)+16, maxSlots)
	for {
		columns = max(geom.Int32(size.X/cell.X), 1)
		rows = max(geom.Int32(size.Y/cell.Y), 1)
		if int64(columns)*int64(rows) <= maxCells {
			break
		}
		cell = cell.Scale(2)
	}
	s.xAxis = interval{bounds.Min.X, bounds.Max.X}.divide(int(columns))
	s.yAxis = interval{bounds.Min.Y, bounds.Max.Y}.divide(int(rows))
	s.bounds = bounds
	s.columns = columns
	s.cells = columns * rows
	s.keys = resized(s.keys, n)
	s.order = resized(s.order, n)
}

func (s *cellSort) cellOf(p geom.Vec2) int32 {
	if p != p { //nolint:staticcheck // only NaN differs from itself
		return s.cells
	}
	return s.yAxis.slot(p.Y)*s.columns + s.xAxis.slot(p.X)
}

// sort is a counting sort of the points by their keys.
func (s *cellSort) sort() {
	s.starts = resized(s.starts, int(s.cells)+3)
	clear(s.starts)

	// One array serves three purposes. After the prefix sum, counts[c] is the end
	// of cell c, so next[c] is its start. Placing the points advances next[c] to
	// that end, which leaves the start in starts[c].
	counts := s.starts[2:]
	next := s.starts[1:]
	order := s.order
	for _, cell := range s.keys {
		counts[cell]++
	}
	var sum uint32
	for cell, n := range counts {
		sum += n
		counts[cell] = sum
	}
	for i, cell := range s.keys {
		order[next[cell]] = uint32(i)
		next[cell]++
	}
}

// cellBlock is the cells that a box reaches. Its first row is the cells from
// first up to, but not including, first+width, and its last row starts at last.
type cellBlock struct{ first, last, width int32 }

func (s *cellSort) cellsIn(box geom.Rect) cellBlock {
	left, right := s.xAxis.slot(box.Min.X), s.xAxis.slot(box.Max.X)
	top, bottom := s.yAxis.slot(box.Min.Y), s.yAxis.slot(box.Max.Y)
	return cellBlock{first: top*s.columns + left, last: bottom*s.columns + left, width: max(right+1-left, 0)}
}

// row returns the points of the row of b that starts at the given cell.
func (s *cellSort) row(b cellBlock, cell int32) Run {
	return Run{int(s.starts[cell]), int(s.starts[cell+b.width])}
}
