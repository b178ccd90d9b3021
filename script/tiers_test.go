package script_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/script"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

var (
	firstGame = flag.Uint64("first", 0, "the seed of the first game that the tiers are compared on")
	games     = flag.Uint64("games", 8, "how many games the tiers are compared on")
)

// Gauge has a field of each type that compiled code reaches by itself, and one that it does not.
type Gauge struct {
	Level int32
	On    bool
	Drift geom.Vec2
	Exact float64
	Count uint8
}

// Spark is kept in a pool.
type Spark struct{ Heat float32 }

// crowdGame takes the bodies of a loop, of a tick script and of a loop that frames run.
const crowdGame = `
local clock, sum, kept, friend = 0, 0
local function every(n) clock = clock + 1 return clock %% n == 0 end
local function note(v) sum = (sum * 31 + #tostring(v) + (type(v) == "number" and v %% 97 < 50 and 1 or 0)) %% 1000003 end
local function nudge(at, by) at.x = at.x + by end
local function born(i)
  return shoal.spawn { Position = { i, -i }, Velocity = { 1, 0.5 }, Manual = true, Gauge = { level = i }, Spark = i %% 3 > 0 and { heat = i }, script = "busy" }
end
local function loop()
  for e, p, v, g in shoal.each("Position", "Velocity", "Gauge") do %s end
  for e, s in shoal.each("Spark") do s.heat = s.heat * 0.5 + e.Position.x if every(41) then e.Spark = nil end end
end
local function script(e) local p, v, g = e.Position, e.Velocity, e.Gauge %s end
local function look() for e, p, v, g in shoal.each("Position", "Velocity", "Gauge") do %s end end
local function try(...) note(select(2, pcall(...))) end
local task = coroutine.wrap(function() while true do try(loop) coroutine.yield() end end)
shoal.script("busy", { tick = function(e) try(script, e) end })
shoal.on("start", function() friend = born(0) kept = friend.Position end)
shoal.system("crowd", function()
  for i = shoal.count("Gauge", "Velocity"), 40 do born(i) end
  if not friend:alive() then friend = born(0) end
  try(loop)
  task()
  print(sum)
end)
shoal.system("look", { phase = "frame" }, function() try(look) print(sum) end)`

func crowdBody(rand *geom.Rand) string {
	statements := []string{
		"p.x = p.x + v.x", "p.x, p.y = p.y, p.x + v.y", "v.x = math.sqrt(math.abs(p.x)) - v.y", "nudge(p, 1) nudge(v, -0.25)", "nudge(g.drift, v.x)",
		"g.level = (g.level + 7) % 100 - 50", "g.on = not g.on", "if g.on then g.exact = g.exact + p.x / 3 end", "g.count = (g.count + 1) % 200",
		"note(p.x) note(g.level) note(g.on) note(g.drift.x)", "local s = e.Spark if s then s.heat = s.heat + 1 end", "note(e:alive())", "note(p == kept)",
		"note(kept.x) if every(5) then kept = p end", "if every(3) then kept = g.drift end kept.y = p.y", "p.y = friend.Position.y + p.y * 0.5",
		"if every(53) then e:despawn() end", "if every(31) then friend:despawn() friend = born(1) end", "if every(7) then friend = e end",
		"if every(47) then born(2) end", "if every(43) then e.Velocity = nil end", "if every(11) then e.Spark = { heat = 1 } end",
		"if every(13) then e.Rotation = not e.Rotation end", "if every(59) then p.x = 0 / 0 end", "if every(61) then v.y = 'fast' end",
		"if every(67) then g.level = 0.5 end", "if every(71) then g.on = 1 end", "if every(17) then p = { x = 1, y = 2 } end",
		"if every(19) and coroutine.running() then coroutine.yield() end", "if every(9) then e.Position = v end",
		"if every(23) then for _, q in shoal.each('Position') do note(q.x - p.x) if every(29) then break end end end",
		"if every(21) then debug.sethook(note, 'crl', 3) try(nudge, p, 2) try(nudge, kept, 1) debug.sethook() end",
		"if every(37) then for other in shoal.each('Spark') do if every(10) then other:despawn() end end end",
	}
	var body []string
	for range 2 + rand.IntN(6) {
		body = append(body, statements[rand.IntN(len(statements))])
	}
	return strings.Join(body, "\n")
}

func crowdTicks(t *testing.T, source string, tier vm.Tier) (log []string) {
	options := script.Options{Expose: []script.Binding{script.Component[Gauge]()}}
	description := shoal.Game{Files: folder(source), Setup: func(a *app.App) error {
		ecs.Register[Spark](a.World(), ecs.Sparse)
		return script.Plugin(options)(a)
	}}
	g := game{t: t, out: new(strings.Builder)}
	options.Output = g.out
	var err error
	g.App, err = shoal.New(description, app.Config{Seed: 1, Workers: 1, ChunkRows: 16})
	g.must(err)
	defer g.Close()

	g.play(1)
	machine := script.MachineOf(g.World())
	machine.SetTier(tier)
	before := machine.Compilations()
	var snapshot ecs.Snapshot
	for tick := range 30 {
		switch tick {
		case 10:
			g.World().Snapshot(&snapshot)
		case 20:
			g.World().Restore(&snapshot)
		}
		g.out.Reset()
		g.play(1)
		log = append(log, fmt.Sprint(g.out, machine.Budget(), g.World().Hash()))
	}
	if compiled := machine.Compilations() > before; compiled != (tier != vm.Interpreted) {
		t.Errorf("tier %d made %d compilations", tier, machine.Compilations()-before)
	}
	return log
}

func TestTiersAgreeOnLoopsOverEntities(t *testing.T) {
	if !asm.Supported() {
		t.Skip("generated code cannot run here")
	}
	for i := range *games {
		rand := geom.NewRand(*firstGame + i)
		source := fmt.Sprintf(crowdGame, crowdBody(&rand), crowdBody(&rand), crowdBody(&rand))
		want := crowdTicks(t, source, vm.Interpreted)
		for _, tier := range []vm.Tier{vm.Eager, vm.Adaptive} {
			for tick, got := range crowdTicks(t, source, tier) {
				if got != want[tick] {
					t.Fatalf("game %d, tier %d, tick %d:\n got %s\nwant %s\n%s", *firstGame+i, tier, tick, got, want[tick], source)
				}
			}
		}
	}
}

func TestTheJITCanBeTurnedOff(t *testing.T) {
	const main = "for i = 1, 1e5 do x = i end"
	g, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1}, script.Options{NoJIT: true})
	g.must(err)
	if n := script.MachineOf(g.play(1).World()).Compilations(); n != 0 {
		t.Errorf("%d compilations", n)
	}
	if asm.Supported() && script.MachineOf(start(t, main).play(1).World()).Compilations() == 0 {
		t.Error("it is off by default")
	}
}

func TestACompiledLoopMarksWhatItChanges(t *testing.T) {
	g := start(t, onStart(`for i = 1, 1000 do shoal.spawn { Position = { i, 0 } } end`)+
		`shoal.system("move", function() for _, p in shoal.each("Position") do p.y = p.y + 1 end end)`)
	changed := ecs.NodesOf[struct{ Entity ecs.Entity }](g.World(), ecs.Changed[motion.Position]())
	for range 30 {
		g.play(1)
		n := 0
		for range changed.All() {
			n++
		}
		if n != 1000 {
			t.Fatalf("%d entities have changed", n)
		}
	}
}
