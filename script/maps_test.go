package script_test

import (
	"image"
	"log/slog"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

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

func TestTilesAndSpritesKeepTheirDistanceUnderAPixelArtCamera(t *testing.T) {
	for _, zoom := range []string{"1", "1.5", "2"} {
		g := start(t, `shoal.window { width = 97, height = 64, pixelated = true }`+onStart(`
			shoal.map.make({ image = "tiles.png", width = 4, height = 4, tiles = { { 1 } } }, { at = { 20.4, 22.7 } })
			shoal.spawn { Position = { 40.3, 34.6 }, Sprite = { src = { 0, 0, 5, 5 }, tint = "#f00" } }
			shoal.spawn { Camera = { zoom = `+zoom+`, follow = shoal.spawn { Position = { 30, 30 }, Velocity = { 17, 7 } } } }`))
		seen := map[image.Point]bool{}
		for range 20 {
			shot, err := render.Screenshot(g.play(1).App)
			g.must(err)
			seen[firstPixel(t, shot, 0xff0000ff).Sub(firstPixel(t, shot, draw.White))] = true
		}
		if len(seen) != 1 {
			t.Errorf("zoom %s: the distances were %v", zoom, seen)
		}
	}
}

// firstPixel returns the first pixel of a colour, in reading order.
func firstPixel(t *testing.T, picture image.Image, colour draw.Color) image.Point {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if draw.ColorOf(picture.At(x, y)) == colour {
				return image.Pt(x, y)
			}
		}
	}
	t.Fatalf("no pixel is %#x", uint32(colour))
	return image.Point{}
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

func TestRowsOfTilesThatWouldLoseAPartAreRefused(t *testing.T) {
	for fields, want := range map[string]string{
		`tiles = { [0] = { 1 }, { 1 } }`:    "grid.tiles: it has an item 0, but a list counts from 1",
		`tiles = { { 1 }, { [0] = 1, 1 } }`: "grid.tiles[2]: it has an item 0",
		`tiles = { { 1, [9] = 1 } }`:        "grid.tiles[1]: item 2 is nil",
		`tiles = { { [4] = 1 } }`:           "grid.tiles[1]: item 1 is nil",
		`tiles = { 1, 1, 1, 1 }`:            "grid.tiles[1]: a row of tiles expected, got number",
		`tiles = { { 1 } }, layers = { { name = "a", tiles = { { [0] = 1 } } } }`: "grid.layers[1].tiles[1]: it has an item 0",
	} {
		fault := failure(t, script.Options{}, onStart(`shoal.map.make { image = "tiles.png", width = 4, height = 4, `+fields+` }`))
		if !strings.Contains(fault.Message, want) {
			t.Errorf("%s\ngave %v\nwant %s", fields, fault, want)
		}
	}
}

func TestAClassThatMissesOnlyByItsCaseIsLogged(t *testing.T) {
	for _, c := range []struct{ prefabs, classes, want string }{
		{`shoal.prefab("bad_guy", {})`, ``, "class=BadGuy meant=bad_guy"},
		{``, `Badguy = print`, "class=BadGuy meant=Badguy"},
		{`shoal.prefab("bad_guy", {})`, `BadGuy = function() end`, ""},
		{`shoal.prefab("coin", {})`, ``, ""},
	} {
		main := c.prefabs + textMap(`o = { class = "BadGuy" }`) + onStart(`shoal.map.spawn("m", { classes = {`+c.classes+`} })`)
		var log strings.Builder
		config := app.Config{Workers: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))}
		g, err := load(t, shoal.Game{Files: folder(main)}, config, script.Options{})
		g.must(err)
		g.play(1)
		if !strings.Contains(log.String(), c.want) || c.want == "" && log.Len() > 0 {
			t.Errorf("%s\nlogged %q, want %q", main, &log, c.want)
		}
	}
}
