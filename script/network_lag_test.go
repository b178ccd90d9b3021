package script_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
)

// ducks has the first player shoot at a duck that a script moves by hand, in three ways.
const ducks = `
shoal.net.enable { OPTIONS }
shoal.on("start", function()
  shoal.spawn { tag = "duck", Position = { 0, -200 }, Collider = { radius = 6 } }:replicate()
end)
local avatars, rays, points, present = {}, 0, 0, 0
shoal.on("joined", function(who)
  avatars[who.player] = shoal.spawn { Position = { 0, 0 }, Velocity = {} }
  avatars[who.player]:replicate { player = who.player, avatar = true }
end)
shoal.system("fly", { side = "server" }, function()
  shoal.find("duck").Position.x = 4 * shoal.tick() - 600
  if shoal.tick() == 260 then print(rays, points, present) end
end)
shoal.system("aim", { phase = "frame" }, function()
  if shoal.net.player() == 1 and shoal.tick() % 10 == 0 and shoal.tick() > 100 and shoal.tick() <= 200 then
    shoal.send("shoot", { x = shoal.find("duck").Position.x })
  end
end)
shoal.command("shoot", function(at, player)
  if shoal.space.raycast(0, 0, 2 * at.x, -400, { skip = avatars[player] }) then rays = rays + 1 end
  points = points + #shoal.space.at(at.x, -200, { viewer = player })
  present = present + #shoal.space.at(at.x, -200, { skip = avatars[player], viewer = -1 })
end)`

func TestAScriptsQueriesGoByWhatThePlayerSaw(t *testing.T) {
	for options, want := range map[string]string{"": "10 10 0", "max_lag = 0": "0 0 0"} {
		main := strings.Replace(ducks, "OPTIONS", options, 1)
		server, _, _, run := match(t, main)
		run(150)

		// The history is saved whole, and goes once its players have.
		data, err := server.saves().Encode()
		server.must(err)
		alone := start(t, main)
		alone.must(alone.saves().Decode(data))
		if alone.World().Hash() != server.World().Hash() {
			t.Error("a save differs from its world")
		}
		alone.play(2)
		for _, part := range alone.World().AppendHashParts([]ecs.HashPart{}) {
			if strings.Contains(part.Name, "history") {
				t.Error("a game that is played alone keeps a history")
			}
		}

		run(120)
		server.printed(want)
	}
}
