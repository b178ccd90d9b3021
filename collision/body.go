package collision

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Body is the component that makes an entity move and slide: it follows its
// [motion.Velocity] until it meets a static or a [Solid] collider, and goes on along
// it. No speed takes it through a wall. What is blocked is taken from its velocity.
//
// Without gravity, every surface is slid along alike, as in a top-down game. With
// it, the body walks: set the velocity's X to run and its Y to jump. It keeps its
// speed in X up and down slopes, stays on them, and does not slip when it stands.
//
// Over a network all of it is sent to its owner, who predicts it with [MoveOnly].
type Body struct {
	// Gravity is added to the velocity's Y, in units a second each second. Below
	// zero, the body falls upwards, and floors and ceilings change places.
	Gravity float32
	// MaxFall is the speed at which gravity stops adding.
	MaxFall float32 `default:"inf"`
	// MaxSlope is the steepest floor, in radians; a steeper one is a wall. The default
	// is 50 degrees.
	MaxSlope float32 `default:"0.87266463"`
	// Step is the height of a ledge that it walks up or down without stopping.
	Step float32
	// Bounce is the share of its speed into a surface with which it comes off
	// again: 0 slides, and 1 loses nothing.
	Bounce float32
	// Drop makes it ignore one-way colliders for one tick, and so fall through the
	// one that it stands on. The plugin clears it.
	Drop bool

	// The plugin sets the rest each tick.

	// Grounded says that it stands on a floor.
	Grounded bool
	// Ceiling, WallLeft and WallRight say what it ran into or pressed against.
	Ceiling, WallLeft, WallRight bool
	// Crushed says that it is inside something, and found no way out.
	Crushed bool
	// Floor is what it stands on, and FloorNormal points out of that.
	Floor       ecs.Entity
	FloorNormal geom.Vec2
	// Impact is its highest speed into anything that it met, as for the sound of a
	// landing. It is 0 while it only stands or runs.
	Impact float32

	filled bool `default:"filled"`
}

// clearResults clears the fields that a move sets.
func (b *Body) clearResults() {
	b.Grounded = false
	b.Ceiling = false
	b.WallLeft, b.WallRight = false, false
	b.Crushed = false
	b.Floor = ecs.Entity{}
	b.FloorNormal = geom.Vec2{}
	b.Impact = 0
}

// Mover is all of an entity that the move of a [Body] reads and writes.
type Mover struct {
	// Entity, if any, is not an obstacle to itself.
	Entity   ecs.Entity
	Collider Collider
	// Scale is its [motion.Scale]. The zero value means (1, 1).
	Scale    geom.Vec2
	Body     Body
	Position geom.Vec2
	Velocity geom.Vec2
}

// Advance moves m for step seconds as the system [Move] would, to the same bits, and
// changes nothing else. It serves to predict a player, or to try out a jump. Each
// [Solid] is taken to have just made its last move; a [Crowd] does not push.
func (s *Space) Advance(m *Mover, step float32) {
	mem := s.borrow()
	defer s.scratches.Put(mem)
	scale := m.Scale
	if scale == (geom.Vec2{}) {
		scale = unscaled
	}
	mover := bodyMover{space: s, mem: mem}
	mover.begin(m.Entity, &m.Collider, m.Position, scale)
	m.Body, m.Position, m.Velocity = mover.moveAndSlide(m.Body, m.Position, m.Velocity, geom.Vec2{}, step)
	mem.clearOutput() // a trial move reports nothing
}
