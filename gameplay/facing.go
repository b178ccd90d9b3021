package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Facing is the component that keeps the way that an entity looks: where it last
// moved, or at a player's pointer. It shows that by turning the entity, by mirroring
// it, or by a clip for each direction. A [Weapon] fires that way.
type Facing struct {
	// Direction has a length of 1. It may be set, and starts to the right.
	Direction geom.Vec2 `default:"1,0"`
	// Pointer makes it face the pointer of a Player, rather than its motion.
	Pointer bool
	Player  int
	// Sideways allows only left and right, as in a platformer.
	Sideways bool
	// TurnRate is the most that it turns, in radians a second.
	TurnRate float32 `default:"inf"`

	// Rotate sets the entity's motion.Rotation, for a picture that points right.
	Rotate bool
	// Flip mirrors its render.Sprite while it faces left.
	Flip bool
	// Up, Down, Left and Right are clips for its render.Animation. An empty one
	// changes nothing. On a diagonal it keeps the side that it had.
	Up, Down, Left, Right string

	upright bool // the side that it shows is up or down

	filled bool `default:"filled"`
}

// FacingPlugin adds the system of [Facing], after the set [Steer], and input.Plugin.
func FacingPlugin(a *app.App) error {
	if !a.Has(Steer) {
		a.Configure(Steer)
	}
	add[Facing](a, app.Tick, "gameplay.facing", face, app.After(Steer), app.In(online.Predicted))
	online.Share[Facing](a.World(), online.Sent)
	return input.Plugin(a)
}

type facingNode struct {
	Entity    ecs.Entity
	Facing    *Facing
	Position  *motion.Position  `ecs:"read"`
	Velocity  *motion.Velocity  `ecs:"read,optional"`
	Health    *Health           `ecs:"read,optional"`
	Sprite    *render.Sprite    `ecs:"optional"`
	Animation *render.Animation `ecs:"optional"`
}

func face(s *app.Setup) func() {
	all := ecs.NodesOf[facingNode](s)
	rotations := ecs.StoreOf[motion.Rotation](s)
	in := ecs.ReadResource[input.State](s)
	step := stepOf(s)
	authority := online.AuthorityOf[Facing](s)
	return func() {
		for n := range all.All() {
			if n.Health.isDead() || !authority.Steers(n.Entity) {
				continue
			}
			f := n.Facing
			fill(f, f.filled)
			var way geom.Vec2
			copyIfPresent(&way, (*geom.Vec2)(n.Velocity))
			if f.Pointer {
				way = in.Pointer(f.Player).Sub(geom.Vec2(*n.Position))
			}
			f.turn(way, step)
			if f.Rotate {
				rotations.Set(n.Entity, motion.Rotation{Angle: f.Direction.Angle()})
			}
			n.show()
		}
	}
}

// turn turns f towards a way, by no more than its rate allows in a tick.
func (f *Facing) turn(way geom.Vec2, step float32) {
	const minLength = 0.01 // a shorter way is rest, and has no direction
	f.Direction = cmp.Or(f.Direction, geom.Vec2{X: 1})
	if f.Sideways {
		way.Y = 0
	}
	if !(way.Len() > minLength) {
		return
	}
	angle := geom.Atan2(f.Direction.Cross(way), f.Direction.Dot(way))
	maxTurn := float32(f.TurnRate * step)
	if maxTurn >= 0 && geom.Abs(angle) > maxTurn && !f.Sideways {
		way = f.Direction.Rotate(geom.Clamp(angle, -maxTurn, maxTurn))
	}
	f.Direction = way.Unit()
}

// show mirrors the sprite, and chooses the clip.
func (n facingNode) show() {
	const hysteresis = 1.15 // how much the other axis must lead by, so that a diagonal does not flicker
	f := n.Facing
	x, y := geom.Abs(f.Direction.X), geom.Abs(f.Direction.Y)
	f.upright = y > x*hysteresis || f.upright && x <= y*hysteresis
	if f.Flip && n.Sprite != nil && x > 0.01 {
		n.Sprite.FlipX = f.Direction.X < 0
	}
	clip := f.Right
	switch {
	case f.upright && f.Direction.Y < 0:
		clip = f.Up
	case f.upright:
		clip = f.Down
	case f.Direction.X < 0:
		clip = f.Left
	}
	if clip != "" && n.Animation != nil {
		n.Animation.Clip = clip
	}
}
