package draw

import (
	"image"
	"math"

	"github.com/shoal/shoal/geom"
)

// rasterizer paints shapes into one band. Every value is worked out from a pixel's
// own row, and each product is rounded before it is added, so the result
// depends on neither the bands nor the CPU.
type rasterizer struct {
	pix    []byte
	stride int
	target *Image
	clip   image.Rectangle // within the band

	// The shape being painted covers rows top to bottom, and in row y the pixels
	// between ends[0][y%bandRows] and ends[1][y%bandRows], in either order.
	top, bottom int
	ends        [2][bandRows]int32
	sampler     sampler
}

// corners returns q's corners on its target, in order round it. Each is found
// before the transform, so that neighbouring tiles get the same bits.
func (q *Quad) corners(t *geom.Transform, out *[4]geom.Vec2) {
	right := q.Pos.Add(q.Right)
	out[0] = t.Point(q.Pos)
	out[1] = t.Point(right)
	out[2] = t.Point(right.Add(q.Down))
	out[3] = t.Point(q.Pos.Add(q.Down))
}

// corners gives a triangle as a quad whose last two corners are one.
func (tri *Triangle) corners(t *geom.Transform, out *[4]geom.Vec2) {
	for i := range tri.Corners {
		out[i] = t.Point(tri.Corners[i].Pos)
	}
	out[3] = out[2]
}

// clampedRange returns the minimum and maximum of four finite numbers, held between lo
// and hi, which are not negative. The bits of such floats sort as the floats do,
// and those of negative floats sort below them.
func clampedRange(a, b, c, d, lo, hi float32) (minimum, maximum float32) {
	bits := func(x float32) int32 { return int32(math.Float32bits(x)) }
	minimum = math.Float32frombits(uint32(max(min(bits(a), bits(b), bits(c), bits(d)), bits(lo))))
	maximum = math.Float32frombits(uint32(min(max(bits(a), bits(b), bits(c), bits(d)), bits(hi))))
	return minimum, maximum
}

// firstCentre returns the first pixel from lo to hi whose centre is not before x.
func firstCentre(x float64, lo, hi int) int {
	// Truncating x + justUnderHalf is ceil(x - 0.5), with a millionth of a pixel to spare
	// for the rounding in an edge that passes through a centre.
	const justUnderHalf = 0.5 - 1.0/(1<<20)
	if !(x > -maxCoordinate) {
		return lo
	}
	if x > maxCoordinate {
		return hi
	}
	return min(max(int(x+justUnderHalf), lo), hi)
}

// scan finds the pixels of a convex shape, and reports whether there are any.
// An edge is always walked downwards, so shapes that share it agree on it.
func (r *rasterizer) scan(p *[4]geom.Vec2) bool {
	// Find the first row at or below each corner.
	var rows [4]int
	for i := range p {
		rows[i] = firstCentre(float64(p[i].Y), r.clip.Min.Y, r.clip.Max.Y)
	}
	r.top = min(rows[0], rows[1], rows[2], rows[3])
	r.bottom = max(rows[0], rows[1], rows[2], rows[3])

	// Going round a convex shape, the edges that lead down bound one side of each
	// row, and those that lead up bound the other.
	for i := range p {
		upper, lower := i, (i+1)&3
		side := 0
		if rows[upper] == rows[lower] {
			continue
		}
		if rows[upper] > rows[lower] {
			upper, lower = lower, upper
			side = 1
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
func (r *rasterizer) row(y int) (pix []byte, x int) {
	a, b := int(r.ends[0][uint(y)%bandRows]), int(r.ends[1][uint(y)%bandRows])
	x = min(a, b)
	return r.pix[y*r.stride+4*x : y*r.stride+4*max(a, b)], x
}

func (r *rasterizer) clear(c Color) {
	p := premultiply(c)
	for y := r.clip.Min.Y; y < r.clip.Max.Y; y++ {
		fill(r.pix[y*r.stride+4*r.clip.Min.X:y*r.stride+4*r.clip.Max.X], p)
	}
}

func (r *rasterizer) quad(q *Quad, t *geom.Transform) {
	if q.Filter == Mipmap {
		reduced := q.Reduced(*t)
		q = &reduced
	}
	var p [4]geom.Vec2
	q.corners(t, &p)
	if uint8(q.Tint) == 0 {
		return
	}
	covers := r.scan(&p)
	if !covers {
		return
	}
	if q.Image == nil {
		r.solid(q.Tint, q.Blend)
		return
	}
	src := q.Src
	if src == (geom.Rect{}) {
		src = q.Image.Bounds()
	}
	f, ok := basisOf(p[0], p[1], p[3])
	if !ok || q.Image == r.target {
		return
	}
	hasTexels := r.sampler.load(q.Image, src, q.Filter)
	if hasTexels {
		r.sampler.tint = premultiply(q.Tint)
		r.sampler.blend = q.Blend
		u := f.gradient(src.Min.X, src.Max.X, src.Min.X)
		v := f.gradient(src.Min.Y, src.Min.Y, src.Max.Y)
		r.textured(&f, u, v)
	}
}

func (r *rasterizer) triangle(tri *Triangle, t *geom.Transform) {
	if tri.Filter == Mipmap {
		reduced := tri.Reduced(*t)
		tri = &reduced
	}
	var p [4]geom.Vec2
	tri.corners(t, &p)
	covers := r.scan(&p)
	if !covers {
		return
	}
	a, b, c := &tri.Corners[0], &tri.Corners[1], &tri.Corners[2]
	uniform := a.Tint == b.Tint && a.Tint == c.Tint
	if uniform && tri.Image == nil {
		r.solid(a.Tint, tri.Blend)
		return
	}
	f, ok := basisOf(p[0], p[1], p[2])
	if ok && tri.Image != nil {
		ok = tri.Image != r.target && r.sampler.load(tri.Image, tri.Image.Bounds(), tri.Filter)
	}
	if !ok {
		return
	}
	r.sampler.tint = premultiply(a.Tint)
	r.sampler.blend = tri.Blend
	u := f.gradient(a.Src.X, b.Src.X, c.Src.X)
	v := f.gradient(a.Src.Y, b.Src.Y, c.Src.Y)
	if uniform {
		r.textured(&f, u, v)
	} else {
		r.shaded(tri, &f, u, v)
	}
}

func (r *rasterizer) solid(c Color, blend Blend) {
	p := premultiply(c)
	for y := r.top; y < r.bottom; y++ {
		row, _ := r.row(y)
		solidSpan(row, p, blend)
	}
}

func (r *rasterizer) textured(f *shapeBasis, u, v gradient) {
	b := &r.sampler
	b.du, b.dv = toFixed(u.dx), toFixed(v.dx)
	for y := r.top; y < r.bottom; y++ {
		row, x := r.row(y)
		dx, dy := float64(x)-f.x, float64(y)-f.y
		b.span(row, u.at(dx, dy), v.at(dx, dy))
	}
}

// shaded paints a triangle whose corners differ in tint.
func (r *rasterizer) shaded(tri *Triangle, f *shapeBasis, u, v gradient) {
	// Each premultiplied channel is a gradient of its own.
	var tints [4]gradient
	var steps [4]fixed
	for i := range tints {
		channel := func(corner int) float32 { return float32(uint8(premultiply(tri.Corners[corner].Tint) >> (8 * i))) }
		tints[i] = f.gradient(channel(0), channel(1), channel(2))
		steps[i] = toFixed(tints[i].dx)
	}
	b := &r.sampler
	b.du, b.dv = toFixed(u.dx), toFixed(v.dx)
	for y := r.top; y < r.bottom; y++ {
		row, x := r.row(y)
		dx, dy := float64(x)-f.x, float64(y)-f.y
		var start [4]fixed
		for i := range start {
			start[i] = tints[i].at(dx, dy) + fixedOne/2 // so that truncation rounds
		}
		b.shadedSpan(row, tri.Image != nil, u.at(dx, dy), v.at(dx, dy), start, steps)
	}
}
