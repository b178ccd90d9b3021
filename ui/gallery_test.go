package ui_test

import (
	"flag"
	"image"
	"image/color"
	"testing"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

var update = flag.Bool("update", false, "write the picture in docs/images")

func TestThePictureInTheDocsIsCurrent(t *testing.T) {
	const path = "../docs/images/ui.png"
	r := newRig(t, new(gallery).show)
	r.click("Text field")
	got, err := render.Screenshot(r.app)
	if r.must(err); *update {
		picture.Save(t, path, got)
	}
	if share := picture.Agreement(got, picture.Load(t, path)); share < 0.999 {
		t.Errorf("%.2f%% of %s is out of date: run go test ./ui -update", 100-100*share, path)
	}
}

// gallery shows every widget, in both themes.
type gallery struct {
	name    string
	lights  bool
	volume  float32
	depth   float64
	crew    int
	tab     int
	boat    int
	catches [48]float32
	flag    *draw.Image
}

func (g *gallery) show(u *ui.Context) {
	if g.name == "" {
		*g = gallery{name: "Marlin 청새치", lights: true, volume: 0.65, depth: 42.5, crew: 4, boat: 1}
		flag := image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{draw.Color(0xe5383bff), draw.White})
		flag.Pix = []uint8{0, 1, 1, 0}
		g.flag = draw.ImageOf(flag)
		for i := range g.catches {
			g.catches[i] = 12 + 6*geom.Sin(float32(i)/4) + 3*geom.Sin(float32(i)*1.3)
		}
	}
	u.Theme = ui.Dark()
	u.Window("Dark", ui.WindowOptions{Offset: geom.Vec2{X: 20, Y: 16}}, func() {
		u.Heading("Heading")
		u.Label("A label wraps to the width of its cell.")
		u.Row(0, 0)
		u.Button("Button")
		u.Disabled(true, func() { u.Button("Disabled") })
		u.Card("Card", ui.CardOptions{Image: g.flag, Value: "40 gold", Note: "It has a picture and a note."})
		u.Checkbox("Checkbox", &g.lights)
		u.Slider("Slider", &g.volume, 0, 1)
		u.TextField("Text field", &g.name)
		u.Number("Number", &g.depth, 0.1)
		u.Integer("Integer", &g.crew)
		u.Tabs("Tabs", &g.tab, "One", "Two", "Three")
	})
	u.Theme = ui.Dark().Compact()
	u.Window("Dark, compact", ui.WindowOptions{Offset: geom.Vec2{X: 380, Y: 16}, Width: 270}, func() { g.data(u) })
	u.Theme = ui.Light().Compact()
	u.Window("Light, compact", ui.WindowOptions{Offset: geom.Vec2{X: 670, Y: 16}, Width: 270}, func() { g.data(u) })
}

func (g *gallery) data(u *ui.Context) {
	u.List("Boats", 5, 100, &g.boat, func(i int) (string, string) {
		return [...]string{"Sloop", "Trawler", "Ketch", "Dinghy"}[i%4], [...]string{"in port", "at sea", "lost"}[i%3]
	})
	u.Tree("Tree", true, func() {
		u.Value("Value", "12 knots")
		u.Checkbox("Checkbox", &g.lights)
		u.Tree("Branch", false, func() {})
	})
	u.Separator()
	u.Plot("Plot", g.catches[:], 0, 0)
	u.Meter("Meter", "65%", g.volume)
	u.Slider("Slider", &g.volume, 0, 1)
	u.Note("A note is a dim label.")
	u.Warning("A warning stands out.")
}
