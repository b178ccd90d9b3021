package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Finder searches grids. Its zero value is ready, and moves in eight directions
// without cutting the corner of a wall. It keeps its memory from search to search,
// so reuse it; nothing that it keeps changes a result. It serves one goroutine.
type Finder struct {
	// FourWay forbids diagonal steps, and the shortcuts of [Finder.AppendRoute].
	FourWay bool
	// Limit is the most cells that one search examines before it settles for the
	// best so far. Zero is no limit.
	Limit int

	search  search
	patches patchSearch
	indexes []*Index // the last few that were needed, the latest first
	cells   []Cell
}

// cellsBeforeIndex is how many cells a search examines before it asks whether there is a way
// at all. Most searches end sooner, and never need an index.
const cellsBeforeIndex = 4096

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
	limit := math.MaxInt
	if f.Limit > 0 {
		limit = f.Limit
	}
	s := &f.search
	goal := g.clamp(to)
	s.begin(g, from, goal, f.FourWay)
	s.settleForRim(g)
	if !s.run(g, min(limit, cellsBeforeIndex)) && limit > cellsBeforeIndex {
		// Without this, a goal that is shut off would flood the whole region.
		if g.Cost(from) != Wall {
			if nearest, _ := f.indexOf(g, Footprint{1, 1}).nearest(from, goal); nearest != goal {
				s.begin(g, from, nearest, f.FourWay)
			}
		}
		s.run(g, limit-cellsBeforeIndex)
	}
	return s.appendPath(dst), s.best == to
}

// AppendRoute is [Finder.AppendPath] between points of the world, for a square body that
// reaches radius from its centre. It appends the places to head for in turn: not from,
// but to if it is reached. The route takes no gap that is too narrow for the body, unless
// it starts in one. Wherever the body fits, over ground that costs no more, several steps
// become one straight leg.
func (f *Finder) AppendRoute(dst []geom.Vec2, g *Grid, from, to geom.Vec2, radius float32) (route []geom.Vec2, found bool) {
	if math.IsNaN(float64(from.X+from.Y+to.X+to.Y)) || !g.Contains(from) {
		return dst, false
	}
	if size := g.Footprint(radius); size != (Footprint{1, 1}) {
		ix := f.indexOf(g, size)
		if start, ok := ix.entry(from); ok {
			end, reached, _ := ix.approach(start, to)
			f.search.begin(&ix.nodes, start, end, f.FourWay)
			f.search.run(&ix.nodes, cmp.Or(max(f.Limit, 0), math.MaxInt))
			f.cells = f.search.appendPath(f.cells[:0])
			found = reached && f.search.best == end
			return f.appendLegs(dst, &ix.nodes, from, to, ix.margin(radius), found), found
		}
	}
	f.cells, found = f.AppendPath(f.cells[:0], g, g.CellAt(from), g.CellAt(to))
	return f.appendLegs(dst, g, from, to, geom.XY(radius, radius), found), found
}

// indexOf returns an index that is up to date with a grid. It keeps a few, so that bodies of
// several sizes can take turns.
func (f *Finder) indexOf(g *Grid, size Footprint) *Index {
	const maxIndexes = 8
	i := slices.IndexFunc(f.indexes, func(ix *Index) bool { return ix.suits(g, size) })
	if i < 0 {
		if len(f.indexes) < maxIndexes {
			f.indexes = append(f.indexes, new(Index))
		}
		i = len(f.indexes) - 1
	}
	ix := f.indexes[i]
	copy(f.indexes[1:], f.indexes[:i])
	f.indexes[0] = ix
	ix.Update(g, size)
	return ix
}

// appendLegs turns f.cells into straight legs, for a box that reaches some way from its
// centre. They end at to if that was found, and else in the middle of the last cell.
func (f *Finder) appendLegs(dst []geom.Vec2, g *Grid, from, to, reach geom.Vec2, found bool) []geom.Vec2 {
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
			return append(dst, g.Center(cell))
		}
		cheapest = min(cheapest, cost)
		if f.FourWay || !g.clearUpTo(turn, next, reach, cheapest) {
			needed := i > 0 || g.Cost(cell) != Wall && !g.clearUpTo(from, next, reach, math.MaxUint8)
			if center := g.Center(cell); needed && center != turn && center != to {
				turn = center
				dst = append(dst, center)
			}
			cheapest = cost
		}
	}
	return append(dst, to)
}
