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
func match(t *testing.T, main string) (server, ann, bo game, run func(ticks int)) {
	hub, now := new(netplay.Loopback), new(time.Duration)
	link := netplay.Link{Lag: 150 * time.Millisecond, Now: func() time.Duration { return *now }}
	server, ann, bo = start(t, main), start(t, main), start(t, main)
	server.must(server.Use(netplay.Serve(hub, netplay.ServeOptions{Dedicated: true})))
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
	run(90)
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
