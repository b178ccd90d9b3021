package typeset

import (
	"image"
	stddraw "image/draw"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"github.com/shoal/shoal/internal/pixelfont"
)

// rasterizer paints one glyph at a time, and reuses its buffers.
type rasterizer struct {
	path     []opentype.Segment // in pixels, with y down
	filler   vector.Rasterizer
	coverage image.Alpha
	ink      image.RGBA
}

// paint returns the picture of a glyph, with the pen at (0, 0) and a clear pixel
// all round for smooth scaling. It returns nil if there is nothing to see.
func (r *rasterizer) paint(c GlyphSpec) *image.RGBA {
	r.trace(c)
	box := r.bounds()
	if box.Empty() {
		return nil
	}
	box = box.Inset(-1 - int(math.Ceil(float64(c.Outline))))
	if max(box.Dx(), box.Dy()) > pageSide {
		box.Max = image.Pt(min(box.Max.X, box.Min.X+pageSide), min(box.Max.Y, box.Min.Y+pageSide))
	}
	r.fill(box)

	// Turn coverage into premultiplied white.
	n := box.Dx() * box.Dy()
	r.ink = image.RGBA{Pix: slices.Grow(r.ink.Pix[:0], 4*n)[:4*n], Stride: 4 * box.Dx(), Rect: box}
	for i, a := range r.coverage.Pix {
		if c.Outline > 0 && a < 255 {
			a = r.dilated(i%box.Dx(), i/box.Dx(), c.Outline)
		}
		// Blending is not gamma-corrected, which makes thin strokes look faint.
		a += uint8(int(a) * int(255-a) / 640)
		copy(r.ink.Pix[4*i:], []byte{a, a, a, a})
	}
	return &r.ink
}

// trace sets the path to the outline of the glyph. A damaged glyph has none.
func (r *rasterizer) trace(c GlyphSpec) {
	r.path = r.path[:0]
	defer func() { _ = recover() }()
	if c.Face.dots != nil {
		dots, _ := c.Face.dots(rune(c.ID))
		r.addDots(dots)
	} else if outline, ok := c.Face.outlines.GlyphDataOutline(font.GID(c.ID)); ok {
		r.path = append(r.path, outline.Segments...)
	}
	// From font units with y up to pixels with y down.
	scale := float64(c.Size) / math.Round(1/float64(c.Face.unit))
	for i := range r.path {
		for j, p := range r.path[i].Args {
			r.path[i].Args[j] = opentype.SegmentPoint{X: float32(float64(p.X)*scale) + c.Shift, Y: float32(-float64(p.Y) * scale)}
		}
	}
}

func (r *rasterizer) addDots(g pixelfont.Glyph) {
	for y, row := range g.Rows {
		for x := range int(g.Width) {
			if row>>x&1 != 0 {
				r.addSquare(x, y-pixelfont.Em)
			}
		}
	}
}

// addSquare adds a pixel of the pixel font, in font units, where y points up.
func (r *rasterizer) addSquare(x, y int) {
	op := opentype.SegmentOpMoveTo
	for _, corner := range [...]image.Point{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}} {
		r.path = append(r.path, opentype.Segment{Op: op, Args: [3]opentype.SegmentPoint{{X: float32(corner.X), Y: -float32(corner.Y)}}})
		op = opentype.SegmentOpLineTo
	}
}

func (r *rasterizer) bounds() (box image.Rectangle) {
	for i := range r.path {
		for _, p := range r.path[i].ArgsSlice() {
			if !(max(p.X, -p.X, p.Y, -p.Y) < 16*MaxSize) {
				return image.Rectangle{}
			}
			x, y := int(math.Floor(float64(p.X))), int(math.Floor(float64(p.Y)))
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}

// fill sets the coverage to the inside of the path, within box.
func (r *rasterizer) fill(box image.Rectangle) {
	f := &r.filler
	corner := vec(box.Min)
	f.Reset(box.Dx(), box.Dy())
	f.DrawOp = stddraw.Src
	for _, s := range r.path {
		p := s.Args
		for i := range p {
			p[i].X, p[i].Y = p[i].X-corner.X, p[i].Y-corner.Y
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			f.ClosePath()
			f.MoveTo(p[0].X, p[0].Y)
		case opentype.SegmentOpLineTo:
			f.LineTo(p[0].X, p[0].Y)
		case opentype.SegmentOpQuadTo:
			f.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
		case opentype.SegmentOpCubeTo:
			f.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
		}
	}
	f.ClosePath()
	n := box.Dx() * box.Dy()
	r.coverage = image.Alpha{Pix: slices.Grow(r.coverage.Pix[:0], n)[:n], Stride: box.Dx(), Rect: f.Bounds()}
	f.Draw(&r.coverage, f.Bounds(), image.Opaque, image.Point{})
}

// dilated returns the coverage of a pixel once the glyph has grown by radius.
// A pixel's coverage stands for how far the glyph's edge reaches into it.
func (r *rasterizer) dilated(x, y int, radius float32) uint8 {
	reach := int(radius) + 1
	near := image.Rect(x-reach, y-reach, x+reach+1, y+reach+1).Intersect(r.coverage.Rect)
	var best float32
	for v := near.Min.Y; v < near.Max.Y && best < 255; v++ {
		for u := near.Min.X; u < near.Max.X; u++ {
			if a := float32(r.coverage.Pix[v*r.coverage.Stride+u]); a > 0 {
				distance := float32(math.Sqrt(float64((u-x)*(u-x) + (v-y)*(v-y))))
				best = max(best, min(a+255*(radius-distance), 4*a))
			}
		}
	}
	return uint8(min(best, 255))
}
