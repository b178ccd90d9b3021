package pixelfont

import (
	"testing"

	"github.com/hajimehoshi/bitmapfont/v4"
)

func TestThePartsHoldTheGlyphsOfTheLinkedFont(t *testing.T) {
	small, large := Pack(bitmapfont.Face)
	if len(small) > 60_000 || len(large) < 500_000 {
		t.Errorf("the parts have %d and %d bytes", len(small), len(large))
	}
	for r := rune(0); r <= lastRune; r += 7 {
		part := large
		if isSmall(r) {
			part = small
		}
		want, has := new(Font).Glyph(r)
		if got, found := Find(part, r); found != has || has && got != want {
			t.Fatalf("%U differs", r)
		}
	}
}
