package script_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

func (g game) savingTo(dir string) game {
	ecs.ResourceOf[save.Saves](g.World()).Storage = save.Folder(dir)
	return g
}

func (g game) verifying() *app.Verifier {
	v := ecs.ResourceOf[app.Verifier](g.World())
	v.On = true
	return v
}

func TestLuaSavesAndLoads(t *testing.T) {
	for _, verify := range []bool{false, true} {
		g := start(t, `
			shoal.window{title = "Caves"}
			shoal.on("start", function()
				shoal.state.n = 0
				shoal.run(function() shoal.wait(6) print("the coroutine outlived the load") end)
			end)
			shoal.system("count", function()
				shoal.state.n = shoal.state.n + 1
				if shoal.state.n == 2 then shoal.save("quick") end
			end)
			local frames = 0
			shoal.system("menu", {phase = "frame"}, function()
				frames = frames + 1
				if frames == 4 then shoal.load("none") shoal.load(shoal.saves()[1]) end
				if frames == 6 then shoal.remove_save("quick") print(#shoal.saves(), shoal.dump():match('"Tick": %d+')) end
			end)
			shoal.on("restored", function() print("restored") end)
			shoal.on("saved", function(e) print("saved", e.slot, e.error) end)
			shoal.on("loaded", function(e) print("loaded", e.slot, e.error ~= nil, shoal.state.n) end)
		`).savingTo(t.TempDir())
		g.verifying().On = verify
		g.play(12).printed("saved quick nil", "loaded none true 2", "loaded quick false 2", `0 "Tick": 4`, "the coroutine outlived the load")
		if name := ecs.ResourceOf[save.Saves](g.World()).Game; name != "Caves" {
			t.Errorf("the saves are of %q", name)
		}
	}
}

func TestLuaMigratesOldSaves(t *testing.T) {
	dir := t.TempDir()
	start(t, `shoal.component("Tank", {a = 0, b = 0})`+
		onStart(`shoal.state.truck = shoal.spawn{Tank = {a = 1, b = 50}} shoal.save("old")`)).savingTo(dir).play(1)
	const later = `
		shoal.component("Fuel", {a = 0, b = 0})
		shoal.migration(1, {components = {Tank = "Fuel"}})
		shoal.on("start", function() shoal.load("old") end)
		shoal.on("loaded", function(e) print(e.error, shoal.state.truck.Fuel.a, shoal.state.truck.Fuel.b) end)
		shoal.migration(2, {fields = {Fuel = {a = "b", b = "a"}}}, function() `
	start(t, later+`shoal.state.truck.Fuel.a = shoal.state.truck.Fuel.a * 2 end)`).savingTo(dir).play(2).printed("nil 100 1")
	broken := start(t, later+`error("no way") end)`).savingTo(dir)
	if err := broken.Step(2); err == nil || !strings.Contains(err.Error(), "main.lua:6: no way") {
		t.Errorf("got %v", err)
	}
}

func TestLuaHearsWhatALoadLeftUnusedAndAMigrationDropsIt(t *testing.T) {
	dir := t.TempDir()
	start(t, `shoal.component("Hero", {mana = 1, speed = 2}) shoal.component("Pet", {tricks = {"sit"}})`+
		onStart(`shoal.spawn{tag = "hero", Hero = {}, Pet = {}} shoal.save("old")`)).savingTo(dir).play(1)
	const later = `shoal.component("Hero", {speed = 0, jump = 300})
		shoal.on("start", function() shoal.load("old") end)
		shoal.on("loaded", function(e) print(table.concat(e.unused, ";"), shoal.find("hero").Hero.jump) shoal.save("new") end)`
	start(t, later+` shoal.migration(1, {drop = {"Pet"}})`).savingTo(dir).play(2).printed("Hero.mana 300")
	start(t, later).savingTo(dir).play(2).printed("component Pet;Hero.mana 300")
	start(t, `shoal.component("Pet", {tricks = {}})
		shoal.on("start", function() shoal.load("new") end)
		shoal.on("loaded", function() print(shoal.find("hero").Pet.tricks[1]) end)`).savingTo(dir).play(2).printed("sit")
}

func TestAnIDNamesTheSavesWhateverTheTitle(t *testing.T) {
	const id, title = `shoal.set_id("Caves") `, `shoal.window{title = "Caves"} shoal.window{title = "Deep Caves"} `
	for _, main := range []string{id + title, title + id} {
		if name := ecs.ResourceOf[save.Saves](start(t, main).World()).Game; name != "Caves" {
			t.Errorf("the saves are of %q", name)
		}
	}
}

func TestCoroutinesAndVariablesVerify(t *testing.T) {
	const main = `shoal.on("start", function() shoal.state.n = 0 end)
		local steps = coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)
		shoal.system("steps", function() shoal.state.n = shoal.state.n + steps() end)
		shoal.system("honest", function()
			if shoal.tick() == 1 then shoal.spawn{}:run(function() shoal.wait(2) print("woke", shoal.tick()) end) end
			if shoal.tick() == 2 then print("once") end
		end)
		local calls = 0
		shoal.system("hidden", function() if shoal.tick() == 6 then calls = calls + 1 shoal.state.n = calls end end)`
	plain, g := start(t, main), start(t, main)
	v := g.verifying()
	if plain.play(8).World().Hash() != g.play(8).World().Hash() {
		t.Error("verifying changed the game")
	}
	g.printed("once", "woke 3")
	if got := v.Unchecked(); len(got) > 0 {
		t.Errorf("unchecked: %q", got)
	}
}

func TestAWholeLuaGameVerifiesRewindsAndLoads(t *testing.T) {
	want := tour(t, app.Config{Seed: 1}).play(150).World().Hash()
	g := tour(t, app.Config{Seed: 1})
	g.verifying()
	timeline := ecs.ResourceOf[replay.Timeline](g.World())
	timeline.On = true
	data, err := ecs.ResourceOf[save.Saves](g.play(70).World()).Encode()
	g.must(err)
	timeline.Seek(45)
	other := tour(t, app.Config{Seed: 2})
	g.must(ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	if rewound, loaded := g.play(125).World().Hash(), other.play(80).World().Hash(); rewound != want || loaded != want {
		t.Errorf("rewound %x, loaded %x, want %x", rewound, loaded, want)
	}
}
