package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// Patrol is the component that sets an entity's motion.Velocity to take it along a
// path and back, for ever. With a collision.Solid it is a moving platform.
type Patrol struct {
	// Path is points of the world, such as the outline of a map's polyline.
	Path []geom.Vec2
	// Relative measures the points from where the entity starts.
	Relative bool
	// Speed is in units a second.
	Speed float32 `default:"60"`
	// Rest is how long it stops at each point.
	Rest float32
	// Loop goes from the last point to the first, rather than back along the path.
	Loop bool
	// Next is the index of the point that it is heading for.
	Next int

	started bool
	back    bool      // it is going down the path's indexes
	origin  geom.Vec2 // where it started, if Relative
	resting float32   // seconds left

	filled bool `default:"filled"`
}

// PatrolPlugin adds the systems of [Patrol] and [Pacer], and collision.Plugin.
func PatrolPlugin(a *app.App) error {
	add[Patrol](a, app.Tick, "gameplay.patrols", patrol, app.In(Steer))
	add[Pacer](a, app.Tick, "gameplay.pacers", pace, app.In(Steer))
	online.Share[Patrol](a.World(), online.Acts)
	online.Share[Pacer](a.World(), online.Acts)
	return collision.Plugin(a)
}

type patrolNode struct {
	Entity   ecs.Entity
	Patrol   *Patrol
	Position *motion.Position `ecs:"read"`
	Health   *Health          `ecs:"read,optional"`
}

func patrol(s *app.Setup) func() {
	all := ecs.NodesOf[patrolNode](s, ecs.Without[online.Replica]())
	velocities := ecs.StoreOf[motion.Velocity](s)
	step := stepOf(s)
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

// steer returns the velocity for this tick.
func (p *Patrol) steer(at geom.Vec2, step float32) geom.Vec2 {
	fill(p, p.filled)
	speed := p.Speed
	if !p.started && p.Relative {
		p.origin = at
	}
	p.Next = min(max(p.Next, 0), len(p.Path)-1)

	// Within an eighth of a tick's way it has arrived. It does not rest where it starts.
	if p.origin.Add(p.Path[p.Next]).Sub(at).Len() <= speed*step/8 {
		p.advance()
		if p.started {
			p.resting = p.Rest
		}
	}
	p.started = true
	if p.resting > 0 {
		ticks.Down(&p.resting, step)
		return geom.Vec2{}
	}

	// The last step is just long enough to end on the point.
	way := p.origin.Add(p.Path[p.Next]).Sub(at)
	return way.Scale(1 / step).Limit(speed)
}

// advance chooses the next point.
func (p *Patrol) advance() {
	last := len(p.Path) - 1
	p.back = !p.Loop && p.Next > 0 && (p.back || p.Next == last)
	if p.back {
		p.Next--
	} else {
		p.Next = (p.Next + 1) % len(p.Path)
	}
}
