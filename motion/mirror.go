package motion

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Mirror says which of an entity's own axes are reversed, by a [Scale] below zero.
// Like a scale, it applies before the entity's [Rotation].
type Mirror struct{ X, Y bool }

// Unscaled marks a child whose [Scale] is only ever 1 or -1: it is mirrored with its
// parent, but keeps its size. Package collision gives both to a child that has no Scale, if
// mirroring would move its collider.
type Unscaled struct{}

// StableName names the component in saves and scripts.
func (Unscaled) StableName() string { return "motion.Unscaled" }

// with returns m after a further scale.
func (m Mirror) with(scale geom.Vec2) Mirror {
	return Mirror{m.X != (scale.X < 0), m.Y != (scale.Y < 0)}
}

// Vec returns the mirror image of an offset or a direction.
func (m Mirror) Vec(v geom.Vec2) geom.Vec2 {
	if m.X {
		v.X = -v.X
	}
	if m.Y {
		v.Y = -v.Y
	}
	return v
}

// Angle returns the angle of the mirror image of a direction.
func (m Mirror) Angle(angle float32) float32 {
	if m.Y {
		angle = -angle
	}
	if m.X {
		angle = math.Pi - angle
	}
	return angle
}

// Mirrors finds how entities are mirrored, for whatever is aimed by a [Rotation].
type Mirrors struct {
	tree   *ecs.Tree
	locals *ecs.Reader[Local]
	scales *ecs.Reader[Scale]
}

// MirrorsOf returns a handle, and declares reads of [Local], [Scale] and the tree.
func MirrorsOf(s ecs.Scope) Mirrors {
	return Mirrors{ecs.TreeOf(s), ecs.ReaderOf[Local](s), ecs.ReaderOf[Scale](s)}
}

// Of returns how e is mirrored. A child with a [Local] is mirrored with its parent,
// whether or not it has a [Scale].
func (ms Mirrors) Of(e ecs.Entity) (m Mirror) {
	for {
		local := ms.locals.Get(e)
		if local == nil || ms.tree.Parent(e) == (ecs.Entity{}) {
			break
		}
		m = m.with(local.Scale)
		e = ms.tree.Parent(e)
	}
	if scale := ms.scales.Get(e); scale != nil {
		m = m.with(geom.Vec2(*scale))
	}
	return m
}
