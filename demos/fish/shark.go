package fish

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Shark is the component of the big fish.
type Shark struct {
	speed float32 // at a scale of 1
	turn  float32 // in radians a second
	beat  float32 // the phase of its tail
	idle  float32 // seconds since the player last steered
}

const (
	// sharkSize is the scale of its picture.
	sharkSize = 0.95
	// Its body is all that lies within sharkGirth of a line from sharkTail behind
	// its position to sharkHead before it.
	sharkHead, sharkTail, sharkGirth = 95, 85, 33

	glideSpeed, huntSpeed, swimSpeed, dashSpeed = 70, 240, 290, 520

	sharkTurn = 3.2 // the most radians a second
	// idleSeconds is how long it waits for the player before it hunts.
	idleSeconds = 5
)

type bigFish struct {
	Shark    Shark
	Position motion.Position
	Velocity motion.Velocity
	Rotation motion.Rotation
	Camera   render.Camera
	Lens     lens
}

// releaseShark puts the shark in the middle of the sea. It carries the camera.
func (g *game) releaseShark(s *app.Setup) func() {
	sharks := ecs.BundleOf[bigFish](s)
	labels := ecs.LabelsOf(s)
	r := ecs.RandOf(s)
	return func() {
		at := g.shore.nearestWater(g.bounds.Center(), 200*g.scale)
		shark := sharks.Spawn(bigFish{
			Shark:    Shark{speed: glideSpeed, idle: idleSeconds},
			Position: motion.Position(at),
			Rotation: motion.Rotation{Angle: r.Range(-math.Pi, math.Pi)},
			Camera:   render.Camera{Center: at, Zoom: g.firstZoom(), Lag: 0.35, Bounds: g.bounds},
			Lens:     lens{Zoom: g.firstZoom()},
		})
		labels.SetName(shark, "shark")
	}
}

type steeredShark struct {
	Shark    *Shark
	Velocity *motion.Velocity
	Rotation *motion.Rotation
	Position *motion.Position `ecs:"read"`
}

func (g *game) steerShark(s *app.Setup) func() {
	sharks := ecs.NodesOf[steeredShark](s)
	all := ecs.ReadResource[schools](s)
	clock := ecs.ReadResource[app.Clock](s)
	move := input.ActionOf(s, "move")
	dash := input.ActionOf(s, "dash")
	return func() {
		for n := range sharks.All() {
			dir := move.Axis().Limit(1)
			speed := float32(glideSpeed)
			switch {
			case dash.Down():
				n.Shark.idle = 0
				speed = dashSpeed
			case dir != geom.Vec2{}:
				n.Shark.idle = 0
				speed = geom.Lerp(glideSpeed, swimSpeed, dir.Len())
			case n.Shark.idle < idleSeconds:
				n.Shark.idle += clock.Step
			default:
				dir = n.hunt(all.All, g.waters)
				speed = huntSpeed
			}
			n.swim(dir.Unit(), speed, g.waters, clock.Step)
		}
	}
}

// hunt returns the way to the nearest school that is not behind the shark.
func (n steeredShark) hunt(all []school, w *waters) geom.Vec2 {
	ahead := geom.Heading(n.Rotation.Angle)
	best := ahead
	bestCost := float32(math.MaxFloat32)
	for i := range all {
		prey, _ := all[i].place(berth{Back: 0.4})
		to := prey.Sub(geom.Vec2(*n.Position))
		if cost := to.Len() - float32(0.6*to.Dot(ahead)); to.Dot(ahead) > 40*w.scale && cost < bestCost {
			best = to.Unit()
			bestCost = cost
		}
	}
	return ahead.Lerp(best, 0.35)
}

// swim turns the shark towards a way, which may be zero, and round any rock.
func (n steeredShark) swim(dir geom.Vec2, speed float32, w *waters, dt float32) {
	s := n.Shark
	at := geom.Vec2(*n.Position)
	ahead := geom.Heading(n.Rotation.Angle)
	if dir == (geom.Vec2{}) {
		dir = ahead
	}
	sense := float32(110*w.scale) + w.shore.cell
	if rock := w.shore.at(at.Add(ahead.Scale(sharkHead * w.scale))); rock.clearance < sense {
		dir = dir.Add(rock.away.Scale(2 * min(1-rock.clearance/sense, 1)))
	}

	// Ease the rate of turn and the speed towards what that direction asks for.
	off := geom.Atan2(ahead.Cross(dir), ahead.Dot(dir))
	s.turn = approach(s.turn, geom.Clamp(4*off, -sharkTurn, sharkTurn), 10, dt)
	s.speed = approach(s.speed, speed, 2.5, dt)
	s.beat = wrapAngle(s.beat + float32((3+float32(s.speed/38))*dt))
	n.Rotation.Angle = wrapAngle(n.Rotation.Angle + float32(s.turn*dt))
	velocity := geom.Heading(n.Rotation.Angle).Scale(s.speed * w.scale)
	*n.Velocity = motion.Velocity(w.shore.slide(at, velocity, sharkGirth*w.scale))
}

// approach moves a value towards a goal, by a share of the gap each second.
func approach(value, goal, rate, dt float32) float32 { return geom.Lerp(value, goal, min(rate*dt, 1)) }

func wrapAngle(angle float32) float32 {
	if geom.Abs(angle) > math.Pi {
		return geom.Heading(angle).Angle()
	}
	return angle
}

type seenShark struct {
	Entity   ecs.Entity
	Shark    *Shark           `ecs:"read"`
	Position *motion.Position `ecs:"read"`
	Rotation *motion.Rotation `ecs:"read"`
}

// threat is the shark as the fish see it.
type threat struct {
	at, ahead geom.Vec2
	reachSq   float32 // beyond which none is afraid
}

func (n seenShark) threat(scale float32) threat {
	reach := (sharkHead + fearRange) * scale
	return threat{geom.Vec2(*n.Position), geom.Heading(n.Rotation.Angle), reach * reach}
}

// flee returns the force on a fish at the offset d from the shark, and whether
// the shark touches it.
func (t *threat) flee(d geom.Vec2, scale float32) (force geom.Vec2, touched bool) {
	along := geom.Clamp(d.Dot(t.ahead), -sharkTail*scale, sharkHead*scale)
	away := d.Sub(t.ahead.Scale(along))
	gap := away.Len() / scale
	alarm := max(1-float32(gap/fearRange), 0)
	return away.Unit().Scale(alarm * fear * scale), gap < sharkGirth
}
