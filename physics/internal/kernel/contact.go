package kernel

import "github.com/shoal/shoal/geom"

// Manifold is where two shapes meet: two points on a line across the normal.
type Manifold struct {
	Normal geom.Vec2  // from A to B
	Gap    [2]float32 // at each point; below zero if they overlap, and Far if there is no such point

	Point geom.Vec2 // the first, midway between the surfaces
	Span  float32   // how far the second is from it, along Perp(Normal)
	Least float32   // the lesser gap
}

// Impulses is what a contact applied in its last sub-step, from which the next step starts.
type Impulses struct {
	Normal  [2]float32
	Tangent float32 // both points lie on one tangent, so they share their friction
	Total   float32 // along the normal, over the whole step
}

// Contact is a row of the table of contacts: two shapes that may meet.
type Contact struct {
	ShapeA, ShapeB, BodyA, BodyB int32

	Manifold Manifold
	Impulses Impulses

	Friction, Restitution float32
	Belt                  float32 // the speed at which the two surfaces run past each other
	Flags                 uint32  // the solver's
}

// ContactBatch is eight contacts of one colour. What only the first and last passes need is
// at the end, so that the others read fewer lines of the cache.
type ContactBatch struct {
	bodies   pair
	normal   vecs
	points   [2]contactPoint
	coupling floats // the speed at one point from a unit impulse at the other

	tangent                     arms
	tangentMass, tangentImpulse floats
	friction, belt              floats
	startGap                    [2]floats
	total                       floats

	Row Rows
	// rebound is the speed at which each point is to part after the step, if above zero.
	rebound [2]floats
}

type contactPoint struct {
	arms               arms
	mass, gap, impulse floats
}

//shoal:kernel PrepareContacts
func prepareContact(t *Tables, c *ContactBatch, i int) {
	contact := &t.Contacts[c.Row[i]]
	m := contact.Manifold
	last := contact.Impulses
	c.friction[i] = contact.Friction
	c.belt[i] = contact.Belt
	p := &c.bodies
	p.set(t, i, contact.BodyA, contact.BodyB)
	toA := m.Point.Sub(t.Bodies[p.a[i]].Pose.At)
	toB := m.Point.Sub(t.Bodies[p.b[i]].Pose.At)
	mass := p.massA[i] + p.massB[i]

	// As a box tips, the corner that bears it changes from one point to the other.
	sum := last.Normal[0] + last.Normal[1]
	if m.Gap[0] > t.Margin {
		last.Normal = [2]float32{0, sum}
	}
	if m.Gap[1] > t.Margin {
		last.Normal = [2]float32{sum, 0}
	}

	// The arms and effective masses.
	c.normal.set(i, m.Normal)
	c.points[0].arms.a[i] = toA.Cross(m.Normal)
	c.points[0].arms.b[i] = toB.Cross(m.Normal)
	c.points[1].arms.a[i] = c.points[0].arms.a[i] - m.Span
	c.points[1].arms.b[i] = c.points[0].arms.b[i] - m.Span
	c.tangent.a[i] = toA.Dot(m.Normal)
	c.tangent.b[i] = toB.Dot(m.Normal)
	for k := range 2 {
		point := &c.points[k]
		point.mass[i] = inverse(mass + p.turning(i, &point.arms, &point.arms))
		point.gap[i] = m.Gap[k]
		point.impulse[i] = last.Normal[k]
		c.startGap[k][i] = m.Gap[k]
	}
	c.coupling[i] = mass + p.turning(i, &c.points[0].arms, &c.points[1].arms)
	c.tangentMass[i] = inverse(mass + p.turning(i, &c.tangent, &c.tangent))
	c.tangentImpulse[i] = last.Tangent
	c.total[i] = 0

	// Warm start with the last step's impulses.
	momentA, momentB := c.moments(i, last.Normal)
	impulse := Turn(vec{X: sum, Y: last.Tangent}, m.Normal)
	p.warmStart(t, i, impulse, momentA+mul(last.Tangent, c.tangent.a[i]), momentB+mul(last.Tangent, c.tangent.b[i]))
}

// moments returns those of impulses along the normal at the two points.
func (c *ContactBatch) moments(i int, impulses [2]float32) (a, b float32) {
	first, second := &c.points[0].arms, &c.points[1].arms
	return mul(impulses[0], first.a[i]) + mul(impulses[1], second.a[i]), mul(impulses[0], first.b[i]) + mul(impulses[1], second.b[i])
}

// speeds returns how fast the bodies part at the two points.
func (c *ContactBatch) speeds(i int, a, b *Motion) [2]float32 {
	linear := b.Linear.Sub(a.Linear).Dot(c.normal.at(i))
	return [2]float32{c.points[0].arms.speed(i, linear, a, b), c.points[1].arms.speed(i, linear, a, b)}
}

func (c *ContactBatch) pushApart(i int, a, b *Motion, impulses [2]float32) {
	momentA, momentB := c.moments(i, impulses)
	c.bodies.push(a, b, i, c.normal.at(i).Scale(impulses[0]+impulses[1]), momentA, momentB)
}

// settle sets a point's impulse, which cannot pull, and returns the change.
func (p *contactPoint) settle(i int, impulse float32) float32 {
	impulse = greater(impulse, 0)
	change := impulse - p.impulse[i]
	p.impulse[i] = impulse
	return change
}

// solveContact pushes overlapping shapes apart, softly. Where there is a gap, it lets them
// close that and no more.
//
//shoal:kernel SolveContacts
func solveContact(t *Tables, c *ContactBatch, i int) {
	a, b := &t.Velocity[c.bodies.a[i]], &t.Velocity[c.bodies.b[i]]
	speeds := c.speeds(i, a, b)
	soft := pick(c.bodies.a[i] == 0, t.GroundContact, t.BodyContact)
	changes := [2]float32{}
	for k := range 2 {
		p := &c.points[k]
		apart := p.gap[i] > 0
		bias := greater(mul(p.gap[i], pick(apart, t.SubRate, soft.Rate)), -t.MaxPush)
		rigid := p.impulse[i] - mul(p.mass[i], speeds[k]+bias)
		changes[k] = p.settle(i, mul(rigid, pick(apart, 1, soft.Scale)))
		speeds[1] += mul(changes[k], c.coupling[i])
	}
	c.pushApart(i, a, b, changes)
	c.solveFriction(i, a, b)
}

// relaxContact takes back the speed that the push gave, now that the bodies have moved.
//
//shoal:kernel RelaxContacts
func relaxContact(t *Tables, c *ContactBatch, i int) {
	p := &c.bodies
	opened := c.speeds(i, &t.Travel[p.a[i]], &t.Travel[p.b[i]])
	for k := range 2 {
		c.points[k].gap[i] = c.startGap[k][i] + opened[k]
	}

	a, b := &t.Velocity[p.a[i]], &t.Velocity[p.b[i]]
	speeds := c.speeds(i, a, b)
	changes := [2]float32{}
	for k := range 2 {
		point := &c.points[k]
		bias := mul(greater(point.gap[i], 0), t.SubRate)
		changes[k] = point.settle(i, point.impulse[i]-mul(point.mass[i], speeds[k]+bias))
		speeds[1] += mul(changes[k], c.coupling[i])
	}
	c.pushApart(i, a, b, changes)
	c.total[i] += c.points[0].impulse[i] + c.points[1].impulse[i]
	c.solveFriction(i, a, b)
}

// solveFriction applies Coulomb friction. Both passes do so: with it in only one, a tall pile
// creeps several times as far, and takes as much longer to come to rest.
func (c *ContactBatch) solveFriction(i int, a, b *Motion) {
	load := c.points[0].impulse[i] + c.points[1].impulse[i]
	tangent := Perp(c.normal.at(i))
	slip := c.tangent.speed(i, b.Linear.Sub(a.Linear).Dot(tangent)-c.belt[i], a, b)
	limit := mul(c.friction[i], load)
	grip := clamp(c.tangentImpulse[i]-mul(c.tangentMass[i], slip), -limit, limit)
	change := grip - c.tangentImpulse[i]
	c.tangentImpulse[i] = grip
	c.bodies.push(a, b, i, tangent.Scale(change), mul(change, c.tangent.a[i]), mul(change, c.tangent.b[i]))
}

// prepareBounce follows prepareContact if any contact has restitution.
//
//shoal:kernel PrepareBounces
func prepareBounce(t *Tables, c *ContactBatch, i int) {
	speeds := c.speeds(i, &t.Velocity[c.bodies.a[i]], &t.Velocity[c.bodies.b[i]])
	restitution := t.Contacts[c.Row[i]].Restitution
	for k := range 2 {
		meets := speeds[k] < -t.MinBounce && c.startGap[k][i] < greater(t.Margin, mul(-speeds[k], t.Step))
		c.rebound[k][i] = pick(meets, mul(-speeds[k], restitution), 0)
	}
}

// bounce gives the points that were stopped in this step their speed of rebound. It goes
// to and fro between the two, so that a box that lands flat does not leave spinning.
//
//shoal:kernel Bounce
func bounce(t *Tables, c *ContactBatch, i int) {
	a, b := &t.Velocity[c.bodies.a[i]], &t.Velocity[c.bodies.b[i]]
	speeds := c.speeds(i, a, b)
	masses := [2]float32{}
	for k := range 2 {
		masses[k] = pick(c.rebound[k][i] > 0 && c.total[i] > 0, c.points[k].mass[i], 0)
	}
	first, second := float32(0), float32(0)
	for range 6 {
		first = greater(mul(masses[0], c.rebound[0][i]-speeds[0]-mul(second, c.coupling[i])), 0)
		second = greater(mul(masses[1], c.rebound[1][i]-speeds[1]-mul(first, c.coupling[i])), 0)
	}
	c.total[i] += first + second
	c.pushApart(i, a, b, [2]float32{first, second})
}

//shoal:kernel FinishContacts
func finishContact(t *Tables, c *ContactBatch, i int) {
	normal := [2]float32{c.points[0].impulse[i], c.points[1].impulse[i]}
	t.Contacts[c.Row[i]].Impulses = Impulses{normal, c.tangentImpulse[i], c.total[i]}
}
