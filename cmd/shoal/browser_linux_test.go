//go:build browser

package main

import (
	"fmt"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/shoal/shoal/cmd/shoal/internal/wasmjit"
	"github.com/shoal/shoal/internal/testtool"
)

// walkGame gives each player a square, which walks until it is at the edge of the picture.
const walkGame = `
shoal.window { title = "Walk", width = 640, height = 360, background = "#16243a" }
shoal.net.enable { game = "walk 1" }
shoal.net.replicate("Sprite")
shoal.on("joined", function(joined)
  local tint = joined.name == "Browser" and "#5ce0c6" or "#ffd24a"
  local avatar = shoal.spawn { Position = { 320, 180 }, Sprite = { src = { 0, 0, 80, 80 }, tint = tint } }
  avatar:replicate { player = joined.player, avatar = true }
end)
shoal.system("walk", { side = "server" }, function()
  for avatar, at in shoal.each("Position", "Avatar") do
    at.x = math.max(40, math.min(at.x + 20 * shoal.input.axis("move", avatar:player()), 600))
  end
end)`

func startWalk(t *testing.T, args string) *match {
	game := newProcess(t, "").write("main.lua", walkGame).Dir
	return startMatchOf(t, "run "+game, args, http.DefaultClient)
}

// networkResult waits for the report of a game with the flag --json.
func (b *tab) networkResult() networkResult {
	b.awaitPrinted("replicated_hash")
	return parseResult(b.t, regexp.MustCompile(`(?m)^\{.*replicated_hash.*`).FindString(b.printed()))
}

func TestABrowserPlaysBesideANativeClient(t *testing.T) {
	s, b := newSite(t, walkGame), newTab(t)
	s.setFlags("--json")
	m := startWalk(t, "--token sesame")
	native := m.admit(m.client("--name Native --token sesame", "0 move -1 0\n"))
	b.open(s.serve(nil) + "?join=" + m.address + "&name=Browser#token=sesame")
	b.awaitColour("native", 10, color.RGBA{0xff, 0xd2, 0x4a, 0xff})
	b.key("keyDown", "ArrowRight")
	b.awaitColour("both", 630, color.RGBA{0x5c, 0xe0, 0xc6, 0xff})

	must(t, m.Process.Signal(syscall.SIGTERM))
	want := m.networkResult()
	if inBrowser, beside := b.networkResult(), native.networkResult(); inBrowser.Hash != want.Hash || beside.Hash != want.Hash {
		t.Errorf("the server has %+v, the browser %+v and the native client %+v", want, inBrowser, beside)
	}
}

func TestABrowserPlaysTumbleByRollbackBesideANativeClient(t *testing.T) {
	s, b := newSiteFrom(t, os.DirFS(checkout(t, "demos/tumble"))), newTab(t)
	s.setFlags("--json")
	m := startMatchOf(t, "demo tumble", "", http.DefaultClient)
	native := m.admit(m.client("--name Native --lag 100ms --loss 2%", restlessInput()))
	b.open(s.serve(nil) + "?join=" + m.address + "&name=Browser")
	b.await("the browser to join", func() bool { return m.metric("clients") == 2 })
	b.awaitTrue(`!document.querySelector("progress")`)
	b.key("keyDown", "ArrowRight")
	joinedAt := m.metric("tick_seconds_count")
	m.await("six seconds of play", func() bool { return m.metric("tick_seconds_count") > joinedAt+6*60 })
	b.look("tumble")

	must(t, m.Process.Signal(syscall.SIGTERM))
	want := m.networkResult()
	for name, got := range map[string]networkResult{"the browser": b.networkResult(), "the native client": native.networkResult()} {
		if got.Hash != want.Hash || got.Checks == 0 || got.Desyncs > 0 {
			t.Errorf("the server has %+v, and %s %+v", want, name, got)
		}
	}
}

// tiersPage runs tests of the Lua machine, after the scripts that it is given.
const tiersPage = `<!doctype html>` + consoleSpy + `<script>%s
%s
const go = new Go();
go.argv = ["test", "-test.v", "-test.run", "TestTiersAgreeOnGeneratedPrograms", "-programs", "10"];
go.exit = code => console.log("exit " + code);
WebAssembly.instantiateStreaming(fetch("test.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`

func TestABrowserRunsCompiledLuaAsTheInterpreterDoes(t *testing.T) {
	testtool.Need(t, "chromium")
	dir := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-trimpath", "-ldflags=-s -w", "-tags", wasmjit.Tag,
		"-o", filepath.Join(dir, "test.wasm"), "../../script/internal/lua")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	glue, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "index.html"), fmt.Appendf(nil, tiersPage, glue, wasmjit.Script), 0o644))
	web := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(web.Close)

	b := newTab(t)
	b.open(web.URL)
	b.awaitPrinted("\nexit ")
	if output := b.printed(); !strings.Contains(output, "--- PASS") || !strings.HasSuffix(output, "exit 0\n") {
		t.Error(output)
	}
}
