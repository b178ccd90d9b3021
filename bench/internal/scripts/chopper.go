package scripts

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/chopper"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/input"
)

// flightInput starts the game, and flies round the bay with both weapons firing.
const flightInput = `10 ui_accept 1
0 fire 1
0 rocket 1
0 move 0 -1
150 move 1 0
300 move 0 -1
450 move -1 0
600 move 0 1
750 move -1 0
`

const takeOff, fight = 200, 600 // ticks

func measureChopper() (harness.Result, error) {
	a, err := shoal.New(chopper.Game(demos.Options{}), app.Config{Seed: 1, Workers: 1})
	if err != nil {
		return harness.Result{}, err
	}
	defer a.Close()
	err = a.Use(input.Play("sortie", []byte(flightInput)))
	for i := 0; i < takeOff && err == nil; i++ {
		err = a.Play()
	}
	if err != nil {
		return harness.Result{}, err
	}
	var before ecs.Snapshot
	a.World().Snapshot(&before)
	rewind := func() { a.World().Restore(&before) }
	play := func() { err = errors.Join(err, a.Step(fight)) }
	result := harness.Paired(harness.Prepared(fight/100, rewind, play), harness.Sort())

	var first, last runtime.MemStats
	rewind()
	runtime.ReadMemStats(&first)
	play()
	runtime.ReadMemStats(&last)
	result.Note += fmt.Sprintf("; %.1f allocations a tick", float64(last.Mallocs-first.Mallocs)/fight)
	player := ecs.LabelsOf(a.World()).Tagged("player")
	if health := ecs.ReaderOf[gameplay.Health](a.World()).Get(player); health == nil || health.Current == health.Max {
		err = errors.Join(err, errors.New("the helicopter was to be hit, and to live"))
	}
	return result, err
}
