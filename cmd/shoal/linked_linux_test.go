//go:build shipping

package main

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/gif"
	"image/png"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	"github.com/shoal/shoal/internal/testtool"
)

// plainGame needs none of the parts that a build may leave out.
const plainGame = `shoal.window { title = "Parts" }
shoal.on("start", function()
  shoal.spawn { Position = { 100, 100 }, Text = { value = "Shoal 물고기 рыба" } }
  shoal.map.make { image = "tile.png", width = 8, height = 8, tiles = { { 1, 1 } } }
  shoal.spawn { Position = { 50, 50 }, Collider = 8, RigidBody = {} }
  shoal.sound.play("tone.wav")
  print(pcall(shoal.map.spawn, "absent" .. ".tmx"))
end)
`

const fullGame = plainGame + `-- This has the inspector.
shoal.on("start", function()
  shoal.spawn { Position = { 100, 150 }, Text = { value = "рыба", style = { font = "italic.ttf" } } }
  shoal.map.spawn("level.tmx")
  shoal.sound.play("tone.flac")
end)
`

const gifLevel = `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="tile.gif"/></tileset>
<layer name="a" width="3" height="1"><data encoding="csv">0,0,1</data></layer></map>`

func TestShippingLinksWhatALuaGameUsesAndNoMore(t *testing.T) {
	tile := image.NewPaletted(image.Rect(0, 0, 8, 8), palette.WebSafe)
	tile.Set(2, 2, color.White)
	var asPNG, asGIF bytes.Buffer
	must(t, png.Encode(&asPNG, tile))
	must(t, gif.Encode(&asGIF, tile, nil))
	tone := func(kind string) string {
		data, err := exec.Command(testtool.Need(t, "sox"), "-n", "-b", "16", "-t", kind, "-", "synth", "0.1", "sine", "440").Output()
		must(t, err)
		return string(data)
	}
	files := map[string]string{"game/main.lua": plainGame, "game/tile.png": asPNG.String(), "game/tone.wav": tone("wav")}

	// A program holds the names of its functions.
	parts := []string{"harfbuzz.(*Buffer).Shape", "gif.(*decoder).decode", "codec.parseFLAC", "tiled.(*reader).readMap", "inspector.(*panels).show"}
	check := func(linked bool) {
		t.Helper()
		p := newProcess(t, "build game --headless --out player"+forHere).with("--engine", checkout(t)).lay(files).wantSaid(0)
		program := p.read("player")
		for _, part := range parts {
			if strings.Contains(program, part) != linked {
				t.Errorf("%s: is it linked? Want %v", part, linked)
			}
		}
		const run = " --headless --ticks 20 --json --screenshot last.png"
		shipped, written := newProcess(t, run).as(filepath.Join(p.Dir, "player")), p.then("run game"+run)
		if shipped.report().Hash != written.report().Hash || shipped.read("last.png") != written.read("last.png") {
			t.Error("the hashes or the pictures differ")
		}
		if said := shipped.stdout.String() + shipped.stderr.String(); !strings.Contains(said, "absent.tmx") || strings.Contains(said, "this build") {
			t.Errorf("it said %s", said)
		}
	}
	check(false)
	files["game/main.lua"] = fullGame
	files["game/italic.ttf"] = string(goitalic.TTF)
	files["game/level.tmx"] = gifLevel
	files["game/tile.gif"] = asGIF.String()
	files["game/tone.flac"] = tone("flac")
	check(true)
}
