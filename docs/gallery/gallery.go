// Package gallery holds a small scene for each thing that can be drawn. They are
// the pictures in the docs, and what the two renderers are compared on.
//
// To draw the pictures again: go test ./docs/gallery -update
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

// The logical resolution of every scene.
const (
	Width  = 640
	Height = 200
)

// Scene is one picture, docs/images/NAME.png.
type Scene struct {
	Name  string
	Ticks int // to run before it is drawn
	Setup app.Plugin
}

// Scenes returns every scene.
func Scenes() []Scene {
	return []Scene{
		{"sprites", 0, sprites},
		{"layers", 0, layers},
		{"shapes", 0, shapes},
		{"blending", 0, blending},
		{"filters", 0, filters},
		{"cameras", 40, cameras},
		{"targets", 1, targets},
		{"passes", 0, passes},
		{"materials", 40, materials},
		{"sprite-effects", 0, spriteEffects},
		{"bloom", 1, blurAndBloom},
		{"grade", 1, gradeAndVignette},
		{"crt", 1, waveAndTube},
		{"geometry", 50, geometry},
		{"masks", 0, masks},
		{"smooth", 0, smooth},
		{"lights", 0, lights},
		{"shadows", 0, shadows},
		{"normals", 0, normals},
		{"glow", 0, glowing},
		{"text", 0, text},
		{"wrapping", 0, wrapping},
		{"rich-text", 0, richText},
		{"animation", 1, animation},
		{"particles", 120, particles},
	}
}

// New returns the scene as an app that has run its ticks. The caller closes it.
func (s Scene) New() (*app.App, error) {
	a := app.New(app.Config{Seed: 1})
	err := a.Use(render.Plugin(render.Display{Width: Width, Height: Height, Background: 0x1c2536ff}), s.Setup)
	if err == nil {
		err = a.Step(s.Ticks)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func xy(x, y float32) geom.Vec2        { return geom.Vec2{X: x, Y: y} }
func box(x, y, w, h float32) geom.Rect { return geom.RectAt(xy(x, y), xy(w, h)) }

func put(a *app.App, name string, img *draw.Image) asset.ID {
	return render.Images(ecs.ResourceOf[asset.Store](a.World())).Put(name, img)
}

func spawn[T any](a *app.App, bundle T) ecs.Entity { return ecs.BundleOf[T](a.World()).Spawn(bundle) }

type prop struct {
	At     motion.Position
	Turn   motion.Rotation
	Scale  motion.Scale
	Sprite render.Sprite
}

// place spawns a sprite at some times its size.
func place(a *app.App, at geom.Vec2, times float32, sprite render.Sprite) ecs.Entity {
	return spawn(a, prop{At: motion.Position(at), Scale: motion.Scale{X: times, Y: times}, Sprite: sprite})
}

// caption writes a line on the screen, centred on x.
func caption(a *app.App, x float32, text string) {
	type bundle struct {
		At   motion.Position
		Text render.Text
	}
	style := render.TextStyle{Size: 13, Anchor: xy(0.5, 0), Color: 0xdce6f5ff, Outline: 1.5, OutlineColor: 0x1c2536ff}
	spawn(a, bundle{motion.Position{X: x, Y: Height - 26}, render.Text{Value: text, Style: style, Screen: true, Layer: 9}})
}

// paint has the painter called in each frame, in a layer of the world.
func paint(a *app.App, name string, layer int16, painter render.Painter) {
	a.Add(app.Draw, name, func(s *app.Setup) func() {
		canvas := render.CanvasOf(s)
		return func() { canvas.World(layer, painter) }
	})
}
