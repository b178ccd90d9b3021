// Package panels measures what the inspector adds to a frame of the fish demo.
package panels

import (
	"cmp"
	"errors"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
)

// Rows returns the section's rows.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a tick and frame of 100,000 fish, with one selected and the pointer on the sea", Unit: "x closed", Measure: open("")},
		{Name: "the same, with a search that tests every entity", Unit: "x closed", Measure: open("shark")},
	}
}

func open(search string) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		a, err := shoal.New(fish.Game(demos.Options{Count: 100_000}), app.Config{Seed: 1, Workers: 2})
		if err != nil {
			return harness.Result{}, err
		}
		defer a.Close()
		in := ecs.ResourceOf[inspector.Inspector](a.World())
		devices := ecs.ResourceOf[input.Devices](a.World())
		frames := func(n int) {
			for range n {
				err = cmp.Or(err, a.Frame(time.Second/60))
			}
		}
		in.Open = true
		frames(2)
		field, found := in.UI().Find("search")
		if !found {
			return harness.Result{}, cmp.Or(err, errors.New("the inspector shows no search field"))
		}
		devices.SetPointer(field.Center())
		devices.SetButton(input.MouseLeft, true)
		devices.SetButton(input.MouseLeft, false)
		for _, char := range search {
			devices.Type(char)
		}
		frames(4)
		devices.SetPointer(geom.Vec2{X: 800, Y: 500})
		for c := range ecs.QueryOf[struct{ Entities []ecs.Entity }](a.World()).Chunks() {
			in.Selected = c.Entities[len(c.Entities)-1]
		}
		const run = 15 // frames between two renewals of the search
		sample := func(open bool) harness.Sample {
			return harness.Prepared(run, func() { in.Open = open }, func() { frames(run) })
		}
		return harness.Paired(sample(true), sample(false)), err
	}
}
