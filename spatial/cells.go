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
	bounds       geom.Rect
	across, down ruler
	columns      int32
	cells        int32    // not counting the one for NaN
	keys         []int32  // by point: its cell
	starts       []uint32 // cell c is order[starts[c]:starts[c+1]]
	order        []uint32
}

// reset lays out cells for n points. The caller then fills keys, and sorts.
func (s *cellSort) reset(n int, bounds geom.Rect, cell geom.Vec2) {
	size := bounds.Size()
	if !(size.X >= 0 && size.Y >= 0 && size.X <= math.MaxFloat32 && size.Y <= math.MaxFloat32) {
		panic(fmt.Sprintf("spatial: the bounds of a grid or flock are %v: give a finite box whose Min is its top left corner", bounds))
	}
	var columns, rows int32
	// Cells that far outnumber the points cost more to clear than they save.
	for most := min(4*int64(n)+16, 1<<24); ; cell = cell.Scale(2) {
		columns, rows = max(geom.Int32(size.X/cell.X), 1), max(geom.Int32(size.Y/cell.Y), 1)
		if int64(columns)*int64(rows) <= most {
			break
		}
	}
	s.across = extent{bounds.Min.X, bounds.Max.X}.divide(int(columns))
	s.down = extent{bounds.Min.Y, bounds.Max.Y}.divide(int(rows))
	s.bounds, s.columns, s.cells = bounds, columns, columns*rows
	s.keys, s.order = resized(s.keys, n), resized(s.order, n)
}

func (s *cellSort) cellOf(p geom.Vec2) int32 {
	if p != p { //nolint:staticcheck // only NaN differs from itself
		return s.cells
	}
	return s.down.slot(p.Y)*s.columns + s.across.slot(p.X)
}

func (s *cellSort) sort() {
	s.starts = resized(s.starts, int(s.cells)+3)
	clear(s.starts)
	counts, next, order := s.starts[2:], s.starts[1:], s.order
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

func (s *cellSort) reach(box geom.Rect) cellBlock {
	left, right := s.across.slot(box.Min.X), s.across.slot(box.Max.X)
	return cellBlock{s.down.slot(box.Min.Y)*s.columns + left, s.down.slot(box.Max.Y)*s.columns + left, max(right+1-left, 0)}
}

// row returns the points of the row of b that starts at the given cell.
func (s *cellSort) row(b cellBlock, cell int32) Run {
	return Run{int(s.starts[cell]), int(s.starts[cell+b.width])}
}
