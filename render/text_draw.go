package render

import (
	"cmp"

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
	}
	if p.outline > 0 {
		f.paintGlyphs(&p, b, at, visible, cmp.Or(style.OutlineColor, draw.Black))
	}
	p.outline = 0
	f.paintGlyphs(&p, b, at, visible, cmp.Or(style.Color, draw.White))
	return box
}

// paintGlyphs paints the revealed glyphs that can be seen, or with the pen's outline their borders.
func (f *Fonts) paintGlyphs(p *glyphPen, b *textBlock, at geom.Vec2, visible geom.Rect, tint draw.Color) {
	for row, line := range b.Lines {
		start := at.Add(b.corner(row))
		start.Y += float32(b.family.Ascent() * b.size) // the baseline
		if start.Y < visible.Min.Y || start.Y > visible.Max.Y {
			continue
		}
		if p.aligned {
			start = p.origin.Add(p.snap(start.Sub(p.origin)))
		}
		glyphs := b.Glyphs(line)
		for i := range glyphs {
			g := &glyphs[i]
			offset := geom.Vec2{X: g.X + g.DX, Y: g.DY}.Scale(b.size)
			x := start.X + offset.X
			switch {
			case g.Grapheme >= b.revealed || x < visible.Min.X || x > visible.Max.X:
			case g.Effects == 0 && g.Color == 0:
				p.drawGlyph(b.family.FaceOf(g), g.ID, start, offset, tint)
			default:
				f.paintRich(p, b, g, start, offset, tint)
			}
		}
	}
}

// paintRich paints a glyph that markup has changed. It is as faint as the tint, whatever its colour.
func (f *Fonts) paintRich(p *glyphPen, b *textBlock, g *typeset.Glyph, start, offset geom.Vec2, tint draw.Color) {
	offset = offset.Add(textMotion(g, f.seconds).Scale(b.size))
	_, _, _, opacity := tint.Channels()
	colored := cmp.Or(g.Color, draw.White).Mul(draw.RGBA(0xff, 0xff, 0xff, opacity))
	if g.Effects&typeset.Icon != 0 {
		if p.outline == 0 {
			offset.Y += float32((float32((b.family.Height()-1)/2) - b.family.Ascent()) * b.size) // in the middle of the line
			p.drawIcon(f.icons.get(typeset.IconName(b.text, g)), start.Add(offset), colored)
		}
		return
	}
	if g.Color != 0 && p.outline == 0 {
		tint = colored
	}
	if g.Effects&typeset.Italic != 0 {
		p.slant = italicSlant
	}
	face := b.family.FaceOf(g)
	p.drawGlyph(face, g.ID, start, offset, tint)
	if g.Effects&typeset.Overstruck != 0 {
		offset.X += max(float32(typeset.Overstrike*b.size), p.texel)
		p.drawGlyph(face, g.ID, start, offset, tint)
	}
	p.slant = 0
}
