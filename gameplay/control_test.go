package gameplay_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestTopDownStartsTurnsAndStopsPromptly(t *testing.T) {
	r := newRig(t, gameplay.TopDownPlugin)
	e := r.spawn(gameplay.TopDown{Speed: 120}, motion.Velocity{})
	reach := func(x, y float32) int {
		return r.until(func() bool {
			if r.velocity(e).Len() > 120.001 {
				t.Fatalf("it goes at %v", r.velocity(e))
			}
			return r.velocity(e).Sub(vec(x, y)).Len() < 0.01
		})
	}
	r.move = vec(1, 0)
	r.want("ticks to start", reach(120, 0), 6)
	r.move = vec(0, 1)
	r.want("ticks to turn", reach(0, 120), 6)
	r.move = vec(0, -1)
	if ticks := reach(0, -120); ticks > 9 {
		t.Errorf("turning back took %d ticks", ticks)
	}
	r.move = vec(1, 1)
	reach(84.853, 84.853)
	r.move = vec(0.5, 0)
	reach(60, 0)
	get[gameplay.TopDown](r, e).Disabled = true
	r.run(3)
	r.want("at rest", r.velocity(e), vec(0, 0))
}

func TestUpIsUpOnTheScreen(t *testing.T) {
	r := newRig(t)
	e := r.spawn(gameplay.TopDown{StartTime: -1})
	r.spawn(render.Camera{Angle: 2, Order: -1})
	r.spawn(render.Camera{Angle: 1, Follow: e})
	r.move = vec(0, -1)
	r.run(2)
	_, err := render.Screenshot(r.App)
	view := render.CanvasOf(r.World()).Views()[1]
	r.want("error", err, nil)
	r.near("on the screen", view.ToScreen(r.at(e).Add(r.velocity(e))).Sub(view.ToScreen(r.at(e))), vec(0, -160), 0.01)
}

func TestFacingFollowsMotionAndKeepsItsSideOnADiagonal(t *testing.T) {
	r := newRig(t)
	e := r.spawn(gameplay.TopDown{}, render.Sprite{}, render.Animation{},
		gameplay.Facing{Flip: true, Up: "up", Down: "down", Left: "left", Right: "right"})
	var clips []string
	for _, move := range [][2]float32{{0, 0}, {1, -1}, {0, -1}, {-1, -1}, {0, 0}, {-1, 0}, {-1, 1}, {0, 1}, {0, 0}} {
		r.move = vec(move[0], move[1])
		r.run(20)
		clips = append(clips, get[render.Animation](r, e).Clip)
	}
	r.want("clips", clips, "[right right up up up left left down down]")
	r.want("flipped", get[render.Sprite](r, e).FlipX, true)
}

func TestFacingTurnsToThePointerAtItsRate(t *testing.T) {
	r := newRig(t, gameplay.FacingPlugin)
	e := r.spawn(at(10, 10), gameplay.Facing{Pointer: true, Rotate: true, TurnRate: math.Pi})
	r.pointer = vec(10, -50)
	r.run(15)
	r.near("half way", vec(get[motion.Rotation](r, e).Angle, 0), vec(-math.Pi/4, 0), 1e-4)
	r.run(30)
	r.want("there", get[gameplay.Facing](r, e).Direction, vec(0, -1))
}

// hero returns a platformer whose feet are at y, once it has settled.
func (r *rig) hero(c gameplay.Platformer, y float32) (e ecs.Entity, grounded func() bool) {
	e = r.spawn(at(0, y-8), collision.Box(10, 16), c, render.Animation{})
	r.run(3)
	return e, func() bool { return get[collision.Body](r, e).Grounded }
}

func TestAJumpIsAsHighAsItSaysAndShorterIfLetGo(t *testing.T) {
	r := newRig(t, gameplay.PlatformerPlugin)
	r.spawn(floor(-50, 50, 0)...)
	e, grounded := r.hero(gameplay.Platformer{JumpHeight: 64, Animate: true}, 0)
	landed := heard[gameplay.Landed](r)
	var heights []int
	for _, held := range []int{100, 10, 1} {
		top, poses := float32(0), []string{}
		for tick := range 100 {
			r.jump = tick < held
			r.run(1)
			top, poses = max(top, -8-r.at(e).Y), append(poses, get[render.Animation](r, e).Clip)
		}
		r.jump = false
		r.run(1)
		r.want("poses, with no second jump", slices.Compact(poses), "[jump fall idle]")
		heights = append(heights, int(top+0.5))
	}
	if falls := landed(); heights[0] != 64 || heights[1] > 54 || heights[2] > 26 || heights[2] < 16 || !grounded() || len(falls) != 3 || falls[0].Speed <= falls[2].Speed {
		t.Errorf("the jumps were %v high, and landed as %v", heights, falls)
	}
}

func TestCoyoteTimeAllowsAJumpJustAfterALedge(t *testing.T) {
	for _, c := range []struct {
		coyote      float32
		late, jumps int
	}{{0, 5, 1}, {0, 6, 0}, {0.2, 11, 1}, {-1, 0, 0}} {
		r := newRig(t, gameplay.PlatformerPlugin)
		r.spawn(floor(-50, 20, 0)...)
		_, grounded := r.hero(gameplay.Platformer{Coyote: c.coyote}, 0)
		jumped := heard[gameplay.Jumped](r)
		r.move = vec(1, 0)
		r.until(func() bool { return !grounded() })
		r.run(c.late)
		for _, r.jump = range []bool{true, false, true} { // the second press is no second jump
			r.run(1)
		}
		r.want("jumps", len(jumped()), c.jumps)
	}
}

func TestAPressJustBeforeLandingIsAJump(t *testing.T) {
	drop := func(c gameplay.Platformer) (*rig, func() bool) {
		r := newRig(t, gameplay.PlatformerPlugin)
		r.spawn(floor(-50, 50, 200)...)
		_, grounded := r.hero(c, 0)
		return r, grounded
	}
	r, grounded := drop(gameplay.Platformer{})
	fall := r.until(grounded)
	for _, c := range []struct {
		buffer       float32
		early, jumps int
	}{{0, 7, 1}, {0, 8, 0}, {-1, 1, 0}, {-1, 0, 1}} {
		r, _ := drop(gameplay.Platformer{Buffer: c.buffer})
		jumped := heard[gameplay.Jumped](r)
		r.run(fall - c.early)
		r.jump = true
		r.run(20)
		r.want("jumps", len(jumped()), c.jumps)
	}
}

func TestAirJumpsRunOutUntilItLands(t *testing.T) {
	r := newRig(t, gameplay.PlatformerPlugin)
	r.spawn(floor(-50, 50, 0)...)
	e, grounded := r.hero(gameplay.Platformer{AirJumps: 1}, 0)
	jumped := heard[gameplay.Jumped](r)
	for range 2 {
		for tick := range 24 {
			r.jump = tick%6 < 3
			r.run(1)
		}
		r.until(grounded)
		r.want("jumps", jumped(), []gameplay.Jumped{{Entity: e}, {Entity: e, InAir: true}})
	}
}

func TestDownAndJumpDropsThroughAOneWayPlatformOnly(t *testing.T) {
	r := newRig(t, gameplay.PlatformerPlugin)
	get[collision.Collider](r, r.spawn(floor(-50, 50, 0)...)).OneWay = true
	r.spawn(floor(-50, 50, 60)...)
	e, _ := r.hero(gameplay.Platformer{}, 0)
	jumped := heard[gameplay.Jumped](r)
	for _, jumps := range []int{0, 1} {
		r.move, r.jump = vec(0, 1), true
		r.run(1)
		r.jump = false
		r.run(60)
		r.near("place", r.at(e), vec(0, 52), 0.1)
		r.want("jumps", len(jumped()), jumps)
	}
}

func TestAHeroRunsAtFullSpeedOnADiagonalAndRidesALift(t *testing.T) {
	r := newRig(t)
	lift := r.spawn(append(floor(-60, 60, 0), collision.Solid{}, gameplay.Patrol{Path: []geom.Vec2{{}, vec(40, 90)}, Relative: true})...)
	e, grounded := r.hero(gameplay.Platformer{}, 0)
	r.until(grounded)
	r.move = vec(1, -1).Unit()
	r.run(8)
	r.near("speed", r.velocity(e), vec(130, 0), 0.01)
	r.move = vec(0, 0)
	r.run(5)
	offset := r.at(e).Sub(r.at(lift))
	for range 400 {
		if r.run(1); get[gameplay.Platformer](r, e).Pose != "idle" {
			t.Fatalf("on the lift, its pose is %s", get[gameplay.Platformer](r, e).Pose)
		}
	}
	r.near("offset", r.at(e).Sub(r.at(lift)), offset, 0.1)
}

func TestAPatrolVisitsItsPointsInOrder(t *testing.T) {
	path := []geom.Vec2{{}, vec(30, 0), vec(30, 40)}
	for loop, want := range map[bool]string{false: "[1 2 1 0 1]", true: "[1 2 0 1 2]"} {
		r := newRig(t, gameplay.PatrolPlugin)
		e := r.spawn(gameplay.Patrol{Path: path, Rest: 0.25, Loop: loop, Speed: 70})
		var visited []int
		for range 5 {
			r.run(2)
			r.until(func() bool { return r.velocity(e) == vec(0, 0) })
			visited = append(visited, slices.IndexFunc(path, func(p geom.Vec2) bool { return p.Sub(r.at(e)).Len() < 0.2 }))
			r.want("ticks at rest", r.until(func() bool { return r.velocity(e) != vec(0, 0) }), 15)
		}
		r.want("points", visited, want)
	}
}

func TestAPacerTurnsBackAtWallsAndLedges(t *testing.T) {
	r := newRig(t, gameplay.PatrolPlugin)
	r.spawn(floor(-40, 40, 0)...)
	r.spawn(at(-35, 0), collision.Box(10, 200))
	r.spawn(at(25, -50), collision.Circle(5))
	walker := r.spawn(at(0, -5), collision.Box(10, 10), collision.Body{Gravity: 900}, gameplay.Pacer{Careful: true})
	tank := r.spawn(at(0, -50), collision.Box(10, 10), collision.Body{}, gameplay.Pacer{})
	var ranges [2]geom.Vec2
	for tick := range 900 {
		r.run(1)
		for i, e := range []ecs.Entity{walker, tank} {
			if x := r.at(e).X; tick > 450 {
				ranges[i] = vec(min(ranges[i].X, x), max(ranges[i].Y, x))
			}
		}
	}
	r.near("the walker's range", ranges[0], vec(-25, 35), 1)
	r.near("the tank's range", ranges[1], vec(-25, 15), 1)
}
