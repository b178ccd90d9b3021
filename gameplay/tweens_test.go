package gameplay_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/motion"
)

func play(r *rig, e ecs.Entity, q gameplay.Tweens) ecs.Entity {
	ecs.StoreOf[gameplay.Tweens](r.World()).Set(e, q)
	return e
}

func TestTweensPlayInTurnAndTogether(t *testing.T) {
	r := newRig(t)
	hop := gameplay.Tweens{Name: "hop", Steps: []gameplay.Tween{
		{Field: "Position.X", To: 60, Seconds: 0.5, Ease: "in_out_cubic", Name: "across"},
		{Field: "Rotation.Angle", To: 2, Seconds: 1, Together: true},
		{Seconds: 0.25},
		{Field: "Position.Y", To: -30, Seconds: 0.5, Relative: true},
	}}
	e := play(r, r.spawn(at(0, 10), motion.Rotation{}), hop)
	finished := heard[gameplay.TweenFinished](r)
	state := func() []any { return []any{r.at(e), get[motion.Rotation](r, e).Angle} }
	r.run(30)
	r.want("the shorter of a pair", state(), []any{vec(60, 10), 1})
	r.want("its event", finished(), []gameplay.TweenFinished{{Entity: e, Name: "across"}})
	r.run(45)
	r.want("after the pause", state(), []any{vec(60, 10), 2})
	late := play(r, r.spawn(at(0, 0), motion.Rotation{}), hop)
	r.run(30)
	r.want("at the end", state(), []any{vec(60, -20), 2})
	r.want("another with the same steps", r.at(late), vec(60, 0))
	r.want("events", finished(), []gameplay.TweenFinished{{Entity: e, Name: "hop"}, {Entity: late, Name: "across"}})
}

func TestLoopingTweensKeepTimeAndEndWithTheirTarget(t *testing.T) {
	r := newRig(t)
	e := r.spawn(at(0, 0))
	holder := play(r, r.spawn(), gameplay.Tweens{Target: e, Loop: true, Despawn: true, Steps: []gameplay.Tween{
		{Field: "Position.X", To: 1, Relative: true, Seconds: 0.06},
		{Seconds: 0.04},
		{Field: "Position.Y", To: 1, Relative: true, Seconds: 0.025},
	}})
	r.run(600)
	r.near("after 80 passes", r.at(e), vec(80, 80), 0.01)
	r.World().Despawn(e)
	r.run(1)
	r.want("the holder lives", r.World().Alive(holder), false)
}

func TestAStepCanDespawnWhatItChanges(t *testing.T) {
	r := newRig(t)
	e := r.spawn(at(0, 0))
	play(r, r.spawn(), gameplay.Tweens{Target: e, Steps: []gameplay.Tween{{Field: "Position.X", Seconds: 0.5, Despawn: true}}})
	r.want("ticks", r.until(func() bool { return !r.World().Alive(e) }), 30)
}

func TestEasesFollowTheirFormulas(t *testing.T) {
	for curve, in := range map[gameplay.Ease]func(float64) float64{
		"sine":  func(x float64) float64 { return 1 - math.Cos(x*math.Pi/2) },
		"quad":  func(x float64) float64 { return x * x },
		"cubic": func(x float64) float64 { return x * x * x },
		"quart": func(x float64) float64 { return math.Pow(x, 4) },
		"quint": func(x float64) float64 { return math.Pow(x, 5) },
		"expo":  func(x float64) float64 { return math.Pow(2, 10*x-10) },
		"circ":  func(x float64) float64 { return 1 - math.Sqrt(1-x*x) },
		"back":  func(x float64) float64 { return 2.70158*x*x*x - 1.70158*x*x },
	} {
		for x := 0.0; x <= 1; x += 1.0 / 64 {
			both := in(2*x) / 2
			if x > 0.5 {
				both = 1 - in(2-2*x)/2
			}
			for form, want := range map[gameplay.Ease]float64{"in_": in(x), "out_": 1 - in(1-x), "in_out_": both} {
				if got, _ := (form + curve).At(float32(x)); !(math.Abs(float64(got)-want) < 0.001) {
					t.Errorf("%s at %v is %v, want %v", form+curve, x, got, want)
				}
			}
		}
	}
	for _, name := range gameplay.Eases() {
		first, ok := gameplay.Ease(name).At(0)
		if last, _ := gameplay.Ease(name).At(1); !ok || first != 0 || last != 1 {
			t.Errorf("%s runs from %v to %v", name, first, last)
		}
	}
}
