package render_test

import (
	"fmt"
	"log"
	"strconv"
	"testing/fstest"

	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/gosmallcaps"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func ExampleText() {
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(render.Plugin(render.Display{})); err != nil {
		log.Fatal(err)
	}

	type banner struct {
		At   motion.Position
		Text render.Text
	}
	style := render.TextStyle{Size: 32, Anchor: geom.Vec2{X: 0.5}, Outline: 2}
	ecs.BundleOf[banner](a.World()).Spawn(banner{
		At:   motion.Position{X: 480, Y: 20},
		Text: render.Text{Value: "Level 1", Style: style, Screen: true},
	})

	a.Add(app.Draw, "game.hud", func(s *app.Setup) func() {
		canvas, fonts, clock := render.CanvasOf(s), render.FontsOf(s), ecs.ReadResource[app.Clock](s)
		var line []byte
		hud := func(l *draw.List, _ *render.View) {
			line = strconv.AppendUint(append(line[:0], "Tick "...), clock.Tick, 10)
			fonts.DrawBytes(l, line, geom.Vec2{X: 8, Y: 8}, render.TextStyle{Font: render.MonoFont})
		}
		return func() { canvas.Screen(0, hud) }
	})

	picture, err := render.Screenshot(a)
	fmt.Println(picture.Bounds(), err)
	// Output: (0,0)-(960,540) <nil>
}

func ExampleFonts_SetFallbacks() {
	store := asset.NewStore(fstest.MapFS{"title.ttf": {Data: gosmallcaps.TTF}, "extra.ttf": {Data: goitalic.TTF}})
	fonts := render.NewFonts(store)

	title, err := fonts.Load("title.ttf")
	if err != nil {
		log.Fatal(err)
	}
	fonts.SetFallbacks(title, store.ID("extra.ttf"))
	size := fonts.Measure("물고기", render.TextStyle{Font: title, Size: 24})
	fmt.Printf("%.0f\n", size.X)
	// Output: 72
}
