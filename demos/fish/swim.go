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

// How strongly each urge accelerates it.
const (
	separation = 85
	alignment  = 3.5
	cohesion   = 2
	shyness    = 0.45 // of other schools
	loyalty    = 1.9  // to its berth
	whim       = 340
	calmest    = 420 // the most that those come to together
	caution    = 620
	fear       = 1050
)

// Its speeds.
const (
	slowest = 45
	hurry   = 160 // back to its berth
	fastest = 230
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
	fish, sharks, census := ecs.QueryOf[swimmers](s), ecs.NodesOf[seenShark](s), ecs.ResourceOf[Census](s)
	flock := ecs.ResourceOf[spatial.Flock](s)
	*flock = spatial.Flock{Sight: sight * g.scale, Space: space * g.scale, Bounds: g.bounds, Jobs: s.Jobs()}
	sw := &swimming{waters: g.waters, schools: ecs.ReadResource[schools](s), clock: ecs.ReadResource[app.Clock](s)}
	gather, steer := sw.gather, sw.steer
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
		b.Position, b.Velocity, b.Group = geom.Vec2(c.Position[i]), geom.Vec2(c.Velocity[i]), uint32(c.Berth[i].School)
	}
}

func (sw *swimming) steer(c swimmers, t *ecs.Task) {
	seen, r := sw.seen[t.Offset():][:len(c.Position)], t.Rand()
	scale, dt := sw.scale, sw.clock.Step
	var neighbors int64
	for i := range seen {
		at, v := geom.Vec2(c.Position[i]), geom.Vec2(c.Velocity[i])
		neighbors += int64(seen[i].Count)

		urge := schooling(&seen[i], v, scale).Add(wander(r).Scale(whim * scale))
		place, flow := sw.schools.of(c.Berth[i]).place(c.Berth[i])
		wish := flow.Add(place.Sub(at).Scale(0.5)).Limit(hurry * scale)
		urge = urge.Add(wish.Sub(v).Scale(loyalty)).Limit(calmest * scale)

		if d := at.Sub(sw.threat.at); d.Dot(d) < sw.threat.reachSq {
			flight, touched := sw.threat.flee(d, scale)
			if urge = urge.Add(flight); touched {
				c.Health[i].Points = 0
			}
		}
		c.Velocity[i] = motion.Velocity(sw.accelerate(at, v, urge, dt))
	}
	sw.counts[t.Index()] = neighbors
}

// schooling is separation, alignment and cohesion.
func schooling(n *spatial.Neighborhood, velocity geom.Vec2, scale float32) geom.Vec2 {
	urge := n.Push.Scale(separation * scale).Sub(n.Strangers.Scale(shyness))
	if n.Mates == 0 {
		return urge
	}
	share := 1 / float32(n.Mates)
	align := n.Velocities.Scale(share).Sub(velocity).Scale(alignment)
	return urge.Add(align).Add(n.Offsets.Scale(share * cohesion))
}

// wander returns a random vector of up to 1 along each axis.
func wander(r *geom.Rand) geom.Vec2 {
	bits := r.Uint64()
	return geom.Vec2{X: float32(int16(bits)), Y: float32(int16(bits >> 16))}.Scale(0x1p-15)
}

// accelerate returns a fish's next velocity, which keeps it off the rocks.
func (w *waters) accelerate(at, v, urge geom.Vec2, dt float32) geom.Vec2 {
	sense := float32(rockSense*w.scale) + w.shore.cell
	nearRock := w.shore.near(at, sense+float32(lookAhead*fastest*w.scale))
	if nearRock {
		if rock := w.shore.at(at.Add(v.Scale(lookAhead))); rock.clearance < sense {
			alarm := min(1-rock.clearance/sense, 1.2)
			urge = urge.Add(rock.away.Scale(alarm * alarm * caution * w.scale))
		}
	}
	v = v.Add(urge.Scale(dt))
	least, most := slowest*w.scale, fastest*w.scale
	if square := v.Dot(v); square > 0 && (square < least*least || square > most*most) {
		speed := geom.Sqrt(square)
		v = v.Scale(geom.Clamp(speed, least, most) / speed)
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
	fish, clock := ecs.QueryOf[tails](s, ecs.With[Health]()), ecs.ReadResource[app.Clock](s)
	quick := 0.8 * hurry * g.scale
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
			src.Min.X, src.Max.X = float32(left), float32(left+frameWidth)
		}
	}
	return func() { fish.Parallel(beat) }
}
