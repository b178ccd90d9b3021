package typeset

import (
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"

	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/pixelfont"
)

// Face is a font in use by one goroutine. It has outlines, a BMFont's bitmaps, or dots.
type Face struct {
	font            *Font        // nil if it has dots
	unit            float32      // ems in a font unit
	ascent, descent float32      // from the baseline to the top and the bottom of a line
	latin           [256]metrics // of the first characters, once they have been asked for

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
	face := &Face{font: f, outlines: font.NewFace(t), unit: 1 / float32(t.Upem())}
	if linked.Fonts && !f.plain {
		face.shaper = harfbuzz.NewFont(face.outlines)
		face.buffer = harfbuzz.NewBuffer()
	}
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

// IsBMFont reports whether the face's glyphs come from [Face.Prerendered], not from an [Atlas].
func (f *Face) IsBMFont() bool { return f.bitmap != nil }

// Prerendered returns a glyph of a BMFont, and the ems in one of its pixels.
func (f *Face) Prerendered(id uint32) (Bitmap, float32) {
	return f.bitmap.bitmaps[rune(id)], f.unit
}

// Overstrike is the ems between the two copies of a glyph that stand in for a bold one.
const Overstrike = 1.0 / 24

// overstrikeRoom returns what an [Overstruck] glyph adds to its advance. In a face of pixels
// that is a whole one, which keeps the letters evenly spaced.
func (f *Face) overstrikeRoom() float32 { return max(f.unit, Overstrike) }

// metrics is what a face has for a character, before shaping.
type metrics struct {
	id      uint32
	advance float32
	present bool
	known   bool // false in an entry of Face.latin that is not filled yet
}

func (f *Face) has(r rune) bool { return f.metrics(r).present }

func (f *Face) metrics(r rune) metrics {
	if uint32(r) < uint32(len(f.latin)) && f.latin[r].known {
		return f.latin[r]
	}
	return f.lookUp(r)
}

func (f *Face) lookUp(r rune) metrics {
	m := metrics{id: uint32(r), known: true}
	switch {
	case f.outlines != nil:
		m.id, m.advance = f.outlineOf(r)
		m.present = m.id != 0
	case f.bitmap != nil:
		c, ok := f.bitmap.Chars[r]
		m.advance = float32(c.Advance) * f.unit
		m.present = ok
	default:
		m.advance = float32(f.dotWidth(r)) * f.unit
		m.present = m.advance > 0
	}
	if uint32(r) < uint32(len(f.latin)) {
		f.latin[r] = m
	}
	return m
}

// outlineOf returns the glyph of a character. That is 0 if the font has none, or if its
// tables are damaged there, so that a fallback draws the character.
func (f *Face) outlineOf(r rune) (id uint32, advance float32) {
	defer func() { _ = recover() }()
	glyph, ok := f.outlines.NominalGlyph(r)
	if !ok {
		glyph = 0
	}
	advance = f.outlines.HorizontalAdvance(glyph) * f.unit
	return uint32(glyph), advance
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
		if face.has(r) {
			return uint8(i)
		}
	}
	return uint8(last)
}

// embolden returns the effects of a bold character in a face: a bold face if one has the
// character, and otherwise overstriking.
func (f *Family) embolden(index uint8, r rune, effects Effects) Effects {
	if int(index) < len(f.Bolds) && f.Bolds[index] != nil && f.Bolds[index].has(r) {
		return effects
	}
	return effects&^bold | Overstruck
}
