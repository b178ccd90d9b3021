package physics

import (
	"math"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// Bodies pushes rigid bodies, and tells their mass. It works on their components at once, also
// for one that has just been spawned. Its methods do nothing for an entity that is not a
// dynamic body. Points are in the world.
type Bodies struct {
	world   *world
	space   *collision.Space
	nodes   *ecs.Nodes[bodyNode]
	builder builder
	hits    []collision.Hit
}

type bodyNode struct {
	Body     *RigidBody
	Velocity *motion.Velocity
	Position *motion.Position    `ecs:"read"`
	Rotation *motion.Rotation    `ecs:"read"`
	Collider *collision.Collider `ecs:"read,optional"`
	Scale    *motion.Scale       `ecs:"read,optional"`
	Polygon  *collision.Polygon  `ecs:"read,optional"`
	Shape    *Shape              `ecs:"read,optional"`
}

// BodiesOf returns a handle, and declares writes of [RigidBody] and [motion.Velocity]. It
// panics unless [Plugin] is in use.
func BodiesOf(s ecs.Scope) *Bodies {
	ecs.ReadResource[Settings](s)
	return &Bodies{world: worldOf(s), space: collision.SpaceOf(s), nodes: ecs.NodesOf[bodyNode](s)}
}

// target is a dynamic body's components, and what follows from them.
type target struct {
	bodyNode
	mass   kernel.Mass
	center geom.Vec2
}

// find takes the mass from the mirror if that is up to date, and otherwise works it out.
func (b *Bodies) find(e ecs.Entity) (t target, ok bool) {
	t.bodyNode, ok = b.nodes.Get(e)
	if !ok {
		return t, false
	}
	w := b.world
	from := blueprintOf(t.Body, t.Collider, scaleOf(t.Scale))
	o := outline{t.Polygon, t.Shape}
	meter := w.config().Meter
	var local geom.Vec2
	if row := w.solver.Find(e); row != 0 && w.mirror.isCurrent(row, &from, o) && meter == w.solver.Config().Meter {
		t.mass = w.solver.Body(row).Mass
		local = w.solver.Body(row).LocalCenter
	} else if def, err := b.builder.build(&from, o, meter); err == nil { // the step reports an error
		t.mass = def.Mass
		local = def.Center
	}
	t.center = geom.Vec2(*t.Position)
	if local != (geom.Vec2{}) {
		t.center = t.center.Add(local.Rotate(t.Rotation.Angle))
	}
	return t, t.mass.Inverse > 0
}

func (t *target) addForce(force, at geom.Vec2) {
	t.Body.Force = t.Body.Force.Add(force)
	t.Body.Torque += at.Sub(t.center).Cross(force)
}

func (t *target) addImpulse(impulse, at geom.Vec2) {
	*t.Velocity = motion.Velocity(geom.Vec2(*t.Velocity).Add(impulse.Scale(t.mass.Inverse)))
	t.Body.Spin += float32(at.Sub(t.center).Cross(impulse) * t.mass.InverseInertia)
}

func (t *target) velocityAt(point geom.Vec2) geom.Vec2 {
	return geom.Vec2(*t.Velocity).Add(kernel.Perp(point.Sub(t.center)).Scale(t.Body.Spin))
}

// Mass returns a body's mass, its moment of inertia and its centre of mass. The mass is 0
// unless it is dynamic, and the moment is 0 if it cannot turn.
func (b *Bodies) Mass(e ecs.Entity) (mass, inertia float32, center geom.Vec2) {
	t, ok := b.find(e)
	if ok {
		mass = 1 / t.mass.Inverse
	}
	if t.mass.InverseInertia > 0 {
		inertia = 1 / t.mass.InverseInertia
	}
	return mass, inertia, t.center
}

// ForceAt pushes a point of a body during the next step. For its centre, add to its Force.
func (b *Bodies) ForceAt(e ecs.Entity, force, at geom.Vec2) {
	if t, ok := b.find(e); ok {
		t.addForce(force, at)
	}
}

// Impulse changes a body's velocity by an impulse over its mass.
func (b *Bodies) Impulse(e ecs.Entity, impulse geom.Vec2) {
	if t, ok := b.find(e); ok {
		t.addImpulse(impulse, t.center)
	}
}

// ImpulseAt is [Bodies.Impulse] at a point, which also changes the spin.
func (b *Bodies) ImpulseAt(e ecs.Entity, impulse, at geom.Vec2) {
	if t, ok := b.find(e); ok {
		t.addImpulse(impulse, at)
	}
}

// Explode gives each body within a radius an impulse at its nearest point, away from the
// centre. The impulse fades to nothing at the radius, and one below zero pulls. It reaches
// what a query of the [collision.Space] with that filter finds.
func (b *Bodies) Explode(center geom.Vec2, radius, impulse float32, filter collision.Filter) {
	filter.Viewer = collision.Present // an impulse needs a point of the body as it is now
	b.hits = b.space.AppendNearest(b.hits[:0], center, math.MaxInt, radius, filter)
	for _, hit := range b.hits {
		t, ok := b.find(hit.Entity)
		if !ok {
			continue
		}
		away := hit.Normal.Scale(-1)
		if hit.Dist == 0 {
			away = t.center.Sub(center).Unit()
		}
		t.addImpulse(away.Scale(impulse*(1-hit.Dist/radius)), hit.Point)
	}
}
