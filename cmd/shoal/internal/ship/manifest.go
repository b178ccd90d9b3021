package ship

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"unicode"

	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/shoal/shoal/internal/icon"
)

// manifest is a web app manifest, by which a browser installs a game.
type manifest struct {
	Name       string         `json:"name"`
	StartURL   string         `json:"start_url"`
	Display    string         `json:"display"`
	Background string         `json:"background_color"`
	Theme      string         `json:"theme_color"`
	Icons      []manifestIcon `json:"icons"`
}

type manifestIcon struct {
	Src   string `json:"src"`
	Sizes string `json:"sizes"`
	Type  string `json:"type"`
}

// manifestFiles returns the manifest and its icons.
func (o Options) manifestFiles() ([]siteFile, error) {
	const background = "#0d1522" // that of the loading screen, which follows a phone's splash screen
	m := manifest{Name: o.Title, StartURL: pageFile, Display: "fullscreen", Background: background, Theme: background}
	picture := o.Icon
	if picture == nil {
		picture = initialIcon(o.Title)
	}
	var files []siteFile
	for _, size := range []int{192, 512} { // the two that browsers ask for
		file := siteFile{name: fmt.Sprintf("game-%d.png", size), data: icon.PNG(picture, size)}
		files = append(files, file)
		m.Icons = append(m.Icons, manifestIcon{file.name + "?" + file.hash(), fmt.Sprintf("%dx%d", size, size), "image/png"})
	}
	text, err := json.MarshalIndent(m, "", "\t")
	return append(files, siteFile{name: manifestFile, data: text}), err
}

// initialIcon returns an icon that shows the first letter or digit of a title.
func initialIcon(title string) image.Image {
	initial := "?"
	if i := strings.IndexFunc(title, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }); i >= 0 {
		initial = strings.ToUpper(string([]rune(title[i:])[0]))
	}
	const side = 16 // which divides both sizes, and holds any glyph
	small := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(small, small.Rect, image.NewUniform(color.RGBA{0x0d, 0x15, 0x22, 0xff}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: small, Src: image.NewUniform(color.RGBA{0x5c, 0xe0, 0xc6, 0xff}), Face: bitmapfont.Face}
	pen.Dot = fixed.P((side-pen.MeasureString(initial).Round()+1)/2, 12)
	pen.DrawString(initial)
	return small
}
