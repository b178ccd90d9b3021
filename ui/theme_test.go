package ui_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// swatches is a picture whose pixel x has the red 10x+10.
func swatches(blue uint8) []byte {
	img := image.NewRGBA(image.Rect(0, 0, 8, 1))
	for x := range 8 {
		img.SetRGBA(x, 0, color.RGBA{R: uint8(10*x + 10), B: blue, A: 255})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return file.Bytes()
}

const buttonTheme = `{"row_height": 50, "skins": {
	"default": {"image": "../skin.png", "pressed": {"sound": "/click"}},
	"button": {"src": [0, 0, 1, 1], "focus": {"src": [1, 0, 1, 1]}, "pressed": {"src": [2, 0, 1, 1]}, "disabled": {"src": [3, 0, 1, 1], "tint": "#fff"}},
	"button.danger": {"src": [4, 0, 1, 1]}
}}`

func TestSkinsGoByStateAndFollowTheirFiles(t *testing.T) {
	dir := t.TempDir()
	store := asset.NewStore(asset.Dir(dir))
	defer store.Close()
	audio.Sounds(store).Put("/click", audio.NewSound(1000, make([]float32, 1000)))
	r := newRig(t, func(u *ui.Context) {
		u.Menu("", func() {
			u.Button("first")
			u.Card("second", ui.CardOptions{})
			u.Disabled(true, func() { u.Button("off") })
			u.Variant("danger", func() { u.Button("red") })
		})
	}, func(a *app.App) error {
		ecs.Provide(a.World(), store)
		return a.Use(audio.Plugin(audio.Options{Output: audio.Buffer}))
	})
	write := func(name string, data []byte) { r.must(os.WriteFile(filepath.Join(dir, name), data, 0o600)) }
	r.must(os.Mkdir(filepath.Join(dir, "ui"), 0o700))
	write("skin.png", swatches(0))
	write("ui/theme.json", []byte(buttonTheme))
	r.must(store.Watch())
	r.must(r.u.LoadTheme("ui/theme.json"))
	colorAt := func(label string, down float32) color.RGBA {
		r.frames(2)
		shot, err := render.Screenshot(r.app)
		r.must(err)
		at := r.find(label).Min.Add(geom.XY(3, 25+down))
		return shot.RGBAAt(int(at.X), int(at.Y))
	}
	want(t, "the focused, normal, disabled and variant reds",
		[4]uint8{colorAt("first", 0).R, colorAt("second", 0).R, colorAt("red", -57).R, colorAt("red", 0).R}, [4]uint8{20, 10, 40, 50})
	r.SetPointer(r.find("first").Center())
	r.SetButton(input.MouseLeft, true)
	want(t, "the pressed red", colorAt("first", 0).R, 30)
	r.SetButton(input.MouseLeft, false)
	r.frames(2)
	want(t, "sounds after a click", audio.MixerOf(r.app.World()).Voices(), 1)

	write("skin.png", swatches(200))
	write("ui/theme.json", []byte(strings.Replace(buttonTheme, "50", "60", 1)))
	for deadline := time.Now().Add(time.Minute); colorAt("red", 0).B != 200 || r.find("red").Size().Y != 60; store.Reload() {
		if time.Now().After(deadline) {
			t.Fatal("the files were not reloaded")
		}
	}
}

func TestFaultsInAThemeHaveALineAndACause(t *testing.T) {
	for text, message := range map[string]string{
		"{\n\"gap\": 1,\n}":                         "t.json:3: a theme is JSON, with no comments",
		"{\"font\": \"mono,\n}":                     "t.json:1: a theme is JSON",
		"[]":                                        "t.json:1: the theme: an object",
		"{\n\"acent\": \"#fff\"}":                   `t.json:2: acent: unknown key (did you mean "accent"?)`,
		`{"text": "red"}`:                           `text: "red" is not a colour`,
		`{"gap": -1}`:                               "gap: each number must be from 0",
		`{"gap": 1, "gap": 2}`:                      "gap: it is given twice",
		`{"font": "gone.ttf"}`:                      "gone.ttf",
		"{\"skins\": {\n\n\"buton\": {}}}":          `t.json:3: buton: there is no such part (did you mean "button"?)`,
		`{"skins": {"tab": {"src": [0,0,1]}}}`:      "src: [x, y, width, height] expected",
		`{"skins": {"tab": {"src": [0,0,1,1]}}}`:    `"src" needs an "image"`,
		`{"skins": {"tab": {"hover": {"x": 1}}}}`:   "x: unknown key",
		`{"skins": {"tab": {"sound": "gone.wav"}}}`: "gone.wav",
		`{"skins": {"tab": {"src": [7,0,2,1], "image": "skin.png"}}}`: `"src" reaches outside skin.png, which is 8 by 1`,
	} {
		store := asset.NewStore(fstest.MapFS{"t.json": {Data: []byte(text)}, "skin.png": {Data: swatches(0)}})
		if _, err := ui.ReadTheme(store, "t.json"); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gives %v, want %q", text, err, message)
		}
	}
}

func TestHeadingsFollowAThemesFont(t *testing.T) {
	for text, want := range map[string]asset.ID{
		`{"font": "pixel"}`:                         render.PixelFont,
		`{"font": "pixel", "heading_font": "mono"}`: render.MonoFont,
		`{"font": "default"}`:                       render.BoldFont,
		`{}`:                                        render.BoldFont,
	} {
		theme, err := ui.ReadTheme(asset.NewStore(fstest.MapFS{"t.json": {Data: []byte(text)}}), "t.json")
		if err != nil || theme.HeadingFont != want {
			t.Errorf("%s gives the font %v and %v, want %v", text, theme.HeadingFont, err, want)
		}
	}
}

func FuzzReadTheme(f *testing.F) {
	f.Add([]byte(buttonTheme))
	f.Add([]byte(`{"base": "light", "font": "pixel", "skins": {"row": {"border": [1, 2, 3, 4], "tile": true, "text_offset": [0, -1]}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		_, err := ui.ReadTheme(asset.NewStore(fstest.MapFS{"t.json": {Data: text}}), "t.json")
		if err != nil && !strings.HasPrefix(err.Error(), "t.json") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
