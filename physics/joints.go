package physics

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Each joint is a component, usually of an entity of its own. It takes hold of its bodies as
// they lie in its first step, and again if its bodies, its At or its Axis are changed. Angles
// and offsets are those of A from B, counted from there.

// Hinge is the component that pins two bodies together at a point, about which they turn.
type Hinge struct {
	// A is the body that moves on the joint.
	A ecs.Entity
	// B is what it is joined to. With none, that is the world.
	B ecs.Entity
	// At is the point, in the world.
	At geom.Vec2
	// Lower is the least angle, from -π up.
	Lower float32 `default:"-inf"`
	// Upper is the greatest angle, up to π.
	Upper float32 `default:"inf"`
	// Speed is how fast its motor turns A, clockwise, in radians a second.
	Speed float32
	// Torque is the most that the motor has. With no Speed, it acts as friction.
	Torque float32
	// Spring, if above zero, is how many times a second a spring would swing it about Rest.
	Spring float32
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32
	// Rest is the angle that the spring wants.
	Rest float32
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`
	// Collide lets A and B collide with each other.
	Collide bool

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Hinge) StableName() string { return "physics.Hinge" }

// Slider is the component that lets a body move only along a line, and not turn.
type Slider struct {
	// A is the body that moves on the joint.
	A ecs.Entity
	// B is what it is joined to. With none, that is the world.
	B ecs.Entity
	// Axis is the direction of the line, in the world. It turns with B.
	Axis geom.Vec2 `default:"1,0"`
	// Lower is the least offset along the axis.
	Lower float32 `default:"-inf"`
	// Upper is the greatest offset.
	Upper float32 `default:"inf"`
	// Speed is how fast its motor drives A.
	Speed float32
	// Force is the most that the motor has. With no Speed, it acts as friction.
	Force float32
	// Spring, if above zero, is how many times a second a spring would swing it about Rest.
	Spring float32
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32
	// Rest is the offset that the spring wants.
	Rest float32
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`
	// Collide lets A and B collide with each other.
	Collide bool

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Slider) StableName() string { return "physics.Slider" }

// Distance is the component that keeps two points a length apart: a rod, a rope or a spring.
type Distance struct {
	// A is the body that moves on the joint.
	A ecs.Entity
	// B is what it is joined to. With none, that is the world.
	B ecs.Entity
	// From is the point on A, from its position and along its own axes.
	From geom.Vec2
	// To is the point on B in the same way, or with no B, a point in the world.
	To geom.Vec2
	// Length, unless it is given, is set to their distance in the first step.
	Length float32
	// Rope lets them come nearer.
	Rope bool
	// Spring, if above zero, makes it a spring that swings so many times a second.
	Spring float32
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32
	// Lower is the shortest that a spring or a motor makes it.
	Lower float32
	// Upper is the longest.
	Upper float32 `default:"inf"`
	// Speed is how fast its motor lengthens it.
	Speed float32
	// Force is the most that the motor has. With any, a rod is free of its Length.
	Force float32
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`
	// Collide lets A and B collide with each other.
	Collide bool

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Distance) StableName() string { return "physics.Distance" }

// Weld is the component that holds two bodies together, until it breaks. For what never does, a
// Shape of several parts is stiffer and cheaper.
type Weld struct {
	// A is the body that moves on the joint.
	A ecs.Entity
	// B is what it is joined to. With none, that is the world.
	B ecs.Entity
	// Spring, if above zero, lets it bend, and swing back so many times a second.
	Spring float32
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`
	// Collide lets A and B collide with each other.
	Collide bool

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Weld) StableName() string { return "physics.Weld" }

// Wheel is the component that hangs a wheel from a vehicle, by a spring. It turns about its position.
type Wheel struct {
	// A is the wheel.
	A ecs.Entity
	// B is the vehicle.
	B ecs.Entity
	// Axis is the direction in which it springs, in the world. It turns with B.
	Axis geom.Vec2 `default:"0,1"`
	// Spring is how many times a second it would swing by the mass of the wheel. Zero makes it rigid.
	Spring float32 `default:"5"`
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32 `default:"0.7"`
	// Lower is the least offset along the axis.
	Lower float32 `default:"-inf"`
	// Upper is the greatest offset.
	Upper float32 `default:"inf"`
	// Speed is how fast its motor turns the wheel, clockwise, in radians a second.
	Speed float32
	// Torque is the most that the motor has. With no Speed, it acts as a brake.
	Torque float32
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`
	// Collide lets A and B collide with each other.
	Collide bool

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Wheel) StableName() string { return "physics.Wheel" }

// Drag is the component that pulls a point of a body towards a point in the world, as a hand does.
type Drag struct {
	// A is the body.
	A ecs.Entity
	// From is the point on it, from its position and along its own axes.
	From geom.Vec2
	// To is where that is pulled. Move it at any time.
	To geom.Vec2
	// Force is the most that it pulls with. Unless it is given, it is enough to speed the body up
	// by 1,000 metres a second each second.
	Force float32
	// Spring is how many times a second it would swing.
	Spring float32 `default:"5"`
	// Damping calms the spring: at 1, it just does not overshoot.
	Damping float32 `default:"0.7"`
	// Strength is the force at which it breaks.
	Strength float32 `default:"inf"`

	fit    fit
	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Drag) StableName() string { return "physics.Drag" }

// Broke is the event for a joint that bore more than its Strength. The joint has been despawned,
// or if its entity is a body, removed from that.
type Broke struct {
	// A is the joint's A.
	A ecs.Entity
	// B is its B.
	B ecs.Entity
	// Joint is the entity that had it.
	Joint ecs.Entity
	// Force is what it bore.
	Force float32
}

// StableName keeps the name clear of a game's own.
func (Broke) StableName() string { return "physics.Broke" }
