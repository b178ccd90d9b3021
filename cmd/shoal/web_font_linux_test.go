//go:build browser

package main

import (
	"image/color"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// fontGame writes in Latin, and in Korean too once a key has been held. Each text is a
// bar through the middle of the picture.
const fontGame = `
shoal.window { title = "Words", width = 640, height = 360, background = "#000000" }
local korean = false
shoal.system("switch", function() korean = korean or shoal.input.axis("move") > 0 end)
local function bar(text, x, top)
  for y = top, top + 180, 10 do shoal.draw.text(text, x, y, { font = "pixel", size = 144, anchor = { 0.5, 0 } }) end
end
shoal.system("write", { phase = "hud" }, function()
  bar("-", 100, 0)
  if korean then bar("ㅡ", 400, 0) end
end)`

func TestAPageFetchesTheLargeFontOnlyWhenAGlyphNeedsIt(t *testing.T) {
	white := color.RGBA{0xff, 0xff, 0xff, 0xff}
	p := newProcess(t, "").lay(map[string]string{"words/main.lua": fontGame})
	p.then("build words --target web --out words/site --engine").with(checkout(t)).wantSaid(0, "a player downloads")
	if strings.Contains(p.read("words/site/game.wasm"), "face_ja.bin") {
		t.Error("the program holds the font")
	}
	if !strings.Contains(p.read("words/site/licenses.txt"), "bitmapfont/v4/LICENSE") {
		t.Error("the font's licence is missing")
	}

	var requests atomic.Int32
	b := newTab(t)
	b.open(plainServer(t, filepath.Join(p.Dir, "words/site"), func(w http.ResponseWriter, name string, _ []byte) bool {
		fails := name == "font.gz" && requests.Add(1) == 1 // which the page must get over
		if fails {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return fails
	}))
	b.awaitColour("latin", 100, white)
	if n := requests.Load(); n != 0 {
		t.Errorf("Latin text made %d requests for the font", n)
	}
	b.key("keyDown", "ArrowRight")
	b.await("a second request", func() bool { return requests.Load() == 2 })
	b.awaitColour("korean", 440, white) // where the box of a missing glyph does not reach
}
