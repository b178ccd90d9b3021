// Package scripts measures what the engine's bindings cost a Lua system, and a whole game.
package scripts

import (
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/script"
)

const count = 10_000

// bare is the floor: one flat table for each entity, and no component.
const bare = `
local entities = {}
for i = 1, %d do entities[i] = { x = i, y = 0, vx = 1, vy = 0.5 } end
shoal.system("move", function()
  for _, e in ipairs(entities) do
    e.x = e.x + e.vx
    e.y = e.y + e.vy
  end
end)`

// spawn leaves the moving to the script.
const spawn = `
shoal.on("start", function()
  for i = 1, %d do shoal.spawn { Position = { i, 0 }, Velocity = { 1, 0.5 }, Manual = true, %s } end
end)`

const asSystem = `
shoal.system("move", function()
  for _, position, velocity in shoal.each("Position", "Velocity") do
    position.x = position.x + velocity.x
    position.y = position.y + velocity.y
  end
end)`

const asScript = `
shoal.script("mover", { tick = function(self)
  local position, velocity = self.Position, self.Velocity
  position.x = position.x + velocity.x
  position.y = position.y + velocity.y
end })`

// Rows returns the rows. Each times a whole tick, with the default plugins and the
// counting of instructions.
func Rows() []harness.Row {
	return []harness.Row{
		{
			Name: "a Lua system adds velocity to position, 10,000 entities", Unit: "bare tables", Target: harness.AtMost(2),
			Measure: func() (harness.Result, error) { return measure(fmt.Sprintf(spawn, count, "") + asSystem) },
		},
		{
			Name: "the same as a script on each entity", Unit: "bare tables",
			Measure: func() (harness.Result, error) {
				return measure(fmt.Sprintf(spawn, count, `script = "mover"`) + asScript)
			},
		},
		{Name: "100 ticks of the chopper demo, in a fight", Unit: "sort", Measure: measureChopper},
	}
}

func newGame(main string) (*app.App, error) {
	files := fstest.MapFS{"main.lua": {Data: []byte(main)}}
	return shoal.New(shoal.Game{Files: files, Setup: script.Plugin(script.Options{})}, app.Config{Workers: 1})
}

func measure(main string) (harness.Result, error) {
	floor, err := newGame(fmt.Sprintf(bare, count))
	if err != nil {
		return harness.Result{}, err
	}
	defer floor.Close()
	a, err := newGame(main)
	if err != nil {
		return harness.Result{}, err
	}
	defer a.Close()
	err = a.Step(1)
	result := harness.Paired(
		harness.Timed(count, func() { err = errors.Join(err, a.Step(1)) }),
		harness.Timed(count, func() { err = errors.Join(err, floor.Step(1)) }),
	)
	return result, errors.Join(err, checkMoved(a.World()))
}

func checkMoved(w *ecs.World) error {
	moved := 0
	want := float32(ecs.ReadResource[app.Clock](w).Tick) / 2
	for n := range ecs.NodesOf[struct{ At *motion.Position }](w).All() {
		if n.At.Y == want {
			moved++
		}
	}
	if moved != count {
		return fmt.Errorf("the script moved %d of %d entities", moved, count)
	}
	return nil
}
