// Package scripts measures what the engine's bindings cost a Lua system, and a whole game.
package scripts

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/script"
)

const count = 10_000

// The bodies of the loops. Each works on a position and a velocity.
const (
	move = `
  position.x = position.x + velocity.x
  position.y = position.y + velocity.y`

	steer = `
  local dx, dy = 5000 - position.x, -position.y
  local distance = math.sqrt(dx * dx + dy * dy) + 1
  local pull = distance > 300 and 0.5 or -0.25
  local vx, vy = velocity.x + dx / distance * pull, velocity.y + dy / distance * pull
  local speed = math.sqrt(vx * vx + vy * vy)
  if speed > 4 then vx, vy = vx / speed * 4, vy / speed * 4 end
  velocity.x, velocity.y = vx, vy
  position.x, position.y = position.x + vx, position.y + vy`
)

// The programs round them, which take the count and a body.
const (
	asSystem = `
shoal.on("start", function()
  for i = 1, %d do shoal.spawn { Position = { i, 0 }, Velocity = { 1, 0.5 }, Manual = true } end
end)
shoal.system("move", function()
  for _, position, velocity in shoal.each("Position", "Velocity") do %s end
end)`

	asScript = `
shoal.on("start", function()
  for i = 1, %d do shoal.spawn { Position = { i, 0 }, Velocity = { 1, 0.5 }, Manual = true, script = "mover" } end
end)
shoal.script("mover", { tick = function(self)
  local position, velocity = self.Position, self.Velocity %s
end })`

	// onTables prints the nanoseconds for each entity.
	onTables = `
local entities = {}
for i = 1, %d do entities[i] = { position = { x = i, y = 0 }, velocity = { x = 1, y = 0.5 } } end
local function tick()
  for i = 1, #entities do
    local position, velocity = entities[i].position, entities[i].velocity %s
  end
end
for _ = 1, 20 do tick() end
local start = os.clock()
for _ = 1, 100 do tick() end
print((os.clock() - start) / 100 / #entities * 1e9)`
)

// Rows returns the rows. Each times whole ticks, with the default plugins and the counting
// of instructions.
func Rows() []harness.Row {
	besideLuaJIT := func(name, body string, options script.Options, target harness.Target) harness.Row {
		return harness.Row{Name: name, Unit: "of LuaJIT's speed", Target: target, Measure: func() (harness.Result, error) { return measureLoop(body, options) }}
	}
	eachScript := func(name string, options script.Options, limit float64) harness.Row {
		return harness.Row{Name: name, Unit: "ns", Target: harness.AtMost(limit), Measure: func() (harness.Result, error) { return measureScript(options) }}
	}
	compiled, interpreted := script.Options{}, script.Options{NoJIT: true}
	overGo := func(name string, calls []call, limit float64) harness.Row {
		return harness.Row{Name: name, Unit: "ns over Go", Target: harness.AtMost(limit), Measure: func() (harness.Result, error) { return measureCalls(calls) }}
	}
	return []harness.Row{
		besideLuaJIT("a Lua system steers 10,000 entities, beside LuaJIT on plain tables", steer, compiled, harness.AtLeast(1.5)),
		besideLuaJIT("the same with no JIT", steer, interpreted, harness.AtLeast(0.25)),
		besideLuaJIT("a Lua system only adds velocity to position", move, compiled, harness.Target{}),
		eachScript("a script on each entity adds velocity to position", compiled, 25),
		eachScript("that script with no JIT", interpreted, 80),
		{Name: "spawn and despawn a prefab of four components, from Lua", Unit: "ns", Target: harness.AtMost(300), Measure: measurePrefab},
		overGo("the worst of the common calls from Lua", singleCalls(), 100),
		overGo("the worst of the calls that draw a shape", drawingCalls(), 100),
		overGo("the worst of the pairs of them: add and remove, spawn and despawn, send and handle", pairedCalls(), 200),
		{Name: "snapshot and hash of the Lua heap", Unit: "ms a live MB", Target: harness.AtMost(0.15), Measure: measureHeap},
		{Name: "100 ticks of the chopper demo, in a fight", Unit: "sort", Measure: measureChopper},
	}
}

// game is a script whose ticks are timed.
type game struct {
	*app.App
	err error
}

func startUnder(main string, options script.Options) (*game, error) {
	return open(fstest.MapFS{"main.lua": {Data: []byte(main)}}, script.Plugin(options))
}

// startWith starts a game of some files, with a plugin of Go's unless that is nil.
func startWith(files fstest.MapFS, plugin app.Plugin) (*game, error) {
	setup := func(a *app.App) error {
		if plugin == nil {
			return a.Use(script.Plugin(script.Options{}))
		}
		return a.Use(plugin, script.Plugin(script.Options{}))
	}
	return open(files, setup)
}

func open(files fstest.MapFS, setup app.Plugin) (*game, error) {
	a, err := shoal.New(shoal.Game{Files: files, Setup: setup}, app.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	return &game{App: a, err: a.Step(3)}, nil
}

func (g *game) tick() { g.err = errors.Join(g.err, g.Step(1)) }

// time returns the median of the nanoseconds that a tick takes for each of count items.
func (g *game) time() float64 {
	tick := harness.Timed(count, g.tick)
	samples := make([]float64, 21)
	for i := range samples {
		samples[i] = tick()
	}
	return harness.Median(samples)
}

func measureLoop(body string, options script.Options) (harness.Result, error) {
	if _, err := exec.LookPath("luajit"); err != nil {
		return harness.Result{}, harness.Skip("needs luajit")
	}
	g, err := startUnder(fmt.Sprintf(asSystem, count, body), options)
	if err != nil {
		return harness.Result{}, err
	}
	defer g.Close()
	var ours, theirs, ratios []float64
	for range 5 {
		out, err := exec.Command("luajit", "-e", fmt.Sprintf(onTables, count, body)).Output()
		if err != nil {
			return harness.Result{}, err
		}
		peer, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		if err != nil {
			return harness.Result{}, err
		}
		own := g.time()
		ours = append(ours, own)
		theirs = append(theirs, peer)
		ratios = append(ratios, peer/own)
	}
	note := harness.Duration(harness.Median(ours)) + " against " + harness.Duration(harness.Median(theirs))
	return harness.Result{Value: harness.Median(ratios), Note: note}, errors.Join(g.err, checkMoved(g.World()))
}

func measureScript(options script.Options) (harness.Result, error) {
	g, err := startUnder(fmt.Sprintf(asScript, count, move), options)
	if err != nil {
		return harness.Result{}, err
	}
	defer g.Close()
	result := harness.Result{Value: g.time()}
	return result, errors.Join(g.err, checkMoved(g.World()))
}

func checkMoved(w *ecs.World) error {
	moved := 0
	for n := range ecs.NodesOf[struct{ At *motion.Position }](w).All() {
		if n.At.Y != 0 {
			moved++
		}
	}
	if moved != count {
		return fmt.Errorf("the script moved %d of %d entities", moved, count)
	}
	return nil
}
