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
)

// roundTicks is the length of a round with its banners.
const roundTicks = 25 * 60

func start(t *testing.T, workers int) *app.App {
	a, err := shoal.New(tumble.Game(demos.Options{}), app.Config{Seed: 1, Workers: workers})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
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
	simtest.Must(t, a.Step(160))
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
