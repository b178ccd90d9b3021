package shadow

import "github.com/shoal/shoal/geom"

// Wedge is the space between two rays from one point, measured from the light.
type Wedge struct {
	Apex geom.Vec2
	// Dark and Bright are unit vectors, less than a half turn apart. In a penumbra, the light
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
	distance := corner.Len()
	if !(distance > 0 && distance < radius) {
		return dst
	}
	dark := corner.Scale(1 / distance)
	bright := dark.Add(geom.XY(-dark.Y, dark.X).Scale(turn * min(source/distance, widest)))
	if wall.Cross(bright)*turn <= 0 {
		return dst
	}
	return append(dst, Wedge{corner, dark, bright.Unit()})
}

// AppendRim appends where a wedge meets the square round a radius: the end of Dark, any
// corners of the square, and the end of Bright. With the apex they make a convex polygon.
func (w Wedge) AppendRim(dst []geom.Vec2, radius float32) []geom.Vec2 {
	dst = append(dst, w.exit(w.Dark, radius))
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
	return append(dst, w.exit(w.Bright, radius))
}

// exit returns where a ray from the apex leaves the square.
func (w Wedge) exit(way geom.Vec2, radius float32) geom.Vec2 {
	reach := func(from, step float32) float32 {
		if step < 0 {
			return (radius + from) / -step
		}
		return (radius - from) / geom.Abs(step)
	}
	return w.Apex.Add(way.Scale(min(reach(w.Apex.X, way.X), reach(w.Apex.Y, way.Y))))
}
