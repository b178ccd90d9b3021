package render

import (
	"cmp"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/typeset"
)

// Draw adds a text to a list, at a position, and returns its box.
//
// Glyphs are made for the list's transform, so text is sharp at any zoom, and
// upright lines are moved to whole pixels. Draw does not allocate for a text
// that it has drawn lately.
func (f *Fonts) Draw(l *draw.List, text string, at geom.Vec2, style TextStyle) geom.Rect {
	b := f.layString(text, &style)
	return f.paint(l, &b, at, &style)
}

// DrawBytes is [Fonts.Draw] for UTF-8 in a buffer, which it does not keep. With
// [strconv.AppendInt] it shows a changing number without making a string.
func (f *Fonts) DrawBytes(l *draw.List, text []byte, at geom.Vec2, style TextStyle) geom.Rect {
	b := f.lay(text, &style)
	return f.paint(l, &b, at, &style)
}

func (f *Fonts) paint(l *draw.List, b *textBlock, at geom.Vec2, style *TextStyle) geom.Rect {
	box := b.box.Move(at)
	outline := positiveOr(style.Outline, 0)
	// Ink may stray from its line, and a word's first cluster from the box.
	visible := l.Visible().Grow(2*b.size + outline)
	if !box.Overlaps(visible) {
		return box
	}
	p, ok := newGlyphPen(l, &f.atlas, b.size)
	if !ok {
		return box
	}
	if outline > 0 {
		p.outline = min(geom.Floor(float32(outline/p.texel*4)+0.5)/4, typeset.MaxOutline)
		p.write(b, at, visible, cmp.Or(style.OutlineColor, draw.Black))
	}
	p.outline = 0
	p.write(b, at, visible, cmp.Or(style.Color, draw.White))
	return box
}

// glyphPen puts stamps of one size on a list.
type glyphPen struct {
	list    *draw.List
	atlas   *typeset.Atlas
	origin  geom.Vec2 // the corner of a pixel, in the list's coordinates
	texel   float32   // the side of a stamp's pixel, in the list's coordinates
	em      float32   // in pixels of a stamp
	outline float32   // likewise
	exact   bool      // a stamp's pixels are the target's
	shifts  float32   // the places within a pixel at which a glyph can start
}

func newGlyphPen(l *draw.List, atlas *typeset.Atlas, size float32) (glyphPen, bool) {
	t, pixel := l.Current(), l.Pixel()
	em := size / pixel
	if !(em >= 0.5 && em < 1e6) {
		return glyphPen{}, false
	}
	// Seven bits of size are enough for the eye, and spare the atlas in a zoom.
	const dropped = 1<<17 - 1
	p := glyphPen{list: l, atlas: atlas, texel: pixel, shifts: 1}
	p.em = min(math.Float32frombits((math.Float32bits(em)+dropped/2)&^dropped), typeset.MaxSize)
	p.exact = em <= typeset.MaxSize && t.X.Y == 0 && t.Y.X == 0 && geom.Abs(t.X.X-t.Y.Y) < t.X.X*1e-3
	if !p.exact {
		p.texel = size / p.em
		return p, true
	}
	p.origin = t.Origin.Scale(-pixel)
	if em < 40 {
		p.shifts = 4
	}
	return p, true
}

func (p *glyphPen) write(b *textBlock, at geom.Vec2, visible geom.Rect, tint draw.Color) {
	for row, line := range b.Lines {
		start := at.Add(b.corner(row))
		if start.Y += float32(b.family.Ascent() * b.size); start.Y < visible.Min.Y || start.Y > visible.Max.Y {
			continue
		}
		if p.exact {
			start = p.origin.Add(p.snap(start.Sub(p.origin)))
		}
		for _, g := range b.Glyphs(line) {
			offset := geom.Vec2{X: g.X + g.DX, Y: g.DY}.Scale(b.size)
			if x := start.X + offset.X; x >= visible.Min.X && x <= visible.Max.X {
				p.stamp(b.family.Faces[g.Face], g.ID, start, offset, tint)
			}
		}
	}
}

// snap rounds a distance to whole pixels.
func (p *glyphPen) snap(d geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: geom.Floor(d.X/p.texel + 0.5), Y: geom.Floor(d.Y/p.texel + 0.5)}.Scale(p.texel)
}

func (p *glyphPen) stamp(face *typeset.Face, id uint32, start, offset geom.Vec2, tint draw.Color) {
	cut, filter := typeset.Cut{Face: face, ID: id, Size: p.em, Outline: p.outline}, draw.Smooth
	if p.exact {
		shifts := p.shifts
		if face.Font() == nil {
			shifts = 1 // a bitmap is sharpest on whole pixels
		}
		x := float32(geom.Floor(float32(offset.X/p.texel*shifts)+0.5) / shifts)
		cut.Shift, filter = x-geom.Floor(x), draw.Nearest
		offset = geom.Vec2{X: geom.Floor(x), Y: geom.Floor(offset.Y/p.texel + 0.5)}.Scale(p.texel)
	}
	s := p.atlas.Stamp(cut)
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
