package script_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// match starts a dedicated server and two clients at 150 ms, and returns a way to run them.
func match(t *testing.T, main string, more ...string) (server, ann, bo game, run func(ticks int)) {
	hub, now := new(netplay.Loopback), new(time.Duration)
	link := netplay.Link{Lag: 150 * time.Millisecond, Now: func() time.Duration { return *now }}
	server, ann, bo = start(t, main, more...), start(t, main, more...), start(t, main, more...)
	server.must(server.Use(netplay.Serve(hub, netplay.ServeOptions{Dedicated: true, Repeatable: true})))
	ann.must(ann.Use(netplay.Join(hub.Dial, netplay.JoinOptions{Name: "Ann", Link: link})))
	bo.must(bo.Use(netplay.Join(hub.Dial, netplay.JoinOptions{Name: "Bo", Link: link})))
	return server, ann, bo, func(ticks int) {
		for range ticks {
			*now += time.Second / 60
			server.play(1)
			ann.play(1)
			bo.play(1)
		}
	}
}

func (g game) key(k input.Control, down bool) {
	ecs.ResourceOf[input.Devices](g.World()).SetButton(k, down)
}

func TestTheTagExamplePlaysOverANetworkAndAlone(t *testing.T) {
	main, err := os.ReadFile("../examples/tag/main.lua")
	if err != nil {
		t.Fatal(err)
	}
	server, ann, bo, run := match(t, string(main))
	run(30)
	ann.out.Reset()
	bo.out.Reset()
	bo.key(input.KeyRight, true)
	run(30)
	bo.key(input.KeyRight, false)
	run(30)
	ann.key(input.KeySpace, true)
	run(30)
	server.printed()
	for _, client := range []game{ann, bo} {
		client.printed("Bo has the coin", "Ann hurrah")
		if s := ecs.ReadResource[netplay.Session](client.World()); s.Corrections != 0 || netplay.Hash(client.World()) != netplay.Hash(server.World()) {
			t.Errorf("player %d differs from the server, after %d corrections", s.Player, s.Corrections)
		}
	}
	alone := start(t, string(main))
	alone.key(input.KeyRight, true)
	alone.play(30).key(input.KeySpace, true)
	alone.play(4).printed("Player 1 has the coin", "Player 1 hurrah")
}

func TestEntitiesInTablesMapAcrossAndABadCommandStopsNothing(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable()
		shoal.component("Door", {code = 0})
		shoal.net.replicate("Door")
		shoal.on("start", function() shoal.spawn{Door = {code = 7}}:replicate() end)
		shoal.on("joined", function(who) shoal.spawn{}:replicate{player = who.player, avatar = true} end)
		local heard = 0
		shoal.system("step", {side = "predicted"}, function() shoal.emit("stepped") end)
		shoal.on("stepped", function() heard = heard + 1 assert(heard <= shoal.tick() + 1) end)
		shoal.system("ask", {phase = "frame"}, function()
			if shoal.tick() ~= 30 or shoal.net.player() ~= 2 then return end
			shoal.send("knock", {doors = 5})
			for door in shoal.each("Door") do shoal.send("knock", {doors = {door}, loud = "ye\27s"}) end
		end)
		shoal.command("knock", function(data, player)
			print(data.doors[1].Door.code, data.loud, player)
			shoal.net.tell("opened", {what = {door = data.doors[1]}}, player)
		end)
		shoal.on("opened", function(e) print(e.what.door.Door.code, shoal.net.is_server()) end)`)
	run(60)
	server.printed("7 yes 2")
	ann.printed()
	bo.printed("7 false")
}

func TestMistakesWithTheNetworkAreExplained(t *testing.T) {
	for main, want := range map[string]string{
		`shoal.net.replicate("Sprite")`:                           "call shoal.net.enable first",
		`shoal.system("a", {side = "server"}, print)`:             "call shoal.net.enable first",
		`shoal.net.enable() shoal.net.replicate("Sprit")`:         `"Sprite"`,
		`shoal.net.enable{players = -1}`:                          "out of range",
		`shoal.net.enable() shoal.net.on_change("Sprite", print)`: "is not replicated",
		`shoal.net.enable() shoal.net.on_change("stat", print)`:   `did you mean "state"`,
	} {
		_, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1}, script.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "main.lua:1:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", main, err, want)
		}
	}
}

func TestTablesAreReplicatedToAllOrToOnePlayer(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable()
		shoal.component("Bag", {things = {}})
		shoal.net.replicate("Bag")
		shoal.prefab("mule", {Bag = {}, name = "Ned", children = {{Position = {}, Local = {}, tag = "bell"}}})
		shoal.on("joined", function(who) shoal.net.state_of(who.player).hand = {who.name .. "'s ace"} end)
		shoal.system("deal", {side = "server"}, function()
			if shoal.tick() == 20 then
				local mule = shoal.spawn("mule")
				mule:replicate()
				mule.Bag.things = {"rope", [mule] = true, [5] = 0.1}
				shoal.net.state.round = {number = 1, mule = mule}
			elseif shoal.tick() == 40 then
				shoal.net.state.round.number = 2
				table.insert(shoal.net.state_of(2).hand, "a king")
			end
		end)
		local round -- a variable goes on showing a table
		shoal.net.on_change("state", function()
			round = round or shoal.net.state.round
			if round then print("round", round.number) end
		end)
		shoal.net.on_change("state_of", function()
			print(table.concat(shoal.net.state_of().hand, " and "), shoal.net.state_of(3 - shoal.net.player()))
		end)
		shoal.net.on_change("Bag", function(e)
			local things = e.Bag.things
			print(e.name, e:is("mule"), shoal.find("bell").parent == e, e == round.mule, things[1], things[e], things[5])
			print(#shoal.net.players(), shoal.net.players()[2].name, (shoal.net.status()))
		end)`)
	run(70)
	const mule = "round 1\nNed true true true rope true 0.1\n2 Bo playing\nround 2"
	ann.printed("Ann's ace nil", mule)
	bo.printed("Bo's ace nil", mule, "Bo's ace and a king nil")
	if netplay.Hash(ann.World()) != netplay.Hash(server.World()) {
		t.Error("the hashes differ")
	}
	saves := ecs.ResourceOf[save.Saves](server.World())
	data, err := saves.Encode()
	server.must(err)
	server.must(saves.Decode(data))
	run(30)
	bo.printed() // both tables came back as they were
}

func TestClientsFollowTheScenesOfALuaGame(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable()
		shoal.system("menu", {phase = "frame"}, function()
			if shoal.tick() == 80 and shoal.net.player() == 2 then shoal.scene.push("menu") end
		end)
		for _, tag in ipairs{"lobby", "cave", "menu"} do
			shoal.scene.define(tag, {enter = function() shoal.spawn{name = tag}:replicate() print(tag) end})
		end
		shoal.on("start", function() shoal.scene.switch("lobby") end)
		shoal.on("joined", function(who) if who.player == 2 then shoal.scene.switch("cave") end end)`)
	run(100)
	bo.printed("lobby", "cave", "menu")
	if ann.printed("lobby", "cave"); netplay.Hash(ann.World()) != netplay.Hash(server.World()) || ann.World().Len() != 1 {
		t.Errorf("the client differs, with %d entities", ann.World().Len())
	}
}

func TestAReloadInAMatchChangesRulesButNotWhatIsSent(t *testing.T) {
	source := func(fields, step, more string) string {
		return `shoal.net.enable() shoal.component("Score", {` + fields + `}) shoal.net.replicate("Score")
			shoal.on("start", function() shoal.spawn{Score = {}}:replicate() end)
			shoal.system("count", {side = "server"}, function() for _, s in shoal.each("Score") do s.n = ` + step + ` end end)
			shoal.net.on_change("Score", function(e) if e:alive() and e.Score and e.Score.n > 0 then print(e.Score.n) end end)
			` + more
	}
	var hub netplay.Loopback
	host, client := startEditing(t, source("n = 0", "1", "")), startEditing(t, source("n = 0", "1", ""))
	host.must(host.Use(netplay.Serve(&hub, netplay.ServeOptions{})))
	client.must(client.Use(netplay.Join(hub.Dial, netplay.JoinOptions{})))
	run := func(ticks int) {
		for range ticks {
			host.play(1)
			client.play(1)
		}
	}
	run(10)
	client.printed("1")
	for _, refused := range []string{
		source("n = 0, m = 0", "9", ""), source("n = 0", "9", `shoal.net.replicate("Sprite")`), source("n = 0", "9", `shoal.net.enable{interval = 1}`),
	} {
		host.save("main.lua", refused)
		if run(10); !host.showsError() {
			t.Errorf("it took %s", refused)
		}
		client.printed()
	}
	host.save("main.lua", source("n = 0", "error('oops')", ""))
	if run(11 * 60); !ecs.ReadResource[netplay.Session](client.World()).Paused {
		t.Error("the client does not wait for the host's mistake to be mended")
	}
	host.save("main.lua", source("n = 0", "2", ""))
	client.save("main.lua", source("n = 0", "9", `shoal.net.on_change("Score", function() print("again") end)`))
	run(10)
	client.printed("2", "again")

	alone := startEditing(t, source("n = 0", "1", ""))
	alone.play(2)
	alone.save("main.lua", source("n = 0, m = 0", "3", `shoal.net.replicate("Sprite")`)).play(2).printed("1", "3")
}

func TestTheBuiltInControllersArePredicted(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable()
		shoal.on("start", function() shoal.spawn{Position = {0, 20}, Collider = {size = {4000, 16}}} end)
		shoal.on("joined", function(who)
			local hero = shoal.spawn{Position = {}, Velocity = {}, Body = {}, Collider = {size = {8, 8}}}
			hero[who.player == 1 and "TopDown" or "Platformer"] = {player = who.player}
			hero:replicate{player = who.player, avatar = true}
		end)
		shoal.system("report", {side = "server"}, function()
			for hero, at, owner in shoal.each("Position", "Owner") do
				if shoal.tick() == 259 then print(owner.player, hero:player(), at.x > 100) end
				if at.y < -30 and not shoal.state.leapt then shoal.state.leapt = true print("leapt", owner.player) end
			end
		end)`)
	run(60)
	var before [2]uint64
	for i, client := range []game{ann, bo} {
		before[i] = ecs.ReadResource[netplay.Session](client.World()).Corrections // it fell while its first input was on the way
	}
	for leg := range 8 {
		for _, client := range []game{ann, bo} {
			client.key(input.KeyRight, leg%3 < 2)
			client.key(input.KeySpace, leg%2 == 1)
		}
		run(25)
	}
	server.printed("leapt 2", "2 2 true", "1 1 true")
	for i, client := range []game{ann, bo} {
		if n := ecs.ReadResource[netplay.Session](client.World()).Corrections - before[i]; n != 0 {
			t.Errorf("player %d had %d corrections", i+1, n)
		}
	}
}

func TestTheKitWorksOnlineFromLuaWithNoDeclarations(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.net.enable()
		shoal.input.button("fire", "Space")
		shoal.on("start", function()
			shoal.spawn{tag = "foe", Position = {300, 0}, Collider = 20, Health = 1, HealthBar = {}}
			shoal.spawn{Position = {0, 500}, Health = 1, Private = {}}
		end)
		shoal.on("joined", function(who)
			local weapon = {action = "fire", player = who.player, direction = {1, 0}, interval = 10}
			shoal.spawn{Position = {0, 0}, Weapon = weapon}:replicate{player = who.player, avatar = true}
		end)
		shoal.on("Fired", function(e) print("fired by", e.entity:player(), shoal.count("Projectile"), shoal.count("Health")) end)
		shoal.on("Died", function(e)
			print("died at", e.entity.Position.x)
			shoal.net.state.kills = (shoal.net.state.kills or 0) + 1
			shoal.net.tell("cheer")
		end)
		shoal.on("cheer", function() print("cheer") end)
		shoal.system("score", function() if shoal.tick() == 150 then print(shoal.net.state.kills) end end)`)
	run(40)
	bo.key(input.KeySpace, true)
	run(140)
	server.printed("fired by 2 1 2", "died at 300", "1")
	for _, client := range []game{ann, bo} {
		if got := strings.Join(strings.Fields(client.out.String()), " "); got != "fired by 2 1 2 died at 300 cheer 1" && got != "fired by 2 1 2 cheer died at 300 1" {
			t.Errorf("a client printed %q", got)
		}
	}
}

func TestAClientMakesTheServersLevelAtTheTopAndAtTheStart(t *testing.T) {
	const main = `
		shoal.net.enable()
		local top = math.random(1e9)
		shoal.on("start", function() print(top, math.random(1e9)) end)`
	hub := new(netplay.Loopback)
	var games []game
	for seed, role := range []app.Plugin{netplay.Serve(hub, netplay.ServeOptions{}), netplay.Join(hub.Dial, netplay.JoinOptions{})} {
		g, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1, Seed: uint64(seed + 5)}, script.Options{})
		g.must(err)
		g.must(g.Use(role))
		games = append(games, g)
	}
	for range 5 {
		games[0].play(1)
		games[1].play(1)
	}
	if server, client := games[0].out.String(), games[1].out.String(); server == "" || server != client {
		t.Errorf("the server made %q, and the client %q", server, client)
	}
}

func TestAScenesRandomLevelIsTheSameOnEveryMachineAndNewOnEachVisit(t *testing.T) {
	const main = `
		shoal.net.enable()
		shoal.scene.define("cave", {enter = function() print(math.random(1e9)) end})
		shoal.on("start", function() shoal.scene.switch("cave", 0) end)
		shoal.system("rules", {side = "server"}, function()
			math.random()
			if shoal.tick() == 40 then shoal.scene.switch("cave", 0) end
		end)`
	hub := new(netplay.Loopback)
	server, early, late := start(t, main), start(t, main), start(t, main)
	server.must(server.Use(netplay.Serve(hub, netplay.ServeOptions{Dedicated: true})))
	early.must(early.Use(netplay.Join(hub.Dial, netplay.JoinOptions{})))
	late.must(late.Use(netplay.Join(hub.Dial, netplay.JoinOptions{})))
	for tick := range 90 {
		server.play(1)
		early.play(1)
		if tick > 60 {
			late.play(1)
		}
	}
	levels := strings.Fields(server.out.String())
	if len(levels) != 2 || levels[0] == levels[1] {
		t.Fatalf("the server made %v", levels)
	}
	early.printed(levels...)
	late.printed(levels...)
}

func TestAGameReplicatesSeventyComponentsOfItsOwn(t *testing.T) {
	server, ann, _, run := match(t, `
		shoal.net.enable()
		local parts = {}
		for i = 1, 70 do
			shoal.component("Part" .. i, {n = 0})
			shoal.net.replicate("Part" .. i)
			parts["Part" .. i] = {n = i}
		end
		shoal.on("start", function() shoal.spawn(parts):replicate() end)
		shoal.system("change", {side = "server"}, function()
			if shoal.tick() ~= 40 then return end
			for e in shoal.each("Part1") do
				e.Part9.n = 1009
				e.Part8 = nil
			end
		end)
		shoal.system("sum", function()
			if shoal.tick() ~= 80 then return end
			for e in shoal.each("Part1") do
				local sum = 0
				for name in pairs(parts) do sum = sum + (e[name] and e[name].n or 0) end
				print(sum)
			end
		end)`)
	run(120)
	const want = "3477" // 70*71/2 + 1000 - 8
	server.printed(want)
	ann.printed(want)
}
