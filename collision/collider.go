package collision

import (
	"fmt"

	"github.com/shoal/shoal/geom"
)

// Layers is a set of up to 32 layers, one a bit. A game names its own.
type Layers uint32

const (
	// Default is the layer of a collider that names none.
	Default Layers = 1
	// All is the mask of a collider or a query that names none.
	All = ^Layers(0)
)

func (l Layers) or(fallback Layers) Layers {
	if l == 0 {
		return fallback
	}
	return l
}

// Collider is the component that gives an entity a shape: a box or a circle around
// its [motion.Position]. A [motion.Scale] stretches and mirrors the shape and its
// offset; a circle takes the larger of the two factors. Rotation is ignored.
//
// Two colliders meet only if the Mask of each has a Layer of the other. One with a
// NaN or an infinity in its place or size meets nothing.
type Collider struct {
	// Size is the width and height of a box.
	Size geom.Vec2
	// Radius, if above zero, makes the shape a circle.
	Radius float32
	// Offset is from the entity's position to the centre of the shape.
	Offset geom.Vec2
	// Layer is what it is. If none is given it is [Default].
	Layer Layers `default:"1"`
	// Mask is what it meets. If none is given it is [All].
	Mask Layers `default:"0xffffffff"`
	// Sensor makes it report contacts, but stop nothing.
	Sensor bool
	// OneWay makes it stop only what comes down on it from above.
	OneWay bool

	filled bool `default:"filled"`
}

// Box returns the collider that is a box of the given size.
func Box(width, height float32) Collider { return Collider{Size: geom.Vec2{X: width, Y: height}} }

// Circle returns the collider that is a circle of the given radius.
func Circle(radius float32) Collider { return Collider{Radius: radius} }

// On returns c with the given Layer and Mask. Zero gives the default.
func (c Collider) On(layer, mask Layers) Collider {
	c.Layer, c.Mask = layer.or(Default), mask.or(All)
	return c
}

// layers returns c's Layer and Mask, with their defaults if c is still a literal.
func (c *Collider) layers() (layer, mask Layers) {
	if c.filled {
		return c.Layer, c.Mask
	}
	return c.Layer.or(Default), c.Mask.or(All)
}

// Polygon is the component that replaces the box or circle of a [Collider] with a
// convex polygon or a segment, as for a slope. Such a collider always counts as
// static, and a [Body], [Solid], [Swept] or [Crowd] beside it is ignored. The shape is
// the convex hull of the corners, so their order is free.
type Polygon struct {
	// Corners are from the collider's centre, and are scaled with it.
	Corners [8]geom.Vec2
	// Count is how many corners are used. Two make a segment. If it is zero, all are
	// used up to the last that is not (0, 0).
	Count int
}

// NewPolygon returns the polygon with the given corners. It panics unless there are
// from 2 to 8.
func NewPolygon(corners ...geom.Vec2) Polygon {
	p := Polygon{Count: len(corners)}
	if p.Count < 2 || p.Count > len(p.Corners) {
		panic(fmt.Sprintf("collision: a Polygon has from 2 to 8 corners, not %d: for more, use NewMesh", p.Count))
	}
	copy(p.Corners[:], corners)
	return p
}

// Len returns how many corners are used.
func (p *Polygon) Len() int {
	if p.Count != 0 {
		return min(max(p.Count, 0), len(p.Corners))
	}
	n := len(p.Corners)
	for n > 0 && p.Corners[n-1] == (geom.Vec2{}) {
		n--
	}
	return n
}

var unscaled = geom.Vec2{X: 1, Y: 1}

// measure returns the offset of c and half its size or its radius, once scaled.
func (c *Collider) measure(scale geom.Vec2) (offset, half geom.Vec2, radius float32) {
	if scale == unscaled && c.Radius > 0 {
		return c.Offset, half, c.Radius
	}
	offset = c.Offset.Mul(scale)
	if c.Radius > 0 {
		return offset, half, float32(c.Radius * max(geom.Abs(scale.X), geom.Abs(scale.Y)))
	}
	half = c.Size.Mul(scale)
	return offset, geom.Vec2{X: geom.Abs(half.X), Y: geom.Abs(half.Y)}.Scale(0.5), 0
}

// place returns the shape of c on an entity. Contacts, queries and outlines all get
// their shapes from here.
func (c *Collider) place(at, scale geom.Vec2) (core geom.Rect, radius float32) {
	// A plain, unscaled box is the usual case, and needs no call.
	offset := c.Offset
	half := c.Size.Scale(0.5)
	radius = c.Radius
	if scale != unscaled || !(half.X >= 0 && half.Y >= 0 && radius == 0) {
		offset, half, radius = c.measure(scale)
	}
	at = at.Add(offset)
	return geom.Rect{Min: at.Sub(half), Max: at.Add(half)}, radius
}
