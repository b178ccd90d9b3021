package typeset

import (
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/shoal/shoal/internal/pixelfont"
)

func TestTheBuiltInFontsNeedNoShaper(t *testing.T) {
	texts := []string{"Съешь ещё булок, ξεσκεπάζω", "e\u0301 x\u0301 и\u0306", "a\u200db\u00adc\ufe0f", "שלום (a) [1] «b» <2>", "1\u20442 ﬁn"}
	for _, data := range [][]byte{goregular.TTF, gobold.TTF, gomono.TTF} {
		layOut := func(parse func([]byte) (*Font, error)) func(string) []Glyph {
			font, err := parse(data)
			if err != nil {
				t.Fatal(err)
			}
			family := &Family{Faces: []*Face{NewFace(font), NewPixelFace(new(pixelfont.Font)), NewBoxFace()}}
			var cache LayoutCache
			return func(text string) []Glyph {
				glyphs := slices.Clone(cache.Get(family, []byte(text), Options{}).glyphs)
				// The shaper keeps what is invisible, as a space with no width.
				return slices.DeleteFunc(glyphs, func(g Glyph) bool { return g.face == 0 && g.Advance == 0 })
			}
		}
		shaped, plain := layOut(Parse), layOut(ParsePlain)
		all := slices.Clone(texts)
		for r := rune(' '); r < 0x2700; r++ {
			all = append(all, "я"+string(r)+"ω")
		}
		for _, text := range all {
			if got, want := plain(text), shaped(text); !slices.Equal(got, want) {
				t.Errorf("%+q: got %v, want %v", text, got, want)
			}
		}
	}
}
