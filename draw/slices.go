package draw

import "github.com/shoal/shoal/geom"

// Slices says how a picture fills a quad of another size without being distorted. Four
// borders cut it into nine slices: the corners keep their size, and the edges and the
// middle stretch or repeat. With no borders and Tile, the whole picture repeats.
type Slices struct {
	// Left, Top, Right and Bottom are the widths of the borders, in the image's pixels.
	// They shrink in proportion in a quad that is too small for them.
	Left, Top, Right, Bottom float32
	// Scale is the size at which one pixel of the image is drawn. Zero is 1.
	Scale float32
	// Tile repeats the edges and the middle, which otherwise stretch.
	Tile bool
	// Scroll moves what repeats, in the image's pixels.
	Scroll geom.Vec2
}

// maxRepeats bounds how often a picture repeats along the visible part of one side.
// Past it, the repeats are about a pixel wide, and the picture stretches instead.
const maxRepeats = 1024

// NineSlice draws q cut into slices. A quad with no image is drawn whole.
func (l *List) NineSlice(q Quad, s Slices) {
	from := len(l.quads)
	l.quads = s.appendQuads(l.quads, q, l.Visible())
	l.extend(quadRun, from, len(l.quads))
}

// appendQuads appends the slices of q. It may leave out repeats that are not in visible.
func (s Slices) appendQuads(dst []Quad, q Quad, visible geom.Rect) []Quad {
	if q.Image == nil {
		return append(dst, q)
	}
	size := geom.XY(q.Right.Len(), q.Down.Len())
	if !(size.X > 0 && size.Y > 0) {
		return dst
	}
	src := q.Src
	if src == (geom.Rect{}) {
		src = q.Image.Bounds()
	}

	// Work in the quad's own coordinates, in which it is upright and starts at zero.
	own := geom.Transform{X: q.Right.Scale(1 / size.X), Y: q.Down.Scale(1 / size.Y), Origin: q.Pos}
	if s.Tile {
		visible = own.Inverse().Rect(visible)
	}
	across := s.cut(stretch{0, size.X, src.Min.X, src.Max.X}, s.Left, s.Right)
	across.repeat(s, s.Scroll.X, visible.Min.X, visible.Max.X)
	down := s.cut(stretch{0, size.Y, src.Min.Y, src.Max.Y}, s.Top, s.Bottom)
	down.repeat(s, s.Scroll.Y, visible.Min.Y, visible.Max.Y)

	for row := range down.repeats + 2 {
		y := down.slice(row)
		for column := range across.repeats + 2 {
			x := across.slice(column)
			if x.empty() || y.empty() {
				continue
			}
			q.Src = geom.Rect{Min: geom.XY(x.srcFrom, y.srcFrom), Max: geom.XY(x.srcTo, y.srcTo)}
			q.Pos = own.Point(geom.XY(x.from, y.from))
			q.Right = own.X.Scale(x.to - x.from)
			q.Down = own.Y.Scale(y.to - y.from)
			dst = append(dst, q)
		}
	}
	return dst
}

func (s Slices) scale() float32 {
	if s.Scale > 0 {
		return s.Scale
	}
	return 1
}

// stretch is a range along one side of a quad, and the range of the image that it shows.
type stretch struct{ from, to, srcFrom, srcTo float32 }

func (s stretch) empty() bool { return !(s.from < s.to && s.srcFrom < s.srcTo) }

// sideSlices is one side of a quad, cut into a border, some repeats and a border.
type sideSlices struct {
	first, middle, last stretch
	repeats             int
	start, period       float32 // of the repeats; the period is zero if the middle stretches
}

// cut takes two borders off a side.
func (s Slices) cut(whole stretch, first, last float32) sideSlices {
	width := whole.srcTo - whole.srcFrom
	first = geom.Clamp(first, 0, width)
	last = geom.Clamp(last, 0, width-first)
	scale := min(s.scale(), whole.to/(first+last))
	middle := stretch{float32(first * scale), whole.to - float32(last*scale), whole.srcFrom + first, whole.srcTo - last}
	side := sideSlices{
		first:   stretch{0, middle.from, whole.srcFrom, middle.srcFrom},
		middle:  middle,
		last:    stretch{middle.to, whole.to, middle.srcTo, whole.srcTo},
		repeats: 1,
	}
	// Where the borders meet in the image, the texels on either side of the cut fill the gap.
	if middle.srcFrom >= middle.srcTo {
		side.middle.srcFrom = max(middle.srcFrom-0.5, whole.srcFrom)
		side.middle.srcTo = min(middle.srcFrom+0.5, whole.srcTo)
	}
	return side
}

// repeat makes the middle repeat over what is visible of it, if s asks for that.
func (side *sideSlices) repeat(s Slices, scroll, visibleFrom, visibleTo float32) {
	if !s.Tile {
		return
	}
	m := side.middle
	period := float32((m.srcTo - m.srcFrom) * s.scale())
	origin := m.from + float32(scroll*s.scale())
	first := geom.Floor((max(m.from, visibleFrom) - origin) / period)
	last := geom.Floor((min(m.to, visibleTo) - origin) / period)
	if !(last-first < maxRepeats) {
		return
	}
	side.repeats = int(geom.Int32(max(last-first+1, 0)))
	side.start = origin + float32(first*period)
	side.period = period
}

// slice returns the first border for 0, then the repeats, and then the last border.
func (side *sideSlices) slice(i int) stretch {
	m := side.middle
	switch {
	case i == 0:
		return side.first
	case i > side.repeats:
		return side.last
	case side.period == 0:
		return m
	}
	// A repeat is cut off at the ends of the middle.
	from := side.start + float32(float32(i-1)*side.period)
	to := side.start + float32(float32(i)*side.period)
	texels := (m.srcTo - m.srcFrom) / side.period
	return stretch{
		from:    max(from, m.from),
		to:      min(to, m.to),
		srcFrom: m.srcFrom + float32(max(m.from-from, 0)*texels),
		srcTo:   m.srcTo - float32(max(to-m.to, 0)*texels),
	}
}
