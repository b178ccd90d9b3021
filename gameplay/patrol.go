package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
)

// Patrol is the component that sets an entity's motion.Velocity to take it along a
// path and back, for ever. With a collision.Solid it is a moving platform.
type Patrol struct {
	// Path is points of the world, such as the outline of a map's polyline.
	Path []geom.Vec2
	// Relative measures the points from where the entity starts.
	Relative bool
	// Speed is in units a second. Zero means 60.
	Speed float32
	// Rest is how long it stops at each point.
	Rest float32
	// Loop goes from the last point to the first, rather than back along the path.
	Loop bool
	// Next is the index of the point that it is heading for.
	Next int

	started, back bool
	origin        geom.Vec2
	resting       float32
}

// Pacer is the component that keeps an entity going one way until it is blocked, and
// then turns it back, as a simple enemy does. It needs a collision.Body or a [Bounded]
// to be blocked by. Under the body's gravity it only walks sideways.
type Pacer struct {
	// Velocity is how it is going now. Zero means 40 to the right.
	Velocity geom.Vec2
	// Careful also turns it back at a ledge.
	Careful bool

	pushed bool // it was given its velocity on the last tick
}

// PatrolPlugin adds the systems of [Patrol] and [Pacer], and collision.Plugin.
func PatrolPlugin(a *app.App) error {
	add[Patrol](a, app.Tick, "gameplay.patrols", patrol, app.In(Steer))
	add[Pacer](a, app.Tick, "gameplay.pacers", pace, app.In(Steer))
	return collision.Plugin(a)
}

type patroller struct {
	Entity   ecs.Entity
	Patrol   *Patrol
	Position *motion.Position `ecs:"read"`
	Health   *Health          `ecs:"read,optional"`
}

func patrol(s *app.Setup) func() {
	all, velocities, step := ecs.NodesOf[patroller](s), ecs.StoreOf[motion.Velocity](s), stepOf(s)
	return func() {
		for n := range all.All() {
			var velocity geom.Vec2
			if len(n.Patrol.Path) > 0 && !n.Health.isDead() {
				velocity = n.Patrol.steer(geom.Vec2(*n.Position), step)
			}
			velocities.Set(n.Entity, motion.Velocity(velocity))
		}
	}
}

func (p *Patrol) steer(at geom.Vec2, step float32) geom.Vec2 {
	speed := cmp.Or(p.Speed, 60)
	if !p.started && p.Relative {
		p.origin = at
	}
	p.Next = min(max(p.Next, 0), len(p.Path)-1)
	if p.origin.Add(p.Path[p.Next]).Sub(at).Len() <= speed*step/8 {
		if p.advance(); p.started {
			p.resting = p.Rest
		}
	}
	if p.started = true; p.resting > 0 {
		ticks.Down(&p.resting, step)
		return geom.Vec2{}
	}
	return p.origin.Add(p.Path[p.Next]).Sub(at).Scale(1 / step).Limit(speed)
}

func (p *Patrol) advance() {
	last := len(p.Path) - 1
	if p.back = !p.Loop && p.Next > 0 && (p.back || p.Next == last); p.back {
		p.Next--
	} else {
		p.Next = (p.Next + 1) % len(p.Path)
	}
}

type pacing struct {
	Entity   ecs.Entity
	Pacer    *Pacer
	Position *motion.Position    `ecs:"read"`
	Velocity *motion.Velocity    `ecs:"optional"`
	Body     *collision.Body     `ecs:"read,optional"`
	Collider *collision.Collider `ecs:"read,optional"`
	Health   *Health             `ecs:"read,optional"`
}

func pace(s *app.Setup) func() {
	all, velocities, space := ecs.NodesOf[pacing](s), ecs.StoreOf[motion.Velocity](s), collision.SpaceOf(s)
	return func() {
		for n := range all.All() {
			p, walks := n.Pacer, n.Body != nil && n.Body.Gravity != 0
			var had geom.Vec2
			keep(&had, (*geom.Vec2)(n.Velocity))
			if p.Velocity = cmp.Or(p.Velocity, geom.Vec2{X: 40}); walks {
				p.Velocity.Y = 0
			}
			blocked := p.pushed && had.Dot(p.Velocity) < 0.9*p.Velocity.Dot(p.Velocity)
			if blocked || p.Careful && walks && n.atLedge(space) {
				p.Velocity = geom.Vec2{}.Sub(p.Velocity)
			}
			velocity := p.Velocity
			if p.pushed = !n.Health.isDead(); !p.pushed {
				velocity = geom.Vec2{}
			}
			if walks {
				velocity.Y = had.Y
			}
			velocities.Set(n.Entity, motion.Velocity(velocity))
		}
	}
}

// atLedge reports whether a body stands with no floor under its leading edge, as far
// down as a slope or a step could lie.
func (n pacing) atLedge(space *collision.Space) bool {
	c := n.Collider
	if c == nil || !n.Body.Grounded {
		return false
	}
	half := c.Size.Scale(0.5)
	if c.Radius > 0 {
		half = geom.Vec2{X: c.Radius, Y: c.Radius}
	}
	edge := geom.Vec2(*n.Position).Add(c.Offset).Add(geom.Vec2{X: n.Pacer.Velocity.Unit().X}.Scale(half.X))
	down := geom.Ray{Origin: edge, Dir: geom.Vec2{Y: n.Body.Gravity}.Unit()}
	_, floor := space.Raycast(down, half.Y+float32(2.5*half.X)+n.Body.Step, collision.Filter{Mask: c.Mask, Skip: n.Entity})
	return !floor
}
