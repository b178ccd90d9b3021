package solver

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/convex"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/spatial"
)

// sweeper is continuous collision. A body that went far in a step is taken back to where it
// first met the ground or a kinematic body, or if it is a bullet, any body. The others are
// taken to have been at their ends all along. The contact there stops it in the next step.
type sweeper struct {
	fast      []sweep
	kinematic []int32 // bodies
	swept     []sweptShape
}

// sweep is the way that a body went.
type sweep struct {
	body   int32
	start  vec // of its centre
	angle  float32
	travel kernel.Motion
	time   float32 // the share of the way that it is left with
}

// sweptShape goes with a box of the broad phase: that of a sweep, or if that is -1, of an obstacle.
type sweptShape struct{ shape, sweep int32 }

func (w *sweep) angleAt(time float32) float32 {
	return kernel.Wrap(w.angle + float32(w.travel.Angular*time))
}

// gapAt returns the distance from an obstacle to a shape of the body, and its direction.
func (w *sweep) gapAt(time float32, mover, obstacle *convex.Polygon) (float32, vec) {
	var placed convex.Polygon
	placed.Place(mover, kernel.Pose{At: w.travel.Linear.Scale(time), Heading: kernel.Heading(w.angleAt(time))})
	return convex.Distance(obstacle, &placed)
}

// sweepFastBodies finds the bodies that went further than is safe, and stops each at its first hit.
func (s *Solver) sweepFastBodies() {
	s.fast = s.fast[:0]
	anyBullet := false
	for i := range s.bodyBatches {
		batch := &s.bodyBatches[i]
		for lane, row := range &batch.Row {
			if batch.Excess[lane] > 0 && s.isDynamic(row) {
				start, angle := batch.Start(lane)
				s.fast = append(s.fast, sweep{row, start, angle, s.t.Travel[row], 1})
				anyBullet = anyBullet || s.bodies[row].bullet
			}
		}
	}
	if len(s.fast) == 0 {
		return
	}

	s.sweepAgainstGround()
	movers := len(s.swept)
	if anyBullet {
		for row := range s.Bodies() {
			s.addObstacle(row)
		}
	} else {
		for _, row := range s.kinematic {
			s.addObstacle(row)
		}
	}
	s.sweepAgainstObstacles(movers)

	for i := range s.fast {
		if s.fast[i].time < 1 {
			s.takeBack(&s.fast[i])
		}
	}
}

// sweepAgainstGround also lists the boxes of the sweeps.
func (s *Solver) sweepAgainstGround() {
	s.boxes = s.boxes[:0]
	s.swept = s.swept[:0]
	for i := range s.fast {
		w := &s.fast[i]
		// Turning takes no point further from where it ends than the body is wide.
		turning := float32(min(geom.Abs(w.travel.Angular), 2) * s.t.Bodies[w.body].Reach)
		for row := range s.ShapesOf(w.body) {
			end := s.t.Shapes[row].Bounds
			box := end.Union(end.Move(w.travel.Linear.Scale(-1))).Grow(turning)
			s.boxes = append(s.boxes, box)
			s.swept = append(s.swept, sweptShape{row, int32(i)})
			pieces := s.groundNear(row, box)
			for p := range pieces {
				part := &pieces[p].Part
				s.sweepShape(w, row, &part.Outline, part.Frame, part.Surface.Traits)
			}
		}
	}
}

func (s *Solver) addObstacle(body int32) {
	for row := range s.ShapesOf(body) {
		s.boxes = append(s.boxes, s.t.Shapes[row].Bounds)
		s.swept = append(s.swept, sweptShape{row, -1})
	}
}

// sweepAgainstObstacles takes the boxes of so many sweeps, and after them those of obstacles.
func (s *Solver) sweepAgainstObstacles(movers int) {
	// The broad phase costs about as much for a box as 24 tests. It would also list the pairs of
	// sweeps, of which a blast has very many.
	swept := false
	if min(movers, len(s.boxes)-movers) > 24 {
		s.pairs, swept = s.sweep.AppendPairsUpTo(s.pairs[:0], s.boxes, s.maxPairs())
	}
	if !swept {
		s.pairs = s.appendEachWithEach(s.pairs[:0], movers)
	}

	for _, pair := range s.pairs {
		mover, obstacle := s.swept[pair.A], s.swept[pair.B]
		if mover.sweep < 0 || obstacle.sweep >= 0 {
			continue
		}
		w := &s.fast[mover.sweep]
		other := &s.shapes[obstacle.shape]
		stops := !s.isDynamic(other.body) || s.bodies[w.body].bullet && !s.bodies[other.body].bullet
		if stops && s.canCollide(&s.shapes[mover.shape], other) {
			s.sweepShape(w, mover.shape, &s.outlines[obstacle.shape], s.t.Shapes[obstacle.shape].Pose, other.surface.Traits)
		}
	}
}

func (s *Solver) appendEachWithEach(dst []spatial.Pair, movers int) []spatial.Pair {
	for b := movers; b < len(s.boxes); b++ {
		for a, box := range s.boxes[:movers] {
			if box.Overlaps(s.boxes[b]) {
				dst = append(dst, spatial.Pair{A: uint32(a), B: uint32(b)})
			}
		}
	}
	return dst
}

// sweepShape shortens a sweep to where one of its shapes meets an obstacle.
func (s *Solver) sweepShape(w *sweep, row int32, outline *convex.Polygon, pose kernel.Pose, traits Traits) {
	// Work from the start of the sweep, for precision.
	var mover, obstacle convex.Polygon
	mover.Place(&s.outlines[row], s.t.Shapes[row].Local)
	obstacle.Place(outline, kernel.Pose{At: pose.At.Sub(w.start), Heading: pose.Heading})

	// It may sink in a little, so that it slides over the joins of the ground that bears it.
	middle, thickness := mover.Middle()
	sink := min(float32(2*s.t.Slop), float32(thickness/4))
	reach := s.t.Bodies[w.body].Reach
	time, normal := timeOfImpact(w, &mover, &obstacle, reach, -sink)
	if time == 0 && traits&OneWay == 0 {
		// It began in the obstacle. Its contact holds it out, but must not let its middle through.
		core := convex.New(0, middle)
		if gap, _ := w.gapAt(0, &core, &obstacle); gap > 0 {
			time, normal = timeOfImpact(w, &core, &obstacle, middle.Len(), min(thickness, gap)/2)
		}
	}
	if time > 0 && traits.faces(normal) && s.shapes[row].surface.Traits.faces(normal.Scale(-1)) {
		w.time = min(w.time, time)
	}
}

// timeOfImpact returns when a shape has come to a target gap from an obstacle, or else 1, and the
// normal out of the obstacle there. It is Mirtich's conservative advancement: each stride is
// the gap over the highest speed at which that can close.
func timeOfImpact(w *sweep, mover, obstacle *convex.Polygon, reach, target float32) (time float32, normal vec) {
	const maxStrides = 40 // past these, where it has got to is still safe
	turning := float32(geom.Abs(w.travel.Angular) * reach)
	for range maxStrides {
		var gap float32
		gap, normal = w.gapAt(time, mover, obstacle)
		room := gap - target
		if room < geom.Abs(target)/4 {
			break
		}
		closing := turning - w.travel.Linear.Dot(normal)
		if float32(closing*(1-time)) <= room {
			return 1, normal
		}
		time += room / closing
	}
	return time, normal
}

// takeBack puts a body where its sweep was stopped.
func (s *Solver) takeBack(w *sweep) {
	k := &s.t.Bodies[w.body]
	angle := w.angleAt(w.time)
	travel := kernel.Motion{Linear: w.travel.Linear.Scale(w.time), Angular: w.travel.Angular * w.time}
	k.Place(w.start.Add(travel.Linear).Sub(kernel.Turn(k.LocalCenter, kernel.Heading(angle))), angle)
	s.t.Travel[w.body] = travel
	s.placeShapes(w.body)

	// In free flight, it must not keep the speed of the fall that it did not make.
	if s.colors[w.body] == 0 {
		v := &s.t.Velocity[w.body].Linear
		*v = v.Sub(s.t.Gravity.Scale(k.GravityScale * s.t.Step * (1 - w.time)))
	}
}
