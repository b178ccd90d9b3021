// Package horde measures examples/survivors, as a whole game.
package horde

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/examples/survivors/game"
	"github.com/shoal/shoal/scene"
)

// closedIn is the second of a run by which the horde fills the screen.
const closedIn = 50

// Rows returns the section's rows.
func Rows() []harness.Row {
	return []harness.Row{{Name: "a tick of 20,000 monsters round a bot, on 2 workers", Unit: "sort", Measure: tick}}
}

// tick times the same second of the fight over and over.
func tick() (harness.Result, error) {
	a, err := shoal.New(game.New(&game.Options{Horde: 20_000, Bot: true}), app.Config{Seed: 1, Workers: 2})
	if err != nil {
		return harness.Result{}, err
	}
	defer a.Close()
	w := a.World()
	run := ecs.ResourceOf[game.Run](w)
	scenes := ecs.ReadResource[scene.State](w)
	for run.Seconds < closedIn || !scenes.Active("run") || scenes.Changing() {
		if err := a.Play(); err != nil {
			return harness.Result{}, err
		}
		if scenes.IsOpen("end") {
			return harness.Result{}, errors.New("the bot fell before the horde had closed in")
		}
	}
	run.Level = 1000 // a new level would stop the fight for a menu
	var start ecs.Snapshot
	w.Snapshot(&start)
	kills := run.Kills

	const ticks = 60
	step := func(n int) { err = cmp.Or(err, a.Step(n)) }
	rewind := func() {
		w.Restore(&start)
		step(1)
	}
	result := harness.Paired(harness.Prepared(ticks, rewind, func() { step(ticks) }), harness.Sort())
	result.Note += fmt.Sprintf("; %d entities, %d kills a second", w.Len(), run.Kills-kills)
	if err == nil && !scenes.Active("run") {
		err = errors.New("the fight stopped while it was timed")
	}
	return result, err
}
