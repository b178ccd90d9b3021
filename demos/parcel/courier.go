package parcel

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

// Times are in ticks.
const (
	second      = 60
	fullHearts  = 3
	maxLoad     = 3
	shieldTicks = 3 * second
	downTicks   = 3 * second
	dashTicks   = 10
	restTicks   = 50
	walkSpeed   = 205
	dashSpeed   = 480
)

// courier is what everyone knows of a player.
type courier struct {
	Score, Combo int
	Hearts, Load int
	Shielded     bool
	Timer        int `net:"-"` // until the shield ends, or it gets up
}

// legs is all that walking depends on, so a client can predict it.
type legs struct {
	Rest   int     // until it can dash again
	Stun   int     // until it can steer again
	Burden float32 // the share of its speed that parcels take
}

type courierBundle struct {
	netplay.Replicated
	netplay.Owner
	netplay.Avatar
	Courier  courier
	Legs     legs
	Position motion.Position
	Velocity motion.Velocity
	Rotation motion.Rotation
	Collider collision.Collider
	Body     collision.Body
}

func freshCourier() courier { return courier{Hearts: fullHearts, Shielded: true, Timer: shieldTicks} }

func hire(s *app.Setup) func() {
	joins := ecs.ReceiverOf[netplay.Joined](s)
	recruits := ecs.BundleOf[courierBundle](s)
	return func() {
		for _, j := range joins.Read() {
			if !j.Back {
				recruits.Spawn(courierBundle{
					Owner: netplay.Owner{Player: j.Player}, Courier: freshCourier(), Position: motion.Position(start(j.Player)),
					Rotation: motion.Rotation{Angle: at(0, 1).Angle()}, Collider: collision.Circle(13),
				})
			}
		}
	}
}

type walker struct {
	Owner    *netplay.Owner `ecs:"read"`
	Legs     *legs
	Velocity *motion.Velocity
	Rotation *motion.Rotation
}

func walk(s *app.Setup) func() {
	walkers := ecs.NodesOf[walker](s, ecs.With[netplay.Avatar]())
	move := input.ActionOf(s, "move")
	dash := input.ActionOf(s, "dash")
	return func() {
		for w := range walkers.All() {
			w.step(move.For(w.Owner.Player).Axis(), dash.For(w.Owner.Player).Pressed())
		}
	}
}

// step runs one tick of walking. Grip is the share of the way to the wanted
// velocity that a tick covers; during a dash there is no steering at all.
func (w walker) step(dir geom.Vec2, dash bool) {
	l := w.Legs
	velocity := geom.Vec2(*w.Velocity)
	grip := float32(0.25)
	l.Rest = max(l.Rest-1, 0)
	l.Stun = max(l.Stun-1, 0)
	if l.Stun > 0 {
		dir = geom.Vec2{}
		dash = false
		grip = 0.1
	}
	if dir != (geom.Vec2{}) {
		w.Rotation.Angle = dir.Angle()
	}
	if dash && l.Rest == 0 {
		l.Rest = restTicks
		velocity = geom.Heading(w.Rotation.Angle).Scale(dashSpeed)
	} else if l.Rest <= restTicks-dashTicks {
		velocity = velocity.Lerp(dir.Scale(walkSpeed*(1-l.Burden)), grip)
	}
	if velocity.Len() < 1 {
		velocity = geom.Vec2{}
	}
	*w.Velocity = motion.Velocity(velocity)
}
