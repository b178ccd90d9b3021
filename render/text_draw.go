package render

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/typeset"
)

// Draw adds a text to a list, at a position, and returns its box.
//
// Glyphs are made for the list's transform, so text is sharp at any zoom, and
// upright lines are moved to whole pixels. Draw does not allocate for a text
// that it has drawn lately.
func (f *Fonts) Draw(l *draw.List, text string, at geom.Vec2, style TextStyle) geom.Rect {
	b := f.layoutString(text, &style)
	return f.paint(l, &b, at, &style)
}

// DrawBytes is [Fonts.Draw] for UTF-8 in a buffer, which it does not keep. With
// [strconv.AppendInt] it shows a changing number without making a string.
func (f *Fonts) DrawBytes(l *draw.List, text []byte, at geom.Vec2, style TextStyle) geom.Rect {
	b := f.layout(text, &style)
	return f.paint(l, &b, at, &style)
}

func (f *Fonts) paint(l *draw.List, b *textBlock, at geom.Vec2, style *TextStyle) geom.Rect {
	box := b.box.Move(at)
	outline := positiveOr(style.Outline, 0)
	// Ink may stray from its line, and a word's first cluster from the box.
	visible := l.Visible().Grow(2*b.size + outline)
	if b.size == 0 || !box.Overlaps(visible) {
		return box
	}
	p, ok := newGlyphPen(l, &f.atlas, b.size)
	if !ok {
		return box
	}
	if outline > 0 {
		// Quarters of a pixel are fine enough, and bound the bitmaps that a zoom makes.
		p.outline = min(geom.Floor(float32(outline/p.texel*4)+0.5)/4, typeset.MaxOutline)
		p.drawBlock(b, at, visible, cmp.Or(style.OutlineColor, draw.Black))
	}
	p.outline = 0
	p.drawBlock(b, at, visible, cmp.Or(style.Color, draw.White))
	return box
}

// glyphPen draws glyph bitmaps of one size on a list.
type glyphPen struct {
	list      *draw.List
	atlas     *typeset.Atlas
	origin    geom.Vec2 // the corner of a pixel, in the list's coordinates
	texel     float32   // the side of a bitmap's pixel, in the list's coordinates
	em        float32   // in pixels of a bitmap
	outline   float32   // likewise
	aligned   bool      // a bitmap's pixels map one to one on the target's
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
	p := glyphPen{list: l, atlas: atlas, texel: pixel, subpixels: 1}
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

func (p *glyphPen) drawBlock(b *textBlock, at geom.Vec2, visible geom.Rect, tint draw.Color) {
	for row, line := range b.Lines {
		start := at.Add(b.corner(row))
		start.Y += float32(b.family.Ascent() * b.size) // the baseline
		if start.Y < visible.Min.Y || start.Y > visible.Max.Y {
			continue
		}
		if p.aligned {
			start = p.origin.Add(p.snap(start.Sub(p.origin)))
		}
		for _, g := range b.Glyphs(line) {
			offset := geom.Vec2{X: g.X + g.DX, Y: g.DY}.Scale(b.size)
			if x := start.X + offset.X; x >= visible.Min.X && x <= visible.Max.X {
				p.drawGlyph(b.family.Faces[g.Face], g.ID, start, offset, tint)
			}
		}
	}
}

// snap rounds a distance to whole pixels.
func (p *glyphPen) snap(d geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: geom.Floor(d.X/p.texel + 0.5), Y: geom.Floor(d.Y/p.texel + 0.5)}.Scale(p.texel)
}

func (p *glyphPen) drawGlyph(face *typeset.Face, id uint32, start, offset geom.Vec2, tint draw.Color) {
	spec := typeset.GlyphSpec{Face: face, ID: id, Size: p.em, Outline: p.outline}
	filter := draw.Smooth
	if p.aligned {
		// The quad goes on a whole pixel, and the fraction is drawn into the bitmap.
		subpixels := p.subpixels
		if face.Font() == nil {
			subpixels = 1 // the pixel font is sharpest on whole pixels
		}
		x := float32(geom.Floor(float32(offset.X/p.texel*subpixels)+0.5) / subpixels)
		spec.Shift = x - geom.Floor(x)
		filter = draw.Nearest
		offset = geom.Vec2{X: geom.Floor(x), Y: geom.Floor(offset.Y/p.texel + 0.5)}.Scale(p.texel)
	}
	s := p.atlas.Bitmap(spec)
	if s.Image == nil {
		return
	}
	size := s.Src.Size().Scale(p.texel)
	p.list.Quad(draw.Quad{
		Image: s.Image, Src: s.Src, Tint: tint, Filter: filter,
		Pos:   start.Add(offset).Add(s.Offset.Scale(p.texel)),
		Right: geom.Vec2{X: size.X},
		Down:  geom.Vec2{Y: size.Y},
	})
}
