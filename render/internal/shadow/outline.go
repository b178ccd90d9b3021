package shadow

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// Outline is a light's visibility polygon, cut off by the square round its radius. Its
// points are measured from the light.
//
// It is found like a cube map, in four faces of a quarter turn. In a face's own axes, x leads
// away from the light and a direction is its slope y/x, from -1 to 1. A straight wall's
// nearness 1/x is then linear in the slope. So what the light sees is the upper envelope of
// some straight lines, and walls that cross need no special care.
type Outline struct {
	// Sectors go once round the light, clockwise. Where two meet on one wall, or at a
	// corner, the To of one equals the From of the next.
	Sectors []Sector

	faces   [4][]span // each covers the slopes from -1 to 1, in order
	scratch []span
}

// Sector is the triangle between the light and a stretch of one wall.
type Sector struct {
	From, To geom.Vec2
	End      End
}

// End is what ends a sector.
type End uint8

// The ends.
const (
	Open End = iota // the light's own radius
	Lit             // the far side of a shape
	Dark            // the near side of a shape
)

// span is the slopes up to last, from the end of the span before, and the wall seen there.
type span struct {
	last float64
	wall
}

type wall struct {
	ahead, tilt float64 // the nearness is ahead + tilt·slope
	end         End
}

func (w wall) nearness(slope float64) float64 { return w.ahead + float64(w.tilt*slope) }

// toFace turns a point into the axes of a face. The opposite face turns it back.
func toFace(face int, x, y float64) (ahead, across float64) {
	switch face & 3 {
	case 0:
		return x, y
	case 1:
		return y, -x
	case 2:
		return -x, -y
	}
	return -y, x
}

// direction returns the face that holds a point, and the point's slope there.
func direction(p geom.Vec2) (face int, slope float64) {
	x, y := float64(p.X), float64(p.Y)
	switch {
	case x > y && x >= -y:
		return 0, y / x
	case x > y:
		return 3, -x / y
	case x > -y:
		return 1, -x / y
	}
	return 2, y / x
}

func (o *Outline) begin(radius float32) {
	for i := range o.faces {
		o.faces[i] = append(o.faces[i][:0], span{1, wall{ahead: 1 / float64(radius)}})
	}
}

// block adds the edge from a to b, which goes clockwise round the light.
func (o *Outline) block(a, b geom.Vec2, end End) {
	// The edge's line is the points p with normal·p = 1.
	ax, ay, bx, by := float64(a.X), float64(a.Y), float64(b.X), float64(b.Y)
	scale := 1 / (float64(ax*by) - float64(ay*bx))
	normalX, normalY := float64((by-ay)*scale), float64((ax-bx)*scale)

	face, from := direction(a)
	lastFace, to := direction(b)
	if (lastFace-face)&3 == 3 { // it points at the light, and rounding has turned it round
		return
	}
	for ; face != lastFace; face = (face + 1) & 3 {
		ahead, tilt := toFace(face, normalX, normalY)
		o.insert(face, from, 1, wall{ahead, tilt, end})
		from = -1
	}
	ahead, tilt := toFace(face, normalX, normalY)
	o.insert(face, from, to, wall{ahead, tilt, end})
}

// insert puts w in a face, wherever between two slopes it is nearer than what is there.
func (o *Outline) insert(face int, from, to float64, w wall) {
	if !(from < to) {
		return
	}
	spans := o.faces[face]
	first := 0
	for spans[first].last <= from {
		first++
	}

	// Skip the spans that hide it. Often that is all of them.
	for spans[first].hides(w, from, lesser(spans[first].last, to)) {
		from = spans[first].last
		if from >= to {
			return
		}
		first++
	}

	// Mostly it stands within one span, wholly in front, and cuts that in two.
	cuts := from > -1 && (first == 0 || spans[first-1].last < from)
	if old := spans[first]; to < old.last && w.hides(old.wall, from, to) {
		added := 1
		if cuts {
			added = 2
		}
		spans = append(spans, old, old)[:len(spans)+added]
		copy(spans[first+added:], spans[first:])
		spans[first].last = from
		spans[first+added-1] = span{to, w}
		o.faces[face] = spans
		return
	}

	// Otherwise rewrite the spans from there to its end.
	out := o.scratch[:0]
	if cuts {
		out = append(out, span{from, spans[first].wall})
	}
	next := first
	for ; from < to; next++ {
		out = appendNearer(out, from, lesser(spans[next].last, to), spans[next].wall, w)
		from = spans[next].last
	}
	if from > to {
		out = extend(out, from, spans[next-1].wall)
	}
	o.faces[face] = slices.Replace(spans, first, next, out...)
	o.scratch = out
}

// lesser is min without its care for NaN, which is slow.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func (w wall) hides(other wall, from, to float64) bool {
	return w.nearness(from) >= other.nearness(from) && w.nearness(to) >= other.nearness(to)
}

// appendNearer appends the nearer of two walls between two slopes, or each on its side of
// where they cross.
func appendNearer(dst []span, from, to float64, old, fresh wall) []span {
	// Walls that only meet at a corner must not cross there by a rounding error.
	const slight = 1e-9
	atFrom := fresh.nearness(from) - old.nearness(from)
	atTo := fresh.nearness(to) - old.nearness(to)
	switch {
	case atFrom <= slight && atTo <= slight:
		return extend(dst, to, old)
	case atFrom >= -slight && atTo >= -slight:
		return extend(dst, to, fresh)
	}
	crossing := geom.Lerp(from, to, atFrom/(atFrom-atTo))
	if atFrom > 0 {
		return extend(extend(dst, crossing, fresh), to, old)
	}
	return extend(extend(dst, crossing, old), to, fresh)
}

// extend carries spans on to a slope, with a wall.
func extend(spans []span, last float64, w wall) []span {
	if n := len(spans) - 1; n >= 0 && spans[n].wall == w {
		spans[n].last = last
		return spans
	}
	return append(spans, span{last, w})
}

// end turns the spans into sectors.
func (o *Outline) end() {
	o.Sectors = o.Sectors[:0]
	for face, spans := range o.faces {
		point := func(w wall, slope float64) geom.Vec2 {
			distance := 1 / w.nearness(slope)
			x, y := toFace(4-face, distance, distance*slope)
			return geom.XY(float32(x), float32(y))
		}
		from := -1.0
		for _, s := range spans {
			o.Sectors = append(o.Sectors, Sector{point(s.wall, from), point(s.wall, s.last), s.end})
			from = s.last
		}
	}

	// Weld the ends that differ only by rounding.
	before := o.Sectors[len(o.Sectors)-1].To
	for i := range o.Sectors {
		s := &o.Sectors[i]
		if gap := s.From.Sub(before); gap.Dot(gap) < 1e-7*before.Dot(before) {
			s.From = before
		}
		before = s.To
	}
}

// Reset makes o the outline of a light that nothing stops.
func (o *Outline) Reset(radius float32) {
	o.begin(radius)
	o.end()
}
