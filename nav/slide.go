package nav

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// Open reports whether the body's centre may be at a point.
func (ix *Index) Open(p geom.Vec2) bool { return ix.open(ix.nodes.CellAt(p)) }

func (ix *Index) open(node Cell) bool {
	return ix.nodes.contains(node) && ix.framed[ix.inFrame(node)] != Wall
}

// Clear reports whether the centre of the body can go straight from a to b, as [Grid.Clear]
// does. A radius below the body's own lets it graze walls, but opens no gap.
func (ix *Index) Clear(a, b geom.Vec2, radius float32) bool {
	return ix.nodes.clearUpTo(a, b, ix.margin(radius), math.MaxUint8)
}

// Direct is [Index.Clear] for a way over ground that costs no more than that at a.
func (ix *Index) Direct(a, b geom.Vec2, radius float32) bool {
	return ix.nodes.clearUpTo(a, b, ix.margin(radius), ix.nodes.Cost(ix.nodes.CellAt(a)))
}

// Slide bends a step of up to half a cell, so that a body goes along walls and round their
// corners rather than into them.
func (ix *Index) Slide(at, step geom.Vec2, radius float32) geom.Vec2 {
	node := ix.nodes.CellAt(at)
	if !ix.open(node) {
		return step
	}

	// Only the three nodes around the nearest corner can be in the way.
	offset := at.Sub(ix.nodes.Center(node))
	toward := geom.XY(1, 1)
	here := ix.inFrame(node)
	beside, below := 1, int(ix.nodes.width)+2
	if offset.X+step.X < 0 {
		toward.X = -1
		beside = -beside
	}
	if offset.Y+step.Y < 0 {
		toward.Y = -1
		below = -below
	}
	wallX, wallY := ix.framed[here+beside] == Wall, ix.framed[here+below] == Wall
	if !wallX && !wallY && ix.framed[here+beside+below] != Wall {
		return step
	}

	// Mirror all so that this corner is the bottom right one. room is how far it may go.
	step = step.Mul(toward)
	margin := ix.margin(radius)
	cell := ix.nodes.cell
	margin = geom.XY(max(margin.X, cell.X/32), max(margin.Y, cell.Y/32))
	room := cell.Scale(0.5).Sub(margin).Sub(offset.Mul(toward))
	switch {
	case wallX || wallY:
		if wallX {
			step.X = min(step.X, max(room.X, 0))
		}
		if wallY {
			step.Y = min(step.Y, max(room.Y, 0))
		}
	case step.X <= room.X || step.Y <= room.Y || max(step.X, step.Y) <= 0: // it misses the corner
	case step.X > step.Y:
		step.X, step.Y = roundCorner(step.Len(), room.Y)
	default:
		step.Y, step.X = roundCorner(step.Len(), room.X)
	}
	return step.Mul(toward)
}

// roundCorner shares a step's length between getting clear of a corner and going past it.
func roundCorner(length, room float32) (along, across float32) {
	across = geom.Clamp(room, float32(-0.8*length), 0)
	return geom.Sqrt(float32(length*length) - float32(across*across)), across
}
