package tumble_test

import (
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/tumble"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/ui"
)

// roundTicks is the length of a round with its banners.
const roundTicks = 25 * 60

func start(t *testing.T, workers int) *app.App {
	a, err := shoal.New(tumble.Game(demos.Options{}), app.Config{Seed: 1, Workers: workers})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(t.TempDir())
	simtest.Must(t, a.Start())
	return a
}

func TestBotsFinishAMatchAndASaveInEachRoundGoesOnAlike(t *testing.T) {
	const before, after = 600, 120
	a := start(t, 1)
	for round := range 4 {
		simtest.Must(t, a.Step(before))
		data, err := ecs.ResourceOf[save.Saves](a.World()).Encode()
		simtest.Must(t, err)
		loaded := start(t, 2)
		simtest.Must(t, ecs.ResourceOf[save.Saves](loaded.World()).Decode(data))
		simtest.Must(t, a.Step(after))
		simtest.Must(t, loaded.Step(after))
		if a.World().Hash() != loaded.World().Hash() {
			t.Errorf("the save from round %d went on to another hash", round+1)
		}
		simtest.Must(t, a.Step(roundTicks-before-after))
	}
	simtest.Must(t, a.Step(30))

	if ecs.LabelsOf(a.World()).Tagged("winner") == (ecs.Entity{}) {
		t.Error("the match has no winner")
	}
}

func TestTwoShareTheKeyboard(t *testing.T) {
	a := start(t, 1)
	click(t, a, "Play", "Start")
	simtest.Must(t, a.Step(156))
	devices := ecs.ResourceOf[input.Devices](a.World())
	devices.SetButton(input.KeyA, true)
	devices.SetButton(input.KeyRight, true)
	for range 35 {
		simtest.Must(t, a.Play())
	}

	// Each has walked out of the picture on its own side, as no bot does.
	x := func(doll string) float32 {
		return ecs.ReaderOf[motion.Position](a.World()).Get(ecs.LabelsOf(a.World()).Tagged(doll)).X
	}
	if x("doll1") > 0 || x("doll2") < 1280 {
		t.Errorf("the dolls are at %v and %v", x("doll1"), x("doll2"))
	}
}

func play(t *testing.T, a *app.App, frames int) {
	for range frames {
		simtest.Must(t, a.Play())
	}
}

func tap(t *testing.T, a *app.App, control input.Control) {
	devices := ecs.ResourceOf[input.Devices](a.World())
	devices.SetButton(control, true)
	devices.SetButton(control, false)
	play(t, a, 4)
}

func click(t *testing.T, a *app.App, labels ...string) {
	t.Helper()
	play(t, a, 3)
	for _, label := range labels {
		box, ok := ui.ContextOf(a.World()).Find(label)
		if !ok {
			t.Fatalf("%q is not on the screen", label)
		}
		ecs.ResourceOf[input.Devices](a.World()).SetPointer(box.Center())
		tap(t, a, input.MouseLeft)
	}
}

func TestTheMenusRebindStartPauseAndEndAMatch(t *testing.T) {
	a := start(t, 1)
	click(t, a, "Settings", "Jump2")
	tap(t, a, input.KeyK)
	click(t, a, "Done", "Play", "seat 4", "Bot", "Start")
	if got := ecs.ReadResource[input.Map](a.World()).Describe(input.Slot{Action: "jump", Context: "party", P: 2}); got != "A Button, K" {
		t.Errorf("the second player jumps by %q", got)
	}

	tap(t, a, input.KeyEscape)
	paused := a.World().Hash()
	click(t, a, "Settings", "Done")
	if a.World().Hash() != paused {
		t.Error("the match went on under the pause menu")
	}
	click(t, a, "End match", "Play")
	if a.Pace().Paused {
		t.Error("the bots stand still behind the title")
	}
}
