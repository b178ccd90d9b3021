package draw

import (
	"image"

	"github.com/shoal/shoal/draw/internal/kage"
	"github.com/shoal/shoal/geom"
)

// shading paints shapes with materials, in one band. The rows of a shape are queued until
// they fill the machine, so a small sprite runs its shader once or twice, and not for each row.
type shading struct {
	machine kage.Machine
	shape   kage.Shape
	rows    [][]byte // the pixels that are queued

	// The last program, which spares the shader's lock.
	shader   *Shader
	sampling Sampling
	program  *kage.Program
}

// corner is what a shader is told at one corner of a shape.
type corner struct {
	pos, src geom.Vec2
	tint     Color
}

// paintPart draws those shapes of a part that reach a band.
func (s *shading) paintPart(r *rasterizer, p *part, ranges []bandRange, band int, size image.Point) {
	s.shape.Target = [2]float32{float32(size.X), float32(size.Y)}
	for i, img := range p.Material.Images {
		s.shape.Images[i+1] = kage.Image{}
		if img != nil && img != p.Target {
			s.shape.Images[i+1] = readable(img, img.pixels.Rect.Intersect(image.Rect(0, 0, MaxTargetSide, MaxTargetSide)))
		}
	}
	for i, reach := range ranges {
		if int32(band) < reach.from || int32(band) >= reach.to {
			continue
		}
		v := p.ValuesOf(i)
		s.shape.Values = [4]float32{v.X, v.Y, v.Z, v.W}
		if p.Quads != nil {
			s.quad(r, &p.Batch, p.Quads[i])
		} else {
			s.triangle(r, &p.Batch, &p.Triangles[i])
		}
	}
	s.machine.End()
	clear(s.shape.Images[:])
}

func readable(img *Image, area image.Rectangle) kage.Image {
	out := kage.Image{Area: [4]float32{float32(area.Min.X), float32(area.Min.Y), float32(area.Dx()), float32(area.Dy())}}
	if img != nil {
		out.Pix = img.pixels.Pix
		out.Width = img.pixels.Rect.Max.X
	}
	return out
}

func (s *shading) quad(r *rasterizer, b *Batch, plain Quad) {
	q, area := b.Material.Place(plain)
	var p [4]geom.Vec2
	q.corners(&b.Transform, &p)
	if !r.scan(&p) {
		return
	}
	src := q.Src.Move(rectOf(area).Min.Scale(-1))
	corners := [3]corner{
		{p[0], src.Min, q.Tint},
		{p[1], geom.XY(src.Max.X, src.Min.Y), q.Tint},
		{p[3], geom.XY(src.Min.X, src.Max.Y), q.Tint},
	}
	if s.begin(b, &corners, q.Image, area, q.Filter) {
		s.paint(r, q.Blend)
	}
}

func (s *shading) triangle(r *rasterizer, b *Batch, tri *Triangle) {
	var p [4]geom.Vec2
	tri.corners(&b.Transform, &p)
	if !r.scan(&p) {
		return
	}
	var corners [3]corner
	for i, v := range tri.Corners {
		corners[i] = corner{p[i], v.Src, v.Tint}
	}
	area := image.Rect(0, 0, 1, 1)
	if tri.Image != nil {
		area = tri.Image.pixels.Rect
	}
	if s.begin(b, &corners, tri.Image, area, tri.Filter) {
		s.paint(r, tri.Blend)
	}
}

// begin tells the machine of a shape, and reports whether there is anything to draw.
func (s *shading) begin(b *Batch, c *[3]corner, img *Image, area image.Rectangle, filter Filter) bool {
	basis, ok := basisOf(c[0].pos, c[1].pos, c[2].pos)
	if !ok || area.Empty() || img != nil && img == b.Target {
		return false
	}

	// The source and each channel of the tint change evenly across the shape.
	shape := &s.shape
	shape.Anchor = [2]float32{c[0].pos.X, c[0].pos.Y}
	shape.Facing = c[1].pos.Sub(c[0].pos).Cross(c[2].pos.Sub(c[0].pos))
	shape.Images[0] = readable(img, area)
	u := basis.gradient(c[0].src.X, c[1].src.X, c[2].src.X)
	v := basis.gradient(c[0].src.Y, c[1].src.Y, c[2].src.Y)
	shape.Src = [3][2]float32{{float32(u.origin), float32(v.origin)}, {float32(u.dx), float32(v.dx)}, {float32(u.dy), float32(v.dy)}}
	tints := [3][4]float32{c[0].tint.premultiplied(), c[1].tint.premultiplied(), c[2].tint.premultiplied()}
	for i := range 4 {
		g := basis.gradient(tints[0][i], tints[1][i], tints[2][i])
		shape.Tint[0][i] = float32(g.origin)
		shape.Tint[1][i] = float32(g.dx)
		shape.Tint[2][i] = float32(g.dy)
	}

	m := b.Material
	sampling := Sampling{Blank: img == nil, Smooth: img != nil && filter != Nearest, SmoothExtras: m.Filter != Nearest}
	if m.shader != s.shader || sampling != s.sampling {
		s.shader = m.shader
		s.sampling = sampling
		s.program = m.shader.compiled.Program(sampling)
	}
	s.machine.Begin(s.program, m.uniforms, shape)
	return true
}

// premultiplied returns the channels as a shader has them, from 0 to 1.
func (c Color) premultiplied() [4]float32 {
	r, g, b, a := c.Channels()
	alpha := float32(a) / 255
	return [4]float32{float32(r) / 255 * alpha, float32(g) / 255 * alpha, float32(b) / 255 * alpha, alpha}
}

// paint shades the scanned shape.
func (s *shading) paint(r *rasterizer, blend Blend) {
	for y := r.top; y < r.bottom; y++ {
		row, x := r.row(y)
		for len(row) > 0 {
			n := s.machine.Queue(x, y, len(row)/4)
			s.rows = append(s.rows, row[:4*n])
			row = row[4*n:]
			x += n
			if len(row) > 0 {
				s.flush(blend)
			}
		}
	}
	s.flush(blend)
}

// flush shades the queued pixels, and blends them.
func (s *shading) flush(blend Blend) {
	colors := s.machine.Run()
	for _, row := range s.rows {
		for i, c := range colors[:len(row)/4] {
			at := row[4*i : 4*i+4]
			switch p := pixel(c); {
			case p >= 0xff<<24 && blend == Alpha:
				store(at, p)
			case p != 0:
				store(at, p.blendOnto(load(at), blend))
			}
		}
		colors = colors[len(row)/4:]
	}
	clear(s.rows)
	s.rows = s.rows[:0]
}
