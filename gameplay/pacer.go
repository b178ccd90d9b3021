package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// Pacer is the component that keeps an entity going one way until it is blocked, and
// then turns it back, as a simple enemy does. It needs a collision.Body or a [Bounded]
// to be blocked by. Under the body's gravity it only walks sideways.
type Pacer struct {
	// Velocity is how it is going now.
	Velocity geom.Vec2 `default:"40,0"`
	// Careful also turns it back at a ledge.
	Careful bool

	pushed bool // it was given its velocity on the last tick

	filled bool `default:"filled"`
}

type pacerNode struct {
	Entity   ecs.Entity
	Pacer    *Pacer
	Position *motion.Position    `ecs:"read"`
	Velocity *motion.Velocity    `ecs:"optional"`
	Body     *collision.Body     `ecs:"read,optional"`
	Collider *collision.Collider `ecs:"read,optional"`
	Health   *Health             `ecs:"read,optional"`
}

func pace(s *app.Setup) func() {
	all := ecs.NodesOf[pacerNode](s, ecs.Without[online.Replica]())
	velocities := ecs.StoreOf[motion.Velocity](s)
	space := collision.SpaceOf(s)
	return func() {
		for n := range all.All() {
			p := n.Pacer
			walks := n.Body != nil && n.Body.Gravity != 0
			var had geom.Vec2
			copyIfPresent(&had, (*geom.Vec2)(n.Velocity))
			fill(p, p.filled)
			if walks {
				p.Velocity.Y = 0
			}

			// It was blocked if the move took away over a tenth of the speed that it was given.
			blocked := p.pushed && had.Dot(p.Velocity) < 0.9*p.Velocity.Dot(p.Velocity)
			if blocked || p.Careful && walks && n.atLedge(space) {
				p.Velocity = geom.Vec2{}.Sub(p.Velocity)
			}

			velocity := p.Velocity
			p.pushed = !n.Health.isDead()
			if !p.pushed {
				velocity = geom.Vec2{}
			}
			if walks {
				velocity.Y = had.Y // gravity owns it
			}
			velocities.Set(n.Entity, motion.Velocity(velocity))
		}
	}
}

// atLedge reports whether a body stands with no floor under its leading edge, as far
// down as a slope or a step could lie.
func (n pacerNode) atLedge(space *collision.Space) bool {
	c := n.Collider
	if c == nil || !n.Body.Grounded {
		return false
	}
	half := c.Size.Scale(0.5)
	if c.Radius > 0 {
		half = geom.Vec2{X: c.Radius, Y: c.Radius}
	}
	center := geom.Vec2(*n.Position).Add(c.Offset)
	edge := center.Add(geom.Vec2{X: n.Pacer.Velocity.Unit().X}.Scale(half.X))
	down := geom.Ray{Origin: edge, Dir: geom.Vec2{Y: n.Body.Gravity}.Unit()}
	// Over the body's width, a slope of 50 degrees drops by 2.4 times its half width.
	maxDrop := half.Y + float32(2.5*half.X) + n.Body.Step
	_, floor := space.Raycast(down, maxDrop, collision.Filter{Mask: c.Mask, Skip: n.Entity})
	return !floor
}
