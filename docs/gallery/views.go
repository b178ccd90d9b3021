package gallery

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

type viewer struct{ Camera render.Camera }

// wood spawns a meadow with trees, and returns a fox that walks through it.
func wood(a *app.App) ecs.Entity {
	meadow(a, 16)
	treeID := put(a, "tree", pixelArt(tree))
	rand := geom.NewRand(5)
	for range 150 {
		if at := rand.In(box(0, 0, 640, 400)); at.Sub(xy(320, 120)).Len() > 42 {
			place(a, at, 2, render.Sprite{Image: treeID, Origin: xy(0, 8), YSort: true})
		}
	}
	hero := place(a, xy(310, 110), 2, render.Sprite{Image: put(a, "fox", pixelArt(fox)), Origin: xy(0, 6), YSort: true})
	ecs.StoreOf[motion.Velocity](a.World()).Set(hero, motion.Velocity{X: 20})
	return hero
}

func cameras(a *app.App) error {
	hero := wood(a)
	level := box(0, 0, 640, 400)
	spawn(a, viewer{render.Camera{Follow: hero, Lag: 0.2, Zoom: 1.7, Bounds: level, Viewport: box(0, 0, 0.33, 1)}})
	spawn(a, viewer{render.Camera{Follow: hero, Angle: 0.5, Shake: 40, Viewport: box(0.335, 0, 0.33, 1)}})
	spawn(a, viewer{render.Camera{Follow: hero, Zoom: 0.55, Bounds: level, FromLayer: 0, ToLayer: 1, Background: 0x2b4a5cff, Viewport: box(0.67, 0, 0.33, 1)}})
	for i, name := range []string{"Follow, Lag, Zoom", "Angle, Shake", "Bounds, one layer, Background"} {
		caption(a, 106+214*float32(i), name)
	}
	return nil
}

func targets(a *app.App) error {
	hero := wood(a)
	images := render.Images(ecs.ResourceOf[asset.Store](a.World()))
	monitor := images.Put("monitor", draw.NewTarget(160, 110))
	spawn(a, viewer{render.Camera{Target: monitor, Follow: hero, Offset: xy(0, -12), Zoom: 2.5}})
	picture := render.Sprite{Image: monitor, Filter: draw.Smooth, Screen: true, Layer: 1}

	for i, tint := range []draw.Color{draw.White, 0x90ffd0ff} {
		at := motion.Position{X: 120 + 400*float32(i), Y: 90}
		turn := motion.Rotation{Angle: 0.3*float32(i) - 0.15}
		picture.Tint = tint
		picture.FlipX = i == 1
		spawn(a, prop{at, turn, motion.Scale{X: 1, Y: 1}, picture})
		spawn(a, prop{at, turn, motion.Scale{X: 1, Y: 1}, render.Sprite{Src: box(0, 0, 170, 120), Screen: true}})
	}
	caption(a, 320, "One target, drawn twice as a sprite")
	return nil
}

func passes(a *app.App) error {
	wood(a)
	canvas := render.CanvasOf(a.World())
	rain := func(l *draw.List) {
		rand := geom.NewRand(1)
		for range 300 {
			at := rand.In(geom.Rect{Max: canvas.Size()})
			l.Line(at, at.Add(xy(-4, 14)), draw.Fill(0xc0d8ff90).Smoothed())
		}
	}
	canvas.AddPass(render.Pass{Name: "rain", After: []string{render.WorldPass}, Before: []string{render.ScreenPass}, Draw: rain})
	caption(a, 320, "Rain between the world and the screen")
	return nil
}
