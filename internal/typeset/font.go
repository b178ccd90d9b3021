// Package typeset turns strings into placed glyphs, and glyphs into pictures.
//
// A [Setter] shapes and wraps text in a [Family] of faces, and remembers recent
// results. An [Atlas] rasterizes glyphs into shared images. Both have a fixed
// budget of memory. Lengths in a layout are in ems, so one layout serves every
// size and zoom.
package typeset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/math/fixed"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/sniff"
)

// Font is a parsed font file. It never changes, so goroutines may share it.
type Font struct{ tables *font.Font }

// Read reads a TrueType or OpenType font, or the first of a collection.
func Read(fsys fs.FS, name string) (*Font, error) {
	data, err := asset.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	switch string(data[:min(4, len(data))]) {
	case "\x00\x01\x00\x00", "true", "OTTO", "ttcf":
	default:
		return nil, asset.Errorf(name, 0, "is %s, not a TTF or OTF font", sniff.Kind(data))
	}
	f, err := Parse(data)
	if err != nil {
		return nil, asset.Errorf(name, 0, "the font is damaged or cut short: %w", err)
	}
	return f, nil
}

// Parse parses the bytes of a font file.
func Parse(data []byte) (f *Font, err error) {
	defer func() {
		if r := recover(); r != nil { // the parser trusts some offsets
			f, err = nil, fmt.Errorf("%v", r)
		}
	}()
	if err := checkTables(data); err != nil {
		return nil, err
	}
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	tables, err := font.NewFont(loaders[0])
	if err != nil {
		return nil, err
	}
	if tables.Upem() == 0 {
		return nil, errors.New("it has no size")
	}
	return &Font{tables}, nil
}

// checkTables makes sure that each table lies within the file. The parser would
// allocate whatever length is claimed, and pass over a table that it cannot read.
func checkTables(data []byte) error {
	const header, record = 12, 16
	be, index := binary.BigEndian, data
	if len(data) >= 16 && string(data[:4]) == "ttcf" {
		index = data[min(int64(be.Uint32(data[12:])), int64(len(data))):]
	}
	if len(index) < header || len(index) < header+record*int(be.Uint16(index[4:])) {
		return errors.New("its list of tables is incomplete")
	}
	for i := range int(be.Uint16(index[4:])) {
		table := index[header+record*i:]
		if int64(be.Uint32(table[8:]))+int64(be.Uint32(table[12:])) > int64(len(data)) {
			return fmt.Errorf("its table %q ends past the end of the file", table[:4])
		}
	}
	return nil
}

// Face is a font in use by one goroutine.
type Face struct {
	font            *Font // nil for the pixel font
	outlines        *font.Face
	shaper          *harfbuzz.Font
	buffer          *harfbuzz.Buffer
	unit            float32 // ems in a font unit
	ascent, descent float32 // from the baseline to the top and the bottom of a line
	plain           bool    // it has no rules for shaping
	inked           map[rune]bool
}

// NewFace returns a face of the font.
func NewFace(f *Font) *Face {
	t := f.tables
	face := &Face{font: f, outlines: font.NewFace(t), buffer: harfbuzz.NewBuffer(), unit: 1 / float32(t.Upem())}
	face.shaper = harfbuzz.NewFont(face.outlines)
	face.plain = len(t.GSUB.Lookups)+len(t.GPOS.Lookups)+len(t.Kern)+len(t.Kerx)+len(t.Morx) == 0
	face.ascent, face.descent = 0.9, 0.3
	if e, ok := face.outlines.FontHExtents(); ok && e.Ascender > e.Descender {
		face.ascent, face.descent = (e.Ascender+e.LineGap/2)*face.unit, (e.LineGap/2-e.Descender)*face.unit
	}
	return face
}

// pixelEm is the side of the pixel font's em, in its own pixels.
const pixelEm = 12

// NewPixelFace returns a face of the built-in bitmap font, which has Hangul, kana
// and Han. A glyph's id is its character. The bitmaps are unpacked on first use.
func NewPixelFace() *Face {
	return &Face{unit: 1.0 / pixelEm, ascent: 1, descent: 4.0 / pixelEm, plain: true, inked: map[rune]bool{}}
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
