//go:build browser

package main

import (
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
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

// plainServer gives a folder's files no type and no length. With a hitch, it may deal
// with a file itself.
func plainServer(t *testing.T, dir string, hitch func(w http.ResponseWriter, name string, data []byte) bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		data, err := os.ReadFile(filepath.Join(dir, name))
		if w.Header().Set("Content-Type", "application/octet-stream"); name == "index.html" {
			w.Header().Set("Content-Type", "text/html")
		}
		if err != nil || path.Dir(r.URL.Path) != "/games/square" {
			http.NotFound(w, r)
		} else if hitch == nil || !hitch(w, name, data) {
			_, _ = w.Write(data)
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL + "/games/square/index.html"
}

func (b *tab) awaitColour(name string, x int, want color.RGBA) {
	b.t.Helper()
	b.await("the picture "+name, func() bool { return color.RGBAModel.Convert(b.look(name).At(x, 180)) == want })
}

func (b *tab) awaitText(text string) {
	b.t.Helper()
	b.awaitTrue(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// Run it with -tags browser, and with -artifacts to keep its pictures.
func TestAWebBuildLoadsAndIsPlayedInABrowser(t *testing.T) {
	green, yellow := color.RGBA{0x5c, 0xe0, 0xc6, 0xff}, color.RGBA{0xff, 0xd2, 0x4a, 0xff}
	p := newProcess(t, "").lay(map[string]string{"square/main.lua": webGame, "square/lib/tints.lua": `return { new = "#5ce0c6", saved = "#ffd24a" }`})
	build := func() *process {
		return p.then("build square --target web --out square/site --engine").with(checkout(t))
	}
	build().wantSaid(0, "a player downloads")
	site, b := filepath.Join(p.Dir, "square/site"), newTab(t)
	if !strings.Contains(p.read("square/site/licenses.txt"), "ebiten") {
		t.Error("the licences are missing")
	}

	goOn := make(chan struct{}, 1)
	page := plainServer(t, site, func(w http.ResponseWriter, name string, data []byte) bool {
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
	b.open(page)
	b.awaitTrue(`{ const bar = document.querySelector("progress"); bar?.value > 0.2 && bar.value < 0.9 }`)
	b.awaitText("Square <Dance>")
	b.look("loading")
	close(goOn)
	b.awaitColour("started", 320, green)
	b.awaitTrue(`!document.querySelector("progress")`)
	b.key("keyDown", "ArrowRight")
	b.awaitColour("moved", 630, yellow)
	b.key("keyUp", "ArrowRight")

	b.open(page)
	b.awaitColour("resumed", 630, green)
	b.key("keyDown", "ArrowDown")
	b.awaitText("The game has ended.")
	b.look("ended")

	b.open("file://" + filepath.Join(site, "index.html"))
	b.awaitText("Put the folder on a web server")
	for want, hitch := range map[string]func(w http.ResponseWriter, name string, data []byte) bool{
		"game.wasm.gz: the server answered 404": func(w http.ResponseWriter, name string, _ []byte) bool {
			if name == "game.wasm.gz" {
				w.WriteHeader(http.StatusNotFound)
			}
			return name == "game.wasm.gz"
		},
		"game.zip has 0 bytes": func(_ http.ResponseWriter, name string, _ []byte) bool { return name == "game.zip" },
	} {
		b.open(plainServer(t, site, hitch))
		b.awaitText(want)
		b.look("failed")
	}

	// An edited page outlasts a build, and its flags reach the game, from a server that
	// says which files are compressed.
	p.write("square/site/index.html", strings.Replace(p.read("square/site/index.html"), `data-flags=""`, `data-flags="--tiks 5"`, 1))
	build().wantSaid(0, "left out site: it is an earlier build", "kept index.html")
	b.open(plainServer(t, site, func(w http.ResponseWriter, name string, _ []byte) bool {
		if path.Ext(name) == ".gz" {
			w.Header().Set("Content-Encoding", "gzip")
		}
		return false
	}))
	b.awaitText(`unknown flag: --tiks (did you mean "--ticks"?)`)
	b.look("stopped")
}
