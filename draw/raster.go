package draw

import (
	"image"
	"math"

	"github.com/shoal/shoal/geom"
)

// raster paints shapes into one band. Every value is worked out from a pixel's
// own row, and each product is rounded before it is added, so the result
// depends on neither the bands nor the CPU.
type raster struct {
	pix    []byte
	stride int
	target *Image
	clip   image.Rectangle // within the band

	// The shape being painted covers rows top to bottom, and in row y the pixels
	// between ends[0][y%bandRows] and ends[1][y%bandRows], in either order.
	top, bottom int
	ends        [2][bandRows]int32
	brush       brush
}

// corners returns q's corners on its target, in order round it. Each is found
// before the transform, so that neighbouring tiles get the same bits.
func (q *Quad) corners(t *geom.Transform, out *[4]geom.Vec2) {
	right := q.Pos.Add(q.Right)
	out[0], out[1] = t.Point(q.Pos), t.Point(right)
	out[2], out[3] = t.Point(right.Add(q.Down)), t.Point(q.Pos.Add(q.Down))
}

// corners gives a triangle as a quad whose last two corners are one.
func (tri *Triangle) corners(t *geom.Transform, out *[4]geom.Vec2) {
	for i := range tri.Corners {
		out[i] = t.Point(tri.Corners[i].Pos)
	}
	out[3] = out[2]
}

// span4 returns the least and greatest of four finite numbers, held between lo
// and hi, which are not negative. The bits of such floats sort as the floats do,
// and those of negative floats sort below them.
func span4(a, b, c, d, lo, hi float32) (least, greatest float32) {
	bits := func(x float32) int32 { return int32(math.Float32bits(x)) }
	least = math.Float32frombits(uint32(max(min(bits(a), bits(b), bits(c), bits(d)), bits(lo))))
	greatest = math.Float32frombits(uint32(min(max(bits(a), bits(b), bits(c), bits(d)), bits(hi))))
	return least, greatest
}

// firstCentre returns the first pixel from lo to hi whose centre is not before x.
func firstCentre(x float64, lo, hi int) int {
	const justUnderHalf = 0.5 - 1.0/(1<<20)
	if !(x > -farthest) {
		return lo
	}
	if x > farthest {
		return hi
	}
	return min(max(int(x+justUnderHalf), lo), hi)
}

// scan finds the pixels of a convex shape, and reports whether there are any.
// An edge is always walked downwards, so shapes that share it agree on it.
func (r *raster) scan(p *[4]geom.Vec2) bool {
	var rows [4]int
	for i := range p {
		rows[i] = firstCentre(float64(p[i].Y), r.clip.Min.Y, r.clip.Max.Y)
	}
	r.top, r.bottom = min(rows[0], rows[1], rows[2], rows[3]), max(rows[0], rows[1], rows[2], rows[3])
	for i := range p {
		upper, lower, side := i, (i+1)&3, 0
		if rows[upper] == rows[lower] {
			continue
		}
		if rows[upper] > rows[lower] {
			upper, lower, side = lower, upper, 1
		}
		x0, y0 := float64(p[upper].X), float64(p[upper].Y)
		slope := (float64(p[lower].X) - x0) / (float64(p[lower].Y) - y0)
		ends := &r.ends[side]
		for y := rows[upper]; y < rows[lower]; y++ {
			x := x0 + float64((float64(y)+0.5-y0)*slope)
			ends[uint(y)%bandRows] = int32(firstCentre(x, r.clip.Min.X, r.clip.Max.X))
		}
	}
	return r.top < r.bottom
}

// row returns the pixels of the scanned shape in row y, and the first one's x.
func (r *raster) row(y int) (pix []byte, x int) {
	a, b := int(r.ends[0][uint(y)%bandRows]), int(r.ends[1][uint(y)%bandRows])
	x = min(a, b)
	return r.pix[y*r.stride+4*x : y*r.stride+4*max(a, b)], x
}

// frame maps pixels to a shape's own coordinates, in which one corner is (0, 0)
// and two others are (1, 0) and (0, 1).
type frame struct {
	x, y           float64 // the first corner, less half a pixel
	sx, sy, tx, ty float64
}

func frameOf(origin, s, t geom.Vec2) (f frame, ok bool) {
	x, y := float64(origin.X), float64(origin.Y)
	ax, ay, bx, by := float64(s.X)-x, float64(s.Y)-y, float64(t.X)-x, float64(t.Y)-y
	area := float64(ax*by) - float64(ay*bx)
	k := 1 / area
	return frame{x - 0.5, y - 0.5, by * k, -bx * k, -ay * k, ax * k}, area != 0
}

// ramp is a value that changes evenly across a shape.
type ramp struct{ origin, dx, dy float64 }

// ramp returns the ramp with the given values at the frame's three corners.
func (f *frame) ramp(origin, s, t float32) ramp {
	ds, dt := float64(s)-float64(origin), float64(t)-float64(origin)
	return ramp{float64(origin), float64(ds*f.sx) + float64(dt*f.tx), float64(ds*f.sy) + float64(dt*f.ty)}
}

// at returns the value at an offset from the frame's first corner.
func (g *ramp) at(dx, dy float64) fixed {
	return toFixed(g.origin + float64(g.dx*dx) + float64(g.dy*dy))
}

// fixed is a number with 32 bits of fraction.
type fixed int64

const fixedOne = 1 << 32

func toFixed(x float64) fixed {
	if !(math.Abs(x) < farthest) {
		return 0
	}
	return fixed(x * fixedOne)
}

func (r *raster) clear(c Color) {
	p := premultiply(c)
	for y := r.clip.Min.Y; y < r.clip.Max.Y; y++ {
		fill(r.pix[y*r.stride+4*r.clip.Min.X:y*r.stride+4*r.clip.Max.X], p)
	}
}

func (r *raster) quad(q *Quad, t *geom.Transform) {
	var p [4]geom.Vec2
	q.corners(t, &p)
	if uint8(q.Tint) == 0 || !r.scan(&p) {
		return
	}
	if q.Image == nil {
		r.plain(q.Tint, q.Blend)
		return
	}
	src := q.Src
	if src == (geom.Rect{}) {
		src = q.Image.Bounds()
	}
	f, ok := frameOf(p[0], p[1], p[3])
	if ok && q.Image != r.target && r.brush.load(q.Image, src, q.Filter) {
		r.brush.tint, r.brush.blend = premultiply(q.Tint), q.Blend
		r.textured(&f, f.ramp(src.Min.X, src.Max.X, src.Min.X), f.ramp(src.Min.Y, src.Min.Y, src.Max.Y))
	}
}

func (r *raster) triangle(tri *Triangle, t *geom.Transform) {
	var p [4]geom.Vec2
	tri.corners(t, &p)
	if !r.scan(&p) {
		return
	}
	a, b, c := &tri.Corners[0], &tri.Corners[1], &tri.Corners[2]
	even := a.Tint == b.Tint && a.Tint == c.Tint
	if even && tri.Image == nil {
		r.plain(a.Tint, tri.Blend)
		return
	}
	f, ok := frameOf(p[0], p[1], p[2])
	if !ok || tri.Image != nil && (tri.Image == r.target || !r.brush.load(tri.Image, tri.Image.Bounds(), tri.Filter)) {
		return
	}
	r.brush.tint, r.brush.blend = premultiply(a.Tint), tri.Blend
	u, v := f.ramp(a.Src.X, b.Src.X, c.Src.X), f.ramp(a.Src.Y, b.Src.Y, c.Src.Y)
	if even {
		r.textured(&f, u, v)
	} else {
		r.shaded(tri, &f, u, v)
	}
}

func (r *raster) plain(c Color, blend Blend) {
	p := premultiply(c)
	for y := r.top; y < r.bottom; y++ {
		row, _ := r.row(y)
		plainSpan(row, p, blend)
	}
}

func (r *raster) textured(f *frame, u, v ramp) {
	b := &r.brush
	b.du, b.dv = toFixed(u.dx), toFixed(v.dx)
	for y := r.top; y < r.bottom; y++ {
		row, x := r.row(y)
		dx, dy := float64(x)-f.x, float64(y)-f.y
		b.span(row, u.at(dx, dy), v.at(dx, dy))
	}
}

// shaded paints a triangle whose corners differ in tint.
func (r *raster) shaded(tri *Triangle, f *frame, u, v ramp) {
	var tints [4]ramp
	var steps [4]fixed
	for i := range tints {
		channel := func(corner int) float32 { return float32(uint8(premultiply(tri.Corners[corner].Tint) >> (8 * i))) }
		tints[i] = f.ramp(channel(0), channel(1), channel(2))
		steps[i] = toFixed(tints[i].dx)
	}
	b := &r.brush
	b.du, b.dv = toFixed(u.dx), toFixed(v.dx)
	for y := r.top; y < r.bottom; y++ {
		row, x := r.row(y)
		dx, dy := float64(x)-f.x, float64(y)-f.y
		var start [4]fixed
		for i := range start {
			start[i] = tints[i].at(dx, dy) + fixedOne/2
		}
		b.shadedSpan(row, tri.Image != nil, u.at(dx, dy), v.at(dx, dy), start, steps)
	}
}
