package draw

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Paint says how a shape is drawn. Shapes have hard edges, and no part of a
// simple shape is painted twice, so a translucent one is even.
type Paint struct {
	Color Color
	// Width is that of the outline, in the coordinates in force. Zero fills the
	// shape, and makes a line one pixel wide.
	Width float32
	Blend Blend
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
	if p.Width <= 0 || 2*p.Width >= min(size.X, size.Y) {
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

func corners(r geom.Rect) [4]geom.Vec2 {
	return [4]geom.Vec2{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

// Line draws a line with square ends that stop at a and b.
func (l *List) Line(a, b geom.Vec2, p Paint) {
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
	from := geom.Vec2{X: 1}
	for i := range sides {
		to := geom.Heading(2 * math.Pi * float32((i+1)%sides) / float32(sides))
		a, b := center.Add(from.Scale(radius)), center.Add(to.Scale(radius))
		if p.Width <= 0 || hole <= 0 {
			l.solidTriangle(center, a, b, p)
		} else {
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
	// Ear clipping: cut off corners that are convex and hold no other point. A ring that
	// crosses itself may have none, so after a whole lap of misses any corner is cut.
	ring := l.distinct(points, true)
	turn := winding(ring)
	for i, misses := 0, 0; len(ring) >= 3; {
		i %= len(ring)
		a, b, c := ring[(i+len(ring)-1)%len(ring)], ring[i], ring[(i+1)%len(ring)]
		if misses < len(ring) && !isEar(a, b, c, ring, turn) {
			i++
			misses++
			continue
		}
		l.solidTriangle(a, b, c, p)
		ring = slices.Delete(ring, i, i+1)
		misses = 0
	}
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

func isEar(a, b, c geom.Vec2, ring []geom.Vec2, turn float32) bool {
	inside := func(from, to, p geom.Vec2) bool { return to.Sub(from).Cross(p.Sub(from))*turn >= 0 }
	if !inside(a, b, c) {
		return false
	}
	for _, p := range ring {
		if p != a && p != b && p != c && inside(a, b, p) && inside(b, c, p) && inside(c, a, p) {
			return false
		}
	}
	return true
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
		a, b := points[i], points[(i+1)%n]
		// Each end is square, unless it joins another segment.
		side := normal(a, b)
		start, end := side, side
		if closed || i > 0 {
			start = mitre(side, normal(points[(i+n-1)%n], a))
		}
		if closed || i < n-2 {
			end = mitre(side, normal(b, points[(i+2)%n]))
		}
		start, end = start.Scale(half), end.Scale(half)
		l.solidQuad(a.Add(start), a.Sub(start), b.Add(end), b.Sub(end), p)
	}
}

// mitre returns the offset of a join between segments with the given normals.
// A join so sharp that its point would pass four widths is cut square.
func mitre(own, other geom.Vec2) geom.Vec2 {
	const sharpest = 2.0 / (4 * 4)
	bend := 1 + own.Dot(other) // the offset's length is √(2/bend)
	if bend < sharpest {
		return own
	}
	return own.Add(other).Scale(1 / bend)
}

func normal(from, to geom.Vec2) geom.Vec2 {
	along := to.Sub(from).Unit()
	return geom.Vec2{X: -along.Y, Y: along.X}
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
