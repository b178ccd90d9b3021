package kernel

import "github.com/shoal/shoal/geom"

// Every joint is made of pins and axes. A hinge is a pin, and an axis on its angle if it has
// a limit, a motor or a spring; a slider is three axes.

// Pin is a row of the table of pins. It holds a point of one body to a point of another.
type Pin struct {
	BodyA, BodyB int32
	Impulse      geom.Vec2 // on B, in the last sub-step

	AnchorA, AnchorB geom.Vec2 // from the centres of mass

	Spring Softness // zero for a rigid pin
	// The most that it pulls with is MaxForce, plus what gives B MaxAcceleration.
	MaxForce, MaxAcceleration float32
}

// PinBatch is eight pins of one colour.
type PinBatch struct {
	bodies     pair
	armA, armB vecs
	offset     vecs // from A's anchor to B's
	mass       struct{ xx, xy, yy floats }
	impulse    vecs
	rate       floats
	scale      floats
	maxImpulse floats

	rigid              floats // 1, or 0 for a spring, which keeps the speed that it gave
	startA, startB, to vecs   // the arms and the way between the centres, before the step
	Row                Rows
}

//shoal:kernel PreparePins
func preparePin(t *Tables, c *PinBatch, i int) {
	pin := &t.Pins[c.Row[i]]
	c.impulse.set(i, pin.Impulse)
	isSpring := pin.Spring.Scale > 0
	soft := pick(isSpring, pin.Spring, t.Joint)
	c.rate[i] = soft.Rate
	c.scale[i] = soft.Scale
	c.rigid[i] = pick[float32](isSpring, 0, 1)

	p := &c.bodies
	p.set(t, i, pin.BodyA, pin.BodyB)
	c.maxImpulse[i] = mul(pin.MaxForce+mul(pin.MaxAcceleration, inverse(p.massB[i])), t.SubStep)
	a, b := t.Bodies[p.a[i]].Pose, t.Bodies[p.b[i]].Pose
	armA, armB := Turn(pin.AnchorA, a.Heading), Turn(pin.AnchorB, b.Heading)
	c.startA.set(i, armA)
	c.startB.set(i, armB)
	c.to.set(i, b.At.Sub(a.At))
	c.aim(i, armA, armB, c.to.at(i))
	p.warmStart(t, i, pin.Impulse, armA.Cross(pin.Impulse), armB.Cross(pin.Impulse))
}

// aim sets the arms, and all that follows from them and from the way between the centres.
func (c *PinBatch) aim(i int, armA, armB, between vec) {
	c.armA.set(i, armA)
	c.armB.set(i, armB)
	c.offset.set(i, between.Add(armB.Sub(armA)))

	// Invert the matrix that takes an impulse to a relative velocity.
	p := &c.bodies
	mass := p.massA[i] + p.massB[i]
	turnA, turnB := armA.Scale(p.inertiaA[i]), armB.Scale(p.inertiaB[i])
	xx := mass + mul(turnA.Y, armA.Y) + mul(turnB.Y, armB.Y)
	yy := mass + mul(turnA.X, armA.X) + mul(turnB.X, armB.X)
	xy := mul(turnA.X, armA.Y) + mul(turnB.X, armB.Y)
	scale := inverse(mul(xx, yy) - mul(xy, xy))
	c.mass.xx[i] = mul(yy, scale)
	c.mass.xy[i] = mul(xy, scale)
	c.mass.yy[i] = mul(xx, scale)
}

// impulseFor returns the impulse that gives the anchors a relative velocity.
func (c *PinBatch) impulseFor(i int, v vec) vec {
	return vec{X: mul(c.mass.xx[i], v.X) + mul(c.mass.xy[i], v.Y), Y: mul(c.mass.xy[i], v.X) + mul(c.mass.yy[i], v.Y)}
}

// drift returns the velocity of B's anchor from A's.
func (c *PinBatch) drift(i int, a, b *Motion) vec {
	turning := c.armB.at(i).Scale(b.Angular).Sub(c.armA.at(i).Scale(a.Angular))
	return vec{X: b.Linear.X - a.Linear.X - turning.Y, Y: b.Linear.Y - a.Linear.Y + turning.X}
}

// settle sets the impulse, and applies the change.
func (c *PinBatch) settle(i int, a, b *Motion, impulse vec) {
	change := impulse.Sub(c.impulse.at(i))
	c.impulse.set(i, impulse)
	c.bodies.push(a, b, i, change, c.armA.at(i).Cross(change), c.armB.at(i).Cross(change))
}

//shoal:kernel SolvePins
func solvePin(t *Tables, c *PinBatch, i int) {
	a, b := &t.Velocity[c.bodies.a[i]], &t.Velocity[c.bodies.b[i]]
	unwanted := c.drift(i, a, b).Add(c.offset.at(i).Scale(c.rate[i]))
	impulse := c.impulse.at(i).Sub(c.impulseFor(i, unwanted)).Scale(c.scale[i])
	c.settle(i, a, b, impulse.Scale(lesser(c.maxImpulse[i]/impulse.Len(), 1)))
}

//shoal:kernel RelaxPins
func relaxPin(t *Tables, c *PinBatch, i int) {
	p := &c.bodies
	shiftA, shiftB := t.Shift[p.a[i]], t.Shift[p.b[i]]
	armA, armB := Turn(c.startA.at(i), shiftA.Heading), Turn(c.startB.at(i), shiftB.Heading)
	impulse := c.impulse.at(i)
	turnA := mul(armA.Sub(c.armA.at(i)).Cross(impulse), p.inertiaA[i])
	turnB := mul(armB.Sub(c.armB.at(i)).Cross(impulse), p.inertiaB[i])
	c.aim(i, armA, armB, c.to.at(i).Add(shiftB.At.Sub(shiftA.At)))

	// The next warm start must apply the impulse with the new arms.
	a, b := &t.Velocity[p.a[i]], &t.Velocity[p.b[i]]
	if isMovable(p.a[i]) {
		a.reaimed -= turnA
	}
	if isMovable(p.b[i]) {
		b.reaimed += turnB
	}
	c.settle(i, a, b, impulse.Sub(c.impulseFor(i, c.drift(i, a, b)).Scale(c.rigid[i])))
}

//shoal:kernel FinishPins
func finishPin(t *Tables, c *PinBatch, i int) { t.Pins[c.Row[i]].Impulse = c.impulse.at(i) }

// Measure says which coordinate an [Axis] acts on.
type Measure int32

// The coordinates.
const (
	Angle    Measure = iota // of B from A, less the reference, from -π to π
	Offset                  // of B's anchor from A's, along a direction that turns with A
	Distance                // between the anchors
)

// Axis is a row of the table of axes. It acts on one coordinate of two bodies with a spring,
// a motor and limits. Equal limits lock it.
type Axis struct {
	BodyA, BodyB int32
	Measure      Measure
	Reference    float32

	AnchorA, AnchorB geom.Vec2

	Direction    geom.Vec2
	Lower, Upper float32 // -Far and Far for none

	Spring Softness // zero for none
	Rest   float32
	_      float32

	Speed, MaxForce float32 // of the motor
	_               [2]float32

	Impulses AxisImpulses
	_        float32
}

// AxisImpulses is what an axis applied in its last sub-step.
type AxisImpulses struct{ Spring, Motor, Limit float32 }

// AxisBatch is eight axes of one colour.
type AxisBatch struct {
	bodies               pair
	direction            vecs // zero for an angle
	arms                 arms
	mass, value          floats
	lower, upper         floats
	rate, scale, rest    floats
	speed, maxImpulse    floats
	spring, motor, limit floats

	measure                     [Lanes]Measure
	startA, startB, to, towards vecs
	startAngle                  floats
	Row                         Rows
}

//shoal:kernel PrepareAxes
func prepareAxis(t *Tables, c *AxisBatch, i int) {
	axis := &t.Axes[c.Row[i]]
	c.measure[i] = axis.Measure
	c.lower[i] = axis.Lower
	c.upper[i] = axis.Upper
	c.rate[i] = axis.Spring.Rate
	c.scale[i] = axis.Spring.Scale
	c.rest[i] = axis.Rest
	c.speed[i] = axis.Speed
	c.maxImpulse[i] = mul(axis.MaxForce, t.SubStep)
	c.spring[i] = axis.Impulses.Spring
	c.motor[i] = axis.Impulses.Motor
	c.limit[i] = axis.Impulses.Limit

	p := &c.bodies
	p.set(t, i, axis.BodyA, axis.BodyB)
	a, b := &t.Bodies[p.a[i]], &t.Bodies[p.b[i]]
	c.startA.set(i, Turn(axis.AnchorA, a.Pose.Heading))
	c.startB.set(i, Turn(axis.AnchorB, b.Pose.Heading))
	c.to.set(i, b.Pose.At.Sub(a.Pose.At))
	c.towards.set(i, Turn(axis.Direction, a.Pose.Heading))
	c.startAngle[i] = Wrap(b.Angle - a.Angle - axis.Reference)
	c.aim(i, c.startA.at(i), c.startB.at(i), c.to.at(i), c.towards.at(i), c.startAngle[i])
	impulse, momentA, momentB := c.applied(i)
	p.warmStart(t, i, impulse, momentA, momentB)
}

// aim works out the coordinate, and how it changes as the bodies move.
func (c *AxisBatch) aim(i int, armA, armB, between, direction vec, angle float32) {
	p := &c.bodies
	offset := between.Add(armB.Sub(armA))
	if c.measure[i] == Distance {
		direction = offset.Scale(inverse(offset.Len()))
	}
	isAngle := c.measure[i] == Angle
	c.direction.set(i, pick(isAngle, vec{}, direction))
	c.value[i] = pick(isAngle, angle, offset.Dot(direction))
	c.arms.a[i] = pick(isAngle, 1, armA.Add(offset).Cross(direction))
	c.arms.b[i] = pick(isAngle, 1, armB.Cross(direction))
	c.mass[i] = inverse(pick(isAngle, 0, p.massA[i]+p.massB[i]) + p.turning(i, &c.arms, &c.arms))
}

// applied returns the whole impulse of a sub-step, and its moments.
func (c *AxisBatch) applied(i int) (impulse vec, momentA, momentB float32) {
	sum := c.spring[i] + c.motor[i] + c.limit[i]
	return c.direction.at(i).Scale(sum), mul(sum, c.arms.a[i]), mul(sum, c.arms.b[i])
}

// solve runs the spring, the motor and the limits in turn. Relaxing leaves the spring be.
func (c *AxisBatch) solve(t *Tables, i int, soft Softness, withSpring bool) {
	a, b := &t.Velocity[c.bodies.a[i]], &t.Velocity[c.bodies.b[i]]
	mass := c.mass[i]
	// momentum is the impulse that would stop the coordinate, reversed.
	momentum := mul(mass, c.arms.speed(i, b.Linear.Sub(a.Linear).Dot(c.direction.at(i)), a, b))
	change := float32(0)

	if withSpring {
		pull := mul(mass, mul(c.rate[i], c.value[i]-c.rest[i]))
		spring := mul(c.scale[i], c.spring[i]-momentum-pull)
		change = spring - c.spring[i]
		c.spring[i] = spring
	}

	motor := clamp(c.motor[i]+mul(mass, c.speed[i])-momentum-change, -c.maxImpulse[i], c.maxImpulse[i])
	change += motor - c.motor[i]
	c.motor[i] = motor

	// The lower limit can only push, and the upper only pull.
	stop := c.limit[i] - momentum - change
	limit := hold(t, soft, stop, mass, c.value[i]-c.lower[i]) - hold(t, soft, -stop, mass, c.upper[i]-c.value[i])
	change += limit - c.limit[i]
	c.limit[i] = limit

	c.bodies.push(a, b, i, c.direction.at(i).Scale(change), mul(change, c.arms.a[i]), mul(change, c.arms.b[i]))
}

// hold returns the impulse of a limit that is a gap away, given the one that would stop dead.
func hold(t *Tables, soft Softness, stop, mass, gap float32) float32 {
	soft = pick(gap > 0, Softness{t.SubRate, 1}, soft)
	return greater(mul(soft.Scale, stop-mul(mass, mul(gap, soft.Rate))), 0)
}

//shoal:kernel SolveAxes
func solveAxis(t *Tables, c *AxisBatch, i int) { c.solve(t, i, t.Joint, true) }

//shoal:kernel RelaxAxes
func relaxAxis(t *Tables, c *AxisBatch, i int) {
	p := &c.bodies
	a, b := t.Shift[p.a[i]], t.Shift[p.b[i]]
	angle := c.startAngle[i] + (t.Travel[p.b[i]].Angular - t.Travel[p.a[i]].Angular)
	before, beforeA, beforeB := c.applied(i)
	armA, armB := Turn(c.startA.at(i), a.Heading), Turn(c.startB.at(i), b.Heading)
	c.aim(i, armA, armB, c.to.at(i).Add(b.At.Sub(a.At)), Turn(c.towards.at(i), a.Heading), angle)

	// The next warm start must apply the impulse along the new direction.
	after, afterA, afterB := c.applied(i)
	p.warmStart(t, i, after.Sub(before), afterA-beforeA, afterB-beforeB)
	c.solve(t, i, Softness{Scale: 1}, false)
}

//shoal:kernel FinishAxes
func finishAxis(t *Tables, c *AxisBatch, i int) {
	t.Axes[c.Row[i]].Impulses = AxisImpulses{c.spring[i], c.motor[i], c.limit[i]}
}
