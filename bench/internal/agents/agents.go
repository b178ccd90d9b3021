// Package agents measures behaviour trees and path finding.
package agents

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/nav"
)

const count = 10_000

// Rows returns the section's rows.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a tick of 10,000 behaviour-tree agents, each picking its nearest enemy, one thread", Unit: "sort", Target: harness.AtMost(1.7), Measure: battle(1)},
		{Name: "the same on 2 workers", Unit: "sort", Target: harness.AtMost(1.7), Measure: battle(2)},
	}
}

type soldier struct {
	At       motion.Position
	Vel      motion.Velocity
	Agent    behavior.Agent
	Sight    behavior.Sight
	Findable behavior.Findable
	Walker   behavior.Walker
}

// armies mixes two sides over a field. Each soldier looks for its nearest enemy, at
// any distance, on every tick; closes in, strikes, backs off, and roams a while.
func armies(a *app.App) error {
	r := geom.NewRand(1)
	sides := [2]string{"red", "blue"}
	soldiers := ecs.BundleOf[soldier](a.World())
	for i := range count {
		soldiers.Spawn(soldier{
			At:       motion.Position(r.In(geom.Rect{Max: geom.Vec2{X: 4000, Y: 4000}})),
			Agent:    behavior.Agent{Tree: "soldier"},
			Sight:    behavior.Sight{For: sides[1-i%2]},
			Findable: behavior.Findable{As: sides[i%2]},
			Walker:   behavior.Walker{Speed: r.Range(30, 60), Acceleration: 300},
		})
	}
	return a.Use(behavior.Plugin, behavior.Define("soldier", behavior.Selector(
		behavior.Cooldown(2, behavior.If(behavior.Sees(120), behavior.Sequence(
			behavior.Chase(6), behavior.Wait(0.1), behavior.Optional(behavior.Timeout(0.5, behavior.Flee(40))),
		))),
		behavior.Wander(100),
	)))
}

func battle(workers int) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		a := app.New(app.Config{Seed: 1, Workers: workers})
		defer a.Close()
		err := errors.Join(a.Use(armies), a.Step(180))
		result := harness.Paired(harness.Timed(1, func() { err = errors.Join(err, a.Step(1)) }), harness.Sort())
		seeing := 0
		moving := 0
		for n := range ecs.NodesOf[struct {
			Sight *behavior.Sight
			Vel   *motion.Velocity
		}](a.World()).All() {
			if a.World().Alive(n.Sight.Seen) {
				seeing++
			}
			if *n.Vel != (motion.Velocity{}) {
				moving++
			}
		}
		result.Note += fmt.Sprintf("; %d have an enemy, %d move", seeing, moving)
		return result, err
	}
}

func search() (harness.Result, error) {
	r := geom.NewRand(1)
	grid, err := nav.NewGrid(geom.Rect{Max: geom.Vec2{X: 256, Y: 256}}, geom.Vec2{X: 1, Y: 1}, func(p geom.Vec2) bool {
		return r.IntN(4) == 0 && p.X+p.Y > 16 && p.X+p.Y < 496
	})
	var finder nav.Finder
	var path []nav.Cell
	var found bool
	const searches = 8 // about as long as the floor, so that both are interrupted alike
	result := harness.Paired(harness.Timed(searches, func() {
		for range searches {
			path, found = finder.AppendPath(path[:0], &grid, nav.Cell{}, nav.Cell{X: 255, Y: 255})
		}
	}), harness.Sort())
	if !found {
		return result, errors.Join(err, errors.New("the grid has no way across"))
	}
	return result, nil
}
