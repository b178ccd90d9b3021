package draw

import (
	"cmp"

	"github.com/shoal/shoal/geom"
)

// Strip says how a ribbon is drawn along some points, as for a trail, a rope or a beam.
type Strip struct {
	// Image runs along the ribbon, from its left edge at the first point. With nil the
	// ribbon is plain, and anti-aliased unless Filter is Nearest.
	Image *Image
	Src   geom.Rect // zero for all of the image
	// Tile repeats the image, in proportion to Width. Otherwise it stretches.
	Tile bool
	// Width is that at the first point. Taper is the share of it that is lost by the last.
	Width, Taper float32
	// Tint is that of the first point, and zero is white. EndTint is that of the last, and
	// zero is Tint.
	Tint, EndTint Color
	Blend         Blend
	Filter        Filter
}

// Strip draws a ribbon through the points.
func (l *List) Strip(points []geom.Vec2, s Strip) {
	points = l.distinct(points, false)
	var length float32
	for i := 1; i < len(points); i++ {
		length += points[i].Dist(points[i-1])
	}
	if !(length > 0 && s.Width > 0) {
		return
	}
	s.Tint = cmp.Or(s.Tint, White)
	s.EndTint = cmp.Or(s.EndTint, s.Tint)
	repeats := s.fitImage(length)

	// Width, tint and image each follow the share of the length that has been covered.
	var covered float32
	for i := range len(points) - 1 {
		a, b := sectionsOf(points, i, false)
		from := covered / length
		covered += points[i+1].Dist(points[i])
		to := covered / length
		s.style(&a, from)
		s.style(&b, to)
		switch {
		case s.Image != nil:
			l.texturedBand(a, b, float32(from*repeats), float32(to*repeats), &s)
		case s.Filter == Nearest:
			l.band(a, b, s.Blend)
		default:
			l.smoothBand(a, b, s.Blend)
		}
	}
}

// fitImage settles Src, and returns how many times it goes into a length.
func (s *Strip) fitImage(length float32) (repeats float32) {
	if s.Image == nil {
		return 1
	}
	s.Src = cmp.Or(s.Src, s.Image.Bounds())
	size := s.Src.Size()
	if s.Filter != Nearest {
		s.Src = s.Src.Grow(-0.5) // a triangle may read all of its image, so keep off the neighbours
	}
	repeats = length * size.Y / (size.X * s.Width)
	if s.Tile && repeats > 0 {
		return min(repeats, 16*maxRepeats)
	}
	return 1
}

// style gives a section the width and tint of the strip at a share of its length.
func (s *Strip) style(at *section, share float32) {
	at.half = float32(s.Width*max(1-float32(s.Taper*share), 0)) / 2
	at.tint = s.Tint.Lerp(s.EndTint, share)
}

// texturedBand fills between two sections, which lie some repeats of the image from the
// strip's start. It cuts the band wherever the image starts again.
func (l *List) texturedBand(a, b section, from, to float32, s *Strip) {
	edges := func(at, repeat float32) (top, bottom Vertex) {
		cut := a.lerp(b, (at-from)/(to-from))
		x := geom.Lerp(s.Src.Min.X, s.Src.Max.X, at-repeat)
		top, bottom = cut.vertex(-cut.half), cut.vertex(cut.half)
		top.Src = geom.XY(x, s.Src.Min.Y)
		bottom.Src = geom.XY(x, s.Src.Max.Y)
		return top, bottom
	}
	for repeat := geom.Floor(from); repeat < to; repeat++ {
		a0, a1 := edges(max(from, repeat), repeat)
		b0, b1 := edges(min(to, repeat+1), repeat)
		l.between(a0, a1, b0, b1, Triangle{Image: s.Image, Blend: s.Blend, Filter: s.Filter})
	}
}
