package physics

import "github.com/shoal/shoal/geom"

// RigidBody is the component that makes an entity fall, turn and collide by its mass. Its
// shape is that of its Collider, Polygon or Shape. It brings a Velocity and a Rotation.
//
// Set the position, the rotation, the velocity or any field at any time. The velocity is that
// of the centre of mass, and the angle is kept from -π to π.
type RigidBody struct {
	// Kinematic makes it follow its velocity and spin, whatever is in the way, as a lift does.
	Kinematic bool
	// Bullet keeps it from passing through other dynamic bodies, however fast it is. No body
	// passes through the ground or a kinematic one.
	Bullet bool
	// LockRotation keeps it from turning.
	LockRotation bool
	// Asleep says that it has come to rest, and costs nothing until it is disturbed. Clear it
	// to wake the body. Set it in a new one to have that wait, even in the air.
	Asleep bool

	// Density is its mass for each square metre.
	Density float32 `default:"1"`
	// Mass, if above zero, is used in place of what the density gives.
	Mass float32
	// Friction is how well it grips. Two surfaces have the root of the product of theirs.
	Friction float32 `default:"0.6"`
	// Restitution is the share of its speed with which it bounces. Of two, the larger counts.
	Restitution float32
	// Belt is the speed at which its surface runs round it, clockwise, as a conveyor's does.
	Belt float32
	// Damping slows it: at 1, to about a third of its speed in a second.
	Damping float32
	// SpinDamping does the same to its spin.
	SpinDamping float32
	// GravityScale multiplies gravity for it.
	GravityScale float32 `default:"1"`

	// Spin is how fast it turns, clockwise, in radians a second.
	Spin float32
	// Force pushes its centre of mass for one tick, and is then cleared.
	Force geom.Vec2
	// Torque turns it for one tick, and is then cleared.
	Torque float32

	stepped bool // Asleep is a step's finding, so a copy does not wait in the air
	filled  bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (RigidBody) StableName() string { return "physics.RigidBody" }

// Shape is the component that gives a RigidBody a shape of one or more parts, in place of its
// Collider's box or circle. A Collider beside it still gives the layers and the flags.
type Shape struct {
	// Parts may overlap, and then weigh twice there.
	Parts []Part
}

// StableName keeps the name clear of a game's own.
func (Shape) StableName() string { return "physics.Shape" }

// Part is a box, a circle, a capsule or a polygon.
type Part struct {
	// Size is the width and height of a box. With a Radius, its corners are rounded off: so a
	// Size of 16 by 48 and a Radius of 8 make a capsule.
	Size geom.Vec2
	// Radius alone makes a circle. With Corners, it is added all round: two of them make a capsule.
	Radius float32
	// Corners are the outline of a polygon, in order, which may be concave.
	Corners []geom.Vec2
	// Offset is from the entity's position.
	Offset geom.Vec2
	// Angle turns the part about its offset.
	Angle float32
	// Density, if above zero, is used in place of the body's.
	Density float32
}

// Capsule returns the shape that is a capsule of the given size. Its shorter sides are round.
func Capsule(width, height float32) Shape {
	return Shape{Parts: []Part{{Size: geom.XY(width, height), Radius: min(width, height) / 2}}}
}

// Outline returns the shape that is a polygon, which may be concave.
func Outline(corners ...geom.Vec2) Shape { return Shape{Parts: []Part{{Corners: corners}}} }

// Surface is the component that says how rigid bodies meet a collider that is not one: the
// ground, a Solid or a Body. On a map or another parent, it holds for the ground below that.
type Surface struct {
	// Friction is as in a RigidBody.
	Friction float32 `default:"0.6"`
	// Restitution is as in a RigidBody.
	Restitution float32
	// Belt is the speed at which its top runs to the right.
	Belt float32

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Surface) StableName() string { return "physics.Surface" }

// Pusher is the component that gives a walking Body or a Swept a mass, with which it pushes
// rigid bodies. Without one, it weighs 1 for each square metre, and 0.1 at least.
type Pusher struct {
	// Mass is zero for one that pushes nothing.
	Mass float32 `default:"1"`

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Pusher) StableName() string { return "physics.Pusher" }
