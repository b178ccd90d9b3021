//go:build browser

package main

import (
	"fmt"
	"image/color"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// webGame shows a square, which the arrows move. At the right edge it saves, and turns
// yellow; at the bottom it quits.
const webGame = `
shoal.window { title = "Square <Dance>", width = 640, height = 360, background = "#16243a" }
local tints = require "lib.tints"
shoal.on("start", function()
  shoal.spawn { tag = "it", Position = { 320, 180 }, Sprite = { src = { 0, 0, 80, 80 }, tint = tints.new } }
end)
shoal.on("saved", function(event) shoal.find("it").Sprite.tint = event.error or tints.saved end)
local looked = false
shoal.system("resume", { phase = "frame" }, function()
  if not looked and #shoal.saves() > 0 then shoal.load("edge") end
  looked = true
end)
shoal.system("steer", function()
  local at, x, y = shoal.find("it").Position, shoal.input.axis("move")
  if at.x < 600 and at.x + 20 * x >= 600 then shoal.save("edge") end
  at.x, at.y = math.min(at.x + 20 * x, 600), at.y + 20 * y
  if at.y > 360 then shoal.quit() end
end)`

// Run these with -tags browser, and with -artifacts to keep their pictures.
func TestABrowserLoadsAndPlaysAWebBuild(t *testing.T) {
	green, yellow := color.RGBA{0x5c, 0xe0, 0xc6, 0xff}, color.RGBA{0xff, 0xd2, 0x4a, 0xff}
	s := newSiteOf(t, map[string]string{"main.lua": webGame, "lib/tints.lua": `return { new = "#5ce0c6", saved = "#ffd24a" }`})
	if !strings.Contains(s.read("licenses.txt"), "ebiten") {
		t.Error("the licences are missing")
	}

	goOn := make(chan struct{})
	page := s.serve(func(w http.ResponseWriter, name string, data []byte) bool {
		if name != "game.wasm.gz" {
			return false
		}
		_, _ = w.Write(data[:len(data)/2])
		select {
		case <-goOn:
		case <-t.Context().Done():
		}
		_, _ = w.Write(data[len(data)/2:])
		return true
	})
	b := newTab(t)
	b.open(page)
	b.awaitTrue(`{ const bar = document.querySelector("progress"); bar?.value > 0.2 && bar.value < 0.9 }`)
	b.awaitText("Square <Dance>")
	b.look("loading")
	close(goOn)
	b.awaitTrue(`!document.querySelector("progress")`)
	if got := color.RGBAModel.Convert(b.look("started").At(10, 10)); got != (color.RGBA{0x16, 0x24, 0x3a, 0xff}) {
		t.Errorf("the loading screen gave way to the colour %v, before the game had drawn", got)
	}
	b.awaitColour("started", 320, green)
	b.key("keyDown", "ArrowRight")
	b.awaitColour("moved", 630, yellow)
	b.key("keyUp", "ArrowRight")

	b.open(page)
	b.awaitColour("resumed", 630, green)
	b.key("keyDown", "ArrowDown")
	b.awaitText("The game has ended.")
	b.look("ended")
}

func TestABrowserSaysWhyAGameDoesNotStart(t *testing.T) {
	s, b := newSite(t, ""), newTab(t)
	b.open("file://" + filepath.Join(s.dir, "index.html"))
	b.awaitText("Put the folder on a web server")

	notFound := func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusNotFound) }
	for _, c := range []struct {
		file, want string
		send       func(w http.ResponseWriter, data []byte)
	}{
		{"game.json", "game.json: the server answered 404", notFound},
		{"game-loader.js", "game-loader.js is missing", notFound},
		{"game.wasm.gz", "game.wasm.gz: the server answered 404", notFound},
		{"game.zip", "game.zip: it has 0 bytes", func(http.ResponseWriter, []byte) {}},
		{"game.zip", "game.zip: it is damaged", func(w http.ResponseWriter, data []byte) { _, _ = w.Write(make([]byte, len(data))) }},
	} {
		b.open(s.serve(func(w http.ResponseWriter, name string, data []byte) bool {
			if name == c.file {
				c.send(w, data)
			}
			return name == c.file
		}))
		b.awaitText(c.want)
	}
	b.look("failed")

	// The page's flags reach the game, from a server that says which files are compressed.
	s.setFlags("--tiks 5")
	b.open(s.serve(func(w http.ResponseWriter, name string, _ []byte) bool {
		if path.Ext(name) == ".gz" {
			w.Header().Set("Content-Encoding", "gzip")
		}
		return false
	}))
	b.awaitText(`unknown flag: --tiks (did you mean "--ticks"?)`)
	b.look("stopped")
}

func TestABrowserOnAPhoneIsFilledAndHasNoFullscreen(t *testing.T) {
	s := newSite(t, `
shoal.window { width = 640, height = 360, background = "#16243a" }
local frames = 0
shoal.system("count", { phase = "frame" }, function()
  frames = frames + 1
  if frames == 2 then shoal.display.mode = "fullscreen" end
  if frames > 2 and shoal.display.mode == "windowed" then
    print("it stays in the page")
  end
end)`)
	s.addScript(`
for (const name of ["requestFullscreen", "webkitRequestFullscreen"]) delete Element.prototype[name];
for (const name of ["fullscreenEnabled", "webkitFullscreenEnabled"]) delete Document.prototype[name];`)
	b := newTab(t)
	hold := func(width, height int) {
		b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true})
	}
	hold(180, 320)
	b.call("Emulation.setTouchEmulationEnabled", object{"enabled": true})
	b.open(s.serve(nil))
	b.awaitPrinted("it stays in the page")
	for _, size := range [][2]int{{180, 320}, {320, 180}} {
		hold(size[0], size[1])
		b.awaitTrue(fmt.Sprintf(`{
			const canvas = document.querySelector("canvas"), page = document.documentElement;
			canvas.width === 2 * %[1]d && canvas.height === 2 * %[2]d && page.scrollWidth === %[1]d && page.scrollHeight === %[2]d
		}`, size[0], size[1]))
	}
	b.call("Input.synthesizePinchGesture", object{"x": 160, "y": 90, "scaleFactor": 2, "gestureSourceType": "touch"})
	b.awaitTrue(`visualViewport.scale === 1`)
	b.awaitTrue(`[...document.querySelectorAll("meta[name=viewport]")].every(meta => meta.content.includes("viewport-fit=cover"))`)
}
