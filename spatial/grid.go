package spatial

import (
	"fmt"

	"github.com/shoal/shoal/geom"
)

// Grid finds the points near a place. It is built afresh whenever the points
// have moved, and suits many queries of about one radius. The zero value is an
// empty grid. Queries may run on several goroutines at once.
//
// It keeps the points sorted by cell. Code that reads something of every
// neighbour is quickest if it copies its own data into [Grid.Order], and loops
// over the runs that [Grid.AppendRuns] gives.
type Grid struct {
	cells  cellSort
	points []geom.Vec2
}

// Build replaces the grid's contents with a copy of points. It does not
// allocate once the grid has held as many points and cells.
//
// Bounds and cell affect only speed, and the order of results. Bounds should
// hold most of the points: the others share the cells of the border. The usual
// radius of a query is a good side for a cell; it is enlarged if the cells
// would far outnumber the points. Build panics unless cell is above 0 and
// bounds is finite and not inverted.
func (g *Grid) Build(points []geom.Vec2, bounds geom.Rect, cell float32) {
	if !(cell > 0) {
		panic(fmt.Sprintf("spatial: Grid.Build needs a cell above 0, not %v", cell))
	}
	g.cells.reset(len(points), bounds, geom.Vec2{X: cell, Y: cell})
	for i, p := range points {
		g.cells.keys[i] = g.cells.cellOf(p)
	}
	g.cells.sort()
	g.points = resized(g.points, len(points))
	for place, i := range g.cells.order {
		g.points[place] = points[i]
	}
}

// Order returns the index of each point, sorted by cell. The slice is the
// grid's own: do not change it, or keep it past the next Build.
func (g *Grid) Order() []uint32 { return g.cells.order }

// Points returns the points in the order of [Grid.Order], on the same terms.
func (g *Grid) Points() []geom.Vec2 { return g.points }

// AppendInCircle appends the index of each point whose squared distance from center
// is below radius squared, in the order of [Grid.Order]. A radius of 0 or less
// finds nothing, and a point with a NaN is never found.
func (g *Grid) AppendInCircle(dst []uint32, center geom.Vec2, radius float32) []uint32 {
	if len(g.points) == 0 || !(radius > 0) {
		return dst
	}
	limit := radius * radius
	b := g.cells.cellsIn(geom.Rect{Min: center, Max: center}.Grow(radius))
	for cell := b.first; cell <= b.last; cell += g.cells.columns {
		run := g.cells.row(b, cell)
		order := g.cells.order[run.Start:run.End]
		for i, p := range g.points[run.Start:run.End] {
			if d := p.Sub(center); d.Dot(d) < limit {
				dst = append(dst, order[i])
			}
		}
	}
	return dst
}

// AppendRuns appends, in rising order, runs of [Grid.Order] that hold every
// point in box or on its edge, and others nearby: one run for each row of cells
// in which there are any.
func (g *Grid) AppendRuns(dst []Run, box geom.Rect) []Run {
	if len(g.points) == 0 {
		return dst
	}
	b := g.cells.cellsIn(box)
	for cell := b.first; cell <= b.last; cell += g.cells.columns {
		if run := g.cells.row(b, cell); run.Start < run.End {
			dst = append(dst, run)
		}
	}
	return dst
}
