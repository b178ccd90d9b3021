package draw

import (
	"image"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/jobs"
)

// bandRows is the height of the strips that workers paint. A strip of a wide
// screen fits in a core's own cache.
const bandRows = 64

// binShapes is how many shapes a worker sorts into bands at a time.
const binShapes = 4096

// Software paints lists on the CPU. It gives the same pixels on every machine
// and with any number of workers. Its zero value paints on one thread. One
// goroutine may use it at a time; it allocates nothing once it has grown.
type Software struct {
	// Jobs shares out the work, if it is not nil.
	Jobs *jobs.Pool

	// A pass is the batches that follow each other on one target. Its shapes are
	// binned into bands, and then each band paints, in order, those that reach it.
	dst      *image.RGBA
	pass     []part
	ranges   []bandRange
	shadings []shading // by band, once a material has been met

	binJob, paintJob func(int)
}

// part is a piece of a batch, and where its shapes start in Software.ranges.
type part struct {
	Batch
	first int
}

// bandRange is the bands from one up to, but not including, another.
type bandRange struct{ from, to int32 }

// Render paints the list over what dst holds. The list's pixel (0, 0) is the
// top left corner of dst.
func (s *Software) Render(dst *image.RGBA, l *List) {
	if s.paintJob == nil {
		s.binJob = s.bin
		s.paintJob = s.paint
	}
	var target *Image
	for b := range l.Batches() {
		if b.Target != target {
			s.flush()
			target = b.Target
		}
		s.dst = dst
		if target != nil {
			s.dst = target.Pixels()
		}
		b.Clip = b.Clip.Intersect(image.Rectangle{Max: s.dst.Rect.Size()})
		if !b.Clip.Empty() {
			s.add(b)
		}
	}
	s.flush()
	s.dst = nil
}

// add appends a batch to the pass, in parts of at most binShapes quads.
func (s *Software) add(b Batch) {
	for len(b.Quads) > binShapes {
		head := b
		head.Quads = b.Quads[:binShapes]
		b.Quads = b.Quads[binShapes:]
		if b.QuadValues != nil {
			b.QuadValues = b.QuadValues[binShapes:]
		}
		s.add(head)
	}
	for b.Material != nil && len(s.shadings) < s.bands() {
		s.shadings = append(s.shadings, shading{})
	}
	s.pass = append(s.pass, part{b, len(s.ranges)})
	n := len(b.Quads) + len(b.Triangles)
	s.ranges = slices.Grow(s.ranges, n)[:len(s.ranges)+n]
}

func (s *Software) bands() int { return (s.dst.Rect.Dy() + bandRows - 1) / bandRows }

// flush paints the pass.
func (s *Software) flush() {
	if len(s.pass) == 0 {
		return
	}
	s.Jobs.Run(len(s.pass), s.binJob)
	s.Jobs.Run(s.bands(), s.paintJob)
	clear(s.pass)
	s.pass = s.pass[:0]
	s.ranges = s.ranges[:0]
}

// bin finds the bands that each shape of one part reaches.
func (s *Software) bin(index int) {
	p := &s.pass[index]
	ranges := s.ranges[p.first:]
	clip := rectOf(p.Clip)
	var points [4]geom.Vec2
	for i := range p.Quads {
		if p.Material == nil {
			p.Quads[i].corners(&p.Transform, &points)
		} else {
			placed, _ := p.Material.Place(p.Quads[i])
			placed.corners(&p.Transform, &points)
		}
		ranges[i] = bandRangeOf(&points, &clip)
	}
	for i := range p.Triangles {
		p.Triangles[i].corners(&p.Transform, &points)
		ranges[i] = bandRangeOf(&points, &clip)
	}
}

func bandRangeOf(p *[4]geom.Vec2, clip *geom.Rect) bandRange {
	if sum := p[0].X + p[0].Y + p[1].X + p[1].Y + p[2].X + p[2].Y + p[3].X + p[3].Y; sum-sum != 0 {
		return bandRange{} // NaN or infinite
	}
	left, right := clampedRange(p[0].X, p[1].X, p[2].X, p[3].X, clip.Min.X, clip.Max.X)
	top, bottom := clampedRange(p[0].Y, p[1].Y, p[2].Y, p[3].Y, clip.Min.Y, clip.Max.Y)
	if left >= right || top >= bottom {
		return bandRange{}
	}
	return bandRange{int32(top) / bandRows, int32(bottom)/bandRows + 1}
}

// paint draws one band of the pass.
func (s *Software) paint(band int) {
	rows := image.Rect(0, band*bandRows, maxCoordinate, (band+1)*bandRows)
	r := rasterizer{pix: s.dst.Pix, stride: s.dst.Stride, sampler: sampler{useAVX2: cpu.AVX2()}}
	for i := range s.pass {
		p := &s.pass[i]
		r.clip = p.Clip.Intersect(rows)
		if r.clip.Empty() {
			continue
		}
		if p.Clear {
			r.clear(p.Color)
		}
		r.target = p.Target
		ranges := s.ranges[p.first:][:len(p.Quads)+len(p.Triangles)]
		if p.Material != nil {
			s.shadings[band].paintPart(&r, p, ranges, band, s.dst.Rect.Size())
			continue
		}
		for j, e := range ranges {
			switch {
			case uint32(int32(band)-e.from) >= uint32(e.to-e.from):
				// The shape does not reach this band.
			case p.Quads != nil:
				r.quad(&p.Quads[j], &p.Transform)
			default:
				r.triangle(&p.Triangles[j], &p.Transform)
			}
		}
	}
}
