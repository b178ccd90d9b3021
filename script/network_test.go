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
	"github.com/shoal/shoal/script"
)

// match starts a dedicated server and two clients at 150 ms, and returns a way to run them.
func match(t *testing.T, main string) (server, ann, bo game, run func(ticks int)) {
	hub, now := new(netplay.Loopback), new(time.Duration)
	link := netplay.Link{Lag: 150 * time.Millisecond, Now: func() time.Duration { return *now }}
	server, ann, bo = start(t, main), start(t, main), start(t, main)
	server.must(server.Use(netplay.Serve(hub, netplay.ServerOptions{Dedicated: true})))
	ann.must(ann.Use(netplay.Join(hub.Dial, netplay.ClientOptions{Name: "Ann", Link: link})))
	bo.must(bo.Use(netplay.Join(hub.Dial, netplay.ClientOptions{Name: "Bo", Link: link})))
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
		client.printed("Bo 1", "Ann hurrah")
		if s := ecs.ReadResource[netplay.Session](client.World()); s.Corrections != 0 || netplay.Hash(client.World()) != netplay.Hash(server.World()) {
			t.Errorf("player %d differs from the server, after %d corrections", s.Player, s.Corrections)
		}
	}
	alone := start(t, string(main))
	alone.key(input.KeyRight, true)
	alone.play(30).key(input.KeySpace, true)
	alone.play(4).printed("Player 1 0", "Player 1 1", "Player 1 hurrah")
}

func TestEntitiesInTablesMapAcrossAndABadCommandStopsNothing(t *testing.T) {
	server, ann, bo, run := match(t, `
		shoal.network()
		shoal.component("Door", {code = 0})
		shoal.replicate("Door")
		shoal.on("start", function() shoal.spawn{Door = {code = 7}}:share() end)
		shoal.on("joined", function(who) shoal.spawn{}:share{player = who.player, avatar = true} end)
		local heard = 0
		shoal.system("step", {side = "predicted"}, function() shoal.emit("stepped") end)
		shoal.on("stepped", function() heard = heard + 1 assert(heard <= shoal.tick() + 1) end)
		shoal.system("ask", {phase = "frame"}, function()
			if shoal.tick() ~= 30 or shoal.player() ~= 2 then return end
			shoal.send("knock", {doors = 5})
			for door in shoal.each("Door") do shoal.send("knock", {doors = {door}, loud = true}) end
		end)
		shoal.command("knock", function(data, player)
			print(data.doors[1].Door.code, data.loud, player)
			shoal.tell("opened", {what = {door = data.doors[1]}}, player)
		end)
		shoal.on("opened", function(e) print(e.what.door.Door.code, shoal.is_server()) end)`)
	run(60)
	server.printed("7 true 2")
	ann.printed()
	bo.printed("7 false")
}

func TestMistakesWithTheNetworkAreExplained(t *testing.T) {
	for main, want := range map[string]string{
		`shoal.replicate("Sprite")`:                                                 "call shoal.network first",
		`shoal.system("a", {side = "server"}, print)`:                               "call shoal.network first",
		`shoal.network() shoal.replicate("Sprit")`:                                  `"Sprite"`,
		`shoal.network{players = -1}`:                                               "out of range",
		`shoal.network() shoal.on_change("Sprite", print)`:                          "is not replicated",
		`shoal.network() shoal.component("Bag", {all = {}}) shoal.replicate("Bag")`: "cannot be replicated",
	} {
		_, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1}, script.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "main.lua:1:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", main, err, want)
		}
	}
}
