package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

func TestTheWorldsTablesKeepIdentitySharingAndMetatables(t *testing.T) {
	start(t, `shoal.component("Bag", {items = {}})
		local Thing = {__index = {weight = function(self) return self.kilos end}}`+onStart(`
		local thing = setmetatable({kilos = 3}, Thing)
		local a, b = shoal.spawn{Bag = {items = thing}}, shoal.spawn{state = {holds = thing}}
		shoal.state.found = {[thing] = true}
		thing.kilos = 4
		print(shoal.state.found[a.Bag.items], b.state.holds:weight(), a.state == a.state)
		b.state = thing
		print(b.state == thing, thing.holds == thing)`)).play(1).printed("true 4 true", "true true")
}

func TestEachCopyOfAPrefabHasItsOwnObjectsOfTheSameClass(t *testing.T) {
	start(t, `local Gun = {}
		Gun.__index = Gun
		local gun = setmetatable({ammo = 5}, Gun)
		shoal.prefab("tank", {state = {gun = gun, again = gun, class = Gun}})`+onStart(`
		local a, b = shoal.spawn("tank").state, shoal.spawn("tank").state
		a.gun.ammo = 0
		print(a.again.ammo, b.gun.ammo, gun.ammo, getmetatable(b.gun) == Gun, b.class == Gun)`)).play(1).printed("0 5 5 true true")
}

func TestACloneThatGoMakesHasItsOwnTables(t *testing.T) {
	g := start(t, onStart(`shoal.spawn{tag = "e", state = {n = 1}, Position = {}}`)+`
		shoal.system("s", function() for e in shoal.each("Position") do e.state.n = e.state.n + 1 print(e.state.n) end end)`).play(1)
	ecs.PrefabsOf(g.World()).Clone(ecs.LabelsOf(g.World()).Tagged("e"))
	g.play(1).printed("2", "3", "3")
}

func TestATableGoesWithItsEntityOrComponent(t *testing.T) {
	start(t, `shoal.component("Bag", {items = {}}) shoal.on("ring", print)
		local seen = setmetatable({}, {__mode = "v"})
		local function fill()
			local gone, emptied, changed = shoal.spawn{}, shoal.spawn{Bag = true}, shoal.spawn{Bag = true}
			seen.state, seen.removed, seen.replaced, seen.timer = gone.state, emptied.Bag.items, changed.Bag.items, {}
			gone:after(9, "ring", {seen.timer})
			gone:despawn()
			emptied.Bag, changed.Bag.items = nil, {}
			seen.kept = changed.Bag.items
		end `+onStart(`fill() collectgarbage() for name in pairs(seen) do print(name) end`)).play(1).printed("kept")
}

func TestADumpShowsTheWorldsTables(t *testing.T) {
	g := start(t, onStart(`shoal.state.score, shoal.state.self = 70, shoal.state shoal.spawn{state = {mood = "grim", act = print}}
		shoal.state.view = shoal.spawn{Position = {12.5, 0}}.Position`)).play(1)
	var dump strings.Builder
	g.must(save.Dump(&dump, g.World()))
	for _, want := range []string{`"score": 70`, `"grim"`, `"(function)"`, `"(table)"`, `"x": 12.5`} {
		if !strings.Contains(dump.String(), want) {
			t.Errorf("the dump has no %s", want)
		}
	}
}

func TestASwapLeavesNothingForALaterStatement(t *testing.T) {
	start(t, onStart(`local a, b, plain = shoal.spawn { Position = { 1, 0 } }, shoal.spawn { Position = { 2, 0 } }, {}
		a.Position, b.Position = b.Position, a.Position
		a.Position, plain.x = b.Position, 0
		print(a.Position.x)`)).play(1).printed("1")
}

func TestComponentsAndTheirPartsSwap(t *testing.T) {
	start(t, onStart(`
		local a, b = shoal.spawn{Position = {1, 2}, Sprite = {origin = 5}}, shoal.spawn{Position = {3, 4}, Sprite = {origin = 6}}
		local c = shoal.spawn{Position = 9}
		a.Position, b.Position = b.Position, a.Position
		a.Sprite.origin, b.Sprite.origin = b.Sprite.origin, a.Sprite.origin
		print(a.Position.x, b.Position.y, a.Sprite.origin.x, b.Sprite.origin.x)
		a.Position, b.Position, c.Position = b.Position, c.Position, a.Position
		print(a.Position.x, b.Position.x, c.Position.x)
		local live = a.Position
		a.Position = {7, 7}
		b.Position = live
		print(b.Position.x)`)).play(1).printed("3 2 6 5", "1 9 3", "7")
}

func TestASeedAtTheTopLevelSeedsTheGame(t *testing.T) {
	roll := func(main string, seed uint64) string {
		g, err := load(t, shoal.Game{Files: folder(main + onStart(`print(math.random())`))}, app.Config{Seed: seed}, script.Options{})
		g.must(err)
		return g.play(1).out.String()
	}
	seven := roll(`math.randomseed(7) `, 1)
	if seven != roll(`math.randomseed(7) `, 2) || seven == roll(`math.randomseed(8) `, 1) || roll("", 1) == roll("", 2) {
		t.Error("the numbers of ticks do not follow the seed")
	}
}

func TestMakingALevelIsNotAnEndlessLoopAndAGameCanAskForMore(t *testing.T) {
	start(t, onStart(`local sum = 0 for i = 1, 3e7 do sum = sum + i end print(sum > 0)`)).play(1).printed("true")
	work := onStart(`for _ = 1, 1e5 do end print("done")`)
	if fault := failure(t, script.Options{Budget: 1e4}, work); !strings.Contains(fault.Message, "endless") {
		t.Error(fault)
	}
	g, err := load(t, shoal.Game{Files: folder(`shoal.set_budget(1e7) ` + work)}, app.Config{}, script.Options{Budget: 1e4})
	g.must(err)
	g.play(1).printed("done")
}

func TestEndlessCloningAndDeepSourceAreErrors(t *testing.T) {
	for main, want := range map[string]string{
		onStart(`local e = shoal.spawn{} while true do e:clone().parent = e end`):                               "endless",
		onStart(`local e = shoal.spawn{} for i = 1, 1e4 do e.state[i] = i end for _ = 1, 900 do e:clone() end`): "endless",
		"x = " + strings.Repeat("{", 100_000):                                                                   "too many syntax levels",
	} {
		if fault := failure(t, script.Options{Budget: 1e6}, main); fault.Line != 1 || !strings.Contains(fault.Message, want) {
			t.Errorf("%.70s gave %v", main, fault)
		}
	}
}

func TestAFractionOfATickIsAnErrorThatNamesTheCallForSeconds(t *testing.T) {
	if fault := failure(t, script.Options{}, onStart(`shoal.run(function() shoal.wait(0.5) end)`)); !strings.Contains(fault.Message, "for seconds, use shoal.") {
		t.Error(fault)
	}
}

func TestALargeTableIsStoredAndRead(t *testing.T) {
	dir := t.TempDir()
	start(t, onStart(`local t = {} for i = 1, 50000 do t["key" .. i] = i + 0.5 end shoal.storage.write("big", t)`)).savingTo(dir).play(1)
	start(t, inPhase("frame", `print(shoal.storage.read("big").key49999)`)).savingTo(dir).play(1).printed("49999.5")
}

func TestAFileMayHaveAHundredThousandConstants(t *testing.T) {
	var data strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&data, "key%d = %[1]d.5,\n", i)
	}
	start(t, `local t, sum = require "data", 0
		for _, x in pairs(t) do sum = sum + x end
		print(sum, t.key49999)`, "data.lua", "return {"+data.String()+"}").play(1).printed("1250000000 49999.5")
}

func TestAViewPassesForATable(t *testing.T) {
	start(t, onStart(`local at = shoal.spawn{Position = {1, 2}}.Position
		for key, v in pairs(at) do print(type(at), key, v) end`)).play(1).printed("table x 1", "table y 2")
}

func TestALoopAndItsViewsAreSavedInMidCourse(t *testing.T) {
	main := `shoal.component("N", {n = 0})` + onStart(`for i = 1, 4 do shoal.spawn{N = i} end
		shoal.run(function() for _, n in shoal.each("N") do shoal.wait() print(n.n) end end)`)
	g := start(t, main).play(2)
	data, err := ecs.ResourceOf[save.Saves](g.World()).Encode()
	g.must(err)
	other := start(t, main)
	g.must(ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	other.play(4).printed("2", "3", "4")
}

func TestATickOfCommonCallsAllocatesNothingInGo(t *testing.T) {
	g := start(t, `shoal.prefab("shot", {Position = {}, Collider = 2, script = "shot"})
		shoal.script("shot", {start = function(self) self.state.age = 0 end, Began = function() end,
			tick = function(self) self.state.age = self.state.age + 1 if self.state.age > 3 then self:despawn() end end})
		shoal.on("fired", function() end)
		shoal.system("fire", function()
			local shot = shoal.spawn("shot", {Position = {shoal.input.axis("move")}, Velocity = {1, 0}})
			shot:emit("fired", {power = 2})
			for e, at in shoal.each("Position") do at.x = at.x + #shoal.space.in_circle(0, 0, 9) * 0 + select(3, e:towards(shot)) * 0 end
		end)`)
	g.must(g.Step(2000))
	if n := testing.AllocsPerRun(200, func() { g.must(g.Step(1)) }); n > 0 {
		t.Errorf("%v allocations a tick", n)
	}
}
