package shadow

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// Wedge is the space between two rays from one point, measured from the light.
type Wedge struct {
	Apex geom.Vec2
	// Dark and Bright are about one unit long, and less than a half turn apart. In a penumbra, the light
	// grows from none along Dark to all along Bright.
	Dark, Bright geom.Vec2
}

// AppendPenumbras appends the soft edges of the shadows of a light whose source has some
// radius. Each lies on the lit side of its hard edge, so no light ever passes a wall.
func (o *Outline) AppendPenumbras(dst []Wedge, source, radius float32) []Wedge {
	before := o.Sectors[len(o.Sectors)-1]
	for _, after := range o.Sectors {
		p, q := before.To, after.From
		switch {
		case p != q && p.Dot(p) < q.Dot(q):
			dst = appendPenumbra(dst, p, p, 1, source, radius)
		case p != q:
			dst = appendPenumbra(dst, q, q, -1, source, radius)
		case convex(before, after):
			// A corner also shades a wall that leads away from it at a grazing angle. Without
			// this, its penumbra would vanish as soon as the light saw that wall.
			dst = appendPenumbra(dst, p, after.To.Sub(p), 1, source, radius)
			dst = appendPenumbra(dst, p, before.From.Sub(p), -1, source, radius)
		}
		before = after
	}
	return dst
}

// convex reports whether two sectors meet at a corner that points towards the light.
func convex(before, after Sector) bool {
	const slightest = 0.05 // the sine of a bend that is not just a joint in one wall
	a, b := before.To.Sub(before.From), after.To.Sub(after.From)
	bend := a.Cross(b)
	return bend < 0 && bend*bend > slightest*slightest*a.Dot(a)*b.Dot(b)
}

// appendPenumbra appends that of a corner, which opens clockwise if turn is 1, unless a wall
// that leaves the corner in a direction covers it.
func appendPenumbra(dst []Wedge, corner, wall geom.Vec2, turn, source, radius float32) []Wedge {
	const widest = 0.7 // the tangent of its angle, for a corner that is very near the light
	square := corner.Dot(corner)
	nearness := 1 / geom.Sqrt(square)
	spread := source * nearness
	if spread > widest {
		spread = widest
	}
	dark := corner.Scale(nearness)
	bright := dark.Add(geom.XY(-dark.Y, dark.X).Scale(turn * spread))
	if !(wall.Cross(bright)*turn > 0 && square < radius*radius) {
		return dst
	}
	return append(dst, Wedge{corner, dark, bright})
}

// AppendRim appends where a wedge meets the square round a radius: the end of Dark, any
// corners of the square, and the end of Bright. With the apex they make a convex polygon.
func (w Wedge) AppendRim(dst []geom.Vec2, radius float32) []geom.Vec2 {
	from, to := w.exit(w.Dark, radius), w.exit(w.Bright, radius)
	dst = append(dst, from)
	onOneSide := radius * radius * (1 - 1e-5) // but for rounding
	if from.X*to.X > onOneSide || from.Y*to.Y > onOneSide {
		return append(dst, to)
	}
	turn := w.Dark.Cross(w.Bright)
	first := len(dst)
	for _, corner := range [...]geom.Vec2{{X: radius, Y: radius}, {X: -radius, Y: radius}, {X: -radius, Y: -radius}, {X: radius, Y: -radius}} {
		way := corner.Sub(w.Apex)
		if !(w.Dark.Cross(way)*turn > 0 && way.Cross(w.Bright)*turn > 0) {
			continue
		}
		// Sort it in among the corners so far.
		dst = append(dst, corner)
		for i := len(dst) - 1; i > first && dst[i-1].Sub(w.Apex).Cross(way)*turn < 0; i-- {
			dst[i-1], dst[i] = dst[i], dst[i-1]
		}
	}
	return append(dst, to)
}

// exit returns where a ray from the apex leaves the square.
func (w Wedge) exit(way geom.Vec2, radius float32) geom.Vec2 {
	// Compare how far it is to the two sides that it heads for, with one division.
	stepX, stepY := geom.Abs(way.X), geom.Abs(way.Y)
	gapX := geom.Abs(withSign(radius, way.X) - w.Apex.X)
	gapY := geom.Abs(withSign(radius, way.Y) - w.Apex.Y)
	if gapX*stepY < gapY*stepX {
		return w.Apex.Add(way.Scale(gapX / stepX))
	}
	return w.Apex.Add(way.Scale(gapY / stepY))
}

// withSign returns a positive number with the sign of another.
func withSign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) | math.Float32bits(sign)&(1<<31))
}
