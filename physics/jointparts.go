package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/physics/internal/solver"
)

// fit is how a joint took hold of its bodies. It is in the component, so that a clone holds
// its own bodies in the same way.
type fit struct {
	// What it was made from. An end that is no body has its frame in the world.
	a, b    ecs.Entity
	at      geom.Vec2
	axis    geom.Vec2
	isFixed [2]bool

	anchorA, anchorB geom.Vec2 // each along its body's axes, from its position
	direction        geom.Vec2 // along B's axes
	angle            float32   // of A from B
}

// ends is what every joint has.
type ends struct {
	a, b     ecs.Entity
	fit      *fit
	strength float32
	collide  bool
}

// joint is a pointer to one of the components.
type joint interface {
	ends() ends
	// assemble makes it out of pins and axes.
	assemble(a *assembly)
}

// assembly is a joint on its way to the solver, which counts from its first body to its
// second: so B is its first.
type assembly struct {
	ends
	def          solver.JointDef
	bodyA, bodyB *kernel.Body // that of the ground for an end that is no body
	isFixed      [2]bool
	placeB       geom.Vec2 // of a B that is no body
	config       solver.Config
	err          error
}

func (a *assembly) check(fields ...field) { a.err = cmp.Or(a.err, check(fields...)) }

func toLocal(b *kernel.Body, point geom.Vec2) geom.Vec2 {
	return kernel.Unturn(point.Sub(b.Position), b.Pose.Heading)
}

func toWorld(b *kernel.Body, local geom.Vec2) geom.Vec2 {
	return b.Position.Add(kernel.Turn(local, b.Pose.Heading))
}

// isFitted reports whether the fit was made for these bodies, and from these fields.
func (a *assembly) isFitted(at, axis geom.Vec2) bool {
	f := a.fit
	return f.a == a.a && f.b == a.b && f.isFixed == a.isFixed && f.at == at && f.axis == axis
}

// hold takes hold of the bodies at a point in the world, unless it has. at and axis are the
// component's fields, where it has them.
func (a *assembly) hold(point, at, axis geom.Vec2) {
	a.check(anyNumber("point", at.X), anyNumber("point", at.Y), anyNumber("axis", axis.X), anyNumber("axis", axis.Y))
	if !a.isFitted(at, axis) && a.err == nil {
		*a.fit = fit{
			a: a.a, b: a.b, at: at, axis: axis, isFixed: a.isFixed,
			anchorA: toLocal(a.bodyA, point), anchorB: toLocal(a.bodyB, point),
			direction: kernel.Unturn(axis.Unit(), a.bodyB.Pose.Heading),
			angle:     kernel.Wrap(a.bodyA.Angle - a.bodyB.Angle),
		}
	}
	a.def.Pin.AnchorA, a.def.Pin.AnchorB = a.fit.anchorB, a.fit.anchorA
}

// holdAlong is hold for a joint that has an axis.
func (a *assembly) holdAlong(axis geom.Vec2) {
	if axis.Unit() == (geom.Vec2{}) {
		a.err = cmp.Or(a.err, errors.New("its axis has no direction"))
	}
	a.hold(a.bodyA.Position, geom.Vec2{}, axis)
}

func (a *assembly) pin() {
	a.def.Pins = 1
	a.def.Pin.MaxForce = math.MaxFloat32
}

// drive is what acts on one coordinate of a joint. The zero value locks it.
type drive struct {
	lower, upper          float32
	speed, force          float32
	spring, damping, rest float32
}

var inf = float32(math.Inf(1))

func (a *assembly) softness(spring, damping float32) kernel.Softness {
	a.check(field{"spring", spring, 0, 1e4}, field{"damping", damping, 0, 1e4})
	if spring == 0 {
		return kernel.Softness{}
	}
	return kernel.NewSoftness(spring, damping, a.config.Step/float32(a.config.SubSteps))
}

// axis adds an axis, unless it would do nothing.
func (a *assembly) axis(measure kernel.Measure, direction geom.Vec2, d drive) {
	a.check(field{"lower limit", d.lower, -inf, maxNumber}, field{"upper limit", d.upper, -maxNumber, inf},
		length("speed", d.speed), field{"force or torque", d.force, 0, inf}, length("rest", d.rest))
	if d.lower > d.upper {
		a.err = cmp.Or(a.err, fmt.Errorf("its lower limit, %g, is above its upper limit, %g", d.lower, d.upper))
	}
	spring := a.softness(d.spring, d.damping)
	if d.lower == -inf && d.upper == inf && d.force == 0 && d.spring == 0 {
		return
	}
	a.def.Axes[a.def.Count] = kernel.Axis{
		Measure: measure, Reference: a.fit.angle, Direction: direction,
		Lower: max(d.lower, -kernel.Far), Upper: min(d.upper, kernel.Far),
		Spring: spring, Rest: d.rest, Speed: d.speed, MaxForce: min(d.force, maxNumber*maxSize),
	}
	a.def.Count++
}

func (a *assembly) angle(d drive) { a.axis(kernel.Angle, geom.Vec2{}, d) }

// line keeps A on the joint's line, and drives it along that.
func (a *assembly) line(d drive) {
	a.axis(kernel.Offset, a.fit.direction, d)
	a.axis(kernel.Offset, kernel.Perp(a.fit.direction), drive{})
}

func (j *Hinge) ends() ends    { return ends{j.A, j.B, &j.fit, j.Strength, j.Collide} }
func (j *Slider) ends() ends   { return ends{j.A, j.B, &j.fit, j.Strength, j.Collide} }
func (j *Distance) ends() ends { return ends{j.A, j.B, &j.fit, j.Strength, j.Collide} }
func (j *Weld) ends() ends     { return ends{j.A, j.B, &j.fit, j.Strength, j.Collide} }
func (j *Wheel) ends() ends    { return ends{j.A, j.B, &j.fit, j.Strength, j.Collide} }
func (j *Drag) ends() ends     { return ends{a: j.A, fit: &j.fit, strength: j.Strength} }

func (j *Hinge) assemble(a *assembly) {
	point := j.At
	if f := a.fit; f.a == j.A && f.b == j.B && f.at == j.At {
		point = toWorld(a.bodyA, f.anchorA) // where it has got to, in case B gains or loses its body
	}
	a.hold(point, j.At, geom.Vec2{})
	a.pin()
	a.angle(drive{j.Lower, j.Upper, j.Speed, j.Torque, j.Spring, j.Damping, j.Rest})
}

func (j *Slider) assemble(a *assembly) {
	a.holdAlong(j.Axis)
	a.angle(drive{})
	a.line(drive{j.Lower, j.Upper, j.Speed, j.Force, j.Spring, j.Damping, j.Rest})
}

func (j *Distance) assemble(a *assembly) {
	a.check(length("from", j.From.X), length("from", j.From.Y), anyNumber("to", j.To.X), anyNumber("to", j.To.Y), amount("length", j.Length))
	isNew := !a.isFitted(geom.Vec2{}, geom.Vec2{})
	a.hold(a.placeB, geom.Vec2{}, geom.Vec2{})
	to := j.To
	if a.isFixed[1] {
		to = to.Add(a.fit.anchorB)
	}
	a.def.Pin.AnchorA, a.def.Pin.AnchorB = to, j.From
	if isNew && j.Length == 0 && a.err == nil {
		j.Length = toWorld(a.bodyA, j.From).Dist(toWorld(a.bodyB, to))
	}

	d := drive{j.Lower, j.Upper, j.Speed, j.Force, j.Spring, j.Damping, j.Length}
	if j.Rope {
		d.upper = min(d.upper, j.Length)
	} else if j.Spring == 0 && j.Force == 0 {
		d.lower, d.upper = j.Length, j.Length
	}
	a.axis(kernel.Distance, geom.Vec2{}, d)
}

func (j *Weld) assemble(a *assembly) {
	point := a.bodyA.Pose.At
	if !a.isFixed[1] {
		point = point.Lerp(a.bodyB.Pose.At, 0.5)
	}
	a.hold(point, geom.Vec2{}, geom.Vec2{})
	a.pin()
	a.angle(sprung(drive{spring: j.Spring, damping: j.Damping, lower: -inf, upper: inf}))
}

// sprung returns a drive, or if it has no spring, one that locks.
func sprung(d drive) drive {
	if d.spring == 0 {
		return drive{}
	}
	return d
}

func (j *Wheel) assemble(a *assembly) {
	a.holdAlong(j.Axis)
	a.line(sprung(drive{lower: j.Lower, upper: j.Upper, spring: j.Spring, damping: j.Damping}))
	a.angle(drive{lower: -inf, upper: inf, speed: j.Speed, force: j.Torque})
}

func (j *Drag) assemble(a *assembly) {
	a.check(length("from", j.From.X), length("from", j.From.Y), anyNumber("to", j.To.X), anyNumber("to", j.To.Y),
		field{"force", j.Force, 0, inf}, field{"spring", j.Spring, 1e-3, 1e4})
	a.hold(geom.Vec2{}, geom.Vec2{}, geom.Vec2{})
	a.pin()
	a.def.Pin.AnchorA, a.def.Pin.AnchorB = j.To, j.From
	a.def.Pin.Spring = a.softness(j.Spring, j.Damping)
	a.def.Pin.MaxForce = min(j.Force, math.MaxFloat32)
	if j.Force == 0 {
		a.def.Pin.MaxAcceleration = 1000 * a.config.Meter
	}
}
