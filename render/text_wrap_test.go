package render_test

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/shoal/shoal/render"
)

func pixelStyle(columns int) render.TextStyle {
	return render.TextStyle{Font: render.PixelFont, Size: 12, Width: float32(6 * columns)}
}

func samePicture(fonts *render.Fonts, a string, styleA render.TextStyle, b string, styleB render.TextStyle) bool {
	return bytes.Equal(paintText(fonts, a, styleA).Pix, paintText(fonts, b, styleB).Pix)
}

func TestAWordBreaksAtItsSoftHyphensAndShowsOneThere(t *testing.T) {
	fonts := render.NewFonts(nil)
	for _, font := range []render.TextStyle{{Font: render.PixelFont, Size: 12}, {Font: render.MonoFont, Size: 10}} {
		narrow := font
		narrow.Width = 8.5 * fonts.Measure("a", font).X
		for text, want := range map[string]string{
			"aaaaa~bbbbb~ccccc":  "aaaaa-\nbbbbb-\nccccc",
			"aa~bb~cc":           "aabbcc",
			"aaaa~bbbb":          "aaaabbbb",
			"aaaa~bbbb~c":        "aaaa-\nbbbbc",
			"aaaaaaa~bbbbbbb~cc": "aaaaaaa-\nbbbbbbb-\ncc",
			"aaaaa~bbbb~bbbb c~": "aaaaa-\nbbbbbbbb\nc",
			"aaaaa~bbbb ccc dd":  "aaaaa-\nbbbb ccc\ndd",
			"aaaaa~bbbb cccc":    "aaaaa-\nbbbb\ncccc",
		} {
			if !samePicture(fonts, strings.ReplaceAll(text, "~", "\u00ad"), narrow, want, font) {
				t.Errorf("font %v: %q does not look like %q", font.Font, text, want)
			}
		}
	}
}

func TestUnicodesBreakControlsAreObeyed(t *testing.T) {
	fonts := render.NewFonts(nil)
	for text, want := range map[string]string{
		"aaaa\u200bbbbbbb":   "aaaa\nbbbbbb",
		"a bbbb\u00a0ccc":    "a\nbbbb ccc",
		"a bbb-\u2060cccc":   "a\nbbb-cccc",
		"aaaaaaaa     bbbbb": "aaaaaaaa\nbbbbb",
		"a\u2028b\u2029c":    "a\nb\nc",
	} {
		if !samePicture(fonts, text, pixelStyle(8), want, pixelStyle(0)) {
			t.Errorf("%q does not look like %q", text, want)
		}
	}
}

func TestJapaneseLinesKeepTheRulesOfKinsokuInEveryFont(t *testing.T) {
	const text = "「ちょっと待って！」と、ジャックは言った……。（コーヒー・カップを持って）人々は『ショー』へ行った？"
	fonts := render.NewFonts(nil)
	for _, style := range []render.TextStyle{{Size: 12}, pixelStyle(0)} {
		for width := float32(60); width < 200; width += 6 {
			style.Width = width
			lines := textLines(fonts, text, style)
			for _, line := range lines {
				first, _ := utf8.DecodeRuneInString(line)
				last, _ := utf8.DecodeLastRuneInString(line)
				if strings.ContainsRune("、。」』）！？ーっょッャョ・々…", first) || strings.ContainsRune("「『（", last) || len(lines) < 3 {
					t.Fatalf("at width %v: %q", width, lines)
				}
			}
		}
	}
}

func TestWrappingMatchesAPlainModelAtAnyLength(t *testing.T) {
	fonts := render.NewFonts(nil)
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(1, 30).Draw(t, "columns")
		lengths := rapid.SliceOfN(rapid.IntRange(1, 35), 1, 12).Draw(t, "words")
		var text strings.Builder
		lines, used := 0, columns
		for range rapid.SampledFrom([]int{1, 1, 1, 90}).Draw(t, "repeats") { // past what the wrapper gets at once
			for _, n := range lengths {
				text.WriteString(strings.Repeat("a", n) + " ")
				if used+1+n <= columns {
					used += 1 + n
					continue
				}
				lines += (n + columns - 1) / columns
				used = (n-1)%columns + 1
			}
		}
		if got := fonts.Measure(text.String(), pixelStyle(columns)).Y / 16; int(got+0.5) != lines {
			t.Fatalf("%v lines, want %d", got, lines)
		}
	})
}

func TestThePixelFontMirrorsRightToLeftText(t *testing.T) {
	fonts := render.NewFonts(nil)
	// U+202D sets what follows from left to right, as it is.
	if !samePicture(fonts, "א(ב)<ג", pixelStyle(0), "\u202dג>(ב)א", pixelStyle(0)) {
		t.Error("the brackets face the wrong way")
	}
}

func TestAMissingGlyphIsABoxInEveryFont(t *testing.T) {
	fonts := render.NewFonts(nil)
	for _, style := range []render.TextStyle{{Size: 12}, {Font: render.PixelFont, Size: 12}} {
		for _, text := range []string{"ก", "😀"} {
			picture := paintText(fonts, text, style)
			box := inkBounds(picture)
			middle := box.Min.Add(box.Size().Div(2))
			if box.Dx() != 6 || box.Dy() != 9 || picture.RGBAAt(middle.X, middle.Y).A != 0 {
				t.Errorf("%s in font %v has the ink %v", text, style.Font, box)
			}
		}
		if box := inkBounds(paintText(fonts, "\u200d\u205f\u200b", style)); !box.Empty() {
			t.Errorf("blanks have the ink %v", box)
		}
	}
}
