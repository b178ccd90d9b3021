package render_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/locale"
	"github.com/shoal/shoal/render"
)

func pngOf(width, height int, at func(x, y int) color.NRGBA) *fstest.MapFile {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		panic(err)
	}
	return &fstest.MapFile{Data: data.Bytes()}
}

func redPNG(width, height int) *fstest.MapFile {
	return pngOf(width, height, func(int, int) color.NRGBA { return color.NRGBA{R: 255, A: 255} })
}

func TestMarkupLooksLikeTheStyleThatItNames(t *testing.T) {
	fonts := render.NewFonts(nil)
	rich := render.TextStyle{Markup: true}
	for _, c := range []struct {
		markup, plain string
		style         render.TextStyle
	}{
		{"[b]Bold\nlines[/b]", "Bold\nlines", render.TextStyle{Font: render.BoldFont}},
		{"[color=#f80]a[color=red][/color]b", "ab", render.TextStyle{Color: 0xff8800ff}},
		{"[color=gold]a[/color]", "a", render.TextStyle{Color: 0xffd700ff}},
		{"[color=#11223380]a", "a", render.TextStyle{Color: 0x11223380}},
		{"[b][b][/b][/b][wave][/wave]a", "a", render.TextStyle{}},
		{"[[b] [x] [/b] [color=nil] [b=1] [b", "[b] [x] [/b] [color=nil] [b=1] [b", render.TextStyle{}},
		{render.Spans(render.Span{Text: "[i]", Bold: true, Color: 0xff0000ff}), "[i]", render.TextStyle{Font: render.BoldFont, Color: 0xff0000ff}},
	} {
		if !samePicture(fonts, c.markup, rich, c.plain, c.style) {
			t.Errorf("%q does not look like %q", c.markup, c.plain)
		}
	}
	if !samePicture(fonts, "[color=red]a", render.TextStyle{Markup: true, Color: 0x00ff0080}, "a", render.TextStyle{Color: 0xff000080}) {
		t.Error("a coloured span does not fade with its text")
	}
	for _, text := range []string{"[b]물고기", "[i]물고기"} {
		if inkBounds(paintText(fonts, text, rich)).Dx() <= inkBounds(paintText(fonts, "물고기", rich)).Dx() {
			t.Errorf("%s is no wider than plain text", text)
		}
	}
}

func TestTagsKeepShapingAndLineBreaks(t *testing.T) {
	fonts := diskFonts()
	style := render.TextStyle{Font: systemFont(t, fonts, dejaVuTTF), Width: 70, Markup: true}
	const text = "AVATAR سلام office e\u0301"
	var tagged strings.Builder
	for _, r := range text {
		tagged.WriteString("[color=white]" + string(r) + "[/color]")
	}
	if !samePicture(fonts, strings.Replace(tagged.String(), "e[/color][color=white]\u0301", "e\u0301", 1), style, text, style) {
		t.Error("the pictures differ")
	}
}

func TestWhatAPlayerTypedIsNeverMarkup(t *testing.T) {
	fonts := render.NewFonts(nil)
	pieces := rapid.SampledFrom([]string{"[", "]", "b", "/", "[b]", "[[", "color=red", "icon=a.png", "{name}", "\ufeff"})
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "typed"), "")
		pattern := rapid.SampledFrom([]string{"{name}", "[{name}]", "{name}b]", "[color={name}]", "[b{name}]", "{name}{name}"}).Draw(t, "pattern")
		want := strings.ReplaceAll(pattern, "{name}", typed)
		for _, got := range []string{locale.Format(pattern, locale.String("name", typed)), strings.ReplaceAll(pattern, "{name}", render.Escape(typed))} {
			for _, style := range []render.TextStyle{{Markup: true}, {}} {
				if fonts.Length(got, style) != fonts.Length(want, render.TextStyle{}) || fonts.Measure(got, style) != fonts.Measure(want, render.TextStyle{}) {
					t.Fatalf("%q does not look like %q", got, want)
				}
			}
		}
	})
}

func TestRevealShowsWholeGraphemesInTheirFinalPlaces(t *testing.T) {
	fonts := render.NewFonts(nil)
	style := pixelStyle(8)
	style.Markup = true
	const text = "a[color=white]q\u0301[/color] \u1112\u1161\u11ab\nbig words"
	for count, want := range []string{"", "a", "aq\u0301", "aq\u0301", "aq\u0301 한", 9: "aq\u0301 한\nbig\nw", 13: "aq\u0301 한\nbig\nwords"} {
		if (want != "" || count == 0) && !samePicture(fonts, text, style.Revealing(float32(count)+0.9), want, style) {
			t.Errorf("%d graphemes do not look like %q", count, want)
		}
	}
	for text, want := range map[string]int{text: 13, "👩\u200d👩\u200d👧🇰🇷": 2, strings.Repeat("👩\u200d👩\u200d👧", 3): 3, "[icon=a.png]\u200b\u00ad!": 2, "": 0} {
		if got := fonts.Length(text, style); got != want {
			t.Errorf("%q has %d graphemes, want %d", text, got, want)
		}
	}
}

func TestAnIconTakesItsPlaceInTheLineAndReloads(t *testing.T) {
	files := fstest.MapFS{"coin.png": redPNG(16, 8)}
	store := asset.NewStore(files)
	if _, err := render.AddGrid(store, "coins", render.Grid{Image: store.ID("coin.png"), Width: 4, Height: 8, Clips: []render.GridClip{{Name: "spin", From: 1, To: 2}}}); err != nil {
		t.Fatal(err)
	}
	fonts := render.NewFonts(store)
	style := render.TextStyle{Font: render.PixelFont, Size: 12, Markup: true, Color: 0x00ff00ff}
	check := func(name string, width int) {
		t.Helper()
		text := " [icon=" + name + "]"
		picture := paintText(fonts, text, style)
		if box := inkBounds(picture); box != image.Rect(16, 12, 16+width, 24) || picture.RGBAAt(17, 13) != (color.RGBA{R: 255, A: 255}) {
			t.Errorf("%s is at %v", name, box)
		}
		if got := fonts.Measure(text, style).X; geom.Abs(got-float32(6+width)) > 0.01 || fonts.CheckMarkup(text) != nil {
			t.Errorf("%s makes a width of %v", name, got)
		}
	}
	check("coin.png", 24)
	check("coin.png:8,0,8,8", 12)
	check("coins:spin", 6)
	check("coins", 6)
	files["coin.png"] = redPNG(24, 8)
	store.Release(store.ID("coin.png"))
	check("coin.png", 36)

	for name, want := range map[string]string{"con.png": `did you mean "coin.png"`, "coins:spn": `no clip "spn"`, "coin.png:20,0,8,8": "not within"} {
		if err := fonts.CheckMarkup("a [icon=" + name + "]"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
		if inkBounds(paintText(fonts, "[icon="+name+"]", style)).Empty() {
			t.Errorf("nothing stands in for %s", name)
		}
	}
}

func TestDrawingRecentMarkupAllocatesNothing(t *testing.T) {
	fonts := render.NewFonts(asset.NewStore(fstest.MapFS{"coin.png": redPNG(8, 8)}))
	var l draw.List
	paint := func() {
		l.Reset()
		fonts.Draw(&l, "[b]Pay[/b] 3 [icon=coin.png] or [wave][color=red]else", geom.Vec2{}, render.TextStyle{Markup: true, Width: 90, Reveal: 14})
	}
	paint()
	if n := testing.AllocsPerRun(20, paint); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLettersMoveWithTheFrames(t *testing.T) {
	for text, moves := range map[string]bool{"[wave]waves": true, "[shake]shakes": true, "[b]still": false} {
		s := newShow(t, nil, app.Config{}, 100, 40)
		ecs.BundleOf[caption](s.World()).Spawn(caption{Text: render.Text{Value: text, Screen: true, Style: render.TextStyle{Markup: true, Size: 24}}})
		seen := map[string]bool{}
		for range 12 {
			if err := s.Play(); err != nil {
				t.Fatal(err)
			}
			seen[string(s.after(0).Pix)] = true
		}
		if len(seen) > 1 != moves {
			t.Errorf("%s has %d pictures", text, len(seen))
		}
	}
}

func FuzzMarkup(f *testing.F) {
	f.Add("[b]a\u00ad[icon=x:1,2,3,4]\u0301[/b] א[color=#123]\u200b한 [[", float32(30))
	fonts := render.NewFonts(nil)
	f.Fuzz(func(t *testing.T, text string, width float32) {
		style := render.TextStyle{Markup: true, Width: width}
		var all, revealed draw.List
		fonts.Draw(&all, text, geom.Vec2{}, style)
		fonts.Draw(&revealed, text, geom.Vec2{}, style.Revealing(float32(fonts.Length(text, style))))
		if i := fonts.IndexAt(text, geom.XY(20, 20), style); i < 0 || i > len(text) {
			t.Errorf("index %d", i)
		}
		if !bytes.Equal(paintList(&all).Pix, paintList(&revealed).Pix) {
			t.Error("its length does not reveal all of it")
		}
	})
}
