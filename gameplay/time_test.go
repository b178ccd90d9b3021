package gameplay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
)

func TestTimersFireOnTheirTick(t *testing.T) {
	r := newRig(t, gameplay.TimerPlugin, motion.Plugin)
	r.spawn(gameplay.Timer{Name: "once", After: 0.5})
	r.spawn(gameplay.Timer{Name: "beat", Every: 0.4})
	r.spawn(gameplay.Timer{Name: "late", After: 0.9, Every: 0.1})
	r.spawn(gameplay.Timer{Name: "paused", After: 0.1, Paused: true})
	r.spawn(gameplay.Timer{Name: "zero"})
	r.spawn(gameplay.Timer{Name: "last", After: 0.001, Despawn: true})
	fired, log := heard[gameplay.TimerFired](r), []string{}
	for tick := 1; tick <= 60; tick++ {
		r.run(1)
		for _, e := range fired() {
			log = append(log, fmt.Sprint(e.Name, tick))
		}
	}
	r.want("timers", log, "[last1 beat24 once30 beat48 late54 late60]")
	r.want("entities", r.World().Len(), 5)
}

func TestTweensReachNumbersPointsAndColours(t *testing.T) {
	r := newRig(t)
	e := r.spawn(at(10, 0), motion.Rotation{Angle: 1}, render.Sprite{},
		gameplay.Tween{Field: "Position", ToPoint: vec(20, 0.1), Relative: true, Seconds: 1, Name: "slide"})
	r.spawn(gameplay.Tween{Target: e, Field: "Rotation.Angle", To: 3, Seconds: 0.25, Delay: 0.25, Return: true, Loop: true})
	fade := r.spawn(gameplay.Tween{Target: e, Field: "Sprite.Tint", ToColor: 0xff000000, Seconds: 1, Ease: gameplay.EaseIn, Despawn: true})
	finished := heard[gameplay.TweenFinished](r)
	state := func() []any { return []any{r.at(e), get[motion.Rotation](r, e).Angle, get[render.Sprite](r, e).Tint} }
	r.run(30)
	r.want("half way", state(), []any{vec(20, 0.05), 3, draw.Color(0xffbfbfbf)})
	r.run(45)
	r.want("at the end", state(), []any{vec(30, 0.1), 1, draw.Color(0xff000000)})
	r.want("events", finished(), []gameplay.TweenFinished{{Entity: fade}, {Entity: e, Name: "slide"}})
	r.World().Despawn(e)
	r.run(1)
	r.want("the loop finishes with its target", []int{len(finished()), r.World().Len()}, "[1 1]")
}

func TestEachEaseRunsFromZeroToOneWithoutAJump(t *testing.T) {
	for _, ease := range []gameplay.Ease{"", "linear", "in", "out", "smooth", "back", "elastic", "bounce"} {
		last, ok := ease.At(0)
		for i := 0; ok && i <= 1000; i++ {
			now, _ := ease.At(float32(i) / 1000)
			ok = geom.Abs(now-last) < 0.02 && (i > 0 || now == 0) && now < 1.6
			last = now
		}
		if !ok || last != 1 {
			t.Errorf("%q stops at %v", ease, last)
		}
	}
}

func TestAMistakeInATweenIsNamed(t *testing.T) {
	for want, tween := range map[string]gameplay.Tween{
		`did you mean "Position"?`:                           {Field: "Positon"},
		`Sprite has no field "tint" (did you mean "Tint"?)`:  {Field: "Sprite.tint"},
		`Sprite.FlipX is of type bool`:                       {Field: "Sprite.FlipX"},
		`the tween of entity 0v1: entity 0v1 has no Sprite`:  {Field: "Sprite.Tint"},
		`no ease is named "bouncy" (did you mean "bounce"?)`: {Field: "Position", Ease: "bouncy"},
	} {
		r := newRig(t)
		r.spawn(tween)
		r.fails(want)
	}
}

// arena has some of everything, at war for ever.
func arena(a *app.App) error {
	var keys strings.Builder
	for i := range 200 {
		fmt.Fprintf(&keys, "%d move %d %d\n%[1]d jump %d\n", i*13, i%3-1, i/3%2, i%2)
	}
	w, err := a.World(), a.Use(everything, input.Play("keys", []byte(keys.String())), (*app.App).Start)
	box, area := collision.Box(10, 10), gameplay.Bounded{Area: geom.Rect{}.Grow(300)}
	spawn(w, floor(-200, 200, 100)...)
	spawn(w, append(floor(0, 60, 60), collision.Solid{}, gameplay.Patrol{Path: []geom.Vec2{vec(0, 60), vec(80, 20)}, Rest: 0.1})...)
	for i := range 40 {
		parts := [][]any{
			{gameplay.Platformer{AirJumps: 1}, gameplay.Facing{Sideways: true}, gameplay.Weapon{Action: "jump", Life: 0.5}},
			{gameplay.TopDown{}, collision.Body{}, gameplay.Facing{Rotate: true, TurnRate: 5}, gameplay.Hazard{Interval: 0.2}},
			{gameplay.Pacer{Careful: true}, collision.Body{Gravity: 500}, gameplay.Weapon{Auto: true, Seeks: "0", Count: 2, Jitter: 0.2, Life: 0.5}},
			{gameplay.Timer{Every: 0.3}, gameplay.Tween{Field: "Position", ToPoint: vec(9, 9), Seconds: 1, Loop: true, Ease: gameplay.Elastic}},
			{gameplay.Tween{Field: "Sprite.Tint", ToColor: 0x204060ff, Seconds: 0.4, Return: true, Loop: true}},
			{gameplay.Tweens{Loop: true, Steps: []gameplay.Tween{
				{Field: "Position.X", To: 30, Seconds: 0.2, Ease: "in_out_expo"},
				{Field: "Sprite.Tint", ToColor: 0x204060ff, Seconds: 0.3, Together: true},
				{Field: "Position.X", To: -30, Seconds: 0.2, Delay: 0.1},
			}}},
		}[i%6]
		spawn(w, append(parts, at(float32(i*9-180), float32(i%7*12)), box, area, render.Sprite{}, gameplay.Team{Name: fmt.Sprint(i % 2)},
			gameplay.Health{Max: 3, Grace: 0.1, Blinks: true}, gameplay.HealthBar{}, gameplay.Respawn{Delay: 0.2})...)
	}
	return err
}

func TestAllRepeatsAfterARestoreAndOnAnyWorkers(t *testing.T) { simtest.Repeats(t, 400, arena) }

func TestASteadyTickAndFrameDoNotAllocate(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 2}, arena)
	simtest.Steady(t, a, 1500)
	frame := func() { simtest.Must(t, a.Frame(time.Second/60)) }
	for range 100 {
		frame()
	}
	if n := testing.AllocsPerRun(100, frame); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestAPauseMenuFreezesEverythingBelowIt(t *testing.T) {
	a := simtest.New(t, app.Config{Workers: 1}, arena, scene.Define("level", scene.Scene{}), scene.Define("pause", scene.Scene{}), scene.Start("level"))
	w, director := a.World(), scene.DirectorOf(a.World())
	simtest.Must(t, a.Step(100))
	simtest.Must(t, director.Push("pause"))
	simtest.Must(t, a.Step(1))
	state := func() (parts []ecs.HashPart) {
		for _, p := range w.AppendHashParts(nil) {
			if p.Kind == "component" || p.Kind == "entities" || strings.Contains(p.Name, "Contacts") {
				parts = append(parts, p)
			}
		}
		return parts
	}
	before, ended := fmt.Sprint(state()), ecs.ReceiverOf[collision.Ended](w)
	simtest.Must(t, a.Step(200))
	if after := fmt.Sprint(state()); after != before || len(ended.Read()) > 0 {
		t.Errorf("under the menu, %s became %s", before, after)
	}
	simtest.Must(t, director.Pop())
	if simtest.Must(t, a.Step(1)); fmt.Sprint(state()) == before {
		t.Error("nothing moves after the menu")
	}
}

func TestEachPluginWorksAloneAndTwice(t *testing.T) {
	for _, plugin := range []app.Plugin{
		gameplay.HealthPlugin, gameplay.HealthBarPlugin, gameplay.HazardPlugin, gameplay.WeaponPlugin, gameplay.ProjectilePlugin,
		gameplay.LifetimePlugin, gameplay.BoundsPlugin, gameplay.TimerPlugin, gameplay.TweenPlugin, gameplay.TopDownPlugin,
		gameplay.FacingPlugin, gameplay.PlatformerPlugin, gameplay.PatrolPlugin, gameplay.Plugin,
	} {
		a := simtest.New(t, app.Config{Workers: 1}, plugin)
		simtest.Must(t, a.Step(1))
		simtest.Must(t, a.Use(plugin))
		simtest.Must(t, a.Step(1))
	}
}
