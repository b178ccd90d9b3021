package nav

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/geom"
)

// MaxCells is the most cells that a [Grid] has.
const MaxCells = 1 << 26

// Wall is the cost of a cell that cannot be entered.
const Wall = 0

// Cell is a place in a [Grid], counted from 0 at its top left.
type Cell struct{ X, Y int }

// Grid covers a box of the world with cells, each of which is a [Wall] or has a
// cost from 1 to 255. All that lies outside is a wall. A grid is plain data, so it
// can be a component; a copy made with = shares its cells. The zero value has
// none. Goroutines may share a grid while none changes it.
type Grid struct {
	origin, cell  geom.Vec2
	width, height int32
	costs         []uint8 // row by row
}

// StableName names the component in saves and scripts.
func (Grid) StableName() string { return "NavGrid" }

// NewGrid covers bounds with cells of a size. One is a [Wall] if solid is true of
// its centre, and else costs 1; a nil solid leaves all open. It fails if bounds or
// the size is empty, or if there would be more than [MaxCells].
func NewGrid(bounds geom.Rect, cell geom.Vec2, solid func(center geom.Vec2) bool) (Grid, error) {
	size := bounds.Size()
	width, height := math.Ceil(float64(size.X/cell.X)), math.Ceil(float64(size.Y/cell.Y))
	if !(cell.X > 0 && cell.Y > 0 && width >= 1 && height >= 1 && width*height <= MaxCells) {
		return Grid{}, fmt.Errorf("an area of %v x %v in cells of %v x %v is no grid: it needs from 1 to %d cells",
			size.X, size.Y, cell.X, cell.Y, MaxCells)
	}
	g := Grid{bounds.Min, cell, int32(width), int32(height), make([]uint8, int(width*height))}
	for i := range g.costs {
		if solid == nil || !solid(g.Center(g.cellOf(int32(i)))) {
			g.costs[i] = 1
		}
	}
	return g, nil
}

// Size returns the number of columns and rows.
func (g *Grid) Size() (width, height int) { return int(g.width), int(g.height) }

// CellSize returns the width and height of a cell.
func (g *Grid) CellSize() geom.Vec2 { return g.cell }

// CellAt returns the cell that holds a point. It may lie outside the grid.
func (g *Grid) CellAt(p geom.Vec2) Cell {
	return Cell{floor((p.X - g.origin.X) / g.cell.X), floor((p.Y - g.origin.Y) / g.cell.Y)}
}

// Contains reports whether a point lies in one of the grid's cells.
func (g *Grid) Contains(p geom.Vec2) bool { return g.contains(g.CellAt(p)) }

// Center returns the middle of a cell, in the world.
func (g *Grid) Center(c Cell) geom.Vec2 {
	return g.origin.Add(g.cell.Mul(geom.Vec2{X: float32(c.X) + 0.5, Y: float32(c.Y) + 0.5}))
}

// Cost returns what it costs to step into a cell.
func (g *Grid) Cost(c Cell) uint8 {
	if !g.contains(c) {
		return Wall
	}
	return g.costs[g.index(c)]
}

// SetCost sets what it costs to step into a cell. One outside the grid is ignored.
func (g *Grid) SetCost(c Cell, cost uint8) {
	if g.contains(c) {
		g.costs[g.index(c)] = cost
	}
}

// Clear reports whether a square that reaches radius from its centre can slide
// from a to b and overlap no wall. With a radius of 0 it is a line of sight, which
// does not pass between two walls that meet at a corner.
func (g *Grid) Clear(a, b geom.Vec2, radius float32) bool {
	return g.clearUpTo(a, b, geom.XY(radius, radius), math.MaxUint8)
}

// skin is the share of a cell by which a square may graze a wall, and the least
// thickness of a line.
const skin = 1.0 / 256

// clearUpTo is Clear for a box, over cells that cost no more than limit. For each row
// that the box passes, it works out the columns that it covers while there.
func (g *Grid) clearUpTo(a, b, reach geom.Vec2, limit uint8) bool {
	// Work in units of cells, from the top down.
	inCells := func(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: v.X / g.cell.X, Y: v.Y / g.cell.Y} }
	a, b = inCells(a.Sub(g.origin)), inCells(b.Sub(g.origin))
	reach = inCells(reach)
	reach = geom.Vec2{X: max(reach.X-skin, skin), Y: max(reach.Y-skin, skin)}
	if a.Y > b.Y {
		a, b = b, a
	}
	if way := b.Sub(a).Add(reach); !(way.Dot(way) <= math.MaxFloat32) {
		return false // a NaN or an infinity
	}

	for y := floor(a.Y - reach.Y); y <= floor(b.Y+reach.Y); y++ {
		// Find the centre's X as the square enters this row, and as it leaves.
		enters, leaves := a.X, b.X
		if rise := b.Y - a.Y; rise > 0 {
			enters = geom.Lerp(a.X, b.X, geom.Clamp((float32(y)-reach.Y-a.Y)/rise, 0, 1))
			leaves = geom.Lerp(a.X, b.X, geom.Clamp((float32(y)+1+reach.Y-a.Y)/rise, 0, 1))
		}
		for x := floor(min(enters, leaves) - reach.X); x <= floor(max(enters, leaves)+reach.X); x++ {
			if cost := g.Cost(Cell{x, y}); cost == Wall || cost > limit {
				return false
			}
		}
	}
	return true
}

func (g *Grid) contains(c Cell) bool { return uint(c.X) < uint(g.width) && uint(c.Y) < uint(g.height) }
func (g *Grid) index(c Cell) int32   { return int32(c.Y)*g.width + int32(c.X) }
func (g *Grid) cellOf(i int32) Cell  { return Cell{int(i % g.width), int(i / g.width)} }

// clamp returns the cell of the grid that is nearest to c.
func (g *Grid) clamp(c Cell) Cell {
	return Cell{min(max(c.X, 0), int(g.width)-1), min(max(c.Y, 0), int(g.height)-1)}
}

// floor rounds down. What is NaN, or beyond every grid, gives a place outside them all.
func floor(x float32) int {
	const far = 2 * MaxCells
	switch {
	case x >= 0 && x < far:
		return int(x)
	case x >= far:
		return far
	case x > -far:
		return int(math.Floor(float64(x)))
	}
	return -far
}
