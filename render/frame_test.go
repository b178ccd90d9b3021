package render_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// eachKindOfFrame runs a test with the frames of a window, and with headless ones.
func eachKindOfFrame(t *testing.T, display render.Display, test func(s scene, frame func())) {
	for name, run := range map[string]func(*app.App) error{
		"window":   func(a *app.App) error { return a.Frame(oneTick) },
		"headless": (*app.App).Play,
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, display)
			test(s, func() {
				if err := run(s.App); err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

func (s scene) lastTick() *image.RGBA {
	picture, err := render.Screenshot(s.App)
	if err != nil {
		s.t.Fatal(err)
	}
	return picture
}

// cornerOf returns the first pixel of a colour.
func (s scene) cornerOf(picture *image.RGBA, c draw.Color) image.Point {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.At(x, y) == color.RGBAModel.Convert(c) {
				return image.Pt(x, y)
			}
		}
	}
	s.t.Fatalf("no pixel is %v", c)
	return image.Point{}
}

func TestFrameSystemsSeeTheCameraFromTheFirstFrame(t *testing.T) {
	eachKindOfFrame(t, render.Display{Width: 320, Height: 180}, func(s scene, frame func()) {
		s.camera(render.Camera{Center: xy(1000, 500)})
		var middle geom.Vec2
		s.Add(app.Frame, "test.look", func(setup *app.Setup) func() {
			canvas := render.CanvasOf(setup)
			return func() { middle = canvas.ToWorld(xy(160, 90)) }
		})
		frame()
		if middle != xy(1000, 500) {
			s.t.Errorf("the middle of the screen shows %v", middle)
		}
	})
}

func TestAScreenshotHasWhatPhaseFramePaintedOnce(t *testing.T) {
	eachKindOfFrame(t, render.Display{Width: 8, Height: 8}, func(s scene, frame func()) {
		calls, shown := 0, true
		s.Add(app.Frame, "test.paint", func(setup *app.Setup) func() {
			canvas := render.CanvasOf(setup)
			paint := func(*draw.List, *render.View) { calls++ }
			return func() {
				if shown {
					canvas.World(0, paint)
					canvas.Screen(0, paint)
					canvas.Over(paint)
				}
			}
		})
		for _, want := range []int{3, 3, 0} {
			shown = want > 0
			frame()
			frame()
			for range 2 {
				calls = 0
				s.lastTick()
				if calls != want {
					s.t.Errorf("%d painters ran, want %d", calls, want)
				}
			}
		}
	})
}

func TestNothingWobblesUnderAPixelArtCamera(t *testing.T) {
	for _, zoom := range []float32{1, 2, 1.5} {
		for _, width := range []int{96, 97} {
			s := newScene(t, render.Display{Width: width, Height: 64, Pixelated: true})
			box := func(at geom.Vec2, side float32, tint draw.Color) ecs.Entity {
				return s.sprite(at, render.Sprite{Src: xywh(0, 0, side, side), Tint: tint})
			}
			box(xy(20, 22), 4, pureRed)
			box(xy(40.3, 24.6), 5, pureGreen)
			hero := box(xy(30, 32), 3, pureBlue)
			ecs.StoreOf[motion.Velocity](s.w).Set(hero, motion.Velocity{X: 17, Y: 7})
			s.camera(render.Camera{Follow: hero, Zoom: zoom})

			seen := map[[2]image.Point]bool{}
			for range 20 {
				if err := s.Step(1); err != nil {
					t.Fatal(err)
				}
				picture := s.lastTick()
				apart := s.cornerOf(picture, pureGreen).Sub(s.cornerOf(picture, pureRed))
				seen[[2]image.Point{apart, s.cornerOf(picture, pureBlue)}] = true
			}
			if len(seen) != 1 {
				t.Errorf("zoom %v, width %d: the scenery's distance and the hero's place were %v", zoom, width, seen)
			}
		}
	}
}
