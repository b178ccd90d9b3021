package nav

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// The lengths of a step. Their ratio is √2 to five figures.
const straight, diagonal = 70, 99

// Finder searches grids. Its zero value is ready, and moves in eight directions
// without cutting the corner of a wall. It keeps its memory from search to search,
// so reuse it; nothing that it keeps changes a result. It serves one goroutine.
type Finder struct {
	// FourWay forbids diagonal steps, and the shortcuts of [Finder.AppendRoute].
	FourWay bool
	// Limit is the most cells that one search examines before it settles for the
	// best so far. Zero is no limit.
	Limit int

	marks  []mark // by cell
	search uint32 // counts searches, so that marks need no clearing
	open   queue
	cells  []Cell
}

// mark is the cheapest way to a cell that one search has found.
type mark struct {
	cost   int64
	search uint32
	from   int32 // the cell before, or -1 at the start
}

// AppendPath appends the cells of a cheapest path, both ends included. A step
// costs what the cell that it enters does, times √2 on a diagonal. The first cell
// may be a wall, so whatever is stuck in one can leave.
//
// If there is no way, or Limit is reached, it reports false, and the path leads to
// the cell nearest the goal among those that it reached. From outside the grid
// there is no path at all.
func (f *Finder) AppendPath(dst []Cell, g *Grid, from, to Cell) (path []Cell, found bool) {
	if !g.contains(from) {
		return dst, false
	}
	last := f.aStar(g, from, to)
	first := len(dst)
	for i := last; i >= 0; i = f.marks[i].from {
		dst = append(dst, g.cellOf(i))
	}
	slices.Reverse(dst[first:])
	return dst, g.cellOf(last) == to
}

// aStar runs A*, and returns the goal, or else the cell nearest to it.
func (f *Finder) aStar(g *Grid, from, to Cell) int32 {
	f.begin(len(g.costs))
	const far = 1 << 28 // keeps the sums of a goal far outside in range
	to = Cell{min(max(to.X, -far), far), min(max(to.Y, -far), far)}
	best := entry{cell: g.index(from), heuristic: f.estimate(from, to)}
	best.total = best.heuristic
	f.marks[best.cell] = mark{search: f.search, from: -1}
	f.open.push(best)

	// best is the cell nearest the goal so far, and its heuristic is 0 only at the goal.
	for examined := 0; len(f.open) > 0 && best.heuristic > 0 && (f.Limit <= 0 || examined < f.Limit); {
		e := f.open.pop()
		if e.total-e.heuristic > f.marks[e.cell].cost {
			continue // a cheaper way here has been found since
		}
		if e.heuristic < best.heuristic {
			best = e
		}
		f.expand(g, e.cell, to)
		examined++
	}
	return best.cell
}

// begin starts a search. The marks are cleared only when the counter wraps round.
func (f *Finder) begin(cells int) {
	f.search++
	if len(f.marks) < cells || f.search == 0 {
		f.marks = make([]mark, cells)
		f.search = 1
	}
	f.open = f.open[:0]
}

// expand offers each neighbour of a cell the way through it.
func (f *Finder) expand(g *Grid, cell int32, to Cell) {
	// The straight steps come first: diagonal i lies between steps i%4 and (i+1)%4, and
	// needs both to be open.
	steps := [...]Cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}
	at := g.cellOf(cell)
	spent := f.marks[cell].cost
	var open [4]bool
	for i, step := range steps {
		next := Cell{at.X + step.X, at.Y + step.Y}
		length := int64(straight)
		cost := g.Cost(next)
		switch {
		case i < len(open):
			open[i] = cost != Wall
		case f.FourWay || !open[i%4] || !open[(i+1)%4]:
			continue
		default:
			length = diagonal
		}
		if cost == Wall {
			continue
		}
		total := spent + length*int64(cost)
		index := g.index(next)
		if m := &f.marks[index]; m.search != f.search || total < m.cost {
			*m = mark{total, f.search, cell}
			left := f.estimate(next, to)
			f.open.push(entry{total + left, left, index})
		}
	}
}

// estimate is the heuristic: the cost from a to b over open ground, which no path beats.
func (f *Finder) estimate(a, b Cell) int64 {
	dx, dy := int64(max(a.X-b.X, b.X-a.X)), int64(max(a.Y-b.Y, b.Y-a.Y))
	if f.FourWay {
		return straight * (dx + dy)
	}
	return straight*max(dx, dy) + (diagonal-straight)*min(dx, dy)
}

// AppendRoute is [Finder.AppendPath] between points of the world. It appends the
// places to head for in turn: not from, but to if it is reached. Wherever a square
// that reaches radius from its centre fits, over ground that costs no more, several
// steps become one straight leg. A radius above half a cell keeps legs away from
// walls, but does not close narrow gaps: for that, use larger cells.
func (f *Finder) AppendRoute(dst []geom.Vec2, g *Grid, from, to geom.Vec2, radius float32) (route []geom.Vec2, found bool) {
	if math.IsNaN(float64(from.X + from.Y + to.X + to.Y)) {
		return dst, false
	}
	f.cells, found = f.AppendPath(f.cells[:0], g, g.CellAt(from), g.CellAt(to))
	if len(f.cells) == 0 {
		return dst, false
	}

	// Pull the string: lengthen the leg from the last turn cell by cell, and turn where
	// it would cross a wall, or ground dearer than the cheapest that it replaces.
	// The route may use the centre of every cell, the first and last too, since
	// from and to may lie too near a wall for a straight leg.
	turn := from
	cheapest := uint8(math.MaxUint8)
	for i, cell := range f.cells {
		next := to
		cost := g.Cost(cell)
		if i+1 < len(f.cells) {
			next = g.Center(f.cells[i+1])
			cost = g.Cost(f.cells[i+1])
		} else if !found {
			return append(dst, g.Center(cell)), false
		}
		cheapest = min(cheapest, cost)
		if f.FourWay || !g.clearUpTo(turn, next, radius, cheapest) {
			if center := g.Center(cell); center != turn && center != to && (i > 0 || f.needsCenter(g, from, next, radius)) {
				turn = center
				dst = append(dst, center)
			}
			cheapest = cost
		}
	}
	return append(dst, to), true
}

// needsCenter reports whether a route has to start at the middle of its first cell.
func (f *Finder) needsCenter(g *Grid, from, next geom.Vec2, radius float32) bool {
	return g.Cost(g.CellAt(from)) != Wall && !g.Clear(from, next, radius)
}
