//go:build browser

package main

import (
	"image/color"
	"net/http"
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

func TestABrowserFetchesTheLargeFontOnlyWhenAGlyphNeedsIt(t *testing.T) {
	white := color.RGBA{0xff, 0xff, 0xff, 0xff}
	s := newSite(t, fontGame)
	if strings.Contains(s.read("game.wasm"), "face_ja.bin") {
		t.Error("the program holds the font")
	}
	if !strings.Contains(s.read("licenses.txt"), "bitmapfont/v4/LICENSE") {
		t.Error("the font's licence is missing")
	}

	var requests atomic.Int32
	b := newTab(t)
	b.open(s.serve(func(w http.ResponseWriter, name string, _ []byte) bool {
		fails := name == "font.gz" && requests.Add(1) <= 2 // a try and its repeat, which the page must get over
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
	b.await("another request", func() bool { return requests.Load() == 3 })
	b.awaitColour("korean", 440, white) // where the box of a missing glyph does not reach
}
