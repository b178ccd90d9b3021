package draw

import "github.com/shoal/shoal/geom"

// Lines, outlines and strips are all made of bands, each of which fills the space between
// two cross-sections. An anti-aliased band has a fringe on each side, one pixel wide and
// centred on the true edge, in which its tint fades out. So both renderers anti-alias with
// plain triangles.

// section is a cut across a line.
type section struct {
	at   geom.Vec2
	side geom.Vec2 // leads to a point one unit from the line; longer than that at a join
	half float32   // of the width
	tint Color
}

// sectionsOf returns the ends of the segment from point i to the next, with no width or
// tint. Each end is square, unless it joins another segment.
func sectionsOf(points []geom.Vec2, i int, closed bool) (a, b section) {
	n := len(points)
	from, to := points[i], points[(i+1)%n]
	side := normal(from, to)
	a = section{at: from, side: side}
	b = section{at: to, side: side}
	if closed || i > 0 {
		a.side = mitre(side, normal(points[(i+n-1)%n], from))
	}
	if closed || i < n-2 {
		b.side = mitre(side, normal(to, points[(i+2)%n]))
	}
	return a, b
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

// vertex returns the point of the section at a distance from its line.
func (s section) vertex(distance float32) Vertex {
	return Vertex{Pos: s.at.Add(s.side.Scale(distance)), Tint: s.tint}
}

// clear returns the section with no opacity.
func (s section) clear() section {
	s.tint = Transparent
	return s
}

func (s section) lerp(to section, t float32) section {
	if t == 1 { // exactly, so that bands meet
		return to
	}
	return section{s.at.Lerp(to.at, t), s.side.Lerp(to.side, t), geom.Lerp(s.half, to.half, t), s.tint.Lerp(to.tint, t)}
}

// atLeast widens a section that is thinner than a pixel, and fades it to make up for that.
func (s section) atLeast(pixel float32) section {
	if 2*s.half < pixel {
		s.tint = s.tint.Fade(2 * s.half / pixel)
		s.half = pixel / 2
	}
	return s
}

// band fills between two sections, with hard edges.
func (l *List) band(a, b section, blend Blend) {
	l.between(a.vertex(a.half), a.vertex(-a.half), b.vertex(b.half), b.vertex(-b.half), Triangle{Blend: blend})
}

// smoothBand is band with anti-aliased sides.
func (l *List) smoothBand(a, b section, blend Blend) {
	pixel := l.Pixel()
	a = a.atLeast(pixel)
	b = b.atLeast(pixel)
	a.half -= pixel / 2
	b.half -= pixel / 2
	if a.half > 0 || b.half > 0 {
		l.band(a, b, blend)
	}
	l.fringe(a, b, pixel, blend)
	a.side = a.side.Scale(-1)
	b.side = b.side.Scale(-1)
	l.fringe(a, b, pixel, blend)
}

// fringe fades out from one side of a band, over a pixel.
func (l *List) fringe(a, b section, pixel float32, blend Blend) {
	l.between(a.vertex(a.half), a.clear().vertex(a.half+pixel), b.vertex(b.half), b.clear().vertex(b.half+pixel), Triangle{Blend: blend})
}

// smoothEnd anti-aliases the end of a line that goes on to a point. It returns the section
// from which the rest of the line is drawn.
func (l *List) smoothEnd(end section, towards geom.Vec2, blend Blend) section {
	inwards := towards.Sub(end.at).Limit(l.Pixel()).Scale(0.5)
	tip := end.clear()
	tip.at = end.at.Sub(inwards)
	end.at = end.at.Add(inwards)
	l.smoothBand(tip, end, blend)
	return end
}
