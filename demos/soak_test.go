package demos_test

import (
	"errors"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/demos/internal/soak"
	"github.com/shoal/shoal/demos/octree"
	"github.com/shoal/shoal/demos/parcel"
	"github.com/shoal/shoal/ecs"
	survivors "github.com/shoal/shoal/examples/survivors/game"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

var soakTicks = soak.Flag()

func TestASoakLeavesMemoryFlat(t *testing.T) {
	if *soakTicks == 0 {
		t.Skip("it needs -soak")
	}
	wander := []input.Control{input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown, input.KeySpace, input.KeyE}
	for _, demo := range []struct {
		name string
		game shoal.Game
		keys []input.Control // pressed at random
	}{
		{"fish", fish.Game(demos.Options{Count: 100_000}), wander},
		{"octree", octree.Game(demos.Options{}), wander},
		{"parcel", parcel.Game(demos.Options{Count: 3}), wander},
		{"survivors", survivors.New(&survivors.Options{Horde: 20_000, Bot: true}), nil},
	} {
		t.Run(demo.name, func(t *testing.T) {
			a, err := shoal.New(demo.game, app.Config{Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(t.TempDir())
			devices, chance := ecs.ResourceOf[input.Devices](a.World()), geom.NewRand(1)
			soak.Endless(t, a, *soakTicks, func(tick int) {
				if demo.keys != nil && tick%15 == 0 {
					devices.SetButton(demo.keys[chance.IntN(len(demo.keys))], chance.IntN(2) == 0)
				}
				if err := a.Play(); err != nil || a.Done() {
					t.Fatal(errors.Join(errors.New("the game has stopped"), err))
				}
			})
		})
	}
}
