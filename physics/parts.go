package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/physics/internal/convex"
	"github.com/shoal/shoal/physics/internal/kernel"
	"github.com/shoal/shoal/physics/internal/solver"
)

// The limits on what a game gives. Within them, no product in the solver overflows a float32.
const (
	maxNumber = 1e12
	maxSize   = 1e7
	minMass   = 1e-6
	maxMass   = 1e9
	maxParts  = 4096
)

var unscaled = geom.Vec2{X: 1, Y: 1}

// blueprint is all that a body's definition is made from, but for a Polygon or a Shape.
type blueprint struct {
	body     RigidBody // less what changes as it moves
	collider collision.Collider
	scale    geom.Vec2
	traits   solver.Traits // see proxies.go
	isProxy  bool
}

func blueprintOf(body *RigidBody, collider *collision.Collider, scale geom.Vec2) blueprint {
	b := blueprint{body: *body, scale: scale}
	b.body.Asleep = false
	b.body.stepped = false
	b.body.Spin = 0
	b.body.Force = geom.Vec2{}
	b.body.Torque = 0
	if collider != nil {
		b.collider = *collider
	}
	return b
}

// outline is the components that replace a collider's shape. Each may be nil.
type outline struct {
	polygon *collision.Polygon
	shape   *Shape
}

func (o outline) equal(other outline) bool {
	if (o.polygon == nil) != (other.polygon == nil) || (o.shape == nil) != (other.shape == nil) {
		return false
	}
	return (o.polygon == nil || *o.polygon == *other.polygon) && (o.shape == nil || slices.EqualFunc(o.shape.Parts, other.shape.Parts, Part.equal))
}

func (p Part) equal(q Part) bool {
	return p.Size == q.Size && p.Radius == q.Radius && p.Offset == q.Offset && p.Angle == q.Angle && p.Density == q.Density &&
		slices.Equal(p.Corners, q.Corners)
}

func (o outline) clone() outline {
	if o.polygon != nil {
		o.polygon = new(*o.polygon)
	}
	if o.shape != nil {
		o.shape = &Shape{slices.Clone(o.shape.Parts)}
		for i := range o.shape.Parts {
			o.shape.Parts[i].Corners = slices.Clone(o.shape.Parts[i].Corners)
		}
	}
	return o
}

// field is a number that a game gave, and the range that it must be in.
type field struct {
	name             string
	value, low, high float32
}

func anyNumber(name string, x float32) field { return field{name, x, -maxNumber, maxNumber} }
func amount(name string, x float32) field    { return field{name, x, 0, maxNumber} }
func length(name string, x float32) field    { return field{name, x, -maxSize, maxSize} }

// check returns an error for the first field that is out of its range, or NaN.
func check(fields ...field) error {
	for _, f := range fields {
		if !(f.value >= f.low && f.value <= f.high) {
			return fmt.Errorf("its %s is %g, and must be from %g to %g", f.name, f.value, f.low, f.high)
		}
	}
	return nil
}

// builder makes the solver's definitions of bodies. Each lasts until the next.
type builder struct {
	def      solver.BodyDef
	density  []float32 // of each part
	polygons []convex.Polygon
	corners  []geom.Vec2
}

// build checks what a body is made from, and returns its parts, their surface and its mass.
func (b *builder) build(from *blueprint, o outline, meter float32) (*solver.BodyDef, error) {
	body := ecs.WithDefaults(from.body)
	collider := ecs.WithDefaults(from.collider)
	b.def = solver.BodyDef{Parts: b.def.Parts[:0], Bullet: body.Bullet, Proxy: from.isProxy}
	b.density = b.density[:0]
	err := check(
		amount("density", body.Density), field{"mass", body.Mass, 0, maxMass}, amount("friction", body.Friction),
		field{"restitution", body.Restitution, 0, 100}, length("belt", body.Belt), amount("damping", body.Damping),
		amount("spin damping", body.SpinDamping), length("gravity scale", body.GravityScale),
		length("scale", from.scale.X), length("scale", from.scale.Y),
	)
	if err != nil {
		return nil, err
	}
	if err := b.addParts(&collider, o, from.scale); err != nil {
		return nil, err
	}

	traits := from.traits
	if collider.Sensor {
		traits |= solver.Sensor
	}
	if collider.OneWay {
		traits |= solver.OneWay
	}
	for i := range b.def.Parts {
		s := &b.def.Parts[i].Surface
		*s = solver.Surface{
			Friction: body.Friction, Restitution: body.Restitution, Belt: body.Belt,
			Layer: uint32(collider.Layer), Mask: uint32(collider.Mask), Traits: s.Traits | traits,
		}
	}
	if body.Kinematic {
		return &b.def, nil
	}
	b.def.GravityScale = body.GravityScale
	b.def.Damping = body.Damping
	b.def.SpinDamping = body.SpinDamping
	return &b.def, b.weigh(&body, meter)
}

func (b *builder) addParts(c *collision.Collider, o outline, scale geom.Vec2) error {
	switch {
	case o.shape != nil:
		for i := range o.shape.Parts {
			if err := b.addPart(&o.shape.Parts[i], scale); err != nil {
				return fmt.Errorf("part %d of its Shape: %w", i+1, err)
			}
		}
		return nil
	case o.polygon != nil:
		return b.addPart(&Part{Corners: convex.Hull(slices.Clone(o.polygon.Corners[:o.polygon.Len()])), Offset: c.Offset}, scale)
	case c.Radius > 0:
		return b.addPart(&Part{Radius: c.Radius, Offset: c.Offset}, scale)
	case c.Size == geom.Vec2{} && c.Radius == 0:
		return nil
	}
	return b.addPart(&Part{Size: c.Size, Radius: c.Radius, Offset: c.Offset}, scale)
}

// addPart adds the convex pieces of a part.
func (b *builder) addPart(p *Part, scale geom.Vec2) error {
	err := check(
		length("width", p.Size.X), length("height", p.Size.Y), field{"radius", p.Radius, 0, maxSize},
		length("offset", p.Offset.X), length("offset", p.Offset.Y), anyNumber("angle", p.Angle), amount("density", p.Density),
	)
	for _, corner := range p.Corners {
		err = cmp.Or(err, check(length("corner", corner.X), length("corner", corner.Y)))
	}
	if err != nil {
		return err
	}

	// A box stays one unless it is turned and then stretched.
	stretch := geom.XY(geom.Abs(scale.X), geom.Abs(scale.Y))
	radius := float32(p.Radius * max(stretch.X, stretch.Y))
	heading := geom.Heading(p.Angle)
	frame := kernel.Pose{At: p.Offset.Mul(scale), Heading: geom.Vec2{X: 1}}
	half := geom.XY(max(float32(geom.Abs(p.Size.X)/2)-p.Radius, 0), max(float32(geom.Abs(p.Size.Y)/2)-p.Radius, 0))
	corners := p.Corners
	if len(corners) == 0 {
		if p.Angle == 0 || stretch.X == stretch.Y {
			frame.Heading = heading.Mul(scale).Unit()
			return b.add(convex.Box(half.Mul(stretch), radius), frame, solver.IsBox, p.Density)
		}
		box := convex.Box(half, 0)
		corners = slices.Clone(box.Corners[:box.Count])
	}

	b.corners = b.corners[:0]
	for _, corner := range corners {
		b.corners = append(b.corners, kernel.Turn(corner, heading).Mul(scale))
	}

	// One or two corners make a circle or a capsule, and more are split into convex pieces.
	ends := slices.Compact(b.corners)
	if len(ends) <= 2 {
		way := ends[len(ends)-1].Sub(ends[0])
		frame.At = frame.At.Add(ends[0]).Add(way.Scale(0.5))
		frame.Heading = cmp.Or(way.Unit(), frame.Heading)
		return b.add(convex.Box(geom.Vec2{X: way.Len() / 2}, radius), frame, solver.IsBox, p.Density)
	}
	b.polygons, err = convex.AppendSplit(b.polygons[:0], radius, ends)
	for _, polygon := range b.polygons {
		err = cmp.Or(err, b.add(polygon, frame, 0, p.Density))
	}
	return err
}

func (b *builder) add(polygon convex.Polygon, frame kernel.Pose, traits solver.Traits, density float32) error {
	if _, thickness := polygon.Middle(); !(thickness > 0) {
		return convex.ErrNoArea
	}
	if len(b.def.Parts) == maxParts {
		return fmt.Errorf("it has more than %d convex parts", maxParts)
	}
	b.def.Parts = append(b.def.Parts, solver.Part{Outline: polygon, Frame: frame, Surface: solver.Surface{Traits: traits}})
	b.density = append(b.density, density)
	return nil
}

// weigh works out the mass, its centre, and the moment of inertia about that.
func (b *builder) weigh(body *RigidBody, meter float32) error {
	if len(b.def.Parts) == 0 && body.Mass == 0 {
		return errors.New("it has no area: give it a Collider with a size or a radius, or a Shape")
	}
	density := body.Density
	if body.Mass > 0 {
		density = cmp.Or(density, 1)
	}

	// The first pass finds the centre. The second takes moments about it, which keeps the
	// precision of a part that is far from the position.
	var whole convex.Moments
	var center geom.Vec2
	for pass := range 2 {
		whole = convex.Moments{}
		for i := range b.def.Parts {
			part := &b.def.Parts[i]
			middle, _ := part.Outline.Middle()
			m := part.Outline.Moments(middle)
			first := kernel.Turn(m.First, part.Frame.Heading)
			way := part.Frame.At.Add(kernel.Turn(middle, part.Frame.Heading)).Sub(center)
			second := m.Second + float32(2*way.Dot(first)) + float32(m.Area*way.Dot(way))
			whole.Add(convex.Moments{Area: m.Area, First: first.Add(way.Scale(m.Area)), Second: second}, cmp.Or(b.density[i], density))
		}
		if pass == 0 && whole.Area > 0 {
			center = geom.XY(whole.First.X/whole.Area, whole.First.Y/whole.Area)
		}
	}

	mass := cmp.Or(body.Mass, whole.Area/(meter*meter))
	if err := check(field{"mass", mass, minMass, maxMass}); err != nil {
		return err
	}
	b.def.Center = center
	b.def.Mass.Inverse = 1 / mass
	if !body.LockRotation && whole.Second > 0 {
		b.def.Mass.InverseInertia = whole.Area / whole.Second / mass
	}
	return nil
}
