package fish

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/spatial"
)

// How far a fish senses things.
const (
	sight     = 40
	space     = 29 // it keeps this far from others
	rockSense = 70
	lookAhead = 0.4 // seconds, for rocks
	fearRange = 150
)

// How strongly each steering force accelerates it.
const (
	separation      = 85
	alignment       = 3.5
	cohesion        = 2
	schoolAvoidance = 0.45 // of other schools
	formation       = 1.9  // to its berth
	wandering       = 340
	maxSteering     = 420 // the most that those come to together
	rockAvoidance   = 620
	fear            = 1050
)

// Its speeds.
const (
	minSpeed    = 45
	returnSpeed = 160 // back to its berth
	maxSpeed    = 230
)

type swimmers struct {
	Velocity []motion.Velocity
	Health   []Health
	Position []motion.Position `ecs:"read"`
	Berth    []berth           `ecs:"read"`
}

// swimming holds the scratch memory of one tick.
type swimming struct {
	*waters
	schools *schools
	clock   *app.Clock
	threat  threat
	boids   []spatial.Boid
	seen    []spatial.Neighborhood
	counts  []int64 // of neighbours, by chunk
}

// swim sums up every fish's neighbours, and then steers them all.
func (g *game) swim(s *app.Setup) func() {
	fish := ecs.QueryOf[swimmers](s)
	sharks := ecs.NodesOf[seenShark](s)
	census := ecs.ResourceOf[Census](s)
	flock := ecs.ResourceOf[spatial.Flock](s)
	*flock = spatial.Flock{Sight: sight * g.scale, Space: space * g.scale, Bounds: g.bounds, Jobs: s.Jobs()}
	sw := &swimming{waters: g.waters, schools: ecs.ReadResource[schools](s), clock: ecs.ReadResource[app.Clock](s)}
	gather := sw.gather
	steer := sw.steer
	return func() {
		sw.threat = threat{}
		for shark := range sharks.All() {
			sw.threat = shark.threat(g.scale)
		}
		count := fish.Count()
		sw.boids = slices.Grow(sw.boids[:0], count)[:count]
		sw.counts = sw.counts[:0]
		for range fish.Chunks() {
			sw.counts = append(sw.counts, 0)
		}
		fish.Parallel(gather)
		sw.seen = flock.AppendNeighborhoods(sw.seen[:0], sw.boids)
		fish.Parallel(steer)
		var total int64
		for _, n := range sw.counts {
			total += n
		}
		census.Neighbors = float32(total) / float32(max(count, 1))
	}
}

// gridOutlines shows the inspector the cells in which neighbours are sought.
func gridOutlines(s *app.Setup) func(dst []geom.Rect, view geom.Rect) []geom.Rect {
	return ecs.ReadResource[spatial.Flock](s).AppendNodes
}

func (sw *swimming) gather(c swimmers, t *ecs.Task) {
	boids := sw.boids[t.Offset():][:len(c.Position)]
	for i := range boids {
		b := &boids[i]
		b.Position = geom.Vec2(c.Position[i])
		b.Velocity = geom.Vec2(c.Velocity[i])
		b.Group = uint32(c.Berth[i].School)
	}
}

func (sw *swimming) steer(c swimmers, t *ecs.Task) {
	seen := sw.seen[t.Offset():][:len(c.Position)]
	r := t.Rand()
	scale := sw.scale
	dt := sw.clock.Step
	var neighbors int64
	for i := range seen {
		at := geom.Vec2(c.Position[i])
		v := geom.Vec2(c.Velocity[i])
		neighbors += int64(seen[i].Count)

		// Flock with the neighbours, and wander a little.
		force := schooling(&seen[i], v, scale).Add(wander(r).Scale(wandering * scale))

		// Keep formation: follow the school's trail, and close in on the berth.
		place, flow := sw.schools.of(c.Berth[i]).place(c.Berth[i])
		desired := flow.Add(place.Sub(at).Scale(0.5)).Limit(returnSpeed * scale)
		force = force.Add(desired.Sub(v).Scale(formation)).Limit(maxSteering * scale)

		// Fleeing is added after the limit, so that it outweighs the rest.
		if d := at.Sub(sw.threat.at); d.Dot(d) < sw.threat.reachSq {
			flight, touched := sw.threat.flee(d, scale)
			force = force.Add(flight)
			if touched {
				c.Health[i].Points = 0
			}
		}
		c.Velocity[i] = motion.Velocity(sw.accelerate(at, v, force, dt))
	}
	sw.counts[t.Index()] = neighbors
}

// schooling is separation, alignment and cohesion.
func schooling(n *spatial.Neighborhood, velocity geom.Vec2, scale float32) geom.Vec2 {
	force := n.Push.Scale(separation * scale).Sub(n.Strangers.Scale(schoolAvoidance))
	if n.Mates == 0 {
		return force
	}
	share := 1 / float32(n.Mates)
	align := n.Velocities.Scale(share).Sub(velocity).Scale(alignment)
	return force.Add(align).Add(n.Offsets.Scale(share * cohesion))
}

// wander returns a random vector of up to 1 along each axis.
func wander(r *geom.Rand) geom.Vec2 {
	bits := r.Uint64()
	return geom.Vec2{X: float32(int16(bits)), Y: float32(int16(bits >> 16))}.Scale(0x1p-15)
}

// accelerate returns a fish's next velocity, which keeps it off the rocks.
func (w *waters) accelerate(at, v, force geom.Vec2, dt float32) geom.Vec2 {
	// Steer away from a rock that lies ahead.
	sense := float32(rockSense*w.scale) + w.shore.cell
	nearRock := w.shore.near(at, sense+float32(lookAhead*maxSpeed*w.scale))
	if nearRock {
		if rock := w.shore.at(at.Add(v.Scale(lookAhead))); rock.clearance < sense {
			alarm := min(1-rock.clearance/sense, 1.2)
			force = force.Add(rock.away.Scale(alarm * alarm * rockAvoidance * w.scale))
		}
	}
	v = v.Add(force.Scale(dt))

	// Hold the speed within its limits, and never swim into the rock.
	lo, hi := minSpeed*w.scale, maxSpeed*w.scale
	if square := v.Dot(v); square > 0 && (square < lo*lo || square > hi*hi) {
		speed := geom.Sqrt(square)
		v = v.Scale(geom.Clamp(speed, lo, hi) / speed)
	}
	if nearRock {
		v = w.shore.slide(at, v, 6*w.scale)
	}
	return v
}

type tails struct {
	Sprite   []render.Sprite
	Velocity []motion.Velocity `ecs:"read"`
}

// beatTails shows each fish's next frame on every third tick, or the one after
// that if it is hurrying. The chunks take turns, which keeps the ticks even.
func (g *game) beatTails(s *app.Setup) func() {
	fish := ecs.QueryOf[tails](s, ecs.With[Health]())
	clock := ecs.ReadResource[app.Clock](s)
	quick := 0.8 * returnSpeed * g.scale
	beat := func(c tails, t *ecs.Task) {
		if (clock.Tick+uint64(t.Index()))%3 != 0 {
			return
		}
		for i := range c.Sprite {
			src := &c.Sprite[i].Src
			next := int(src.Min.X)/frameWidth + 1
			if v := geom.Vec2(c.Velocity[i]); v.Dot(v) > quick*quick {
				next++
			}
			left := next % frames * frameWidth
			src.Min.X = float32(left)
			src.Max.X = float32(left + frameWidth)
		}
	}
	return func() { fish.Parallel(beat) }
}
