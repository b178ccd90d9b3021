package script_test

import (
	"image/color"
	"os"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

func tour(t *testing.T, config app.Config) game {
	t.Helper()
	source, err := os.ReadFile("testdata/tour.lua")
	if err != nil {
		t.Fatal(err)
	}
	g, err := load(t, shoal.Game{Files: folder(string(source))}, config, script.Options{})
	g.must(err)
	g.must(g.Use(input.Play("moves", []byte("3 ui_accept 1\n4 ui_accept 0\n10 move 1 0\n50 move 0 0\n"))))
	return g
}

func TestAGameIsPlayedFromItsMenuToItsEnd(t *testing.T) {
	tour(t, app.Config{Seed: 1}).play(200).printed(
		"level 0 0 160 80", "wall at 144", "near 1 hero",
		"coin 1 hero pickup", "coin 2 hero pickup",
		"arrested with 2 nil", "left 1", "end 0 player 1",
	)
}

func TestScriptsDraw(t *testing.T) {
	g := tour(t, app.Config{Seed: 1}).play(20)
	hash := g.World().Hash()
	picture, err := render.Screenshot(g.App)
	g.must(err)
	for x, want := range map[int]color.RGBA{
		4: {255, 0, 0, 255}, 20: {0, 255, 0, 255}, 34: {0, 0, 255, 255}, 44: {255, 255, 0, 255}, 60: {255, 0, 255, 255},
	} {
		if got := picture.RGBAAt(x, 4); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
	if g.World().Hash() != hash {
		t.Error("drawing changed the world")
	}
}

// The second game has never run the ticks before the snapshot, so whatever the
// scripts kept outside the world would be missing there.
func TestASnapshotGoesOnAlikeInAnotherGame(t *testing.T) {
	for _, at := range []int{8, 25, 70, 90} {
		first, second := tour(t, app.Config{Seed: 1, Workers: 1}).play(at), tour(t, app.Config{Seed: 2, Workers: 4})
		var snapshot ecs.Snapshot
		first.World().Snapshot(&snapshot)
		second.must(second.Start())
		second.World().Restore(&snapshot)
		for tick := at; tick < 150; tick++ {
			if first.play(1).World().Hash() != second.play(1).World().Hash() {
				t.Fatalf("from a snapshot at tick %d, the games differ at tick %d", at, tick)
			}
		}
	}
}
