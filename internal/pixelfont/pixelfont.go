// Package pixelfont gives the glyphs of the built-in bitmap font.
//
// A program links the font, unless it is for a page and has the build tag "fetchfont", as
// shoal build gives it. Then it gets two parts that [Pack] has made: the small one with the
// game, and the large one when a glyph first needs it. With the tag "bundledfont", which a
// Lua game's executable has, both are in its bundle. That spares it five faces that it never uses.
//
// A part is records in order of character: the character in two bytes, the width, and the
// rows in two bytes each, all big-endian.
package pixelfont

import (
	"encoding/binary"
	"image"
	"sort"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// The font's measures, in its own pixels.
const (
	Em     = 12 // which is also the height above the baseline
	Height = 16
)

const (
	recordSize = 3 + 2*Height
	lastRune   = 0xffff
)

// Glyph is the picture of a character. Bit x of a row is the pixel x from the left.
type Glyph struct {
	Width uint8
	Rows  [Height]uint16
}

// isSmall reports whether a character is in the small part: Latin, Greek, Cyrillic, and
// common punctuation and symbols.
func isSmall(r rune) bool { return r < 0x530 || r >= 0x2000 && r < 0x2200 }

// glyphOf copies a glyph from the font's face, which gives a blank for one that it lacks.
func glyphOf(face font.Face, r rune) (Glyph, bool) {
	box, mask, corner, _, ok := face.Glyph(fixed.Point26_6{}, r)
	if !ok {
		return Glyph{}, false
	}
	g := Glyph{Width: uint8(box.Dx())}
	for y := range box.Dy() {
		for x := range box.Dx() {
			at := corner.Add(image.Pt(x, y))
			if _, _, _, alpha := mask.At(at.X, at.Y).RGBA(); alpha != 0 {
				g.Rows[y] |= 1 << x
			}
		}
	}
	return g, g.Rows != [Height]uint16{} || unicode.Is(unicode.Zs, r)
}

// Pack returns the parts of the font, given its face.
func Pack(face font.Face) (small, large []byte) {
	for r := range rune(lastRune + 1) {
		g, ok := glyphOf(face, r)
		if !ok {
			continue
		}
		part := &large
		if isSmall(r) {
			part = &small
		}
		*part = binary.BigEndian.AppendUint16(*part, uint16(r))
		*part = append(*part, g.Width)
		for _, row := range g.Rows {
			*part = binary.BigEndian.AppendUint16(*part, row)
		}
	}
	return small, large
}

// Find returns a glyph of a part.
func Find(part []byte, r rune) (Glyph, bool) {
	i, found := sort.Find(len(part)/recordSize, func(i int) int {
		return int(r) - int(binary.BigEndian.Uint16(part[i*recordSize:]))
	})
	if !found {
		return Glyph{}, false
	}
	record := part[i*recordSize:]
	g := Glyph{Width: record[2]}
	for y := range g.Rows {
		g.Rows[y] = binary.BigEndian.Uint16(record[3+2*y:])
	}
	return g, true
}
