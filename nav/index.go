package nav

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Footprint is the block of cells that a body needs. Get one from [Grid.Footprint].
// A side is at most 64, and one of 0 counts as 1.
type Footprint struct{ Width, Height uint8 }

// maxFootprint is the side of the largest footprint. A larger body counts as this.
const maxFootprint = 64

// Footprint returns that of a square which reaches radius from its centre.
func (g *Grid) Footprint(radius float32) Footprint {
	return Footprint{cellsAcross(2*radius, g.cell.X), cellsAcross(2*radius, g.cell.Y)}
}

func cellsAcross(length, cell float32) uint8 {
	if !(length > cell) {
		return 1
	}
	return uint8(min(floor(length/cell-skin), maxFootprint-1) + 1)
}

// Index is a [Grid] as a body of one [Footprint] finds it: where it fits, and which of those
// places are connected. It is only a cache. Its answers depend on what the grid held at the
// last [Index.Update], and never on what it held before. The zero value is ready for that.
//
// It has a node for each place of the footprint on the grid, named by its top left cell. A
// node is a wall if any of its cells is, and else costs what the dearest does. So the nodes
// form a grid of their own, on which the body is no larger than a cell.
type Index struct {
	source Grid // a copy
	size   Footprint
	nodes  Grid
	framed []uint8 // the nodes' costs with a border of walls, for fields
	jam    []uint8 // laid out as framed
	jammed []int32 // where jam is not zero

	patchOf []uint8 // by node, 1 + its patch's place in its sector; 0 for a wall
	sectors []sector
	across  int     // sectors in a row
	dirty   []int32 // the sectors whose cells have changed
	stack   []int32
}

// Update makes the index describe a grid. If it is the same one as before, this compares the
// cells, and works again only on the sectors around those that have changed.
// It panics if a side of the footprint is above 64.
func (ix *Index) Update(g *Grid, size Footprint) {
	if max(size.Width, size.Height) > maxFootprint {
		panic(fmt.Sprintf("nav: Index.Update was given a footprint of %d x %d cells, but a side is at most %d: use Grid.Footprint",
			size.Width, size.Height, maxFootprint))
	}
	size = Footprint{max(size.Width, 1), max(size.Height, 1)}
	if !ix.suits(g, size) {
		ix.reset(g, size)
	} else if !bytes.Equal(g.costs, ix.source.costs) {
		ix.findChanges(g)
	}
	if len(ix.dirty) == 0 {
		return
	}
	for _, s := range ix.dirty {
		ix.fitNodes(s)
		ix.findPatches(s)
	}
	ix.linkPatches()
	ix.findRegions()
}

// suits reports whether the index is of a grid that differs from g at most in its costs.
func (ix *Index) suits(g *Grid, size Footprint) bool {
	old := &ix.source
	return size == ix.size && g.width == old.width && g.height == old.height && g.cell == old.cell && g.origin == old.origin
}

func (ix *Index) reset(g *Grid, size Footprint) {
	width, height := g.Size()
	*ix = Index{source: *g, size: size, nodes: *g, across: (width + sectorSide - 1) / sectorSide}
	ix.source.costs = slices.Clone(g.costs)
	ix.nodes.costs = make([]uint8, width*height)
	ix.nodes.origin = g.origin.Add(ix.overhang())
	ix.framed = make([]uint8, (width+2)*(height+2))
	ix.jam = make([]uint8, len(ix.framed))
	ix.patchOf = make([]uint8, width*height)
	ix.sectors = make([]sector, ix.across*((height+sectorSide-1)/sectorSide))
	ix.touch(Cell{}, Cell{width - 1, height - 1})
}

// overhang returns how far the footprint reaches beyond a cell at its centre.
func (ix *Index) overhang() geom.Vec2 {
	return ix.source.cell.Mul(geom.XY(float32(ix.size.Width-1)/2, float32(ix.size.Height-1)/2))
}

// margin returns what is left of a body's radius on the grid of nodes.
func (ix *Index) margin(radius float32) geom.Vec2 {
	left := geom.XY(radius, radius).Sub(ix.overhang())
	return geom.XY(min(left.X, ix.nodes.cell.X/2), min(left.Y, ix.nodes.cell.Y/2))
}

// findChanges copies the cells that differ, and marks the sectors whose nodes cover them.
func (ix *Index) findChanges(g *Grid) {
	width, height := g.Size()
	for y := range height {
		row, old := g.costs[y*width:][:width], ix.source.costs[y*width:][:width]
		if bytes.Equal(row, old) {
			continue
		}
		for x, cost := range row {
			if cost != old[x] {
				old[x] = cost
				ix.touch(g.clamp(Cell{x + 1 - int(ix.size.Width), y + 1 - int(ix.size.Height)}), Cell{x, y})
			}
		}
	}
}

// touch marks as dirty the sectors of a box of nodes.
func (ix *Index) touch(first, last Cell) {
	for y := first.Y / sectorSide; y*sectorSide <= last.Y; y++ {
		for x := first.X / sectorSide; x*sectorSide <= last.X; x++ {
			if s := &ix.sectors[y*ix.across+x]; !s.dirty {
				s.dirty = true
				ix.dirty = append(ix.dirty, int32(y*ix.across+x))
			}
		}
	}
}

// fitNodes sets the costs of a sector's nodes.
func (ix *Index) fitNodes(sector int32) {
	first, end := ix.boundsOf(sector)
	width := end.X - first.X
	if ix.size == (Footprint{1, 1}) {
		for y := first.Y; y < end.Y; y++ {
			ix.setNodes(Cell{first.X, y}, ix.source.costs[ix.source.index(Cell{first.X, y}):][:width])
		}
		return
	}

	// Take the dearest along each row, and then down each column. Less one, a wall wraps
	// round to be the dearest of all.
	var rows [sectorSide + maxFootprint][sectorSide]uint8
	for y := range end.Y - first.Y + int(ix.size.Height) - 1 {
		for x := range width {
			for i := range int(ix.size.Width) {
				rows[y][x] = max(rows[y][x], ix.source.Cost(Cell{first.X + x + i, first.Y + y})-1)
			}
		}
	}
	for y := range end.Y - first.Y {
		var costs [sectorSide]uint8
		for x := range width {
			for i := range int(ix.size.Height) {
				costs[x] = max(costs[x], rows[y+i][x])
			}
			costs[x]++
		}
		ix.setNodes(Cell{first.X, first.Y + y}, costs[:width])
	}
}

func (ix *Index) setNodes(first Cell, costs []uint8) {
	copy(ix.nodes.costs[ix.nodes.index(first):], costs)
	copy(ix.framed[ix.inFrame(first):], costs)
}

// inFrame returns a node's place in framed.
func (ix *Index) inFrame(c Cell) int { return (c.Y+1)*(int(ix.nodes.width)+2) + c.X + 1 }

// entry returns the node at a point or, if that is a wall, the nearest open one beside it.
func (ix *Index) entry(p geom.Vec2) (node Cell, ok bool) {
	at := ix.nodes.CellAt(p)
	if ix.nodes.Cost(at) != Wall {
		return at, true
	}
	least := float32(math.MaxFloat32)
	for step := range uint(8) {
		next := at.step(step)
		if d := ix.nodes.Center(next).Sub(p).Len(); d < least && ix.nodes.Cost(next) != Wall {
			node, ok = next, true
			least = d
		}
	}
	return node, ok
}

// Fits reports whether the body has room at a point, or within a step of it.
func (ix *Index) Fits(p geom.Vec2) bool {
	_, ok := ix.entry(p)
	return ok
}

// approach returns the node at which a way from an open node to a point ends, whether that
// reaches the point, and the work that it took to say so.
func (ix *Index) approach(from Cell, to geom.Vec2) (end Cell, reached bool, work int) {
	goal := ix.nodes.CellAt(to)
	if ix.source.Cost(ix.source.CellAt(to)) != Wall {
		if node, ok := ix.entry(to); ok {
			goal = node // the point is open, but perhaps too near a wall for this body
		}
	}
	end, work = ix.nearest(from, ix.nodes.clamp(goal))
	return end, end == goal, work
}
