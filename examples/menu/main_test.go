package main

import (
	"os"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/ui"
)

func TestMenuWorksByEveryMeans(t *testing.T) {
	means := map[string]func(t *testing.T, a *app.App, d *input.Devices){
		"mouse": func(t *testing.T, a *app.App, d *input.Devices) {
			for _, label := range []string{"Options", "Speed", "Back", "Start"} {
				box, ok := ui.ContextOf(a.World()).Find(label)
				if !ok {
					t.Fatalf("no %s on the screen", label)
				}
				d.SetPointer(geom.Vec2{X: box.Max.X - 1, Y: box.Center().Y})
				d.SetButton(input.MouseLeft, true)
				d.SetButton(input.MouseLeft, false)
				frames(t, a, 2)
			}
		},
		"keyboard": func(_ *testing.T, _ *app.App, d *input.Devices) {
			for _, key := range []input.Control{
				input.KeyDown, input.KeyEnter, input.KeyDown, input.KeyRight, input.KeyEscape, input.KeyUp, input.KeyEnter,
			} {
				d.SetButton(key, true)
				d.SetButton(key, false)
			}
		},
		"gamepad": func(_ *testing.T, _ *app.App, d *input.Devices) {
			for _, button := range []input.Control{
				input.PadDown, input.PadSouth, input.PadDown, input.PadRight, input.PadEast, input.PadUp, input.PadSouth,
			} {
				var pad input.PadState
				pad.Buttons[button-input.PadSouth] = 1
				d.SetPads([]input.PadState{pad})
				d.SetPads([]input.PadState{{}})
			}
		},
	}
	for name, work := range means {
		t.Run(name, func(t *testing.T) {
			a := newGame(t)
			frames(t, a, 1)
			work(t, a, ecs.ResourceOf[input.Devices](a.World()))
			wantStarted(t, a)
		})
	}
	t.Run("input file", func(t *testing.T) {
		a := newGame(t)
		data, err := os.ReadFile("start.txt")
		if err == nil {
			err = a.Use(input.Play("start.txt", data))
		}
		if err != nil {
			t.Fatal(err)
		}
		wantStarted(t, a)
	})
}

func newGame(t *testing.T) *app.App {
	a, err := shoal.New(shoal.Game{Setup: setup}, app.Config{Audit: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return a
}

func frames(t *testing.T, a *app.App, n int) {
	t.Helper()
	for range n {
		if err := a.Play(); err != nil {
			t.Fatal(err)
		}
	}
}

func wantStarted(t *testing.T, a *app.App) {
	t.Helper()
	frames(t, a, 30)
	if round := ecs.ResourceOf[Round](a.World()); !round.Playing || round.Speed <= 300 || round.Name != "Skipper" {
		t.Errorf("the round is %+v, want one that is faster than 300", *round)
	}
}
