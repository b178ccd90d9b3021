//go:build bundledfont && !js

package pixelfont

import "github.com/shoal/shoal/internal/bundle"

// Font is the font in the program's bundle. Its zero value is ready, and reads each part on first use.
type Font struct {
	small, large part
}

type part struct {
	records []byte
	read    bool
}

// Glyph returns the picture of a character, if the font has one.
func (f *Font) Glyph(r rune) (Glyph, bool) {
	if isSmall(r) {
		return f.small.find(bundle.SmallFont, r)
	}
	return f.large.find(bundle.LargeFont, r)
}

func (p *part) find(entry string, r rune) (Glyph, bool) {
	if !p.read {
		p.read = true
		if files, err := bundle.Own(); err == nil { // or the game would not have started
			p.records = files.Entry(entry)
			files.Close()
		}
	}
	return Find(p.records, r)
}

// Changed reports whether earlier results of [Font.Glyph] are out of date, which only
// happens in a page.
func (*Font) Changed() bool { return false }
