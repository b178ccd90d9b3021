package render_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func Example() {
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(render.Plugin(render.Display{Width: 320, Height: 180})); err != nil {
		log.Fatal(err)
	}
	w := a.World()
	store := ecs.ResourceOf[asset.Store](w)
	render.Images(store).Put("art/fox.png", draw.NewImage(16, 12)) // a game has the file

	type fox struct {
		At   motion.Position
		Look render.Sprite
	}
	hero := ecs.BundleOf[fox](w).Spawn(fox{
		At:   motion.Position{X: 40, Y: 500},
		Look: render.Sprite{Image: store.ID("art/fox.png"), Origin: geom.Vec2{Y: 6}, YSort: true},
	})

	type viewer struct{ Camera render.Camera }
	level := geom.Rect{Max: geom.Vec2{X: 2000, Y: 1000}}
	ecs.BundleOf[viewer](w).Spawn(viewer{render.Camera{Follow: hero, Lag: 0.2, Zoom: 2, Bounds: level}})

	a.Add(app.Draw, "game.halo", func(s *app.Setup) func() {
		canvas := render.CanvasOf(s)
		halo := func(l *draw.List, _ *render.View) {
			l.Circle(canvas.Position(hero), 12, draw.Stroke(0xffd166ff, 2))
		}
		return func() { canvas.World(-1, halo) }
	})

	if err := a.Step(60); err != nil {
		log.Fatal(err)
	}
	picture, err := render.Screenshot(a)
	if err != nil {
		log.Fatal(err)
	}
	view := render.CanvasOf(w).MainView()
	fmt.Println(view.Bounds, view.ToScreen(geom.Vec2{X: 40, Y: 500}), picture.At(102, 90))
	// Output: {{0 455} {160 545}} {80 90} {255 209 102 255}
}

func ExampleDisplay() {
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(render.Plugin(render.Display{Width: 320, Height: 180})); err != nil {
		log.Fatal(err)
	}

	display := ecs.ResourceOf[render.Display](a.World())
	display.Fit, display.Pixelated = render.Integer, true

	a.Add(app.Frame, "game.fullscreen", func(s *app.Setup) func() {
		display, devices := ecs.ResourceOf[render.Display](s), ecs.ReadResource[input.Devices](s)
		return func() {
			if devices.Pressed(input.KeyF11) && display.Mode == render.Fullscreen {
				display.Mode = render.Windowed
			} else if devices.Pressed(input.KeyF11) {
				display.Mode = render.Fullscreen
			}
		}
	})

	ecs.ResourceOf[input.Devices](a.World()).SetButton(input.KeyF11, true)
	if err := a.Frame(0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(display.Mode, display.Fit)
	// Output: fullscreen integer
}
