package spatial

import "github.com/shoal/shoal/geom"

// flockLanes is eight boids of one row of cells, and their sums so far. Each
// lane adds its neighbours one at a time, as the portable kernel does.
type flockLanes struct {
	x, y                 [8]float32
	group                [8]uint32
	count, mates         [8]int32
	offsetX, offsetY     [8]float32
	velocityX, velocityY [8]float32
	strangerX, strangerY [8]float32
	pushX, pushY         [8]float32
}

// sumAVX2 gives what sumGo does. It takes the boids in batches of eight
// that lie in one row of cells, and so have most of their neighbours in common.
func (s *neighborSearch) sumAVX2(from, to int) {
	for from < to {
		row := s.cells.yAxis.slot(s.sorted[from].Position.Y)
		rowEnd := min(int(s.cells.starts[(row+1)*s.cells.columns]), to)
		for ; from < rowEnd; from += 8 {
			s.sumBatch(from, min(from+8, rowEnd))
		}
		from = rowEnd
	}
}

func (s *neighborSearch) sumBatch(from, to int) {
	// Load the lanes, and find the box around the batch.
	var l flockLanes
	boids := s.sorted[from:to]
	box := geom.Rect{Min: boids[0].Position, Max: boids[0].Position}
	for i := range boids {
		at := boids[i].Position
		l.x[i], l.y[i] = at.X, at.Y
		l.group[i] = boids[i].Group
		box = box.Union(geom.Rect{Min: at, Max: at})
	}

	// Offer every boid within sight of that box to all eight lanes.
	b := s.cells.cellsIn(box.Grow(s.params.sight))
	for cell := b.first; cell <= b.last; cell += s.cells.columns {
		run := s.cells.row(b, cell)
		flockAVX2(&l, &s.params, s.sorted[run.Start:run.End], int32(run.Start-from))
	}

	// Store the sums in the caller's order.
	scale := -1 / s.params.space
	for i, index := range s.cells.order[from:to] {
		n := &s.out[index]
		n.Count = l.count[i]
		n.Mates = l.mates[i]
		n.Offsets = geom.Vec2{X: l.offsetX[i], Y: l.offsetY[i]}
		n.Velocities = geom.Vec2{X: l.velocityX[i], Y: l.velocityY[i]}
		n.Strangers = geom.Vec2{X: l.strangerX[i], Y: l.strangerY[i]}
		n.Push = geom.Vec2{X: l.pushX[i], Y: l.pushY[i]}.Scale(scale)
	}
}

// flockAVX2 adds the others that each lane sees. Boid i of others is the one in
// lane first+i, if there is such a lane. It touches only what its arguments hold.
//
//go:noescape
func flockAVX2(l *flockLanes, params *flockParams, others []Boid, first int32)
