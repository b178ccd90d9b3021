package collision

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Body is the component that makes an entity move and slide: it follows its
// [motion.Velocity] until it meets a still or a [Solid] collider, and goes on along
// it. No speed takes it through a wall. What is blocked is taken from its velocity.
//
// Without gravity, every surface is slid along alike, as in a top-down game. With
// it, the body walks: set the velocity's X to run and its Y to jump. It keeps its
// speed in X up and down slopes, stays on them, and does not slip when it stands.
type Body struct {
	// Gravity is added to the velocity's Y, in units a second each second. Below
	// zero, the body falls upwards, and floors and ceilings change places.
	Gravity float32
	// MaxFall is the speed at which gravity stops adding. Zero means no limit.
	MaxFall float32
	// MaxSlope is the steepest floor, in radians; a steeper one is a wall. Zero
	// means 50 degrees.
	MaxSlope float32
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
}

// forget clears what b met in its last move.
func (b *Body) forget() {
	b.Grounded, b.Ceiling, b.WallLeft, b.WallRight, b.Crushed = false, false, false, false, false
	b.Floor, b.FloorNormal, b.Impact = ecs.Entity{}, geom.Vec2{}, 0
}

// Solid is the component that makes a moving collider stop, push and carry each
// [Body], as a lift or a door does. Move it by its velocity or by its position, and
// send [motion.Teleported] if it jumps. On a Body, it makes a crate.
type Solid struct {
	// Moved is how far it went in the last tick. It is for reading.
	Moved geom.Vec2

	at     geom.Vec2 // where it was then, if placed
	placed bool
}

// Swept is the component for a bullet. Its collider is tested along the whole way
// that its [motion.Velocity] takes it, against where the others are at the end of
// the tick. It makes contact with the sensors on its way, and stops at the first
// other collider, and with that one alone; see [Struck]. Two Swept never meet, and a
// [Body] or a [Crowd] on the same entity is ignored.
type Swept struct {
	// Owner is never hit.
	Owner ecs.Entity
	// Pierce is how many more moving colliders it goes through, with a contact for
	// each. Still ones always stop it.
	Pierce int
	// Target is set to what stopped it. Until that is cleared, it is spent: it
	// stays where it is, and makes no more contacts.
	Target ecs.Entity
}

// Crowd is the component that keeps an entity out of others that have it: members
// push each other softly apart, and wait behind those in their way. Each counts as
// a circle, and the cost for each is bounded however many press together. Members
// make no contacts with each other, so a player whom they should touch must not be
// one. Add a [Body] to keep a member out of walls too.
type Crowd struct {
	// Mass shares out a push: the lighter gives way more. Zero means 1.
	Mass float32
	// Group says whom it pushes: those of the same group, whatever their layers.
	Group uint8
}
