package gameplay

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Platformer is the component that lets a player run and jump. The entity needs a
// collision.Collider; the plugin gives it a collision.Body, and sets the gravity of
// that. The defaults suit tiles of 16.
//
// Letting go of the button cuts a jump short, and a fall is quicker than a rise.
// Down and jump together drop through a one-way platform. For a spring or a stomp,
// set the velocity's Y.
type Platformer struct {
	// Speed is that of a run, in units a second.
	Speed float32 `default:"130"`
	// StartTime and StopTime are as in [TopDown], on the ground. In the air both
	// are half as long again.
	StartTime float32 `default:"0.1"`
	StopTime  float32 `default:"0.06"`
	// JumpHeight is that of a full jump, and JumpTime how long it rises.
	JumpHeight float32 `default:"56"`
	JumpTime   float32 `default:"0.36"`
	// MaxFall is the highest speed of a fall. Until one is given, it is one and a half
	// times that at which a jump starts.
	MaxFall float32 `default:"derived"`
	// Coyote is how long after leaving the ground it can still jump, and Buffer how
	// long before landing a press still counts. A negative time is none.
	Coyote float32 `default:"0.1"`
	Buffer float32 `default:"0.12"`
	// AirJumps is how many more jumps it has before it lands.
	AirJumps int

	// Move and Jump are its actions.
	Move   string `default:"move"`
	Jump   string `default:"jump"`
	Player int
	// Disabled makes it act as if nothing were pressed.
	Disabled bool

	// Pose is "idle", "run", "jump" or "fall". It is for reading.
	Pose string
	// Animate plays the clip of that name on its render.Animation, unless it is
	// Disabled or dead.
	Animate bool

	coyote, buffer int32   // ticks left, this one included
	airJumps       int32   // used
	rising         bool    // in a jump that can be cut short
	dropping       bool    // it tried to drop on the last tick
	fallSpeed      float32 // on the last tick: 0 on the ground, and at least 1 in the air
	fastest        float32 // the highest Speed that it has had

	filled      bool `default:"filled"`
	autoMaxFall bool // no MaxFall has been given
}

// DeriveDefaults notes whether a MaxFall was given. The world calls it.
func (c *Platformer) DeriveDefaults() {
	if schema.Omitted(&c.MaxFall) {
		c.autoMaxFall = true
	}
}

// Jumped is the event for a [Platformer] that has jumped.
type Jumped struct {
	Entity ecs.Entity
	// InAir says that it was one of the AirJumps.
	InAir bool
}

// Landed is the event for a [Platformer] that has come down, at a Speed.
type Landed struct {
	Entity ecs.Entity
	Speed  float32
}

// PlatformerPlugin adds the system of [Platformer], collision.Plugin and input.Plugin.
// Unless there is an action "jump", it declares one on Space, a gamepad's south
// button and a second finger.
func PlatformerPlugin(a *app.App) error {
	add[Platformer](a, app.Tick, "gameplay.platformer", steerPlatformers, app.In(Steer, Players, online.Predicted))
	online.Share[Platformer](a.World(), online.Acts|online.SentToOwner)
	online.ShareEvent[Jumped](a.World(), online.OtherWitnesses)
	online.ShareEvent[Landed](a.World(), online.OtherWitnesses)
	if err := a.Use(collision.Plugin, input.Plugin); err != nil {
		return err
	}
	if slices.Contains(ecs.ResourceOf[input.Map](a.World()).Actions(), "jump") {
		return nil
	}
	return a.Use(input.Button("jump", "Space PadSouth SecondTouch"))
}

type platformerNode struct {
	Entity     ecs.Entity
	Platformer *Platformer
	Body       *collision.Body   `ecs:"optional"`
	Velocity   *motion.Velocity  `ecs:"optional"`
	Health     *Health           `ecs:"read,optional"`
	Animation  *render.Animation `ecs:"optional"`
}

// controls is what a player is pressing: the axis, and the jump button.
type controls struct {
	move          geom.Vec2
	held, pressed bool
}

type platformerSystem struct {
	step    float32
	actions *actions
	jumped  *ecs.Sender[Jumped]
	landed  *ecs.Sender[Landed]
}

func steerPlatformers(s *app.Setup) func() {
	all := ecs.NodesOf[platformerNode](s)
	bodies := ecs.StoreOf[collision.Body](s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	p := &platformerSystem{stepOf(s), actionsOf(s), ecs.SenderOf[Jumped](s), ecs.SenderOf[Landed](s)}
	authority := online.AuthorityOf[Platformer](s)
	newBody := ecs.WithDefaults(collision.Body{})
	var body collision.Body
	var velocity motion.Velocity
	return func() {
		for n := range all.All() {
			if !authority.Steers(n.Entity) {
				continue
			}
			// Work on copies, as the entity may not have these components yet.
			body = newBody
			velocity = motion.Velocity{}
			copyIfPresent(&body, n.Body)
			copyIfPresent(&velocity, n.Velocity)
			n.Body = &body
			n.Velocity = &velocity
			p.steer(n)
			bodies.Set(n.Entity, body)
			velocities.Set(n.Entity, velocity)
		}
	}
}

// steer does one tick of a Platformer.
func (p *platformerSystem) steer(n platformerNode) {
	c := n.Platformer
	fill(c, c.filled)
	controlled := !c.Disabled && !n.Health.isDead()
	var in controls
	if controlled {
		in.move = p.actions.axis(c.Player, c.Move)
		in.held, in.pressed = p.actions.button(c.Player, c.Jump)
	}

	if n.Body.Grounded && c.fallSpeed > 0 {
		p.landed.Send(Landed{n.Entity, max(c.fallSpeed, n.Body.Impact)})
	}
	p.run(n, in.move)
	p.jump(n, in)
	n.setGravity(in.held, p.step)

	// The body is still Grounded on the tick that it jumps.
	grounded := n.Body.Grounded && n.Velocity.Y >= 0
	c.fallSpeed = 0
	if !grounded {
		c.fallSpeed = max(n.Velocity.Y, 1)
	}
	c.Pose = pose(grounded, geom.Vec2(*n.Velocity))
	if c.Animate && controlled && n.Animation != nil {
		n.Animation.Clip = c.Pose
	}
}

func (p *platformerSystem) run(n platformerNode, move geom.Vec2) {
	c := n.Platformer
	c.fastest = max(c.fastest, c.Speed)
	r := ramp{c.Speed, c.StartTime, c.StopTime, c.fastest}
	if !n.Body.Grounded {
		r.start, r.stop = r.start*1.5, r.stop*1.5
	}
	// Holding up or down as well must not slow a run.
	if x := geom.Abs(move.X); x > 0 {
		move.X *= move.Len() / max(x, geom.Abs(move.Y))
	}
	n.Velocity.X = r.steer(geom.Vec2{X: n.Velocity.X}, geom.Vec2{X: move.X}, p.step).X
}

// jump starts a jump or a drop, if one is due.
func (p *platformerSystem) jump(n platformerNode, in controls) {
	c := n.Platformer
	body := n.Body

	// The ground renews the coyote time, and a press the buffer.
	c.coyote = max(c.coyote-1, 0)
	c.buffer = max(c.buffer-1, 0)
	if body.Grounded {
		c.coyote = 1 + ticks.In(c.Coyote, p.step)
		c.airJumps = 0
	}
	if in.pressed {
		c.buffer = 1 + ticks.In(c.Buffer, p.step)
	}

	// Down and jump first try a drop. The next tick shows whether the floor gave way.
	if c.dropping && body.Grounded {
		c.buffer = 1 // the floor is solid, so it is a jump after all
	} else if c.dropping {
		c.coyote = 0
		c.buffer = 0
	}
	c.dropping = in.pressed && body.Grounded && in.move.Y > 0.5 && in.move.Y > geom.Abs(in.move.X)

	inAir := c.coyote == 0 && in.pressed && int(c.airJumps) < c.AirJumps
	switch {
	case c.dropping:
		body.Drop = true
	case !(c.JumpHeight > 0):
	case inAir || c.coyote > 0 && c.buffer > 0:
		if inAir {
			c.airJumps++
		}
		speed, _ := c.arc(p.step)
		n.Velocity.Y = min(n.Velocity.Y, -speed) // a spring may be sending it up faster
		c.coyote = 0
		c.buffer = 0
		c.rising = true
		p.jumped.Send(Jumped{n.Entity, inAir})
	}
}

// arc returns the speed at which a jump starts, and the gravity as it rises. One
// that cannot jump still falls, as it would with the default jump.
func (c *Platformer) arc(step float32) (speed, gravity float32) {
	height := c.JumpHeight
	if !(height > 0) {
		height = ecs.WithDefaults(Platformer{}).JumpHeight
	}
	time := max(c.JumpTime, step)
	return 2 * height / time, 2 * height / time / time
}

// setGravity chooses this tick's gravity.
func (n platformerNode) setGravity(held bool, step float32) {
	const falling, letGo = 1.5, 3.5 // times the gravity of a rise
	c := n.Platformer
	speed, gravity := c.arc(step)
	if n.Velocity.Y >= 0 {
		c.rising = false
		gravity *= falling
	} else if c.rising && !held {
		gravity *= letGo
	}
	n.Body.Gravity = gravity
	c.autoMaxFall = c.autoMaxFall && c.MaxFall == 0
	n.Body.MaxFall = c.MaxFall
	if c.autoMaxFall {
		n.Body.MaxFall = speed * 1.5
	}
}

func pose(grounded bool, velocity geom.Vec2) string {
	switch {
	case velocity.Y < 0:
		return "jump"
	case !grounded:
		return "fall"
	case velocity.X != 0:
		return "run"
	}
	return "idle"
}
