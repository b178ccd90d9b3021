package render_test

import (
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestCameraReachesEveryEdgeOrCentresASmallMap(t *testing.T) {
	for name, c := range map[string]struct {
		camera render.Camera
		hero   geom.Vec2
		want   geom.Rect
	}{
		"top left":     {render.Camera{Bounds: xywh(-7, -9, 500, 300)}, xy(-99, -99), xywh(-7, -9, 100, 60)},
		"bottom right": {render.Camera{Bounds: xywh(-7, -9, 500, 300)}, xy(490, 290), xywh(393, 231, 100, 60)},
		"zoomed in":    {render.Camera{Bounds: xywh(0, 0, 500, 300), Zoom: 2}, xy(999, 0), xywh(450, 0, 50, 30)},
		"turned":       {render.Camera{Bounds: xywh(0, 0, 500, 300), Angle: math.Pi / 2}, xy(0, 0), xywh(0, 0, 60, 100)},
		"narrow map":   {render.Camera{Bounds: xywh(0, 0, 40, 300)}, xy(0, 999), xywh(-30, 240, 100, 60)},
		"zoomed out":   {render.Camera{Bounds: xywh(0, 0, 500, 300), Zoom: 0.1}, xy(0, 0), xywh(-250, -150, 1000, 600)},
		"half screen":  {render.Camera{Bounds: xywh(0, 0, 500, 300), Viewport: xywh(0.5, 0, 0.5, 1)}, xy(0, 0), xywh(0, 0, 50, 60)},
	} {
		s := newScene(t, render.Display{Width: 100, Height: 60})
		c.camera.Follow = s.sprite(c.hero, render.Sprite{})
		s.camera(c.camera)
		s.frame(oneTick)
		if got := s.MainView().Bounds; !close2(got.Min, c.want.Min) || !close2(got.Max, c.want.Max) {
			t.Errorf("%s: sees %v, want %v", name, got, c.want)
		}
	}
}

func TestCameraReachesTheEdgeAfterTheResolutionChanges(t *testing.T) {
	s := newScene(t, render.Display{})
	s.camera(render.Camera{Follow: s.sprite(xy(0, 0), render.Sprite{}), Bounds: xywh(0, 0, 2000, 2000)})
	s.frame(oneTick)
	display := ecs.ResourceOf[render.Display](s.w)
	display.Width, display.Height = 100, 60
	if s.frame(oneTick); s.MainView().Bounds != xywh(0, 0, 100, 60) {
		t.Errorf("it sees %v", s.MainView().Bounds)
	}
}

func TestCameraFollowsWithLagAndCutsOnTeleport(t *testing.T) {
	s := newScene(t, render.Display{})
	hero := s.sprite(xy(1000, 0), render.Sprite{})
	s.camera(render.Camera{Follow: hero, Offset: xy(0, -5), Lag: 0.5, DeadZone: xy(20, 20)})
	at := func(what string, want geom.Vec2) {
		t.Helper()
		if got := s.MainView().Center; got.Sub(want).Len() > 0.01 {
			t.Errorf("%s: at %v, want %v", what, got, want)
		}
	}
	s.frame(oneTick)
	at("it starts on its entity", xy(1000, -5))
	give(s, hero, motion.Position{X: 1009})
	s.frame(2 * oneTick)
	at("within the dead zone", xy(1000, -5))
	give(s, hero, motion.Position{X: 1110})
	for range 31 { // drawing is a tick behind
		s.frame(oneTick)
	}
	at("after one lag", xy(1100-100/math.E, -5))
	s.nextTick("teleport", func() {
		give(s, hero, motion.Position{X: -300})
		ecs.SenderOf[motion.Teleported](s.w).Send(motion.Teleported{Entity: hero})
	})
	s.frame(oneTick)
	at("teleported", xy(-300, -5))
	s.w.Despawn(hero)
	s.frame(2 * oneTick)
	at("its entity is dead", xy(-300, -5))
}

func TestAFollowedSpriteStandsStillOnTheScreen(t *testing.T) {
	s := newScene(t, render.Display{})
	s.camera(render.Camera{Follow: s.mover(0), Zoom: 3})
	s.frame(2 * oneTick)
	for range 20 {
		s.frame(oneTick * 2 / 7)
		if v := s.MainView(); !close2(v.ToScreen(s.drawnAt()), xy(480, 270)) {
			t.Fatalf("it is at %v", v.ToScreen(s.drawnAt()))
		}
	}
}

func TestShakeMovesThePictureAndDiesAway(t *testing.T) {
	s := newScene(t, render.Display{})
	s.camera(render.Camera{Shake: 8, Zoom: 2})
	var farthest float32
	for range 60 {
		s.frame(oneTick)
		farthest = max(farthest, s.MainView().Center.Len()*2)
	}
	if farthest < 2 || farthest > 8*math.Sqrt2 || s.MainView().Center != (geom.Vec2{}) {
		t.Errorf("it moved by up to %v pixels, and ended at %v", farthest, s.MainView().Center)
	}
}

func TestViewportsLayersAndPointing(t *testing.T) {
	s := newScene(t, render.Display{Width: 8, Height: 4})
	s.sprite(xy(100, 100), render.Sprite{Image: s.flag()})
	s.camera(render.Camera{Viewport: xywh(0.75, 0.75, 0.25, 0.25), Center: xy(100, 100), Order: 1, FromLayer: 1, ToLayer: 2, Background: pureBlue})
	s.camera(render.Camera{Viewport: xywh(0, 0, 0.5, 1), Center: xy(100, 100), Zoom: 2})
	s.camera(render.Camera{Viewport: xywh(0.5, 0, 0.5, 1), Center: xy(100, 100), Angle: math.Pi / 2})
	s.camera(render.Camera{Hidden: true, Background: pureRed})
	s.shows("rrgg.... rrgg.g.. bb...rb. bb....bb")
	for screen, want := range map[geom.Vec2]geom.Vec2{xy(0, 0): xy(99, 99), xy(6, 1): xy(101, 100), xy(7, 3.5): xy(100, 100), xy(-2, 2): xy(98, 100)} {
		if got := s.ToWorld(screen); !close2(got, want) {
			t.Errorf("%v points at %v, want %v", screen, got, want)
		}
	}
}

func TestACameraDrawsOnATargetThatASpriteShows(t *testing.T) {
	s := newScene(t, render.Display{Width: 4, Height: 2})
	target := s.put("mirror", draw.NewTarget(2, 2))
	far := s.sprite(xy(100, 100), render.Sprite{Image: s.flag()})
	camera := s.camera(render.Camera{Target: target, Center: xy(100, 100)})
	s.sprite(xy(3, 1), render.Sprite{Image: target, FlipX: true})
	s.shows("..gr ...b")
	s.w.Despawn(far)
	s.shows(".... ....")
	give(s, camera, render.Camera{Target: s.flag()})
	if err := s.Frame(0); err == nil || !strings.Contains(err.Error(), "draw.NewTarget") {
		t.Errorf("drawing on a plain image gives %v", err)
	}
}

func TestFits(t *testing.T) {
	for _, c := range []struct {
		display render.Display
		output  image.Point
		want    string
		corner  geom.Vec2 // the logical point at the window's top left
	}{
		{render.Display{Fit: render.Letterbox}, image.Pt(6, 4), ".rrgg. .rrgg. .bbrr. .bbrr.", xy(-0.5, 0)},
		{render.Display{Fit: render.Stretch}, image.Pt(6, 2), "rrrggg bbbrrr", xy(0, 0)},
		{render.Display{Fit: render.Integer}, image.Pt(4, 3), ".rg. .br. ....", xy(-1, 0)},
		{render.Display{Fit: render.Integer}, image.Pt(3, 1), ".r.", xy(-2, 0)},
		{render.Display{Fit: render.Expand}, image.Pt(6, 4), "rrggrr rrggrr bbrrrr bbrrrr", xy(0, 0)},
		{render.Display{Pixelated: true}, image.Pt(6, 4), ".rrgg. .rrgg. .bbrr. .bbrr.", xy(-0.5, 0)},
	} {
		c.display.Width, c.display.Height, c.display.Background = 2, 2, pureRed
		s := newScene(t, c.display)
		at := xy(1, 1)
		if c.display.Pixelated {
			at.X += 0.4 // most of a pixel of the window
		}
		s.sprite(at, render.Sprite{Image: s.flag()})
		ecs.ResourceOf[render.Output](s.w).Size = c.output
		s.frame(0)
		img := image.NewRGBA(image.Rectangle{Max: c.output})
		new(draw.Software).Render(img, s.List())
		if got, corner := spell(img), s.FromOutput(xy(0, 0)); got != c.want || corner != c.corner {
			t.Errorf("%v in %v: %q from %v, want %q from %v", c.display.Fit, c.output, got, corner, c.want, c.corner)
		}
		s.shows("rg br")
	}
}

func TestOverlaysUseEveryPixelOfAPixelatedDisplay(t *testing.T) {
	s := newScene(t, render.Display{Width: 2, Height: 1, Pixelated: true, Background: pureBlue})
	s.eachFrame(func() {
		s.Over(func(l *draw.List, _ *render.View) { l.Rect(xywh(0, 0, 0.5, 0.5), draw.Fill(pureRed)) })
	})
	ecs.ResourceOf[render.Output](s.w).Size = image.Pt(4, 2)
	s.frame(0)
	img := image.NewRGBA(image.Rect(0, 0, 4, 2))
	if new(draw.Software).Render(img, s.List()); spell(img) != "rbbb bbbb" {
		t.Error(spell(img))
	}
}

func TestSettingsAreReadByName(t *testing.T) {
	var d render.Display
	if d.Mode.Set("fullscreen") != nil || d.Fit.Set("integer") != nil || d.Renderer.Set("software") != nil ||
		d != (render.Display{Mode: render.Fullscreen, Fit: render.Integer, Renderer: render.Software}) {
		t.Errorf("got %+v", d)
	}
	if err := d.Mode.Set("full"); err == nil || err.Error() != `"full" is not one of windowed, borderless, fullscreen` {
		t.Error(err)
	}
}

func TestCameraCutsOnceWhenAsked(t *testing.T) {
	s := newScene(t, render.Display{})
	s.camera(render.Camera{Follow: s.sprite(xy(0, 0), render.Sprite{}), Lag: 10})
	s.frame(oneTick)
	n, _ := ecs.NodesOf[struct{ Camera *render.Camera }](s.w).Single()
	n.Camera.Follow, n.Camera.Cut = s.sprite(xy(900, 0), render.Sprite{}), true
	if s.frame(oneTick); s.MainView().Center != xy(900, 0) || n.Camera.Cut {
		t.Errorf("it shows %v, and Cut is %v", s.MainView().Center, n.Camera.Cut)
	}
}

func TestThePointerReachesATickThroughTheCameraOrTheGamesOwnProjection(t *testing.T) {
	s := newScene(t, render.Display{Width: 100, Height: 100})
	s.camera(render.Camera{Center: xy(500, 300), Zoom: 2})
	s.frame(0)
	ecs.ResourceOf[input.Devices](s.w).SetPointer(xy(70, 40))
	expect := func(want geom.Vec2) {
		t.Helper()
		s.frame(time.Second / 30)
		if got := ecs.ResourceOf[input.State](s.w).Pointer(0); !close2(got, want) {
			t.Errorf("the tick's pointer is at %v, want %v", got, want)
		}
	}
	expect(xy(510, 295))

	bindings := ecs.ResourceOf[input.Map](s.w)
	bindings.SetScreenToWorld(func(screen geom.Vec2) geom.Vec2 { return xy(screen.X+screen.Y, screen.Y) })
	expect(xy(110, 40))
	bindings.SetScreenToWorld(nil)
	expect(xy(70, 40))
}
