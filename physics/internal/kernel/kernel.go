// Package kernel holds the arithmetic of a physics step, for eight bodies, shapes, contacts
// or joints at a time.
//
// Each kernel is written once, as plain Go for one lane. That is what runs where there is no
// AVX2, and command vectorize derives the assembly from it, so both give the same bits. Its
// documentation says what Go a kernel may use. After a change, run go generate.
//
// Lasting data lies in the rows of [Tables], laid out in groups of 16 bytes, since a group
// is gathered as one. A batch names a row for each lane, and holds what is worked out for
// one step. Row 0 of each table is a dummy, which fills unused lanes; body 0 is also the
// ground. The assembly checks no index: every row that a batch names must exist.
//
// The method is sub-stepping with soft constraints and relaxation, as Erin Catto describes
// it in "Solver2D" (2024). A step is:
//
//	BeginBodies, then Prepare for joints and contacts
//	for each sub-step: Accelerate, Solve, Advance, Relax
//	FinishContacts and the like, then FinishBodies
//
// Warm starting takes no pass over the constraints. All that they did to a body in one
// sub-step is its velocity less the free velocity that it would have had, and Accelerate
// adds that again.
package kernel

//go:generate go run ../vectorize

import "github.com/shoal/shoal/geom"

// Lanes is the size of a batch.
const Lanes = 8

// Far is a length beyond any in a world, and small enough to compute with.
const Far = 1e15

type (
	// Rows names a row of a table for each lane.
	Rows   [Lanes]int32
	floats [Lanes]float32
	vecs   struct{ x, y floats }
	vec    = geom.Vec2
)

func (v *vecs) at(i int) vec { return vec{X: v.x[i], Y: v.y[i]} }

func (v *vecs) set(i int, to vec) {
	v.x[i] = to.X
	v.y[i] = to.Y
}

// Tables is all that the kernels read and write, apart from their batches.
type Tables struct {
	// These have a row for each body.
	Bodies   []Body
	Velocity []Motion
	Free     []Motion // the velocity without this sub-step's constraints
	Travel   []Motion // how far it has gone in this step
	Shift    []Pose   // the same, with the angle as a direction

	Shapes   []Shape
	Outlines []Outline // by shape
	Contacts []Contact
	Pins     []Pin
	Axes     []Axis

	Gravity vec
	// Step and SubStep are seconds, and SubRate is sub-steps a second.
	Step, SubStep, SubRate float32
	// Slop is a length too small to matter. Shapes within Margin of each other have a contact.
	Slop, Margin float32
	// MaxPush is the speed at which overlaps are undone, and MinBounce the least that
	// bounces. A body that is slower than RestSpeed may sleep.
	MaxSpeed, MaxPush, MinBounce, RestSpeed float32
	// These say how stiff contacts between bodies, contacts with the ground, and joints are.
	BodyContact, GroundContact, Joint Softness

	// AVX2 chooses the assembly.
	AVX2 bool
}

// Softness makes a constraint act as a damped spring, whatever the masses.
type Softness struct {
	// Rate turns an error into the speed at which to undo it.
	Rate float32
	// Scale is the share of a rigid constraint's impulse that it applies.
	Scale float32
}

// NewSoftness returns the softness of a spring that is stepped by implicit Euler.
func NewSoftness(hertz, dampingRatio, subStep float32) Softness {
	const turn = 6.283185307179586
	omega := mul(turn, hertz)
	drag := mul(2, dampingRatio) + mul(subStep, omega)
	gain := mul(mul(subStep, omega), drag)
	return Softness{Rate: mul(omega, inverse(drag)), Scale: gain / (1 + gain)}
}

// mul is a product that is rounded, and so is never fused with a sum.
func mul(a, b float32) float32 { return float32(a * b) }

// lesser and greater are min and max as the vector instructions define them.
func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// isMovable guards a write to a body. The ground is in many lanes at once, and no impulse
// changes it. The assembly writes it back regardless, as it found it.
func isMovable(body int32) bool { return body != 0 }

func clamp(x, low, high float32) float32 { return lesser(greater(x, low), high) }

// inverse returns 1/x, or 0 if x is too small to have one.
func inverse(x float32) float32 { return pick(x > 1e-30, 1/x, 0) }

// Perp returns v turned a quarter turn, the way that angles grow.
func Perp(v geom.Vec2) geom.Vec2 { return vec{X: -v.Y, Y: v.X} }

// Turn returns v turned by the angle of a unit vector.
func Turn(v, by geom.Vec2) geom.Vec2 {
	return vec{X: mul(v.X, by.X) - mul(v.Y, by.Y), Y: mul(v.X, by.Y) + mul(v.Y, by.X)}
}

// Unturn undoes [Turn].
func Unturn(v, by geom.Vec2) geom.Vec2 { return vec{X: by.Dot(v), Y: by.Cross(v)} }

// Heading is the unit vector at an angle from -π to π. It sums Taylor series for half the
// angle, where they reach float32's precision, and then doubles it.
func Heading(angle float32) geom.Vec2 {
	x := mul(angle, 0.5)
	z := mul(x, x)
	sin := mul(z, -1.0/39916800) + 1.0/362880
	sin = mul(z, mul(z, sin)-1.0/5040) + 1.0/120
	sin = mul(x, mul(z, mul(z, sin)-1.0/6)+1)
	cos := mul(z, mul(z, 1.0/479001600)-1.0/3628800) + 1.0/40320
	cos = mul(z, mul(z, cos)-1.0/720) + 1.0/24
	cos = mul(z, mul(z, cos)-0.5) + 1
	return vec{X: mul(cos-sin, cos+sin), Y: mul(sin+sin, cos)}
}

// Wrap brings an angle of up to one and a half turns to between -π and π.
func Wrap(angle float32) float32 {
	const half = 3.141592653589793
	angle = pick(angle > half, angle-2*half, angle)
	return pick(angle < -half, angle+2*half, angle)
}
