package draw

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Paint says how a shape is drawn. No part of a simple shape is painted twice,
// so a translucent one is even.
type Paint struct {
	Color Color
	// Width is that of the outline, in the coordinates in force. Zero fills the
	// shape, and makes a line one pixel wide.
	Width float32
	Blend Blend
	// Smooth anti-aliases the edges, which are otherwise hard.
	Smooth bool
}

// Smoothed returns p with anti-aliased edges.
func (p Paint) Smoothed() Paint {
	p.Smooth = true
	return p
}

// Fill returns a paint that fills shapes.
func Fill(c Color) Paint { return Paint{Color: c} }

// Stroke returns a paint that outlines shapes.
func Stroke(c Color, width float32) Paint { return Paint{Color: c, Width: width} }

// Rect draws a box. Its outline lies inside it.
func (l *List) Rect(r geom.Rect, p Paint) {
	size := r.Size()
	if !(size.X > 0 && size.Y > 0) {
		return
	}
	filled := p.Width <= 0 || 2*p.Width >= min(size.X, size.Y)
	if p.Smooth {
		l.smoothRect(r, filled, p)
		return
	}
	if filled {
		q := QuadOf(nil, geom.Rect{}, r)
		q.Tint = p.Color
		q.Blend = p.Blend
		l.Quad(q)
		return
	}
	outer, inner := corners(r), corners(r.Grow(-p.Width))
	for i := range outer {
		next := (i + 1) % len(outer)
		l.solidQuad(outer[i], inner[i], outer[next], inner[next], p)
	}
}

func (l *List) smoothRect(r geom.Rect, filled bool, p Paint) {
	if !filled {
		middle := corners(r.Grow(-p.Width / 2))
		l.outline(middle[:], true, p)
		return
	}
	// A filled box is a line along its longer side.
	size, center := r.Size(), r.Center()
	p.Width = min(size.X, size.Y)
	if size.X > size.Y {
		l.Line(geom.XY(r.Min.X, center.Y), geom.XY(r.Max.X, center.Y), p)
	} else {
		l.Line(geom.XY(center.X, r.Min.Y), geom.XY(center.X, r.Max.Y), p)
	}
}

func corners(r geom.Rect) [4]geom.Vec2 {
	return [4]geom.Vec2{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

// Line draws a line with square ends that stop at a and b.
func (l *List) Line(a, b geom.Vec2, p Paint) {
	if p.Smooth {
		l.outline([]geom.Vec2{a, b}, false, p)
		return
	}
	side := normal(a, b).Scale(l.lineWidth(p))
	l.Quad(Quad{Pos: a.Sub(side.Scale(0.5)), Right: b.Sub(a), Down: side, Tint: p.Color, Blend: p.Blend})
}

// Path draws a line through the points, with mitred joins.
func (l *List) Path(points []geom.Vec2, p Paint) { l.outline(points, false, p) }

// Circle draws a circle. Its outline lies inside it.
func (l *List) Circle(center geom.Vec2, radius float32, p Paint) {
	if !(radius > 0) {
		return
	}
	// With this many sides, none strays a tenth of a pixel from the circle.
	sides := int(min(max(geom.Int32(7*geom.Sqrt(radius/l.Pixel())), 11), 1023)) + 1
	hole := radius - p.Width
	filled := p.Width <= 0 || hole <= 0
	pixel := l.Pixel()
	if filled && p.Smooth {
		// The fringe takes half a pixel of the disc. A dot fades by its area instead of shrinking.
		share := 2 * radius / pixel
		p.Color = p.Color.Fade(share * share)
		radius = max(radius-pixel/2, 0)
	}
	from := geom.Vec2{X: 1}
	for i := range sides {
		to := geom.Heading(2 * math.Pi * float32((i+1)%sides) / float32(sides))
		a, b := center.Add(from.Scale(radius)), center.Add(to.Scale(radius))
		switch {
		case filled && p.Smooth:
			l.solidTriangle(center, a, b, p)
			l.fringe(section{a, from, 0, p.Color}, section{b, to, 0, p.Color}, pixel, p.Blend)
		case filled:
			l.solidTriangle(center, a, b, p)
		case p.Smooth:
			half := p.Width / 2
			l.smoothBand(section{a.Sub(from.Scale(half)), from, half, p.Color}, section{b.Sub(to.Scale(half)), to, half, p.Color}, p.Blend)
		default:
			l.solidQuad(a, center.Add(from.Scale(hole)), b, center.Add(to.Scale(hole)), p)
		}
		from = to
	}
}

// Polygon draws the closed shape through the points. It may be concave and
// wound either way, but should not cross itself. Its outline is centred on its
// edges.
func (l *List) Polygon(points []geom.Vec2, p Paint) {
	if p.Width > 0 {
		l.outline(points, true, p)
		return
	}
	ring := l.distinct(points, true)
	turn := winding(ring)
	if p.Smooth && len(ring) >= 3 {
		ring = l.smoothRim(ring, turn, p)
	}
	l.ears.clip(ring, turn, func(a, b, c geom.Vec2) { l.solidTriangle(a, b, c, p) })
}

// smoothRim draws the fringe round a ring, which is l.points, and returns the ring inside that.
func (l *List) smoothRim(ring []geom.Vec2, turn float32, p Paint) []geom.Vec2 {
	n := len(ring)
	pixel := l.Pixel()
	corner := func(i int) section {
		s, _ := sectionsOf(ring, i%n, true)
		outwards := s.side.Scale(-turn)
		return section{s.at.Sub(outwards.Scale(pixel / 2)), outwards, 0, p.Color}
	}
	l.points = ring
	from := corner(0)
	for i := range n {
		to := corner(i + 1)
		l.fringe(from, to, pixel, p.Blend)
		l.points = append(l.points, from.at)
		from = to
	}
	return l.points[n:]
}

// winding returns 1 for a clockwise ring, and -1 for the other way.
func winding(ring []geom.Vec2) float32 {
	var area float32
	for i := 2; i < len(ring); i++ {
		area += ring[i-1].Sub(ring[0]).Cross(ring[i].Sub(ring[0]))
	}
	if area < 0 {
		return -1
	}
	return 1
}

// distinct returns a scratch copy of points without repeated neighbours.
func (l *List) distinct(points []geom.Vec2, closed bool) []geom.Vec2 {
	l.points = slices.Compact(append(l.points[:0], points...))
	if n := len(l.points); closed && n > 1 && l.points[0] == l.points[n-1] {
		return l.points[:n-1]
	}
	return l.points
}

func (l *List) outline(points []geom.Vec2, closed bool, p Paint) {
	points = l.distinct(points, closed)
	n := len(points)
	if n < 2 {
		return
	}
	closed = closed && n > 2
	half := l.lineWidth(p) / 2
	segments := n - 1
	if closed {
		segments = n
	}
	for i := range segments {
		a, b := sectionsOf(points, i, closed)
		a.half, b.half = half, half
		a.tint, b.tint = p.Color, p.Color
		if !p.Smooth {
			l.band(a, b, p.Blend)
			continue
		}
		if !closed && i == 0 {
			a = l.smoothEnd(a, points[1], p.Blend)
		}
		if !closed && i == n-2 {
			b = l.smoothEnd(b, points[i], p.Blend)
		}
		l.smoothBand(a, b, p.Blend)
	}
}

func (l *List) lineWidth(p Paint) float32 {
	if p.Width > 0 {
		return p.Width
	}
	return l.Pixel()
}

// solidQuad fills the quadrilateral between the segments a0-a1 and b0-b1.
func (l *List) solidQuad(a0, a1, b0, b1 geom.Vec2, p Paint) {
	l.solidTriangle(a0, b0, b1, p)
	l.solidTriangle(a0, b1, a1, p)
}

func (l *List) solidTriangle(a, b, c geom.Vec2, p Paint) {
	l.Triangle(Triangle{Blend: p.Blend, Corners: [3]Vertex{{Pos: a, Tint: p.Color}, {Pos: b, Tint: p.Color}, {Pos: c, Tint: p.Color}}})
}
