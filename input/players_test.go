package input_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestGamepadComesAndGoesInPlay(t *testing.T) {
	r := newRig(t)
	r.m.SetPlayers(2)
	first, second := padHolding(70, input.PadSouth, 1), padHolding(31, input.PadRight, 1)
	r.SetPads([]input.PadState{first, second})
	r.expect(0, "fire", 1, 0)
	r.expect(1, "fire", 0, 0)

	r.SetPads([]input.PadState{second})
	r.expect(0, "fire", 0, 0)
	if !slices.ContainsFunc(r.Events(), func(e input.Event) bool { return e.Kind == input.PadDisconnect && e.Pad == 0 }) {
		t.Errorf("no disconnection in %v", r.Events())
	}
	r.expect(1, "move", 1, 0)

	first.ID = 71
	r.SetPads([]input.PadState{second, first})
	r.expect(0, "fire", 1, 0)
	r.m.AssignPad(0, 1)
	r.expect(1, "fire", 1, 0)

	many := make([]input.PadState, 20)
	for i := range many {
		many[i].ID = i
	}
	r.SetPads(many)
	r.expect(1, "fire", 0, 0)
}

func TestTwoPlayersShareAKeyboard(t *testing.T) {
	r := newRig(t)
	r.m.SetPlayers(2)
	r.must(r.m.Decode("keys", []byte("p1 move WASD\np2 move Arrows")))
	r.SetButton(input.KeyLeft, true)
	r.SetButton(input.KeySpace, true)
	r.expect(0, "move", 0, 0)
	r.expect(1, "move", -1, 0)
	r.expect(1, "fire", 0, 0)
	r.m.AssignKeyboard(1)
	r.expect(0, "fire", 0, 0)
}

func TestContextsHideWhatTheyBind(t *testing.T) {
	r := newRig(t, input.Button("brake", ""), input.Context("car", "brake Space"), input.Context("shop", ""))
	r.m.SetPlayers(2)
	stack := ecs.ResourceOf[input.Stack](r.app.World())
	stack.Push(input.Layer{Context: "car", P: 1})
	r.frame(0)
	r.SetButton(input.KeySpace, true)
	r.SetButton(input.KeyD, true)
	r.SetPads([]input.PadState{{ID: 1}, padHolding(2, input.PadSouth, 1)})
	r.expect(0, "brake", 1, 0)
	r.expect(0, "fire", 0, 0)
	r.expect(0, "move", 1, 0)
	r.expect(1, "fire", 1, 0)

	shop := input.Layer{Context: "shop", Opaque: true}
	stack.Push(shop)
	r.expect(0, "move", 0, 0)
	r.expect(1, "fire", 0, 0)
	if !stack.Remove(shop) || stack.Remove(shop) {
		t.Error("Remove misreports")
	}
	r.expect(0, "move", 1, 0)

	stack.Push(input.Layer{Context: "cart"})
	wantError(t, r.app.Frame(0), `unknown context "cart" (did you mean "car"?)`)
}

func TestTwoContextsThatSwitchOnEscapeSwitchOnceAPress(t *testing.T) {
	r := newRig(t, input.Button("pause", "Escape"), input.Button("resume", ""), input.Context("paused", "resume Escape"))
	var switches int
	r.app.Add(app.Tick, "switch", func(s *app.Setup) func() {
		pause, resume, stack := input.ActionOf(s, "pause"), input.ActionOf(s, "resume"), ecs.ResourceOf[input.Stack](s)
		return func() {
			if pause.Pressed() {
				stack.Push(input.Layer{Context: "paused"})
				switches++
			}
			if resume.Pressed() {
				stack.Remove(input.Layer{Context: "paused"})
				switches++
			}
		}
	})
	for press := 1; press <= 4; press++ {
		for _, down := range []bool{true, false} {
			r.SetButton(input.KeyEscape, down)
			for range 5 {
				r.frame(2)
			}
		}
		if switches != press {
			t.Fatalf("%d switches after %d presses", switches, press)
		}
	}
}

func TestBindingsSurviveSaveAndLoad(t *testing.T) {
	game := func() *rig { return newRig(t, input.Axis("lean", "q/e, shift+wheel"), input.Context("car", "fire H")) }
	a, b := game(), game()
	defaults := string(a.m.Encode())
	a.must(a.m.Rebind(input.Slot{Action: "fire"}, ""))
	a.must(a.m.Rebind(input.Slot{Action: "move", Context: "car", P: 2}, "J/L/I/K"))
	const want = "move WASD Arrows LeftStick DPad Drag\nfire\nlean Q/E Shift+Wheel\n\n[car]\nfire H\np2 move IJKL\n"
	b.must(b.m.Decode("keys", a.m.Encode()))
	if got := string(b.m.Encode()); got != want {
		t.Errorf("saved\n%s", got)
	}
	b.SetButton(input.KeySpace, true)
	b.expect(0, "fire", 0, 0)
	if b.m.Reset(); string(b.m.Encode()) != defaults {
		t.Errorf("Reset gave\n%s", b.m.Encode())
	}
}

func TestBadBindingGetsItsLineAndTheNearestName(t *testing.T) {
	r := newRig(t, input.Context("car", ""))
	before := string(r.m.Encode())
	for line, want := range map[string]string{
		"fier Space":    `keys.txt:3: unknown action "fier" (did you mean "fire"?)`,
		"fire Spcae":    `keys.txt:3: unknown key "Spcae" (did you mean "Space"?)`,
		"move WSAD":     `keys.txt:3: unknown key "WSAD" (did you mean "WASD"?)`,
		"fire Crtl+S":   `unknown modifier "Crtl" in Crtl+S (did you mean "Ctrl"?)`,
		"[cra]":         `keys.txt:3: unknown context "cra" (did you mean "car"?)`,
		"move W":        `"move" is an axis`,
		"fire Arrows":   `"fire" is a button`,
		"move A/D/W":    "has 3 parts",
		"p9 fire Space": "there is no player p9",
		"p2":            "the action is missing",
	} {
		wantError(t, r.m.Decode("keys.txt", []byte("fire F\r\n\r\n"+line)), want)
	}
	if got := string(r.m.Encode()); got != before {
		t.Errorf("a failed load changed the bindings to\n%s", got)
	}
	wantError(t, input.Button("p2", "A")(r.app), "a name is one word")
	wantError(t, input.Button("move", "A")(r.app), "another kind")
	wantError(t, input.Axis("aim", "", input.DeadZone(1))(r.app), "dead zone")
}

func TestCaptureRebindsToTheNextPress(t *testing.T) {
	r := newRig(t)
	fire, move := input.Slot{Action: "fire"}, input.Slot{Action: "move"}
	check := func(s input.Slot, want string) {
		t.Helper()
		r.frame(1)
		if _, wants := r.m.Capturing(); r.m.Bindings(s) != want || wants != "" {
			t.Errorf("bound to %q and waiting for %q, want %q", r.m.Bindings(s), wants, want)
		}
	}
	r.must(r.m.Capture(fire))
	r.SetButton(input.KeyF, true)
	check(fire, "PadSouth RightTrigger F")
	r.frame(1)
	r.SetButton(input.KeyF, false)
	r.tap(input.KeyF)
	r.frame(1)
	r.trace("fire", "..#")

	r.must(r.m.Capture(fire))
	r.tap(input.KeyEscape)
	check(fire, "PadSouth RightTrigger F")

	r.must(r.m.Capture(move))
	for _, key := range []input.Control{input.KeyH, input.KeyL, input.KeyL, input.KeyK, input.KeyJ} {
		r.tap(key)
	}
	check(move, "LeftStick DPad H/L/K/J")
	r.must(r.m.Capture(move))
	r.SetPads([]input.PadState{{Right: geom.Vec2{Y: -1}}})
	check(move, "H/L/K/J RightStick")
}
