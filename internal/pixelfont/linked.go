//go:build (js && !fetchfont) || (!js && !bundledfont)

package pixelfont

import "github.com/hajimehoshi/bitmapfont/v4"

// Font is the font. Its zero value is ready, and unpacks the bitmaps on first use.
type Font struct{}

// Glyph returns the picture of a character, if the font has one.
func (*Font) Glyph(r rune) (Glyph, bool) { return glyphOf(bitmapfont.Face, r) }

// Changed reports whether earlier results of [Font.Glyph] are out of date, which only
// happens in a page.
func (*Font) Changed() bool { return false }
