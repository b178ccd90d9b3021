package input_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestEveryTouchHasEdgesAndAPlace(t *testing.T) {
	r := newRig(t, input.Button("tap", "Touch"))
	type seen struct {
		id                           int
		x                            float32
		pressed, released, cancelled bool
	}
	expect := func(want ...seen) {
		t.Helper()
		r.frame(1)
		var got []seen
		for _, f := range r.Fingers() {
			got = append(got, seen{f.ID, f.At.X, f.Pressed, f.Released, f.Cancelled})
		}
		if !slices.Equal(got, want) {
			t.Errorf("the fingers are %+v, want %+v", got, want)
		}
	}
	one, two := input.Finger{ID: 1, At: geom.XY(10, 0)}, input.Finger{ID: 2, At: geom.XY(20, 0)}

	r.SetFingers([]input.Finger{one}) // a tap within one frame
	r.SetFingers(nil)
	expect(seen{id: 1, x: 10, pressed: true, released: true})
	expect()

	r.SetFingers([]input.Finger{one, two})
	expect(seen{id: 1, x: 10, pressed: true}, seen{id: 2, x: 20, pressed: true})
	r.CancelFinger(1)
	expect(seen{id: 1, x: 10, released: true, cancelled: true}, seen{id: 2, x: 20})
	r.SetFocus(false)
	expect(seen{id: 2, x: 20, released: true, cancelled: true})
	r.trace("tap", "#.#..")
}

func TestADrivenActionIsOneMoreDevice(t *testing.T) {
	r := newRig(t)
	r.must(r.m.Drive("fire", geom.XY(1, 0)))
	r.must(r.m.Drive("fire", geom.Vec2{}))
	r.frame(2)
	r.trace("fire", "#.")

	r.must(r.m.Drive("move", geom.XY(0.6, 0)))
	r.expect(0, "move", 0.5, 0) // past the dead zone of 0.2
	r.SetButton(input.KeyA, true)
	r.expect(0, "move", -0.5, 0)
	r.SetButton(input.KeyA, false)

	r.m.SetPlayers(2)
	r.m.AssignKeyboard(1)
	r.expect(1, "move", 0.5, 0)
	r.expect(0, "move", 0, 0)

	wantError(t, r.m.Drive("mvoe", geom.Vec2{}), `did you mean "move"`)
	wantError(t, r.m.Drive("move", geom.XY(float32(math.NaN()), 0)), "cannot be")
}

func TestAPromptSuitsTheTouchScreen(t *testing.T) {
	r := newRig(t, input.Button("talk", "E PadSouth Touch"))
	r.SetFingers([]input.Finger{{}})
	if got := r.m.Prompt(input.Slot{Action: "talk"}); got != "Tap" {
		t.Errorf("the prompt is %q", got)
	}
}
