package typeset

import (
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"

	"github.com/shoal/shoal/internal/pixelfont"
)

// Face is a font in use by one goroutine. It has outlines, a BMFont's bitmaps, or dots.
type Face struct {
	font            *Font   // nil if it has dots
	unit            float32 // ems in a font unit
	ascent, descent float32 // from the baseline to the top and the bottom of a line

	outlines *font.Face
	shaper   *harfbuzz.Font
	buffer   *harfbuzz.Buffer
	unshaped bool // its outlines have no rules for shaping

	bitmap *bitmapFont

	dots   func(rune) (pixelfont.Glyph, bool) // a glyph's id is its character
	widths map[rune]uint8                     // of the dots that were asked for; 0 if there are none
}

// NewFace returns a face of the font.
func NewFace(f *Font) *Face {
	if b := f.bitmap; b != nil {
		unit := 1 / float32(b.Size)
		return &Face{font: f, bitmap: b, unit: unit, ascent: float32(b.Base) * unit, descent: float32(b.LineHeight-b.Base) * unit}
	}
	t := f.tables
	face := &Face{font: f, outlines: font.NewFace(t), buffer: harfbuzz.NewBuffer(), unit: 1 / float32(t.Upem())}
	face.shaper = harfbuzz.NewFont(face.outlines)
	face.unshaped = len(t.GSUB.Lookups)+len(t.GPOS.Lookups)+len(t.Kern)+len(t.Kerx)+len(t.Morx) == 0
	face.ascent, face.descent = 0.9, 0.3 // for a font that does not say
	if e, ok := face.outlines.FontHExtents(); ok && e.Ascender > e.Descender {
		face.ascent = (e.Ascender + e.LineGap/2) * face.unit
		face.descent = (e.LineGap/2 - e.Descender) * face.unit
	}
	return face
}

// NewPixelFace returns a face of the built-in bitmap font, which has Hangul, kana and Han.
func NewPixelFace(f *pixelfont.Font) *Face { return newDotFace(f.Glyph) }

// NewBoxFace returns the face that ends a [Family]. It shows any character as a box, but a
// space as a blank.
func NewBoxFace() *Face {
	return newDotFace(func(r rune) (pixelfont.Glyph, bool) {
		if unicode.Is(unicode.Zs, r) {
			return pixelfont.Glyph{Width: 6}, true
		}
		const edge, sides = 0b1111110, 0b1000010
		return pixelfont.Glyph{Width: 8, Rows: [pixelfont.Height]uint16{3: edge, sides, sides, sides, sides, sides, sides, sides, edge}}, true
	})
}

func newDotFace(dots func(rune) (pixelfont.Glyph, bool)) *Face {
	const unit = 1.0 / pixelfont.Em
	return &Face{unit: unit, ascent: 1, descent: (pixelfont.Height - pixelfont.Em) * unit, dots: dots, widths: map[rune]uint8{}}
}

// Font returns the font that the face was made from.
func (f *Face) Font() *Font { return f.font }

// Scalable reports whether the face has outlines, rather than pixels.
func (f *Face) Scalable() bool { return f.outlines != nil }

// Prerendered returns a glyph of a BMFont, and the ems in one of its pixels. That is 0 for
// any other face, whose glyphs an [Atlas] makes.
func (f *Face) Prerendered(id uint32) (Bitmap, float32) {
	if f.bitmap == nil {
		return Bitmap{}, 0
	}
	return f.bitmap.bitmaps[rune(id)], f.unit
}

// Overstrike is the ems between the two copies of a glyph that stand in for a bold one.
const Overstrike = 1.0 / 24

// overstrikeRoom returns what an [Overstruck] glyph adds to its advance. In a face of pixels
// that is a whole one, which keeps the letters evenly spaced.
func (f *Face) overstrikeRoom() float32 { return max(f.unit, Overstrike) }

// glyph returns the glyph of a character, if the face has one.
func (f *Face) glyph(r rune) (uint32, bool) {
	switch {
	case f.outlines != nil:
		id, ok := f.outlines.NominalGlyph(r)
		return uint32(id), ok && id != 0
	case f.bitmap != nil:
		_, ok := f.bitmap.Chars[r]
		return uint32(r), ok
	}
	return uint32(r), f.dotWidth(r) > 0
}

func (f *Face) dotWidth(r rune) uint8 {
	width, known := f.widths[r]
	if known {
		return width
	}
	if g, ok := f.dots(r); ok {
		width = g.Width
	}
	if len(f.widths) < 1<<16 { // which is more than any game's script has
		f.widths[r] = width
	}
	return width
}

// advance returns the width of a glyph before shaping.
func (f *Face) advance(id uint32) float32 {
	switch {
	case f.outlines != nil:
		return f.outlines.HorizontalAdvance(font.GID(id)) * f.unit
	case f.bitmap != nil:
		return float32(f.bitmap.Chars[rune(id)].Advance) * f.unit
	}
	return float32(f.dotWidth(rune(id))) * f.unit
}

// Family is a face and its fallbacks. Each character comes from the first face that has it,
// and the last is a [NewBoxFace]. The first sets the height of lines.
type Family struct {
	Faces []*Face
	// Bolds has the bold face that goes with each of Faces, or nil. It may be shorter.
	Bolds []*Face
	// IconWidth returns the width of an icon that is 1 high, by the value of its tag.
	IconWidth func(name []byte) float32
}

// Ascent returns the distance from the top of a line to its baseline.
func (f *Family) Ascent() float32 { return f.Faces[0].ascent }

// Height returns the height of a line.
func (f *Family) Height() float32 { return f.Faces[0].ascent + f.Faces[0].descent }

// FaceOf returns the face that a glyph is drawn in.
func (f *Family) FaceOf(g *Glyph) *Face { return f.face(g.face, g.Effects) }

func (f *Family) face(index uint8, effects Effects) *Face {
	if effects&bold != 0 {
		return f.Bolds[index]
	}
	return f.Faces[index]
}

// pick returns the index of the face for a character.
func (f *Family) pick(r rune) uint8 {
	last := len(f.Faces) - 1
	for i, face := range f.Faces[:last] {
		if _, ok := face.glyph(r); ok {
			return uint8(i)
		}
	}
	return uint8(last)
}

// embolden returns the effects of a bold character in a face: a bold face if one has the
// character, and otherwise overstriking.
func (f *Family) embolden(index uint8, r rune, effects Effects) Effects {
	if int(index) < len(f.Bolds) && f.Bolds[index] != nil {
		if _, ok := f.Bolds[index].glyph(r); ok {
			return effects
		}
	}
	return effects&^bold | Overstruck
}
