package render_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

type fountain struct {
	At      motion.Position
	Emitter render.Emitter
}

func (s show) fountain(rate float32, p render.Particle) ecs.Entity {
	return ecs.BundleOf[fountain](s.World()).Spawn(fountain{motion.Position{X: 200, Y: 200}, render.Emitter{Particle: p, Rate: rate}})
}

func (s show) burst(count int32, p render.Particle) {
	s.check(s.Start())
	ecs.SenderOf[render.Burst](s.World()).Send(render.Burst{Particle: p, At: geom.Vec2{X: 200, Y: 200}, Count: count})
}

// quads returns those of the last frame.
func (s show) quads() (quads []draw.Quad) {
	for b := range render.CanvasOf(s.World()).List().Batches() {
		quads = append(quads, b.Quads...)
	}
	return quads
}

func (s show) quadsAfter(ticks int) []draw.Quad {
	s.check(s.Step(ticks))
	s.check(s.Draw())
	return s.quads()
}

func TestAParticleFliesAsSmallStepsWouldTakeIt(t *testing.T) {
	for _, drag := range []float32{0, 0.001, 0.04, 0.06, 3} {
		s := newShow(t, nil, app.Config{}, 400, 400)
		p := render.Particle{Life: 2, Speed: 100, Angle: -1, Gravity: geom.Vec2{X: -20, Y: 90}, Drag: drag, Size: 10, Growth: 1}
		s.burst(1, p)
		x, y, vx, vy := 200.0, 200.0, 100*math.Cos(-1), 100*math.Sin(-1)
		const dt = 1e-5
		for range int(1 / dt) {
			vx, vy = vx+(-20-float64(drag)*vx)*dt, vy+(90-float64(drag)*vy)*dt
			x, y = x+vx*dt, y+vy*dt
		}
		q := s.quadsAfter(61)[0]
		if got := q.Bounds().Center(); math.Hypot(float64(got.X)-x, float64(got.Y)-y) > 0.02 {
			t.Errorf("drag %v: at %v, want %.2f %.2f", drag, got, x, y)
		}
		if _, _, _, alpha := q.Tint.Channels(); geom.Abs(q.Right.X-15) > 0.01 || alpha < 126 || alpha > 129 {
			t.Errorf("half way through life: size %v, alpha %d", q.Right.X, alpha)
		}
	}
}

func TestAnEmitterKeepsItsRateAndItsParticlesOutliveIt(t *testing.T) {
	for _, rate := range []float32{2.5, 45, 1000} {
		s := newShow(t, nil, app.Config{Audit: true}, 400, 400)
		e := s.fountain(rate, render.Particle{Life: 2})
		if n := len(s.quadsAfter(300)); geom.Abs(float32(n)-2*rate) > 1 {
			t.Errorf("rate %v: %d alive", rate, n)
		}
		s.World().Despawn(e)
		if half, none := len(s.quadsAfter(60)), len(s.quadsAfter(61)); geom.Abs(float32(half)-rate) > 1 || none != 0 {
			t.Errorf("rate %v: %d and then %d after the despawn", rate, half, none)
		}
	}
}

func TestParticlesFillTheirFanWhichTurnsWithTheEntity(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	e := s.fountain(1000, render.Particle{Speed: 100, Angle: 0.5, Spread: 0.4})
	ecs.StoreOf[motion.Rotation](s.World()).Set(e, motion.Rotation{Angle: 1})
	least, most := float32(9), float32(-9)
	for _, q := range s.quadsAfter(60) {
		if d := q.Bounds().Center().Sub(geom.Vec2{X: 200, Y: 200}); d.Len() > 10 {
			least, most = min(least, d.Angle()), max(most, d.Angle())
		}
	}
	if geom.Abs(least-1.3) > 0.01 || geom.Abs(most-1.7) > 0.01 {
		t.Errorf("the fan runs from %v to %v", least, most)
	}
}

func TestParticlesMoveSmoothlyBetweenTicks(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	s.burst(1, render.Particle{Speed: 240})
	s.check(s.Frame(time.Second / 20))
	last := s.quads()[0].Pos.X
	for range 20 {
		s.check(s.Frame(time.Second / 240))
		x := s.quads()[0].Pos.X
		if geom.Abs(x-last-1) > 0.01 {
			t.Fatalf("from %v to %v in a frame", last, x)
		}
		last = x
	}
}

func TestParticlesStandStillUnderAStackedScene(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	s.burst(1, render.Particle{Speed: 60})
	start := s.quadsAfter(10)[0].Pos.X
	render.ParticlesOf(s.World()).SetSceneDepth(1)
	s.burst(1, render.Particle{Speed: 6, Life: 60})
	s.check(s.Step(190))
	ecs.ResourceOf[app.Verifier](s.World()).On = true // a tick that runs twice counts once
	s.check(s.Step(10))
	s.check(s.Frame(time.Second / 40))
	if quads := s.quads(); len(quads) != 2 || quads[0].Pos.X != start || quads[1].Pos.X < 210 {
		t.Fatalf("from %v, under the menu: %v", start, quads)
	}
	render.ParticlesOf(s.World()).SetSceneDepth(0)
	if quads := s.quadsAfter(5); len(quads) != 1 || geom.Abs(quads[0].Pos.X-start-5) > 0.01 {
		t.Errorf("from %v, after the menu: %v", start, quads)
	}
}

func TestARewindPlaysTheSameParticles(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	s.fountain(200, render.Particle{Speed: 100, Spread: 6, Variety: 0.5, Spin: 3, Life: 3})
	then := s.after(20)
	var saved ecs.Snapshot
	s.World().Snapshot(&saved)
	later := s.after(30)
	s.World().Restore(&saved)
	if !bytes.Equal(s.after(0).Pix, then.Pix) || !bytes.Equal(s.after(30).Pix, later.Pix) || bytes.Equal(then.Pix, later.Pix) {
		t.Error("the pictures differ")
	}
}

func TestParticlesAreCappedAndCulled(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	s.fountain(float32(math.Inf(1)), render.Particle{})
	s.fountain(float32(math.NaN()), render.Particle{})
	if n := len(s.quadsAfter(5)); n != render.MaxParticles {
		t.Errorf("%d particles", n)
	}
	small := newShow(t, nil, app.Config{}, 100, 100)
	small.fountain(100, render.Particle{Speed: 50, Spread: 6})
	if n := len(small.quadsAfter(60)); n != 0 {
		t.Errorf("%d particles were drawn out of view", n)
	}
}

func TestSteadyParticlesAndTextsDoNotAllocate(t *testing.T) {
	s := newShow(t, nil, app.Config{}, 400, 400)
	s.fountain(600, render.Particle{Speed: 50, Spread: 6, Drag: 1})
	ecs.BundleOf[caption](s.World()).Spawn(caption{Text: render.Text{Value: "Score", Screen: true}})
	frame := func() { s.check(s.Frame(time.Second / 60)) }
	for range 200 {
		frame()
	}
	if n := testing.AllocsPerRun(100, frame); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}

func TestAMirroredEmitterGivesTheMirrorImage(t *testing.T) {
	var offsets [2]geom.Vec2
	for i, side := range []float32{1, -1} {
		s := newShow(t, nil, app.Config{}, 400, 400)
		e := s.fountain(60, render.Particle{Life: 2, Speed: 100, Angle: 0.5, Size: 2})
		ecs.StoreOf[render.Emitter](s.World()).Get(e).Offset = geom.Vec2{X: 9}
		ecs.StoreOf[motion.Scale](s.World()).Set(e, motion.Scale{X: side, Y: 1})
		q := s.quadsAfter(20)[0]
		offsets[i] = q.Pos.Add(q.Right.Add(q.Down).Scale(0.5)).Sub(geom.XY(200, 200)).Mul(geom.XY(side, 1))
	}
	if offsets[0].X < 20 || offsets[0].Dist(offsets[1]) > 0.01 {
		t.Errorf("mirrored back, the oldest particles are at %v", offsets)
	}
}

func TestAnEmittersRateKeepsItsRemainder(t *testing.T) {
	for _, rate := range []float32{7, 40, 250} {
		s := newShow(t, sheetFiles(), app.Config{}, 400, 400)
		s.fountain(rate, render.Particle{Life: 20})
		if got := float32(len(s.quadsAfter(600))); geom.Abs(got-10*rate) > 1 {
			t.Errorf("a rate of %v made %v particles in 10 s", rate, got)
		}
	}
}
