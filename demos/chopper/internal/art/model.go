package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// point is in a model's own space: x is forwards, y to its right, and z up.
type point struct{ x, y, z float64 }

func (p point) plus(q point, times float64) point {
	return point{p.x + times*q.x, p.y + times*q.y, p.z + times*q.z}
}
func (p point) dot(q point) float64 { return p.x*q.x + p.y*q.y + p.z*q.z }
func (p point) length() float64     { return math.Sqrt(p.dot(p)) }
func (p point) unit() point         { return point{}.plus(p, 1/p.length()) }

// solid gives the distance from a point to its surface, which is negative inside.
type solid func(point) float64

func ellipsoid(center, radii point) solid {
	return func(p point) float64 {
		d := p.plus(center, -1)
		return (point{d.x / radii.x, d.y / radii.y, d.z / radii.z}.length() - 1) * min(radii.x, radii.y, radii.z)
	}
}

func block(center, size point, corner float64) solid {
	return func(p point) float64 {
		d := p.plus(center, -1)
		d = point{math.Abs(d.x) + corner, math.Abs(d.y) + corner, math.Abs(d.z) + corner}.plus(size, -0.5)
		return point{max(d.x, 0), max(d.y, 0), max(d.z, 0)}.length() + min(max(d.x, d.y, d.z), 0) - corner
	}
}

func tube(from, to point, r1, r2 float64) solid {
	dir := to.plus(from, -1)
	return func(p point) float64 {
		d := p.plus(from, -1)
		t := studio.Clamp(d.dot(dir) / dir.dot(dir))
		return d.plus(dir, -t).length() - r1 - t*(r2-r1)
	}
}

// tower raises a flat shape to a height, with walls that lean in by a slope.
func tower(plan studio.Shape, bottom, top, slope float64) solid {
	return func(p point) float64 {
		return max((plan(p.x, p.y)+slope*(p.z-bottom))/math.Hypot(1, slope), p.z-top, bottom-p.z)
	}
}

// pair adds the solid's mirror image on the left.
func pair(s solid) solid {
	return func(p point) float64 { return s(point{p.x, math.Abs(p.y), p.z}) }
}

type material func(point) studio.Ink

func plain(rgb uint32) material { return func(point) studio.Ink { return studio.Hex(rgb) } }

// with paints over a material where a test holds.
func (l material) with(rgb uint32, where func(point) bool) material {
	return func(p point) studio.Ink {
		if where(p) {
			return studio.Hex(rgb)
		}
		return l(p)
	}
}

// ribbed draws lines across, a gap apart.
func (l material) ribbed(rgb uint32, gap float64) material {
	return l.with(rgb, func(p point) bool { return math.Mod(p.x+99*gap, gap) < 1.3 })
}

type part struct {
	sdf   solid
	paint material
	gloss float64
}

type model []part

// pose is the way that a model points, how far its nose dips, how far the eye is
// from overhead, and the share by which it is enlarged.
type pose struct{ heading, dip, tilt, zoom float64 }

// into turns a direction of the world into the model's space.
func (o pose) into(p point) point {
	sin, cos := math.Sincos(o.heading)
	p = point{p.x*cos + p.y*sin, p.y*cos - p.x*sin, p.z}
	sin, cos = math.Sincos(o.dip)
	return point{p.x*cos - p.z*sin, p.y, p.z*cos + p.x*sin}
}

// onScreen returns the model-space directions of the picture's x and y, and towards the eye.
func (o pose) onScreen() (right, down, eye point) {
	sin, cos := math.Sincos(o.tilt)
	pixel := 1 / (1 + o.zoom)
	return o.into(point{pixel, 0, 0}), o.into(point{0, pixel * cos, -pixel * sin}), o.into(point{0, sin, cos})
}

func (m model) nearest(p point) (distance float64, which *part) {
	distance = math.Inf(1)
	for i := range m {
		if d := m[i].sdf(p); d < distance {
			distance = d
			which = &m[i]
		}
	}
	return distance, which
}

// trace marches a ray for a length, and returns the part that it hits, if any.
// Each step is the distance to the nearest surface, so it skips none.
func (m model) trace(from, dir point, length float64) (point, *part) {
	for gone := 0.0; gone < length; {
		p := from.plus(dir, gone)
		d, which := m.nearest(p)
		if d < 0.08 {
			return p, which
		}
		gone += max(d, 0.15)
	}
	return point{}, nil
}

// picture draws the model with its origin in the middle of a square.
func (m model) picture(side int, o pose) *studio.Canvas {
	const far = 60
	right, down, eye := o.onScreen()
	sun := o.into(point{-0.45, -0.25, 0.85}.unit())
	middle := float64(side) / 2
	return studio.Shade(side, side, 2, func(x, y float64) studio.Ink {
		from := point{}.plus(right, x-middle).plus(down, y-middle).plus(eye, far)
		p, hit := m.trace(from, point{}.plus(eye, -1), 2*far)
		if hit == nil {
			return studio.Ink{}
		}
		return m.light(p, hit, sun, eye)
	})
}

func (m model) light(p point, hit *part, sun, eye point) studio.Ink {
	slope := func(axis point) float64 { return hit.sdf(p.plus(axis, 0.4)) - hit.sdf(p.plus(axis, -0.4)) }
	normal := point{slope(point{x: 1}), slope(point{y: 1}), slope(point{z: 1})}.unit()
	room, _ := m.nearest(p.plus(normal, 2.5))
	direct := max(0, normal.dot(sun))
	if _, shade := m.trace(p.plus(normal, 0.6), sun, 30); shade != nil {
		direct *= 0.35
	}
	shine := hit.gloss * direct * math.Pow(max(0, normal.dot(sun.plus(eye, 1).unit())), 40)
	paint := hit.paint(p).Lit(0.72 + 0.28*studio.Clamp(room/2.5))
	return paint.Lit(0.55).Mix(studio.Hex(0x16244a), 0.25).Mix(paint.Lit(1.12), direct).Mix(studio.Hex(0xffffff), shine)
}

// fromAbove is a picture that may be turned any way, so its shadow lies all round.
func fromAbove(m model, side int) *studio.Canvas {
	return m.picture(side, pose{}).Shadowed(0, 2, 0.9)
}
