package fish

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// distanceField is a signed distance field: for every place, how far the nearest
// rock or edge of the map is, and which way leads from it. It is a grid with one cell of rock all round.
type distanceField struct {
	origin        geom.Vec2
	cell, invCell float32
	columns, rows int
	samples       []fieldSample
	// coarse is the clearance in whole cells. Most fish need no more, and it is
	// small enough to stay in the cache.
	coarse  []uint8
	water   int // how many cells are not rock
	deepest int // the cell that is furthest from any
}

type fieldSample struct {
	clearance float32 // negative inside a rock
	away      geom.Vec2
}

// fieldCells is about how many cells the grid has, whatever the size of the map.
const fieldCells = 150_000

// newDistanceField samples a map. One that is solid all over counts as open water.
func newDistanceField(bounds geom.Rect, solid func(geom.Vec2) bool) *distanceField {
	size := bounds.Size()
	cell := geom.Sqrt(size.X * size.Y / fieldCells)
	cell = min(cell, size.X, size.Y)
	s := &distanceField{
		origin: bounds.Grow(cell).Min, cell: cell, invCell: 1 / cell,
		columns: int(size.X/cell) + 2, rows: int(size.Y/cell) + 2,
	}

	// Mark the cells that are rock.
	rock := make([]bool, s.columns*s.rows)
	for i := range rock {
		x, y := i%s.columns, i/s.columns
		rock[i] = x == 0 || y == 0 || x == s.columns-1 || y == s.rows-1 || solid(s.box(i).Center())
		if !rock[i] {
			s.water++
		}
	}
	if s.water == 0 {
		return newDistanceField(bounds, func(geom.Vec2) bool { return false })
	}

	// In water only toRock is above 0, and in rock only toWater.
	toRock := s.distances(rock, true)
	toWater := s.distances(rock, false)
	s.samples = make([]fieldSample, len(rock))
	s.coarse = make([]uint8, len(rock))
	for i := range s.samples {
		s.samples[i].clearance = (toRock[i] - toWater[i]) * cell
		s.coarse[i] = uint8(min(toRock[i], math.MaxUint8))
		if toRock[i] > toRock[s.deepest] {
			s.deepest = i
		}
	}

	// The gradient needs the clearance of every neighbour, so it comes last.
	for i := range s.samples {
		s.samples[i].away = s.gradient(i%s.columns, i/s.columns)
	}
	return s
}

// distances returns how many cells each cell is from the nearest whose rock is
// as given. It is a chamfer distance transform: one pass carries distances down
// and right, and one back.
func (s *distanceField) distances(rock []bool, to bool) []float32 {
	d := make([]float32, len(rock))
	for i := range d {
		if rock[i] != to {
			d[i] = fieldCells
		}
	}
	relax := func(i, dir int) {
		x, y := i%s.columns, i/s.columns
		straight := min(d[s.index(x-dir, y)], d[s.index(x, y-dir)])
		slanting := min(d[s.index(x-1, y-dir)], d[s.index(x+1, y-dir)])
		d[i] = min(d[i], straight+1, slanting+math.Sqrt2)
	}
	for i := range d {
		relax(i, 1)
	}
	for i := range d {
		relax(len(d)-1-i, -1)
	}
	return d
}

// gradient returns the way in which the clearance grows around a cell.
func (s *distanceField) gradient(x, y int) geom.Vec2 {
	var sum geom.Vec2
	for i := range 9 {
		dx, dy := i%3-1, i/3-1
		sum = sum.Add(geom.Vec2{X: float32(dx), Y: float32(dy)}.Scale(s.samples[s.index(x+dx, y+dy)].clearance))
	}
	return sum.Unit()
}

func (s *distanceField) index(x, y int) int {
	return max(0, min(y, s.rows-1))*s.columns + max(0, min(x, s.columns-1))
}

func (s *distanceField) box(i int) geom.Rect {
	corner := geom.Vec2{X: float32(i % s.columns), Y: float32(i / s.columns)}.Scale(s.cell)
	return geom.RectAt(s.origin.Add(corner), geom.Vec2{X: s.cell, Y: s.cell})
}

func (s *distanceField) cellAt(p geom.Vec2) int {
	p = p.Sub(s.origin).Scale(s.invCell)
	return s.index(int(geom.Int32(p.X)), int(geom.Int32(p.Y)))
}

func (s *distanceField) at(p geom.Vec2) *fieldSample { return &s.samples[s.cellAt(p)] }

// near reports whether a rock may lie within a distance of p.
func (s *distanceField) near(p geom.Vec2, distance float32) bool {
	return float32(s.coarse[s.cellAt(p)])*s.cell < distance
}

// nearestWater returns a place in the water near p, with the given room around it if
// there is that much nearby.
func (s *distanceField) nearestWater(p geom.Vec2, room float32) geom.Vec2 {
	for range 16 {
		rock := s.at(p)
		if rock.clearance > room {
			return p
		}
		p = p.Add(rock.away.Scale(max((room-rock.clearance)/2, s.cell)))
	}
	if s.at(p).clearance > 0 {
		return p
	}
	return s.box(s.deepest).Center()
}

func (s *distanceField) waterArea() float32 { return float32(s.water) * s.cell * s.cell }

// slide returns the velocity that is left to a body with the given radius at p.
// Against a rock it slips sideways, and from within one it is eased out.
func (s *distanceField) slide(p, velocity geom.Vec2, radius float32) geom.Vec2 {
	rock := s.at(p)
	depth := radius + s.cell - rock.clearance
	if depth < 0 {
		return velocity
	}
	return velocity.Add(rock.away.Scale(max(float32(3*depth)-velocity.Dot(rock.away), 0)))
}
