package script_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// fight has a boss in a local, a class, a view in a variable, a cutscene and a menu.
const fight = `
	local Boss = { armour = 1 }
	Boss.__index = Boss
	function Boss:hit() self.health = self.health - 4 / self.armour end
	local boss, hero, at

	local function say(line) print("says " .. line) end
	local function cutscene()
		hero.state.locked = true
		for line = 1, 3 do
			shoal.wait(2)
			say(line)
		end
		hero.state.locked = false
	end

	shoal.on("start", function()
		boss = setmetatable({ health = 100 }, Boss)
		hero = shoal.spawn { Position = {}, state = { foe = boss } }
		at = hero.Position
		shoal.run(cutscene)
	end)
	shoal.system("fight", function()
		hero.state.foe:hit()
		at.x = at.x + require("rules").pace
		if shoal.tick() == 7 then print(boss.health, hero.Position.x, hero.state.locked) end
	end)
	shoal.on("restored", function(e) print("restored", unpack(e.lost)) end)
	shoal.on("loaded", function(e) print("loaded", unpack(e.lost)) end)

	local frames = 0
	shoal.system("menu", { phase = "frame" }, function()
		frames = frames + 1
		boss.health, hero.state.locked, shoal.state.seen = 0, "frame", frames
	end)
	shoal.system("hud", { phase = "frame" }, function() if shoal.tick() == 9 then print("frames", frames) end end)
`

const rules = `return { pace = 1 }`

func (g game) saves() *save.Saves { return ecs.ResourceOf[save.Saves](g.World()) }

func TestASaveInMidCutsceneGoesOn(t *testing.T) {
	g := start(t, fight, "rules.lua", rules).play(4)
	g.printed("says 1")
	data, err := g.saves().Encode()
	g.must(err)
	other := start(t, "-- a comment\n"+fight, "rules.lua", rules)
	g.must(other.saves().Decode(data))
	g.play(4).printed("says 2", "says 3", "68 8 false")
	other.play(4).printed("says 2", "says 3", "68 8 false")
	if g.World().Hash() != other.World().Hash() {
		t.Error("the hashes differ")
	}
}

func TestASaveOfOlderCodeTakesTheNew(t *testing.T) {
	dir := t.TempDir()
	old := start(t, fight, "rules.lua", rules).savingTo(dir).play(4)
	old.must(old.saves().Save("old"))
	later := func(edit ...string) game {
		edited := strings.NewReplacer(edit...)
		g := start(t, edited.Replace(fight), "rules.lua", edited.Replace(rules)).savingTo(dir)
		g.saves().LoadLater("old")
		return g
	}
	later("armour = 1", "armour = 2", `"says "`, `"shouts "`, "pace = 1", "pace = 10").play(5).
		printed("restored", "loaded", "shouts 2", "shouts 3", "76 44 false", "frames 5")

	const lost = "a coroutine that waited in cutscene in main.lua"
	g := later("1, 3", "1, 4").play(5)
	g.printed("restored "+lost, "loaded "+lost, "68 8 true", "frames 5")
	if got := g.saves().Lost(); len(got) != 1 || got[0] != lost {
		t.Errorf("Go is told of %q", got)
	}
}

func TestAReloadKeepsVariablesCoroutinesAndMenus(t *testing.T) {
	e := startEditing(t, fight, "rules.lua", rules)
	e.play(4).printed("says 1")
	e.save("main.lua", strings.NewReplacer("armour = 1", "armour = 2", `"says "`, `"shouts "`).Replace(fight)).play(2)
	e.save("rules.lua", `return { pace = 10 }`).play(3)
	e.printed("shouts 2", "shouts 3", "76 26 false", "frames 9")
}

func TestFramesLeaveNoTraceInTheWorld(t *testing.T) {
	drawn := start(t, fight, "rules.lua", rules)
	ecs.ResourceOf[app.Verifier](drawn.World()).On = true
	timeline := ecs.ResourceOf[replay.Timeline](drawn.World())
	timeline.On = true
	drawn.play(6)
	timeline.Seek(3)
	drawn.out.Reset()
	drawn.play(6)
	if !strings.Contains(drawn.out.String(), "frames\t12") {
		t.Errorf("a rewind took the menu back: %s", drawn.out)
	}

	blind := start(t, fight, "rules.lua", rules)
	blind.must(blind.Step(9))
	if drawn.World().Hash() != blind.World().Hash() {
		t.Error("frames changed the hash")
	}
	var dump strings.Builder
	drawn.must(save.Dump(&dump, drawn.World()))
	if strings.Contains(dump.String(), `"seen"`) {
		t.Error("a dump has what a frame wrote")
	}
}

func TestASaveWithNoHeapKeepsVariablesAndEndsCoroutines(t *testing.T) {
	g := start(t, `local built
		shoal.on("start", function()
			built, shoal.state.gold = "built", 1
			shoal.run(function() shoal.wait(3) print("woke") end)
		end)
		shoal.on("restored", function() print(built, shoal.state.gold) end)`).play(1)
	empty := start(t, "")
	empty.saves().Transient = []string{"script.heap"}
	data, err := empty.saves().Encode()
	g.must(err)
	g.must(g.saves().Decode(data))
	g.play(6).printed("built nil")
}

func TestARewindToJustAfterALoadTellsOfItAgain(t *testing.T) {
	const main = `local told = 0
		shoal.on("restored", function() told = told + 1 end)
		shoal.system("say", function() print(told) end)`
	data, err := start(t, main).saves().Encode()
	g := start(t, "added = 1 "+main)
	g.must(err)
	g.must(g.saves().Decode(data))
	var loaded ecs.Snapshot
	g.World().Snapshot(&loaded)
	g.play(1).World().Restore(&loaded)
	g.play(1).printed("1", "1")
}

func TestADataFileIsAConstantToo(t *testing.T) {
	const main = `local motto, n = io.open("motto.txt"):read("*l"), 0
		shoal.system("say", function() n = n + 1 print(motto, n) end)`
	old := start(t, main, "motto.txt", "old").play(1)
	data, err := old.saves().Encode()
	old.must(err)
	g := start(t, main, "motto.txt", "new")
	g.must(g.saves().Decode(data))
	g.play(1).printed("new 2")
}

func TestADamagedHeapIsRefusedOrHarmless(t *testing.T) {
	source, err := os.ReadFile("testdata/tour.lua")
	if err != nil {
		t.Fatal(err)
	}
	options := script.Options{Budget: 1e6}
	rand := geom.NewRand(1)
	played := 0
	for range 12 {
		g, err := load(t, shoal.Game{Files: folder(string(source))}, app.Config{Workers: 1}, options)
		g.must(err)
		var world ecs.Contents
		g.play(20).World().ExportTo(&world)
		world.Detach()
		resources := world.Lists[ecs.ResourceList]
		i := slices.IndexFunc(resources, func(l ecs.List) bool { return l.Name == "script.heap" })
		heap := resources[i].Values.Index(0).Bytes()
		for range 40 {
			at, bit := len(heap)-1-rand.IntN(len(heap)/6), byte(1)<<rand.IntN(8)
			heap[at] ^= bit
			if g.World().Import(&world) == nil {
				played++
				var failure *app.SystemError
				if errors.As(g.Step(2), &failure) && failure.Stack != "" {
					t.Fatalf("byte %d: %v\n%s", at, failure, failure.Stack)
				}
				g.World().Hash()
			}
			heap[at] ^= bit
		}
	}
	if played < 50 {
		t.Errorf("only %d damaged heaps were played", played)
	}
}
