package render_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Fonts of Debian's fonts-dejavu-core, fonts-nanum and fonts-urw-base35.
const (
	dejaVuTTF = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
	nanumTTF  = "/usr/share/fonts/truetype/nanum/NanumGothic.ttf"
	nimbusOTF = "/usr/share/fonts/opentype/urw-base35/NimbusRoman-Regular.otf"
)

func systemFont(t *testing.T, fonts *render.Fonts, file string) asset.ID {
	t.Helper()
	id, err := fonts.Load(file)
	if err != nil && os.Getenv("SHOAL_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return id
}

func diskFonts() *render.Fonts { return render.NewFonts(asset.NewStore(asset.Dir("."))) }

func paintList(l *draw.List) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 400, 120))
	new(draw.Software).Render(img, l)
	return img
}

func paintText(fonts *render.Fonts, text string, style render.TextStyle) *image.RGBA {
	var l draw.List
	fonts.Draw(&l, text, geom.Vec2{X: 10, Y: 10}, style)
	return paintList(&l)
}

func inkBounds(img *image.RGBA) (box image.Rectangle) {
	for i := range len(img.Pix) / 4 {
		if x, y := i%img.Rect.Dx(), i/img.Rect.Dx(); img.Pix[4*i+3] > 127 {
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return box
}

// inkMismatch counts the pixels that differ much, in proportion to the ink of want.
func inkMismatch(want, got *image.RGBA, shift int) float64 {
	box, inked, wrong := inkBounds(want).Inset(-2), 0, 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			a, b := int(want.RGBAAt(x, y).A), int(got.RGBAAt(x, y+shift).A)
			if inked += a; max(a-b, b-a) > 110 {
				wrong += 255
			}
		}
	}
	return float64(wrong) / float64(inked)
}

// The oracle is x/image, which has its own font parser and places glyphs itself.
func TestTextMatchesAnotherRasterizer(t *testing.T) {
	const text = "Hump 2048 bold"
	for _, file := range []string{"", nanumTTF, nimbusOTF} {
		t.Run(file, func(t *testing.T) {
			fonts, style, data := diskFonts(), render.TextStyle{Size: 36}, goregular.TTF
			if file != "" {
				style.Font = systemFont(t, fonts, file)
				data, _ = os.ReadFile(file)
			}
			parsed, err := opentype.Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 36, DPI: 72})
			got := paintText(fonts, text, style)
			want := image.NewRGBA(got.Rect)
			oracle := font.Drawer{Dst: want, Src: image.White, Face: face, Dot: fixed.P(10, 60)}
			oracle.DrawString(text)
			if w := float64(oracle.Dot.X)/64 - 10; math.Abs(float64(fonts.Measure(text, style).X)-w) > 0.5 {
				t.Errorf("width %v, want %v", fonts.Measure(text, style).X, w)
			}
			// The two disagree on the room above a line, so find the baseline.
			least := 1.0
			for shift := -30; shift < 0; shift++ {
				least = min(least, inkMismatch(want, got, shift))
			}
			if !(least < 0.02) {
				t.Errorf("%.0f%% of the ink differs", 100*least)
			}
		})
	}
}

// textLines returns the lines of a text as the carets show them.
func textLines(fonts *render.Fonts, text string, style render.TextStyle) []string {
	var lines []string
	y := float32(-1)
	for i, r := range text {
		if at := fonts.Caret(text, i, style); at.Y != y {
			y, lines = at.Y, append(lines, "")
		}
		lines[len(lines)-1] += string(r)
	}
	return lines
}

func TestTextWraps(t *testing.T) {
	fonts := render.NewFonts(nil)
	style := render.TextStyle{Font: render.PixelFont, Size: 12, Width: 60} // ten narrow characters
	for text, want := range map[string]string{
		"one two three four":     "one two |three four",
		"abcdefghijklmnopqrstuv": "abcdefghij|klmnopqrst|uv",
		"well-known fact":        "well-known |fact",
		"a\r\n\nb":               "a\r\n|\n|b",
		"물고기 떼가 헤엄칩니다":           "물고기 |떼가 |헤엄칩니다",
		"魚の群れが。泳ぐ":               "魚の群れ|が。泳ぐ",
	} {
		if got := strings.Join(textLines(fonts, text, style), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnyTextStaysWithinItsWidth(t *testing.T) {
	fonts := render.NewFonts(nil)
	if size := fonts.Measure("W\u200d😀\u200d😀\u200d😀", render.TextStyle{Size: 10, Width: 15}); size.X > 15 {
		t.Errorf("joined emoji that the font draws apart have the size %v", size)
	}
	letters := rapid.SampledFrom([]string{"a", "W", " ", "\n", "-", "한", "ᄒ", "ᅡ", "e\u0301", "א", "م", "1", "\xff", "\u200d", "😀", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(letters).Draw(t, "text"), "")
		style := render.TextStyle{Size: 10, Width: rapid.Float32Range(15, 200).Draw(t, "width")}
		if size := fonts.Measure(text, style); size.X > style.Width+0.1 || size.Y < 10 {
			t.Fatalf("size %v", size)
		}
		point := geom.Vec2{X: rapid.Float32Range(-9, 209).Draw(t, "x"), Y: rapid.Float32Range(-9, 99).Draw(t, "y")}
		if i := fonts.IndexAt(text, point, style); i < 0 || i > len(text) {
			t.Fatalf("index %d", i)
		}
		fonts.Draw(new(draw.List), text, point, style)
	})
}

func TestTextAlignsAndAnchors(t *testing.T) {
	fonts := render.NewFonts(nil)
	style := render.TextStyle{Font: render.PixelFont, Size: 12, Width: 100}
	left := inkBounds(paintText(fonts, "abcd", style))
	for align, want := range map[render.Align]int{render.AlignCenter: 38, render.AlignRight: 76} {
		style.Align = align
		if got := inkBounds(paintText(fonts, "abcd", style)); got != left.Add(image.Pt(want, 0)) {
			t.Errorf("alignment %d: %v from %v", align, got, left)
		}
	}
	style = render.TextStyle{Font: render.PixelFont, Size: 12, Anchor: geom.Vec2{X: 0.5, Y: 1}, LineSpacing: 2}
	box := fonts.Draw(new(draw.List), "abcd\na", geom.Vec2{X: 100, Y: 100}, style)
	if box.Min.Sub(geom.Vec2{X: 88, Y: 52}).Len() > 0.01 || box.Max.Sub(geom.Vec2{X: 112, Y: 100}).Len() > 0.01 {
		t.Errorf("box %v", box)
	}
}

func TestCaretAndIndexAtAgree(t *testing.T) {
	fonts := render.NewFonts(nil)
	const text = "héllo 한글 wraps\nhere"
	style := render.TextStyle{Width: 90, Align: render.AlignCenter}
	for i := range text + " " {
		if got := fonts.IndexAt(text, fonts.Caret(text, i, style).Add(geom.Vec2{X: 1, Y: 3}), style); got != i {
			t.Errorf("byte %d comes back as %d", i, got)
		}
	}
}

func TestKoreanIsBuiltInInEitherUnicodeForm(t *testing.T) {
	fonts, style := render.NewFonts(nil), render.TextStyle{Size: 24}
	composed := paintText(fonts, "물고기", style)
	if box := inkBounds(composed); box.Dx() < 60 || bytes.Equal(composed.Pix, paintText(fonts, "헤엄쳐", style).Pix) {
		t.Errorf("Korean is missing: %v", box)
	}
	if !bytes.Equal(composed.Pix, paintText(fonts, norm.NFD.String("물고기"), style).Pix) {
		t.Error("decomposed Korean looks different")
	}
}

func TestFallbackFontsComeBeforeTheBuiltInOnes(t *testing.T) {
	fonts := diskFonts()
	latin, korean := systemFont(t, fonts, nimbusOTF), systemFont(t, fonts, nanumTTF)
	width := func(text string, font asset.ID) float32 { return fonts.Measure(text, render.TextStyle{Font: font}).X }
	before, want := width("ab물고기", latin), width("ab", latin)+width("물고기", korean)
	fonts.SetFallbacks(latin, korean)
	if got := width("ab물고기", latin); geom.Abs(got-want) > 0.01 || got == before {
		t.Errorf("width %v, want %v; it was %v", got, want, before)
	}
}

func TestTextIsShaped(t *testing.T) {
	fonts := diskFonts()
	style := render.TextStyle{Font: systemFont(t, fonts, dejaVuTTF)}
	width := func(text string) float32 { return fonts.Measure(text, style).X }
	if width("AV") > width("A")+width("V")-0.5 {
		t.Error("AV is not kerned")
	}
	if width("سلام") > width("س")+width("ل")+width("ا")+width("م")-5 {
		t.Error("Arabic is not joined")
	}
	var xs []float32
	for i := range "aאבגz" {
		xs = append(xs, fonts.Caret("aאבגz", i, style).X)
	}
	if !slices.IsSorted([]float32{xs[0], xs[3], xs[2], xs[1], xs[4] + 0.01}) {
		t.Errorf("Hebrew does not run from right to left: %v", xs)
	}
}

func TestZoomedTextIsAsSharpAsLargeText(t *testing.T) {
	fonts := render.NewFonts(nil)
	var l draw.List
	l.Transform(geom.Scaling(geom.XY(4, 4)).Then(geom.Translation(geom.Vec2{X: 0.3, Y: -0.2})))
	fonts.Draw(&l, "Sharp", geom.Vec2{X: 2.5, Y: 2.5}, render.TextStyle{Size: 8, Outline: 0.5})
	if !bytes.Equal(paintList(&l).Pix, paintText(fonts, "Sharp", render.TextStyle{Size: 32, Outline: 2}).Pix) {
		t.Error("the pictures differ")
	}
}

func TestBadFontsAreNamedAndTextStillShows(t *testing.T) {
	// The count of widths is the last field of the table hhea.
	noWidths := bytes.Clone(goitalic.TTF)
	hhea := binary.BigEndian.Uint32(noWidths[bytes.Index(noWidths, []byte("hhea"))+8:])
	clear(noWidths[hhea+34:][:2])
	fonts := render.NewFonts(asset.NewStore(fstest.MapFS{
		"cut.ttf": {Data: goitalic.TTF[:len(goitalic.TTF)/2]},
		"nil.ttf": {Data: noWidths},
		"png.ttf": {Data: []byte("\x89PNG\r\n")},
	}))
	for name, want := range map[string]string{
		"cut.ttf":  "cut.ttf: the font is damaged or cut short",
		"nil.ttf":  "nil.ttf: the font is damaged or cut short",
		"png.ttf":  "png.ttf: is a PNG image, not a TTF or OTF font",
		"gone.otf": "gone.otf: file not found",
	} {
		id, err := fonts.Load(name)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if !bytes.Equal(paintText(fonts, "x", render.TextStyle{Font: id}).Pix, paintText(fonts, "x", render.TextStyle{}).Pix) {
			t.Errorf("%s: not drawn in the default font", name)
		}
	}
}

func TestAChangedFontIsUsed(t *testing.T) {
	files := fstest.MapFS{"a.ttf": {Data: goitalic.TTF}}
	store := asset.NewStore(files)
	fonts, style := render.NewFonts(store), render.TextStyle{Font: asset.IDOf("a.ttf")}
	italic := paintText(fonts, "abc", style)
	files["a.ttf"].Data = goregular.TTF
	store.Release(style.Font)
	if got := paintText(fonts, "abc", style); bytes.Equal(got.Pix, italic.Pix) ||
		!bytes.Equal(got.Pix, paintText(fonts, "abc", render.TextStyle{}).Pix) {
		t.Error("the old font is still in use")
	}
}

func textHeap() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestALabelThatChangesForAnHourKeepsMemoryFlat(t *testing.T) {
	testtool.SkipUnderRace(t)
	fonts := render.NewFonts(nil)
	var l draw.List
	var text []byte
	score, width := int64(1e6), float32(70)
	frames := func(n int) {
		for range n {
			l.Reset()
			score++
			text = strconv.AppendInt(append(text[:0], "Score: "...), score, 10)
			fonts.DrawBytes(&l, text, geom.Vec2{}, render.TextStyle{Width: width})
			fonts.Draw(&l, "물고기 and a steady line", geom.Vec2{}, render.TextStyle{Width: 80, Outline: 1})
		}
	}
	frames(20_000)
	before := textHeap()
	frames(60 * 60 * 60)
	if grown := textHeap() - before; grown > 64<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	width = 0 // the line wrapper allocates for a new text
	if n := testing.AllocsPerRun(5, func() { frames(1000) }); n != 0 {
		t.Errorf("%v allocations in 1,000 frames", n)
	}
}

func TestEndlessGlyphsStayInABoundedAtlas(t *testing.T) {
	fonts := render.NewFonts(nil)
	var early, l draw.List
	fonts.Draw(&early, "early", geom.Vec2{}, render.TextStyle{})
	want, before := paintList(&early), textHeap()
	for size := float32(130); size < 256; size += 3 { // over forty pages
		l.Reset()
		fonts.Draw(&l, "ABCDEFGHMNOQW@", geom.Vec2{}, render.TextStyle{Size: size})
	}
	if grown := textHeap() - before; grown > 19<<20 {
		t.Errorf("the heap grew by %d MiB", grown>>20)
	}
	l.Reset()
	fonts.Draw(&l, "early", geom.Vec2{}, render.TextStyle{})
	if !bytes.Equal(paintList(&early).Pix, want.Pix) || !bytes.Equal(paintList(&l).Pix, want.Pix) {
		t.Error("a text changed when its page was dropped")
	}
}

type caption struct {
	At   motion.Position
	Text render.Text
}

func TestATextFollowsItsEntityOverTheSpritesOfItsLayer(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 120)
	style := render.TextStyle{Size: 20, Color: 0xffff00ff}
	e := ecs.BundleOf[caption](s.World()).Spawn(caption{motion.Position{X: 30, Y: 20}, render.Text{Value: "Hi 물", Style: style, Offset: geom.Vec2{X: 5}}})
	s.spawn(actor{Sprite: render.Sprite{Src: geom.Rect{Max: geom.Vec2{X: 999, Y: 999}}, Tint: 0x204060ff}})
	for _, scale := range []float32{1, 2} {
		ecs.StoreOf[motion.Scale](s.World()).Set(e, motion.Scale{X: scale, Y: scale})
		var l draw.List
		l.Clear(0x204060ff)
		style.Size = 20 * scale
		render.NewFonts(nil).Draw(&l, "Hi 물", geom.Vec2{X: 30 + 5*scale, Y: 20}, style)
		if !bytes.Equal(s.after(1).Pix, paintList(&l).Pix) {
			t.Errorf("scale %v: the pictures differ", scale)
		}
	}
	ecs.StoreOf[render.Text](s.World()).Get(e).Style.Font = s.store.ID("gone.ttf")
	if err := s.Draw(); err == nil || !strings.Contains(err.Error(), "gone.ttf: file not found") {
		t.Error(err)
	}
}

func FuzzDamagedFont(f *testing.F) {
	f.Add(uint32(24), []byte{0x7f, 0xff, 0xff, 0xff}) // the length of the first table
	f.Add(uint32(9000), []byte("damage"))
	f.Fuzz(func(t *testing.T, at uint32, damage []byte) {
		data := bytes.Clone(goitalic.TTF)
		copy(data[int(at)%len(data):], damage)
		fonts := render.NewFonts(asset.NewStore(fstest.MapFS{"a.ttf": {Data: data}}))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		id, err := fonts.Load("a.ttf")
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
			t.Fatalf("loading took %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
		}
		if err == nil {
			paintText(fonts, "Quick é\u0301 fish", render.TextStyle{Font: id, Width: 50})
		} else if !strings.HasPrefix(err.Error(), "a.ttf: ") {
			t.Fatal(err)
		}
	})
}
