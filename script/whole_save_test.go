package script_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// randomGame does one random thing in each tick. Its scenes each make a random map.
const randomGame = `
shoal.window { width = 160, height = 120 }
shoal.component("Thing", { age = 0 })

local function level()
  local tiles = {}
  for y = 1, 8 do
    tiles[y] = {}
    for x = 1, 10 do tiles[y][x] = math.random(0, 4) end
  end
  shoal.state.map = shoal.map.make { image = "sheet.png", width = 16, height = 16, tiles = tiles, solid = { 1 } }
end
shoal.scene.define("cave", { enter = level })
shoal.scene.define("field", { enter = level })
shoal.on("start", function() shoal.scene.switch("cave") end)

local function spawn(parent)
  return shoal.spawn {
    Position = { math.random(160), math.random(120) }, Velocity = { math.random(-40, 40), math.random(-40, 40) },
    Sprite = { image = "sheet.png", src = { 16 * math.random(0, 3), 0, 12, 12 }, layer = 5 }, Scale = { 1, 1 }, Thing = {},
    Collider = { size = 12 }, Body = not parent and {} or nil, Local = parent and { offset = { 10, 4 } }, parent = parent,
  }
end

shoal.system("act", function()
  local things = {}
  for e, thing in shoal.each("Thing") do
    thing.age = thing.age + 1
    things[#things + 1] = e
  end
  local act, e = math.random(40), things[math.random(math.max(#things, 1))]
  if not shoal.state.map or shoal.scene.changing() then return end
  if act <= 10 or not e then spawn()
  elseif act <= 15 then spawn(e)
  elseif act <= 17 then e:despawn()
  elseif act <= 20 then e.Tween = { field = "Scale.x", to = 0, seconds = math.random() / 4 }
  elseif act <= 23 then e.Tween = { field = "Sprite.tint", to_color = "#00000000", seconds = math.random() / 4 }
  elseif act <= 27 then game.hide_gold(e, math.random(99))
  elseif act <= 39 then shoal.map.set_tile(shoal.state.map, "tiles", math.random(0, 9), math.random(0, 7), math.random(0, 4))
  else shoal.scene.switch(math.random(2) == 1 and "cave" or "field", math.random(0, 1) / 10) end
end)`

func startRandomGame(t *testing.T, seed uint64) (game, *save.Saves) {
	// These are first used in mid-play, so a fresh app does not know them.
	type chest struct{ Gold []int }
	type hoard struct{ Total int32 }
	var g game
	hideGold := script.Function("game.hide_gold(e, gold)", "", func(e ecs.Entity, gold int) {
		ecs.StoreOf[chest](g.World()).Set(e, chest{[]int{gold}})
		ecs.ResourceOf[hoard](g.World()).Total += int32(gold)
	})
	sheet := image.NewRGBA(image.Rect(0, 0, 64, 16))
	for i := range 64 * 16 {
		sheet.Set(i%64, i/64, color.RGBA{uint8(i % 64 * 4), uint8(i / 64 * 16), uint8(i % 64 / 16 * 170), 255})
	}
	var file strings.Builder
	encoded := png.Encode(&file, sheet)
	g, err := load(t, shoal.Game{Files: folder(randomGame, "sheet.png", file.String())}, app.Config{Seed: seed, Workers: 1},
		script.Options{Expose: []script.Binding{hideGold}})
	g.must(encoded)
	g.must(err)
	return g, ecs.ResourceOf[save.Saves](g.World())
}

// difference names what differs between the worlds or the pictures of two games.
func difference(a, b game) string {
	if names := ecs.Differences(a.World().AppendHashParts(nil), b.World().AppendHashParts(nil)); names != nil {
		return fmt.Sprintf("%q", names)
	}
	want, err := render.Screenshot(a.App)
	a.must(err)
	got, err := render.Screenshot(b.App)
	b.must(err)
	if !bytes.Equal(got.Pix, want.Pix) {
		return "the picture"
	}
	return ""
}

func TestARandomGameLoadsIntoAFreshAppWithTheSameHashAndPicture(t *testing.T) {
	kept := 0
	for seed := range uint64(24) {
		ticks := 1 + rand.New(rand.NewPCG(seed, 0)).IntN(200)
		played, saves := startRandomGame(t, seed)
		played.play(ticks)
		data, err := saves.Encode()
		played.must(err)
		loaded, into := startRandomGame(t, seed+1000)
		loaded.must(into.Decode(data))
		kept += len(into.Unused())
		for later := 0; later <= 60; later += 20 {
			if what := difference(played, loaded); what != "" {
				t.Fatalf("seed %d, %d ticks after a save of tick %d: %s differs", seed, later, ticks, what)
			}
			played.play(20)
			loaded.play(20)
		}
	}
	if kept == 0 {
		t.Error("no save had a type that the fresh app had not used")
	}
}
