package script_test

import "testing"

const dungeon = `
	local function dig(map) shoal.map.paint(map, "tiles", 1, 0) end
	local function report(map)
		print(shoal.map.tile(map, "tiles", 0, 0), shoal.map.terrain(map, "tiles", 2, 0), shoal.space.raycast(6, -9, 6, 9) ~= nil)
	end
	local function make()
		return shoal.map.make {
			image = "tiles.png", width = 4, height = 4, rows = "###",
			legend = { ["#"] = { terrain = "wall" } }, terrains = { wall = { first = 1, count = 16, solid = true } },
		}
	end
`

func TestAMapIsMadeAndPaintedInATick(t *testing.T) {
	start(t, dungeon+`
		shoal.system("play", function()
			if shoal.tick() == 1 then make().tag = "map" end
			if shoal.tick() == 3 then report(shoal.find "map") dig(shoal.find "map") end
			if shoal.tick() == 4 then
				report(shoal.find "map")
				local map = shoal.map.make({
					image = "tiles.png", width = 4, height = 4, solid = { 2 },
					tiles = { { 1, 2 } }, layers = { { name = "top", tiles = { { 0, 3 } } } },
				}, { at = { 100, 0 } })
				print(shoal.map.tile(map, "top", 1, 0), shoal.map.solid_at(map, 102, 2), shoal.map.solid_at(map, 106, 2))
			end
		end)`).play(6).printed("3 wall true", "1 wall false", "3 false true")
}

func TestAMapThatTheServerMakesAndDigsReachesClients(t *testing.T) {
	server, ann, _, run := match(t, dungeon+`
		shoal.net.enable()
		shoal.system("dig", { side = "server" }, function()
			if shoal.tick() == 1 then
				local map = make()
				map.tag = "map"
				map:replicate()
			end
			if shoal.tick() == 100 then dig(shoal.find "map") end
		end)
		shoal.system("look", function()
			if shoal.tick() == 50 or shoal.tick() == 150 then report(shoal.find "map") end
		end)`)
	run(200) // a client starts once it has heard from the server
	server.printed("3 wall true", "1 wall false")
	ann.printed("3 wall true", "1 wall false")
}
