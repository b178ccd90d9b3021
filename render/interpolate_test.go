package render_test

import (
	"math"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// mover spawns a sprite that moves 4 to the right in a tick.
func (s scene) mover(x float32) ecs.Entity {
	e := s.sprite(xy(x, 50), render.Sprite{Src: xywh(0, 0, 2, 2)})
	give(s, e, motion.Velocity{X: 240})
	return e
}

func (s scene) drawnAt() geom.Vec2 { return s.quads()[0].Bounds().Center() }

// nextTick has the next tick run a function, with the whole world.
func (s scene) nextTick(name string, do func()) {
	s.Add(app.Tick, name, func(setup *app.Setup) func() {
		a := setup.App()
		return func() {
			do()
			setup.Fail(a.Remove(name))
		}
	})
}

func TestAMoverDrawnAt240HzIsSmoothAndDoesNotStreak(t *testing.T) {
	const quarter = time.Second/240 + 1
	s := newScene(t, render.Display{})
	e := s.mover(10)
	s.frame(oneTick)
	run := func(what string, want ...float32) {
		t.Helper()
		for _, x := range want {
			if s.frame(quarter); !close2(s.drawnAt(), xy(x, 50)) || !close2(s.Position(e), xy(x, 50)) {
				t.Fatalf("%s: drawn at %v, and said to be at %v; want x = %v", what, s.drawnAt(), s.Position(e), x)
			}
		}
	}
	run("moving", 11, 12, 13, 14, 15, 16, 17)
	s.nextTick("teleport", func() {
		give(s, e, motion.Position{X: 500, Y: 50})
		ecs.SenderOf[motion.Teleported](s.w).Send(motion.Teleported{Entity: e})
	})
	run("teleported", 504, 504, 504, 504, 504, 505, 506, 507)
	s.nextTick("respawn", func() {
		old := e
		s.w.Despawn(e)
		if e = s.mover(100); e.Index() != old.Index() {
			t.Error("the slot was not reused")
		}
	})
	run("spawned in the same slot", 104, 104, 104, 104, 104, 105)
}

func TestAnEntityThatGetsItsPositionBackDoesNotStreak(t *testing.T) {
	s := newScene(t, render.Display{})
	e := s.sprite(xy(10, 10), render.Sprite{Src: xywh(0, 0, 2, 2)})
	s.frame(oneTick * 3 / 2)
	ecs.StoreOf[motion.Position](s.w).Remove(e)
	s.nextTick("drop", func() { give(s, e, motion.Position{X: 300, Y: 10}) })
	if s.frame(oneTick); s.drawnAt() != xy(300, 10) {
		t.Errorf("it is drawn at %v", s.drawnAt())
	}
}

func TestAnglesTurnTheShortWayAndAFlipIsNoSqueeze(t *testing.T) {
	s := newScene(t, render.Display{})
	e := s.sprite(xy(9, 9), render.Sprite{Src: xywh(0, 0, 1, 1)})
	give(s, e, motion.Rotation{Angle: math.Pi - 0.25})
	give(s, e, motion.Scale{X: 1, Y: 1})
	s.nextTick("turn", func() {
		give(s, e, motion.Rotation{Angle: 0.25 - math.Pi})
		give(s, e, motion.Scale{X: 3, Y: 1})
	})
	if s.frame(oneTick * 3 / 2); !close2(s.quads()[0].Right, xy(-2, 0)) || !close2(s.Transform(e).X, xy(-2, 0)) {
		t.Errorf("halfway, its x axis is %v and %v", s.quads()[0].Right, s.Transform(e).X)
	}
	s.nextTick("flip", func() { give(s, e, motion.Scale{X: -3, Y: 1}) })
	if s.frame(oneTick); geom.Abs(s.quads()[0].Right.Len()-3) > 1e-3 {
		t.Errorf("halfway through a flip, it is %v wide", s.quads()[0].Right.Len())
	}
}

func TestScreenshotsAndStalePastsAreNotInterpolated(t *testing.T) {
	s := newScene(t, render.Display{Width: 100, Height: 100})
	s.mover(10)
	s.frame(oneTick * 3 / 2)
	if _, err := render.Screenshot(s.App); err != nil || !close2(s.drawnAt(), xy(14, 50)) {
		t.Errorf("the screenshot has it at %v (%v)", s.drawnAt(), err)
	}
	if s.frame(0); !close2(s.drawnAt(), xy(12, 50)) {
		t.Errorf("after the screenshot it is at %v", s.drawnAt())
	}
	if err := s.Step(10); err != nil {
		t.Fatal(err)
	}
	if s.frame(0); !close2(s.drawnAt(), xy(54, 50)) {
		t.Errorf("after ten unseen ticks it is at %v", s.drawnAt())
	}
}

func TestDrawingLeavesTheHashAloneAndCamerasRestore(t *testing.T) {
	build := func() scene {
		s := newScene(t, render.Display{Width: 100, Height: 100})
		s.camera(render.Camera{Follow: s.mover(10), Lag: 0.3, Shake: 90, Bounds: xywh(0, 0, 500, 500)})
		if err := s.Start(); err != nil {
			t.Fatal(err)
		}
		return s
	}
	drawn, unseen := build(), build()
	var snapshot ecs.Snapshot
	for tick := range 30 {
		if tick == 10 {
			unseen.w.Snapshot(&snapshot)
		}
		drawn.frame(oneTick)
		drawn.frame(0)
		if err := unseen.Step(1); err != nil || drawn.w.Hash() != unseen.w.Hash() {
			t.Fatalf("the hashes differ after tick %d (%v)", tick, err)
		}
	}
	unseen.w.Restore(&snapshot)
	if err := unseen.Step(20); err != nil || drawn.w.Hash() != unseen.w.Hash() {
		t.Errorf("the hashes differ after a restore (%v)", err)
	}
}
