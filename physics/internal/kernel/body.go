package kernel

import "github.com/shoal/shoal/geom"

// Pose is a point and a unit vector.
type Pose struct{ At, Heading geom.Vec2 }

// Motion is a velocity or a displacement.
type Motion struct {
	Linear  geom.Vec2
	Angular float32
	// reaimed is spin that the pins add to the next warm start, because their arms have turned.
	reaimed float32
}

// Mass is how readily a body yields. It is zero for one that does not.
type Mass struct{ Inverse, InverseInertia float32 }

// Body is a row of the table of bodies.
type Body struct {
	Pose Pose // of the centre of mass

	Mass        Mass
	LocalCenter geom.Vec2 // from the position to the centre of mass

	Position geom.Vec2
	Angle    float32
	RestTime float32 // for how many seconds it has been slow enough to sleep

	Force        geom.Vec2
	Torque       float32
	GravityScale float32

	Damping, SpinDamping float32
	Reach                float32 // the furthest that turning by a radian moves its outline
	SafeTravel           float32 // how far it can go in a step and pass through nothing
}

// Place sets a body's position and its angle, from -π to π.
func (b *Body) Place(position geom.Vec2, angle float32) {
	heading := Heading(angle)
	b.Position = position
	b.Angle = angle
	b.Pose = Pose{position.Add(Turn(b.LocalCenter, heading)), heading}
}

// BodyBatch is eight bodies that are awake.
type BodyBatch struct {
	Row Rows
	// Excess is set by FinishBodies. It is above zero if the body went further than is safe.
	Excess [Lanes]float32

	kick           vecs // what forces add to the velocity in a sub-step
	spinKick       floats
	drag, spinDrag floats // the share of the velocity that damping leaves
	maxSpin        floats
	start          vecs
	startAngle     floats
}

// Start returns where the centre of a lane's body was before the step, and its angle.
func (c *BodyBatch) Start(lane int) (center geom.Vec2, angle float32) {
	return c.start.at(lane), c.startAngle[lane]
}

//shoal:kernel BeginBodies
func beginBody(t *Tables, c *BodyBatch, i int) {
	// Contacts take their arms as fixed for a step, which holds only for a modest turn. A
	// circle has no reach, and may turn as far as Heading can tell.
	const maxTurn, maxRoundTurn = 0.8, 3.1

	row := c.Row[i]
	b := &t.Bodies[row]
	acceleration := t.Gravity.Scale(b.GravityScale).Add(b.Force.Scale(b.Mass.Inverse))
	c.kick.set(i, acceleration.Scale(t.SubStep))
	c.spinKick[i] = mul(mul(b.Torque, b.Mass.InverseInertia), t.SubStep)
	c.drag[i] = 1 / (1 + mul(b.Damping, t.SubStep))
	c.spinDrag[i] = 1 / (1 + mul(b.SpinDamping, t.SubStep))
	c.maxSpin[i] = pick[float32](b.Reach > 0, maxTurn, maxRoundTurn) / t.Step
	c.start.set(i, b.Pose.At)
	c.startAngle[i] = b.Angle
	t.Free[row] = t.Velocity[row]
	t.Travel[row] = Motion{}
}

// accelerate applies forces and the warm start.
//
//shoal:kernel Accelerate
func accelerate(t *Tables, c *BodyBatch, i int) {
	row := c.Row[i]
	v := t.Velocity[row]
	free := t.Free[row]
	warm := v.Linear.Sub(free.Linear)
	warmSpin := v.Angular - free.Angular + v.reaimed

	linear := v.Linear.Add(c.kick.at(i)).Scale(c.drag[i])
	linear = linear.Scale(lesser(t.MaxSpeed/linear.Len(), 1))
	spin := clamp(mul(v.Angular+c.spinKick[i], c.spinDrag[i]), -c.maxSpin[i], c.maxSpin[i])
	t.Free[row] = Motion{Linear: linear, Angular: spin}
	t.Velocity[row] = Motion{Linear: linear.Add(warm), Angular: spin + warmSpin}
}

// advance moves a body through a sub-step.
//
//shoal:kernel Advance
func advance(t *Tables, c *BodyBatch, i int) {
	row := c.Row[i]
	v := t.Velocity[row]
	travel := t.Travel[row]
	spin := clamp(v.Angular, -c.maxSpin[i], c.maxSpin[i])
	t.Travel[row] = Motion{Linear: travel.Linear.Add(v.Linear.Scale(t.SubStep)), Angular: travel.Angular + mul(spin, t.SubStep)}
}

// shift follows advance if there are joints, whose arms turn in each sub-step.
//
//shoal:kernel Shift
func shift(t *Tables, c *BodyBatch, i int) {
	travel := t.Travel[c.Row[i]]
	t.Shift[c.Row[i]] = Pose{travel.Linear, Heading(travel.Angular)}
}

//shoal:kernel FinishBodies
func finishBody(t *Tables, c *BodyBatch, i int) {
	row := c.Row[i]
	b := &t.Bodies[row]
	travel := t.Travel[row]
	angle := Wrap(b.Angle + travel.Angular)
	b.Place(b.Pose.At.Add(travel.Linear).Sub(Turn(b.LocalCenter, Heading(angle))), angle)

	// A body that is being pushed out of another moves with no velocity, and is not at rest.
	v := t.Velocity[row]
	distance := travel.Linear.Len() + mul(geom.Abs(travel.Angular), b.Reach)
	speed := v.Linear.Len() + mul(geom.Abs(v.Angular), greater(b.Reach, b.SafeTravel))
	speed = greater(speed, mul(distance, 0.5)/t.Step)
	resting := speed <= pick(b.Mass.Inverse > 0, t.RestSpeed, 0)
	b.RestTime = pick(resting, b.RestTime+t.Step, 0)
	c.Excess[i] = distance - b.SafeTravel
	t.Velocity[row] = Motion{Linear: v.Linear, Angular: v.Angular}
}

// pair is the two bodies of each of eight constraints. No body but the ground is there twice.
type pair struct {
	a, b               Rows
	massA, massB       floats // inverse
	inertiaA, inertiaB floats
}

func (p *pair) set(t *Tables, i int, a, b int32) {
	p.a[i] = a
	p.b[i] = b
	p.massA[i] = t.Bodies[a].Mass.Inverse
	p.inertiaA[i] = t.Bodies[a].Mass.InverseInertia
	p.massB[i] = t.Bodies[b].Mass.Inverse
	p.inertiaB[i] = t.Bodies[b].Mass.InverseInertia
}

// push applies an impulse to B and its opposite to A, with their moments.
func (p *pair) push(a, b *Motion, i int, impulse vec, momentA, momentB float32) {
	if isMovable(p.a[i]) {
		a.Linear = a.Linear.Sub(impulse.Scale(p.massA[i]))
		a.Angular -= mul(momentA, p.inertiaA[i])
	}
	if isMovable(p.b[i]) {
		b.Linear = b.Linear.Add(impulse.Scale(p.massB[i]))
		b.Angular += mul(momentB, p.inertiaB[i])
	}
}

// warmStart adds an impulse to the next warm start, by taking it from the free velocities.
func (p *pair) warmStart(t *Tables, i int, impulse vec, momentA, momentB float32) {
	p.push(&t.Free[p.a[i]], &t.Free[p.b[i]], i, impulse.Scale(-1), -momentA, -momentB)
}

// arms is the moment arms of a constraint along one direction, about the two bodies.
type arms struct{ a, b floats }

// speed returns how fast B leaves A, given their linear part along the direction.
func (r *arms) speed(i int, linear float32, a, b *Motion) float32 {
	return linear + (mul(b.Angular, r.b[i]) - mul(a.Angular, r.a[i]))
}

// turning returns the speed along one pair of arms that a unit impulse along another gives,
// by turning the bodies.
func (p *pair) turning(i int, r, s *arms) float32 {
	return mul(mul(r.a[i], s.a[i]), p.inertiaA[i]) + mul(mul(r.b[i], s.b[i]), p.inertiaB[i])
}
