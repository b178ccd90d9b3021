package render_test

import (
	"cmp"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const (
	pureRed, pureGreen, pureBlue draw.Color = 0xff0000ff, 0x00ff00ff, 0x0000ffff

	oneTick = time.Second/60 + 1
)

func xy(x, y float32) geom.Vec2         { return geom.Vec2{X: x, Y: y} }
func xywh(x, y, w, h float32) geom.Rect { return geom.RectAt(xy(x, y), xy(w, h)) }

// scene is an app that draws, and what a test needs of it.
type scene struct {
	*app.App
	*render.Canvas
	t *testing.T
	w *ecs.World
}

func newScene(t *testing.T, display render.Display) scene {
	t.Helper()
	a := app.New(app.Config{Workers: 2})
	t.Cleanup(a.Close)
	if err := a.Use(render.Plugin(display)); err != nil {
		t.Fatal(err)
	}
	return scene{a, render.CanvasOf(a.World()), t, a.World()}
}

func (s scene) put(name string, img *draw.Image) asset.ID {
	return render.Images(ecs.ResourceOf[asset.Store](s.w)).Put(name, img)
}

// flag returns a 2 by 2 image: red and green above blue and nothing.
func (s scene) flag() asset.ID {
	img := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, c := range []draw.Color{pureRed, pureGreen, pureBlue} {
		img.Set(i%2, i/2, c)
	}
	return s.put("flag", draw.ImageOf(img))
}

func (s scene) sprite(at geom.Vec2, sprite render.Sprite) ecs.Entity {
	type bundle struct {
		Pos    motion.Position
		Sprite render.Sprite
	}
	return ecs.BundleOf[bundle](s.w).Spawn(bundle{motion.Position(at), sprite})
}

func (s scene) camera(c render.Camera) ecs.Entity {
	type bundle struct{ Camera render.Camera }
	return ecs.BundleOf[bundle](s.w).Spawn(bundle{c})
}

func give[T any](s scene, e ecs.Entity, value T) { ecs.StoreOf[T](s.w).Set(e, value) }

// eachFrame adds a system that asks the canvas for things.
func (s scene) eachFrame(ask func()) {
	s.Add(app.Draw, "test.draw", func(setup *app.Setup) func() {
		render.CanvasOf(setup)
		return ask
	})
}

func (s scene) frame(delta time.Duration) {
	s.t.Helper()
	if err := s.Frame(delta); err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) quads() (quads []draw.Quad) {
	for b := range s.List().Batches() {
		quads = append(quads, b.Quads...)
	}
	return quads
}

// shows checks a screenshot.
func (s scene) shows(want string) {
	s.t.Helper()
	img, err := render.Screenshot(s.App)
	if err != nil {
		s.t.Fatal(err)
	}
	if got := spell(img); got != want {
		s.t.Errorf("the screen shows %q, want %q", got, want)
	}
}

// spell gives a letter for each pure colour of a picture, and a dot for black.
func spell(img *image.RGBA) string {
	letters := map[color.RGBA]string{{A: 255}: ".", {R: 255, A: 255}: "r", {G: 255, A: 255}: "g", {B: 255, A: 255}: "b"}
	var out strings.Builder
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			out.WriteString(cmp.Or(letters[img.RGBAAt(x, y)], "?"))
		}
		out.WriteString(" ")
	}
	return strings.TrimSpace(out.String())
}

func close2(a, b geom.Vec2) bool { return a.Sub(b).Len() < 1e-3 }
