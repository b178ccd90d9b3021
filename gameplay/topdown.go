package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// TopDown is the component that lets a player steer an entity's motion.Velocity in
// any direction. Up is up on the screen, however the camera is turned: that which
// follows the entity, or else the first. A diagonal is no faster, and a stick gives
// every speed up to the full one. Add a collision.Body to slide along walls.
type TopDown struct {
	// Speed is in units a second.
	Speed float32 `default:"160"`
	// StartTime and StopTime are how long it takes to reach full speed, and to stop
	// from it. A negative time is at once.
	StartTime float32 `default:"0.1"`
	StopTime  float32 `default:"0.08"`
	// Move is the axis that steers it.
	Move   string `default:"move"`
	Player int
	// Disabled makes it act as if nothing were pressed.
	Disabled bool

	filled  bool    `default:"filled"`
	fastest float32 // the highest Speed that it has had
}

// TopDownPlugin adds the system of [TopDown], motion.Plugin and input.Plugin.
func TopDownPlugin(a *app.App) error {
	add[TopDown](a, app.Tick, "gameplay.topdown", steerTopDown, app.In(Steer, Players, online.Predicted))
	online.Share[TopDown](a.World(), online.Acts|online.SentToOwner)
	return a.Use(motion.Plugin, input.Plugin)
}

type topDownNode struct {
	Entity   ecs.Entity
	TopDown  *TopDown
	Velocity *motion.Velocity `ecs:"optional"`
	Health   *Health          `ecs:"read,optional"`
}

type cameraNode struct {
	Camera *render.Camera `ecs:"read"`
}

func steerTopDown(s *app.Setup) func() {
	all := ecs.NodesOf[topDownNode](s)
	cameras := ecs.NodesOf[cameraNode](s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	actions := actionsOf(s)
	step := stepOf(s)
	authority := online.AuthorityOf[TopDown](s)
	return func() {
		for n := range all.All() {
			if !authority.Steers(n.Entity) {
				continue
			}
			c := n.TopDown
			fill(c, c.filled)
			c.fastest = max(c.fastest, c.Speed)
			var wish, velocity geom.Vec2
			if !c.Disabled && !n.Health.isDead() {
				wish = actions.axis(c.Player, c.Move).Rotate(viewAngle(cameras, n.Entity))
			}
			copyIfPresent(&velocity, (*geom.Vec2)(n.Velocity))
			r := ramp{c.Speed, c.StartTime, c.StopTime, c.fastest}
			velocity = r.steer(velocity, wish, step)
			velocities.Set(n.Entity, motion.Velocity(velocity))
		}
	}
}

// viewAngle returns how far the camera that shows an entity is turned.
func viewAngle(cameras *ecs.Nodes[cameraNode], e ecs.Entity) (angle float32) {
	found := false
	for n := range cameras.All() {
		switch c := n.Camera; {
		case c.Hidden || c.Target != 0: // it does not draw to the screen
		case c.Follow == e:
			return c.Angle
		case !found:
			angle = c.Angle
			found = true
		}
	}
	return angle
}

// ramp is a top speed, and the times taken to reach it and to stop from it. fastest is
// the highest top speed so far.
type ramp struct{ speed, start, stop, fastest float32 }

// steer moves a velocity on by a tick, towards a wish no longer than 1. Whatever part
// of it is not wished for is braked away meanwhile, so a turn does not drift and a
// reversal is quicker than a start.
func (r ramp) steer(velocity, wish geom.Vec2, step float32) geom.Vec2 {
	if r.speed == 0 { // it would never brake, since that goes by the speed
		return geom.Vec2{}
	}

	// maxChange is what a tick adds, if a speed takes so long.
	maxChange := func(speed, time float32) float32 { return speed * step / max(time, step/1e6) }

	// One that has been slowed down sheds the excess as briskly as it used to stop. The
	// hundredth allows for the rounding of a velocity that is at the top speed.
	braking := r.speed
	if velocity.Len() > 1.01*r.speed {
		braking = r.fastest
	}

	// Split the velocity into the part that is wished for, and the rest.
	way := wish.Unit()
	useful := way.Scale(geom.Clamp(velocity.Dot(way), 0, float32(wish.Len()*r.speed)))
	waste := velocity.Sub(useful)

	// Brake the one, speed up the other, and keep the sum from gaining on the top speed.
	waste = waste.Sub(waste.Limit(maxChange(braking, r.stop)))
	useful = useful.Add(wish.Scale(r.speed).Sub(useful).Limit(maxChange(r.speed, r.start)))
	return useful.Add(waste).Limit(max(velocity.Len(), r.speed))
}
