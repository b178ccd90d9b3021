package input_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestTapInAFrameWithNoTickOrTwoIsSeenByExactlyOneTick(t *testing.T) {
	for ticks, want := range []string{"#..", "#...", "#...."} {
		r := newRig(t)
		r.tap(input.KeySpace)
		r.frame(ticks)
		r.frame(3)
		r.trace("fire", want)
	}
}

// The model is a count: however frames and ticks interleave, the ticks see as
// many presses and releases as the key made.
func TestEachPressAndReleaseReachesOneTickAtAnyFrameRate(t *testing.T) {
	for seed := range uint64(30) {
		rng, r := geom.NewRand(seed), newRig(t)
		var made, pressed, released int
		r.app.Add(app.Tick, "count", func(s *app.Setup) func() {
			fire := input.ActionOf(s, "fire")
			return func() {
				if fire.Pressed() {
					pressed++
				}
				if fire.Released() {
					released++
				}
			}
		})
		for range 200 {
			for n := rng.IntN(4); n > 0 && made-pressed-released < 12; n-- {
				made++
				r.SetButton(input.KeySpace, made%2 == 1)
			}
			r.frame(rng.IntN(4))
		}
		for range 16 {
			r.frame(1)
		}
		if pressed != (made+1)/2 || released != made/2 || made < 100 {
			t.Fatalf("seed %d: %d changes gave %d presses and %d releases", seed, made, pressed, released)
		}
	}
}

func TestFocusLostWhileAKeyIsHeldReleasesIt(t *testing.T) {
	r := newRig(t)
	r.SetButton(input.KeySpace, true)
	r.SetPads([]input.PadState{{Left: geom.Vec2{X: 1}}})
	r.frame(2)
	r.SetFocus(false)
	r.SetButton(input.KeySpace, true) // a feeder that missed the release
	r.expect(0, "move", 0, 0)
	r.SetFocus(true)
	r.frame(1)
	r.trace("fire", "##..")
}

func TestPressesWhilePausedDoNotPileUp(t *testing.T) {
	r := newRig(t)
	r.app.Pace().Paused = true
	for range 1000 {
		r.tap(input.KeySpace)
		r.frame(1)
	}
	r.SetButton(input.KeyD, true)
	r.frame(1)
	r.app.Pace().Paused = false
	r.expect(0, "move", 1, 0)
	r.trace("fire", ".")
}

func TestAxes(t *testing.T) {
	const diagonal = math.Sqrt2 / 2
	r := newRig(t)
	r.SetButton(input.KeyW, true)
	r.SetButton(input.KeyRight, true)
	r.expect(0, "move", diagonal, -diagonal)
	r.SetButton(input.KeyS, true)
	r.SetButton(input.KeyD, true)
	r.frame(3)
	r.expect(0, "move", 1, 0)

	r = newRig(t)
	r.tap(input.KeyA)
	r.frame(0)
	r.expect(0, "move", -1, 0)
	r.expect(0, "move", 0, 0)
}

func TestDeadZoneIsRoundAndStretched(t *testing.T) {
	r := newRig(t, input.Axis("aim", "RightStick", input.DeadZone(0.5)))
	nan := float32(math.NaN())
	for _, c := range []struct{ stick, move, aim geom.Vec2 }{
		{geom.Vec2{X: 0.14, Y: 0.14}, geom.Vec2{}, geom.Vec2{}},
		{geom.Vec2{X: 0.4}, geom.Vec2{X: 0.25}, geom.Vec2{}},
		{geom.Vec2{X: -0.48, Y: 0.64}, geom.Vec2{X: -0.45, Y: 0.6}, geom.Vec2{X: -0.36, Y: 0.48}},
		{geom.Vec2{X: nan, Y: 7}, geom.Vec2{Y: 1}, geom.Vec2{Y: 1}},
	} {
		r.SetPads([]input.PadState{{Left: c.stick, Right: c.stick}})
		r.frame(3)
		r.expect(0, "move", c.move.X, c.move.Y)
		r.expect(0, "aim", c.aim.X, c.aim.Y)
	}
	r.SetPads([]input.PadState{padHolding(0, input.RightTrigger, 0.8)})
	r.expect(0, "fire", 0.75, 0)
}

func TestWheel(t *testing.T) {
	r := newRig(t, input.Axis("zoom", "Wheel"), input.Button("next", "WheelDown"))
	r.Scroll(geom.Vec2{Y: 1.5})
	r.frame(0)
	r.Scroll(geom.Vec2{Y: 0.75})
	r.expect(0, "zoom", 0, 2.25)
	r.expect(0, "zoom", 0, 0)
	r.frame(3)
	r.trace("next", "#.#..")
}

func TestChordNeedsItsModifier(t *testing.T) {
	r := newRig(t, input.Button("save", "Ctrl+F5"))
	r.tap(input.KeyF5)
	r.frame(1)
	r.SetButton(input.KeyControlRight, true)
	r.tap(input.KeyF5)
	r.SetButton(input.KeyControlRight, false)
	r.frame(2)
	r.trace("save", ".#.")
}

func TestTouchIsAButtonAPointerAndAStick(t *testing.T) {
	r := newRig(t, input.Button("jump", "SecondTouch"))
	r.SetFingers([]input.Finger{{ID: 9, At: geom.Vec2{X: 100, Y: 100}}})
	r.expect(0, "move", 0, 0)
	r.SetFingers([]input.Finger{{ID: 4, At: geom.Vec2{X: 500}}, {ID: 9, At: geom.Vec2{X: 100, Y: 300}}})
	r.expect(0, "move", 0, 1)
	if got := r.ticks[1].Players[0].Pointer; got != (geom.Vec2{X: 100, Y: 300}) {
		t.Errorf("the pointer is at %v", got)
	}
	r.SetFingers(nil)
	r.expect(0, "move", 0, 0)
	r.trace("jump", ".#.")
}

func TestClickCountsWhereItWasMadeInTheWorld(t *testing.T) {
	r := newRig(t)
	ecs.ResourceOf[input.Map](r.app.World()).SetScreenToWorld(func(screen geom.Vec2) geom.Vec2 { return screen.Scale(2) })
	r.SetPointer(geom.Vec2{X: 10})
	r.tap(input.MouseLeft)
	r.SetPointer(geom.Vec2{X: 99})
	r.frame(2)
	if a, b := r.ticks[0].Players[0].Pointer.X, r.ticks[1].Players[0].Pointer.X; a != 20 || b != 198 {
		t.Errorf("the pointer went %v, %v", a, b)
	}
}

func TestTakenPressFiresNothingUntilPressedAgain(t *testing.T) {
	r, taking := newRig(t), true
	r.app.Add(app.Poll, "taker", func(s *app.Setup) func() {
		d := ecs.ResourceOf[input.Devices](s)
		return func() { d.Take(func(input.Event) bool { return taking }) }
	}, app.After(input.ReadDevices), app.Before(input.MapActions))
	r.SetButton(input.KeySpace, true)
	r.SetFingers([]input.Finger{{}})
	r.frame(1)
	taking = false
	r.SetFingers([]input.Finger{{At: geom.Vec2{X: 90}}})
	r.expect(0, "move", 0, 0)
	r.SetButton(input.KeySpace, false)
	r.SetButton(input.KeySpace, true)
	r.frame(1)
	r.trace("fire", "..#")
}

func TestPerFrameActionsStayOutOfTheTick(t *testing.T) {
	plain, r := newRig(t), newRig(t, input.Button("map", "M", input.PerFrame()))
	var presses int
	r.app.Add(app.Frame, "count", func(s *app.Setup) func() {
		show := input.FrameActionOf(s, "map")
		return func() {
			if show.Pressed() && show.Released() && !show.Down() {
				presses++
			}
		}
	})
	for _, ticks := range []int{0, 2, 1} {
		r.tap(input.KeyM)
		r.frame(ticks)
		r.frame(0)
		plain.frame(ticks)
	}
	if presses != 3 || r.app.World().Hash() != plain.app.World().Hash() {
		t.Errorf("%d presses, hashes %x and %x", presses, r.app.World().Hash(), plain.app.World().Hash())
	}
}
