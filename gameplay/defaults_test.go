package gameplay_test

import (
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestANewComponentHasItsRealValuesAtOnce(t *testing.T) {
	r := newRig(t)
	e := r.spawn(gameplay.Health{Max: 10}, gameplay.TopDown{})
	r.want("health and speed", []float32{r.health(e), get[gameplay.TopDown](r, e).Speed}, []int{10, 160})
	r.want("the maximum", get[gameplay.Health](r, r.spawn(gameplay.Health{Current: 4})).Max, 4)
	get[gameplay.Health](r, e).Current -= 3
	r.run(2)
	r.want("health after a hit on its first tick", r.health(e), 7)
}

func TestASpeedThatReachesZeroStops(t *testing.T) {
	r := newRig(t)
	r.move = vec(1, 0)
	path := []geom.Vec2{{}, {X: 900}}
	for field, c := range map[string]any{
		"TopDown.Speed": gameplay.TopDown{}, "Platformer.Speed": gameplay.Platformer{},
		"Patrol.Speed": gameplay.Patrol{Path: path}, "Pacer.Velocity": gameplay.Pacer{},
	} {
		e := r.spawn(c, gameplay.Tween{Field: field, Seconds: 0.2, Delay: 0.2})
		r.run(10)
		r.want(field+" moves at first", r.velocity(e).X > 0, true)
		r.run(20)
		r.want(field, r.velocity(e).X == 0, true)
	}
}

func TestALiteralAssignedThroughAPointerHasItsDefaults(t *testing.T) {
	r := newRig(t)
	r.move = vec(1, 0)
	fired := heard[gameplay.Fired](r)
	e := r.spawn(gameplay.TopDown{Speed: 5}, gameplay.Weapon{})
	*get[gameplay.TopDown](r, e) = gameplay.TopDown{}
	*get[gameplay.Weapon](r, e) = gameplay.Weapon{Auto: true}
	shots := 0
	for range 60 {
		r.run(1)
		shots += len(fired())
	}
	r.near("its velocity", r.velocity(e), vec(160, 0), 0.01)
	r.want("its shots", shots, 4)
}

func TestAWeaponWeakenedToZeroIsHarmless(t *testing.T) {
	r := newRig(t)
	victim := r.spawn(at(20, 0), collision.Circle(4), gameplay.Health{Max: 10})
	gun := r.spawn(gameplay.Weapon{Trigger: true, Damage: 2})
	r.run(30)
	get[gameplay.Weapon](r, gun).Damage = 0
	get[gameplay.Weapon](r, gun).Trigger = true
	r.run(30)
	r.want("health", r.health(victim), 8)
}

func TestRespawnKeepsTheOriginAndRunsOutOfLives(t *testing.T) {
	r := newRig(t)
	e := r.spawn(gameplay.Health{}, gameplay.Respawn{}, motion.Velocity{X: 60})
	r.run(30)
	r.want("where it comes back", get[gameplay.Respawn](r, e).At, geom.Vec2{})
	get[gameplay.Respawn](r, e).Lives = 0
	send(r, gameplay.Damage{Target: e, Lethal: true})
	r.run(5)
	r.want("alive", r.World().Alive(e), false)
}

func TestRepeatsKeepTheirRemainder(t *testing.T) {
	for period, want := range map[float32]int{0.025: 400, 0.04: 250, 0.125: 80, 0.1: 100, 0.01: 1000, 0.003: 3333} {
		r := newRig(t)
		timers, shots := heard[gameplay.TimerFired](r), heard[gameplay.Fired](r)
		r.spawn(gameplay.Timer{Every: period})
		r.spawn(gameplay.Weapon{Auto: true, Interval: period, Life: 0.02})
		counts := map[string]int{}
		for range 600 {
			r.run(1)
			counts["timer"] += len(timers())
			counts["weapon"] += len(shots())
		}
		slack := 1 + want/1200 // half a tick's worth
		for _, what := range []string{"timer", "weapon"} {
			if got := counts[what]; got < want-slack || got > want+slack {
				t.Errorf("a %s of %v s fired %d times in 10 s, not %d", what, period, got, want)
			}
		}
	}
}

func TestAHazardAndALoopingTweenKeepTheirRemainder(t *testing.T) {
	for period, want := range map[float32]float32{0.025: 400, 0.04: 250, 0.125: 80} {
		r := newRig(t)
		r.spawn(at(0, 0), collision.Box(8, 8), gameplay.Hazard{Interval: period})
		victim := r.spawn(at(0, 0), collision.Box(8, 8), motion.Velocity{}, gameplay.Health{Max: 1000})
		dial := r.spawn(motion.Rotation{}, gameplay.Tween{Field: "Rotation.Angle", To: 1, Seconds: period, Loop: true})
		var turns float32
		for range 600 {
			r.run(1)
			if get[motion.Rotation](r, dial).Angle == 1 {
				turns++
			}
		}
		r.near("hits and turns in 10 s", vec(1000-r.health(victim), turns), vec(want, want), 1.5)
	}
}

func TestABoxTweenedToZeroDoesNotJumpToEverything(t *testing.T) {
	r := newRig(t)
	box := geom.Rect{Max: vec(16, 16)}
	shrink := func(field string) gameplay.Tween { return gameplay.Tween{Field: field, Seconds: 0.1} }
	wipe := r.spawn(render.Sprite{Src: box}, shrink("Sprite.Src.Max"))
	camera := r.spawn(render.Camera{Bounds: box}, shrink("Camera.Bounds.Max"))
	caged := r.spawn(at(9, 9), gameplay.Bounded{Area: box, Keep: true}, shrink("Bounded.Area.Max"))
	r.run(10)
	r.near("the caged", r.at(caged), vec(0, 0), 1e-6)
	for _, got := range []geom.Rect{get[render.Sprite](r, wipe).Src, get[render.Camera](r, camera).Bounds} {
		if got == (geom.Rect{}) || got.Size().Len() > 1e-6 {
			t.Errorf("the box has become %v", got)
		}
	}
}

func TestAHeroSlowedNearlyToZeroBrakesAsBefore(t *testing.T) {
	r := newRig(t)
	r.spawn(floor(-500, 500, 0)...)
	walker := r.spawn(at(0, -200), gameplay.TopDown{})
	runner, _ := r.hero(gameplay.Platformer{}, 0)
	r.move = vec(1, 0)
	r.run(30)
	get[gameplay.TopDown](r, walker).Speed = 1
	get[gameplay.Platformer](r, runner).Speed = 1
	r.run(12)
	r.near("their speeds", vec(r.velocity(walker).X, r.velocity(runner).X), vec(1, 1), 0.01)
}
