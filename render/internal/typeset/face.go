// Package typeset turns strings into placed glyphs, and glyphs into pictures.
package typeset

import (
	"image"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/math/fixed"
)

// Face is a font in use by one goroutine.
type Face struct {
	font            *Font // nil for the pixel font
	outlines        *font.Face
	shaper          *harfbuzz.Font
	buffer          *harfbuzz.Buffer
	unit            float32 // ems in a font unit
	ascent, descent float32 // from the baseline to the top and the bottom of a line
	unshaped        bool    // it has no rules for shaping
	inked           map[rune]bool
}

// NewFace returns a face of the font.
func NewFace(f *Font) *Face {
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

// pixelEm is the side of the pixel font's em, in its own pixels.
const pixelEm = 12

// NewPixelFace returns a face of the built-in bitmap font, which has Hangul, kana
// and Han. A glyph's id is its character. The bitmaps are unpacked on first use.
func NewPixelFace() *Face {
	return &Face{unit: 1.0 / pixelEm, ascent: 1, descent: 4.0 / pixelEm, unshaped: true, inked: map[rune]bool{}}
}

// Font returns the font that the face was made from.
func (f *Face) Font() *Font { return f.font }

// glyph returns the glyph of a character, if the face has one.
func (f *Face) glyph(r rune) (uint32, bool) {
	if f.font != nil {
		id, ok := f.outlines.NominalGlyph(r)
		return uint32(id), ok && id != 0
	}
	if r > 0xffff {
		return 0, false
	}
	// The pixel font gives a blank for a character that it lacks.
	inked, known := f.inked[r]
	if !known {
		eachPixel(r, func(int, int) { inked = true })
		f.inked[r] = inked
	}
	return uint32(r), inked || r == ' ' || r == '\u00a0' || r == '\u3000'
}

// advance returns the width of a glyph before shaping.
func (f *Face) advance(id uint32) float32 {
	if f.font != nil {
		return f.outlines.HorizontalAdvance(font.GID(id)) * f.unit
	}
	advance, _ := bitmapfont.Face.GlyphAdvance(rune(id))
	return float32(advance.Round()) * f.unit
}

// eachPixel visits the inked pixels of a character of the pixel font, relative
// to the pen.
func eachPixel(r rune, visit func(x, y int)) {
	box, mask, at, _, _ := bitmapfont.Face.Glyph(fixed.Point26_6{}, r)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			p := image.Pt(x, y).Sub(box.Min).Add(at)
			if _, _, _, a := mask.At(p.X, p.Y).RGBA(); a != 0 {
				visit(x, y)
			}
		}
	}
}

// Family is a face and its fallbacks. Each character comes from the first face
// that has it. The first sets the height of lines.
type Family struct{ Faces []*Face }

// Ascent returns the distance from the top of a line to its baseline.
func (f *Family) Ascent() float32 { return f.Faces[0].ascent }

// Height returns the height of a line.
func (f *Family) Height() float32 { return f.Faces[0].ascent + f.Faces[0].descent }

// pick returns the index of the face for a character.
func (f *Family) pick(r rune) uint8 {
	for i, face := range f.Faces {
		if _, ok := face.glyph(r); ok {
			return uint8(i)
		}
	}
	return 0
}
