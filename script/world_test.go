package script_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func TestComponentsOfGoAreSetAndReadByName(t *testing.T) {
	g := start(t, onStart(`
		local e = shoal.spawn{tag = "e", Scale = 2, Rotation = 0.5,
			Sprite = {image = "tiles.png", src = {1, 2, 3, 4}, tint = {1, 0, 0, 0.5}, flip_x = true, blend = "add"}}
		e.Sprite.origin.y = 7
		e:set{Sprite = {layer = -3}, Position = e.Scale}
		print(e.Sprite.image, e.Sprite.tint, e.Sprite.blend, e.Sprite.src.max.y, e.Position, e.Velocity)
		local other = e:clone()
		other.Sprite = {layer = 1}
		print(other.Sprite.flip_x, other == e, shoal.find("e") == e, ({[e] = "key"})[shoal.find("e")])`)).play(1)
	g.printed("tiles.png #ff000080 add 6 {x = 2, y = 2} nil", "false false true key")
	e := ecs.LabelsOf(g.World()).Tagged("e")
	sprite := *ecs.ReaderOf[render.Sprite](g.World()).Get(e)
	want := render.Sprite{
		Image: sprite.Image, Src: geom.Rect{Min: geom.Vec2{X: 1, Y: 2}, Max: geom.Vec2{X: 4, Y: 6}},
		Origin: geom.Vec2{Y: 7}, Tint: 0xff000080, Layer: -3, FlipX: true, Blend: 1,
	}
	if sprite != ecs.WithDefaults(want) || ecs.ReaderOf[motion.Rotation](g.World()).Get(e).Angle != 0.5 {
		t.Errorf("Go sees %+v", sprite)
	}
}

func TestTheWayToAnotherEntity(t *testing.T) {
	start(t, onStart(`local e = shoal.spawn{Position = {1, 2}} print(e:towards(shoal.spawn{Position = {1, -6}})) print(e:towards(e))`)).
		play(1).printed("0 -1 8", "0 0 0")
}

func TestAViewFollowsItsComponentAsRowsMove(t *testing.T) {
	start(t, onStart(`
		local first, second = shoal.spawn{Position = {1, 0}}, shoal.spawn{Position = {2, 0}}
		local view = second.Position
		print(view.x)
		first:despawn()
		view.x = view.x + 10
		second.Velocity = {}
		view.x = view.x + 10
		for i = 1, 5000 do shoal.spawn{Position = {}, Velocity = {}} end
		view.x = view.x + 10
		for e, at in shoal.each("Position") do if at.x ~= 0 then print(e == second, at.x) end end`)).play(1).printed("2", "true 32")
}

func TestALoopMayChangeTheWorld(t *testing.T) {
	start(t, `shoal.component("N", {n = 0}) shoal.component("Odd", nil, {sparse = true})`+onStart(`
		local all = {}
		for i = 1, 6 do all[i] = shoal.spawn{N = i, Odd = i % 2 == 1} end
		print(shoal.count("N", "Odd"), shoal.count("N", "!Odd"))
		for e, n in shoal.each("N") do
			print(n.n)
			if n.n == 1 then all[2]:despawn(); all[3].N = nil end
			shoal.spawn{N = 99}
			e.Position = {}
		end`)).play(1).printed("3 3", "1", "4", "5", "6")
}

func TestPrefabsShareNothing(t *testing.T) {
	start(t, `
		shoal.component("Bag", {items = {"map"}})
		shoal.prefab("unit", {Bag = {}, Health = 3, state = {seen = {}}, groups = "units", children = {{name = "hat"}}})
		shoal.prefab("boss", {prefab = "unit", Health = {grace = 1}})`+onStart(`
		local a, b, c = shoal.spawn("boss"), shoal.spawn("boss"), shoal.spawn{Bag = true}
		table.insert(a.Bag.items, "key")
		table.insert(c.Bag.items, "key")
		a.state.seen.x = true
		print(#b.Bag.items, #shoal.spawn{Bag = true}.Bag.items, b.state.seen.x, b.Health.max, b.Health.grace)
		print(table.concat(b.groups, ","), #shoal.group("unit"), b:children()[1].name)`)).play(1).printed("1 1 nil 3 1", "units,unit,boss 2 hat")
}

func TestAPrefabThatGoSpawnsStartsItsScript(t *testing.T) {
	start(t, `
		shoal.script("shot", {start = function(self) print("shot", self:is("bullet"), self.Velocity.x) end})
		shoal.prefab("bullet", {script = "shot"})`+
		onStart(`shoal.spawn{Position = {}, Weapon = {prefab = "bullet", trigger = true, speed = 50}}`)).play(3).printed("shot true 50")
}

func TestAssigningToStateFillsTheWorldsTable(t *testing.T) {
	assigned := start(t, onStart(`local held = shoal.state
		held.old, held.bag = 1, {2}
		shoal.state = {bag = shoal.state.bag}
		shoal.state = shoal.state
		shoal.state.n = 3
		print(held.old, held.bag[1], held.n)`)).play(1)
	assigned.printed("nil 2 3")
}

func TestIndexesOfGoCountFromOne(t *testing.T) {
	g := start(t, onStart(`local e = shoal.spawn{tag = "e", TopDown = {player = 2}, Weapon = {}, Animation = {}}
		e.Facing = {}
		e.Facing.player = e.TopDown.player + 1
		print(e.Weapon.player, e.Animation.frame, shoal.spawn{TopDown = e.TopDown}.TopDown.player)`)).play(1)
	g.printed("1 1 2")
	e := ecs.LabelsOf(g.World()).Tagged("e")
	if a, b := ecs.ReaderOf[gameplay.TopDown](g.World()).Get(e).Player, ecs.ReaderOf[gameplay.Facing](g.World()).Get(e).Player; a != 1 || b != 2 {
		t.Errorf("in Go the players are %d and %d", a, b)
	}
}

func TestSystemsRunInTheirDeclaredOrder(t *testing.T) {
	start(t, `
		local function say(name, options) shoal.system(name, options, function() print(name) end) end
		say("late", {phase = "post_tick"}) say("b", {after = "a"}) say("a") say("early", {phase = "pre_tick"}) say("frame", {phase = "frame"})
		shoal.system("before", {phase = "physics", before = "motion.move"}, function() print(shoal.find("e").Position.x) end)
		shoal.system("after", {phase = "physics", after = "motion.move"}, function() print(shoal.find("e").Position.x) end)`+
		onStart(`shoal.spawn{tag = "e", Position = {}, Velocity = {60, 0}}`)).play(1).printed("early", "a", "b", "0", "1", "late", "frame")
}

func TestTimersFireOnTheirTickAndEndWithTheirEntity(t *testing.T) {
	start(t, `
		shoal.on("ring", function(event) print(shoal.tick(), event.who) end)
		shoal.on("stop", function(event) event.entity:despawn() end)`+onStart(`
		shoal.after(0.05, "ring", {who = "once"})
		shoal.after(0.05, "ring", {who = "cancelled"}):despawn()
		local e = shoal.spawn{}
		e:every(2 / 60, "ring", {who = "e"})
		e:after(5 / 60, "stop")`)).play(10).printed("1 e", "2 once", "3 e")
}

func TestTheTickRateSetsTheLengthOfATick(t *testing.T) {
	g := start(t, `shoal.set_tick_rate(20)
		shoal.on("ring", function() print(shoal.tick(), shoal.time(), shoal.find("e").Position.x) end)
		shoal.system("s", function(dt) assert(dt == 0.05) end)`+
		onStart(`shoal.spawn{tag = "e", Position = {}, Velocity = {20, 0}} shoal.after(1, "ring")`))
	g.play(25).printed("19 0.95 19")
}

func TestAPushedSceneFreezesScriptsTimersAndCoroutines(t *testing.T) {
	start(t, `
		shoal.script("s", {tick = function(self) self.state.n = (self.state.n or 0) + 1 end, ring = function(self) print("ring", self.state.n) end})
		shoal.scene.define("pause", {})
		shoal.scene.define("level", {enter = function()
			local e = shoal.spawn{script = "s", Position = {}}
			e:after(10 / 60, "ring")
			e:run(function(self) shoal.wait(10) print("woke", self.state.n, shoal.tick()) end)
		end})
		shoal.system("pause", function()
			if shoal.tick() == 3 then shoal.scene.push("pause") elseif shoal.tick() == 23 then shoal.scene.pop() end
			if shoal.tick() == 9 then print("awake", shoal.count("Position"), "frozen", shoal.count("Position", "Frozen")) end
		end)`+onStart(`shoal.scene.switch("level")`)).play(40).printed("awake 0 frozen 1", "ring 9", "woke 10 30")
}

func TestActionsReachTicksAndFrames(t *testing.T) {
	g := start(t, `
		shoal.input.button("fire", "Space")
		shoal.system("s", function()
			if shoal.input.pressed("fire") or shoal.input.released("fire") then print(shoal.tick(), shoal.input.down("fire"), shoal.input.axis("move", 2)) end
		end)`)
	g.must(g.Use(input.Play("moves", []byte("1 fire 1\n2 p2 move -1 0\n3 fire 0\n"))))
	g.play(5).printed("1 true 0 0", "3 false -1 0")
}

func TestARestoreTakesVariablesAndCoroutinesBackUnnoticed(t *testing.T) {
	g := start(t, `shoal.on("restored", function() print("restored") end)`+onStart(`
		kept = {n = 0}
		shoal.state.t = kept
		shoal.run(function() for i = 0, 9 do print(i, shoal.state.t.n) kept.n = kept.n + 1 shoal.wait(1) end end)`)).play(2)
	var snapshot ecs.Snapshot
	g.World().Snapshot(&snapshot)
	g.play(1).World().Restore(&snapshot)
	g.play(2).printed("0 0", "1 1", "2 2", "2 2", "3 3")
}

func TestRandomNumbersOfFramesLeaveTheWorldAlone(t *testing.T) {
	const main = `shoal.system("roll", function() shoal.state.n = math.random() end)
		shoal.system("f", {phase = "frame"}, function() math.randomseed(math.random(9)) end)`
	quiet := start(t, main)
	quiet.must(quiet.Step(5))
	busy := start(t, main).play(5)
	if quiet.World().Hash() != busy.World().Hash() {
		t.Error("a frame's random numbers changed the world")
	}
}

func TestAThousandSceneChangesLeaveMemoryFlat(t *testing.T) {
	g := start(t, `
		shoal.script("s", {start = function(self) self.state.name = tostring({}) .. self.id self:every(1, "x") self:run(function() shoal.wait(99) end) end, x = print})
		shoal.prefab("p", {script = "s", Position = {}, Sprite = "tiles.png"})
		shoal.scene.define("a", {assets = "tiles.png", enter = function()
			for _ = 1, 5 do shoal.spawn("p").Position.x = 1 end
			shoal.scene.switch("a", 0)
		end, exit = function() shoal.state.changes = shoal.state.changes + 1 if shoal.state.changes == 2000 then print("done") end end})`+
		onStart(`shoal.state.changes = 0 shoal.scene.switch("a")`))
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	g.play(1000) // until the arena has room for the garbage between two collections
	before := heap()
	for i := 0; i < 5000 && !strings.Contains(g.out.String(), "done"); i++ {
		g.play(1)
	}
	g.printed("done")
	if grown := heap() - before; grown > 300<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}
