package render

import (
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/typeset"
)

// glyphPen draws glyph bitmaps of one size on a list.
type glyphPen struct {
	list      *draw.List
	atlas     *typeset.Atlas
	size      float32   // of the em, in the list's coordinates
	origin    geom.Vec2 // the corner of a pixel, in the list's coordinates
	texel     float32   // the side of a bitmap's pixel, in the list's coordinates
	em        float32   // in pixels of a bitmap
	outline   float32   // likewise
	aligned   bool      // a bitmap's pixels map one to one on the target's
	slant     float32   // how far a glyph leans to the right for each unit of its height
	subpixels float32   // the number of places within a pixel at which a glyph can start
}

// newGlyphPen returns a pen for text of a size under the list's transform. It reports
// false if that is too small to see, or absurdly large.
func newGlyphPen(l *draw.List, atlas *typeset.Atlas, size float32) (glyphPen, bool) {
	pixel := l.Pixel()
	em := size / pixel
	if !(em >= 0.5 && em < 1e6) {
		return glyphPen{}, false
	}

	// Round the size to seven significant bits, which are enough for the eye, and
	// spare the atlas in a zoom.
	const dropped = 1<<17 - 1
	roundedEm := math.Float32frombits((math.Float32bits(em) + dropped/2) &^ dropped)
	p := glyphPen{list: l, atlas: atlas, size: size, texel: pixel, subpixels: 1}
	p.em = min(roundedEm, typeset.MaxSize)

	// Text that is rotated, stretched or too large is scaled from its bitmaps. A stretch
	// of a thousandth is let pass: it is a quarter of a pixel across the largest glyph.
	t := l.Current()
	p.aligned = em <= typeset.MaxSize && t.X.Y == 0 && t.Y.X == 0 && geom.Abs(t.X.X-t.Y.Y) < t.X.X*1e-3
	if !p.aligned {
		p.texel = size / p.em
		return p, true
	}

	// The rest lies on the target's pixels. Small letters would be unevenly spaced on
	// whole ones, so they get a bitmap for each quarter of a pixel.
	p.origin = t.Origin.Scale(-pixel)
	if em < 40 {
		p.subpixels = 4
	}
	return p, true
}

// snap rounds a distance to whole pixels.
func (p *glyphPen) snap(d geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: geom.Floor(d.X/p.texel + 0.5), Y: geom.Floor(d.Y/p.texel + 0.5)}.Scale(p.texel)
}

// drawGlyph draws a glyph at an offset from the start of its line's baseline.
func (p *glyphPen) drawGlyph(face *typeset.Face, id uint32, start, offset geom.Vec2, tint draw.Color) {
	if face.IsBMFont() {
		bitmap, unit := face.Prerendered(id)
		p.drawPrerendered(&bitmap, unit*p.size, start, offset, tint)
		return
	}
	spec := typeset.GlyphSpec{Face: face, ID: id, Size: p.em, Outline: p.outline}
	filter := draw.Smooth
	if p.aligned {
		// The quad goes on a whole pixel, and the fraction is drawn into the bitmap.
		subpixels := p.subpixels
		if !face.Scalable() {
			subpixels = 1 // the pixel font is sharpest on whole pixels
		}
		x := float32(geom.Floor(float32(offset.X/p.texel*subpixels)+0.5) / subpixels)
		spec.Shift = x - geom.Floor(x)
		filter = draw.Nearest
		offset = geom.Vec2{X: geom.Floor(x), Y: geom.Floor(offset.Y/p.texel + 0.5)}.Scale(p.texel)
	}
	p.drawBitmap(p.atlas.Bitmap(spec), p.texel, start.Add(offset), tint, filter)
}

// drawPrerendered draws a glyph of a BMFont, whose pixels have the given side. Its outline is
// copies of it all round.
func (p *glyphPen) drawPrerendered(b *typeset.Bitmap, side float32, start, offset geom.Vec2, tint draw.Color) {
	if p.aligned {
		offset = p.snap(offset)
	}
	at := start.Add(offset)
	filter := p.filterFor(side)
	if p.outline == 0 {
		p.drawBitmap(b, side, at, tint, filter)
		return
	}
	for _, d := range [...]geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		p.drawBitmap(b, side, at.Add(d.Scale(p.outline*p.texel)), tint, filter)
	}
}

// filterFor returns the filter for a picture whose pixels are drawn with the given side. Pixel
// art stays crisp where that is a whole number of the target's pixels, or many of them.
func (p *glyphPen) filterFor(side float32) draw.Filter {
	scale := side / p.list.Pixel()
	if scale >= 3 || scale > 0.5 && geom.Abs(scale-geom.Floor(scale+0.5)) < 0.01 {
		return draw.Nearest
	}
	return draw.Smooth
}

func (p *glyphPen) drawBitmap(b *typeset.Bitmap, side float32, pen geom.Vec2, tint draw.Color, filter draw.Filter) {
	if b.Image == nil {
		return
	}
	size := b.Src.Size().Scale(side)
	corner := b.Offset.Scale(side)
	q := draw.Quad{
		Image: b.Image, Src: b.Src, Tint: tint, Filter: filter,
		Pos:   pen.Add(corner),
		Right: geom.Vec2{X: size.X},
		Down:  geom.Vec2{Y: size.Y},
	}
	if p.slant != 0 {
		q.Pos.X -= float32(corner.Y * p.slant)
		q.Down.X = -size.Y * p.slant
		q.Filter = draw.Smooth
	}
	p.list.Quad(q)
}

// drawIcon draws an icon with its top left at a point. One that is missing is a box.
func (p *glyphPen) drawIcon(i icon, at geom.Vec2, tint draw.Color) {
	if p.aligned {
		at = p.origin.Add(p.snap(at.Sub(p.origin)))
	}
	box := geom.RectAt(at, geom.XY(i.width(), 1).Scale(p.size))
	if i.image == nil {
		p.list.Rect(box.Grow(-float32(p.size/8)), draw.Stroke(tint, p.size/12))
		return
	}
	q := draw.QuadOf(i.image, i.src, box)
	q.Tint = tint
	q.Filter = p.filterFor(p.size / i.src.Size().Y)
	p.list.Quad(q)
}
