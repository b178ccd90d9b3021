package render_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/render"
)

// A is a block of 4 by 6 on one page, and B one of 2 by 3 on another.
const blocksText = `info face="Two Blocks" size=-8 outline=0
common lineHeight=10 base=8 pages=2 packed=0
page id=0 file="page 0.png"
page id=1 file="sub\page1.png"
chars count=2
char id=65 x=0 y=0 width=4 height=6 xoffset=1 yoffset=2 xadvance=6 page=0 chnl=4
char id=66 x=2 y=1 width=2 height=3 xoffset=0 yoffset=5 xadvance=3 page=1 chnl=8
kerning first=65 second=66 amount=-1
`

func blocksXML() string {
	text := regexp.MustCompile(`=(-?\d+)`).ReplaceAllString(blocksText, `="$1"`)
	return `<?xml version="1.0" encoding="windows-1252"?><font>` + regexp.MustCompile(`(?m)^.+$`).ReplaceAllString(text, "<$0/>") + "</font>"
}

func blocksBinary() string {
	data := []byte("BMF\x03")
	block := func(kind byte, values ...any) {
		var body []byte
		for _, v := range values {
			body, _ = binary.Append(body, binary.LittleEndian, v)
		}
		data = append(binary.LittleEndian.AppendUint32(append(data, kind), uint32(len(body))), body...)
	}
	block(1, int16(-8), [12]byte{}, []byte("Two Blocks\x00"))
	block(2, []uint16{10, 8, 8, 8, 2}, [5]byte{})
	block(3, []byte("page 0.png\x00sub/page1.png\x00"))
	block(4, int32(65), []int16{0, 0, 4, 6, 1, 2, 6}, []byte{0, 4}, int32(66), []int16{2, 1, 2, 3, 0, 5, 3}, []byte{1, 8})
	block(5, []int32{65, 66}, int16(-1))
	return string(data)
}

func blockFiles(description string, ink color.NRGBA) fstest.MapFS {
	page := pngOf(8, 8, func(x, _ int) color.NRGBA {
		if x == 7 && ink.A == 255 {
			return color.NRGBA{A: 255}
		}
		return ink
	})
	return fstest.MapFS{"fonts/a.fnt": {Data: []byte(description)}, "fonts/page 0.png": page, "fonts/sub/page1.png": page}
}

func loadBlocks(files fstest.MapFS) (*render.Fonts, render.TextStyle, error) {
	fonts := render.NewFonts(asset.NewStore(files))
	id, err := fonts.Load("fonts/a.fnt")
	return fonts, render.TextStyle{Font: id, Size: 16}, err
}

func TestEachFormOfABMFontPlacesItsGlyphs(t *testing.T) {
	sloppy := "\ufeff" + strings.NewReplacer("\n", " \r\n", " x=", "\tletter=\"\"\" x=", "xadvance=6", "xadvance=6.0").Replace(blocksText)
	for name, description := range map[string]string{"text": blocksText, "sloppy": sloppy, "xml": blocksXML(), "binary": blocksBinary()} {
		fonts, style, err := loadBlocks(blockFiles(description, color.NRGBA{255, 255, 255, 255}))
		if err != nil {
			t.Fatal(name, err)
		}
		picture := paintText(fonts, "AB\nB", style)
		want := []image.Rectangle{image.Rect(12, 14, 20, 26), image.Rect(20, 20, 24, 26), image.Rect(10, 40, 14, 46)}
		for i := range len(picture.Pix) / 4 {
			p := image.Pt(i%400, i/400)
			if inked := p.In(want[0]) || p.In(want[1]) || p.In(want[2]); inked != (picture.Pix[4*i+3] == 255) {
				t.Fatalf("%s: the pixel at %v is wrong", name, p)
			}
		}
		if got := fonts.Measure("Ac", style).X - fonts.Measure("c", render.TextStyle{}).X; got < 11.99 || got > 12.01 {
			t.Errorf("%s: beside a fallback, A is %v wide", name, got)
		}
	}
}

func TestThePagesOfABMFontMayBeColouredGreyOrPacked(t *testing.T) {
	packed := strings.Replace(blocksText, "packed=0", "packed=1", 1)
	outlined := strings.NewReplacer("outline=0", "outline=1", "packed=0", "packed=1 alphaChnl=2").Replace(blocksText)
	for _, c := range []struct {
		description string
		ink         color.NRGBA
		a, b        color.RGBA
	}{
		{blocksText, color.NRGBA{255, 0, 0, 51}, color.RGBA{51, 0, 0, 51}, color.RGBA{51, 0, 0, 51}},
		{blocksText, color.NRGBA{90, 90, 90, 255}, color.RGBA{90, 90, 90, 90}, color.RGBA{90, 90, 90, 90}},
		{packed, color.NRGBA{200, 1, 2, 0}, color.RGBA{200, 200, 200, 200}, color.RGBA{}},
		{outlined, color.NRGBA{255, 0, 0, 100}, color.RGBA{255, 255, 255, 255}, color.RGBA{A: 200}},
	} {
		fonts, style, err := loadBlocks(blockFiles(c.description, c.ink))
		if err != nil {
			t.Fatal(err)
		}
		if picture := paintText(fonts, "AB", style); picture.RGBAAt(15, 20) != c.a || picture.RGBAAt(21, 22) != c.b {
			t.Errorf("%v is drawn as %v and %v", c.ink, picture.RGBAAt(15, 20), picture.RGBAAt(21, 22))
		}
	}
}

func TestABadBMFontIsNamedWithItsCause(t *testing.T) {
	edit := func(old, now string) string { return strings.Replace(blocksText, old, now, 1) }
	for description, want := range map[string]string{
		edit("width=4", "width=four"):           `:6: width of "char" is "four"`,
		edit("width=4", "width=9"):              ": character 65 lies outside page 0.png, which is 8 by 8",
		edit("page=1 ", "page=2 "):              ": character 66 is on page 2, which has no file",
		edit("id=1 ", "id=999 "):                ":4: page 999 is not from 0 to 255",
		edit("page 0.png", "page0.png"):         `: page 0: fonts/page0.png: file not found (did you mean "page 0.png"?)`,
		edit("count=2", "count=90"):             ": it is cut short: it has 2 of its 90 characters",
		edit("chars count", "distanceField at"): ":5: its pages are distance fields",
		blocksText[:len(blocksText)-12]:         `:8: "kerning" has no amount`,
		blocksXML()[:300]:                       ":6: the XML is damaged or cut short",
		blocksBinary()[:100]:                    ": it is cut short, in block 4",
		"BMF\x02":                               ": it is a binary BMFont of version 2",
		"info size=3":                           ": it gives no line height",
	} {
		if _, _, err := loadBlocks(blockFiles(description, color.NRGBA{})); err == nil || !strings.HasPrefix(err.Error(), "fonts/a.fnt"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestABMFontFromItsOwnToolIsDrawnAsItsPageHasIt(t *testing.T) {
	samples := os.Getenv("SHOAL_SAMPLES")
	if samples == "" {
		t.Skip("SHOAL_SAMPLES is not set")
	}
	dir := asset.Dir(filepath.Join(samples, "bmfont"))
	fonts := render.NewFonts(asset.NewStore(dir))
	id, err := fonts.Load("anton_latin.fnt")
	if err != nil {
		t.Fatal(err)
	}
	page, _ := asset.ReadImage(dir, "anton_latin_0.png")
	text, _ := asset.ReadText(dir, "anton_latin.fnt")
	checked := 0
	for line := range strings.Lines(string(text)) {
		var r, x, y, w, h, dx, dy int
		if n, _ := fmt.Sscanf(line, "char id=%d x=%d y=%d width=%d height=%d xoffset=%d yoffset=%d", &r, &x, &y, &w, &h, &dx, &dy); n < 7 || r <= ' ' {
			continue
		}
		checked++
		picture := paintText(fonts, string(rune(r)), render.TextStyle{Font: id, Size: 64})
		for i := range w * h {
			if want := page.At(x+i%w, y+i/w).(color.Gray).Y; picture.RGBAAt(10+dx+i%w, 10+dy+i/w).A != want {
				t.Fatalf("%c differs", r)
			}
		}
	}
	if checked < 90 {
		t.Errorf("only %d characters were checked", checked)
	}
}

func FuzzBMFont(f *testing.F) {
	for _, description := range []string{blocksText, blocksXML(), blocksBinary()} {
		f.Add(description)
	}
	files := blockFiles("", color.NRGBA{A: 9})
	f.Fuzz(func(t *testing.T, description string) {
		files["fonts/a.fnt"].Data = []byte(description)
		fonts, style, err := loadBlocks(files)
		if err != nil && !strings.HasPrefix(err.Error(), "fonts/a.fnt:") {
			t.Fatal(err)
		}
		if err == nil {
			style.Width = 20
			paintText(fonts, "AB BA\u00adAB", style)
		}
	})
}
