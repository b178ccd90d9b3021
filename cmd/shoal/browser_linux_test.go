//go:build browser

package main

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shoal/shoal/cmd/shoal/internal/wasmjit"
	"github.com/shoal/shoal/internal/testtool"
)

// demoPage runs a demo, holds the right arrow, and posts what it prints and shows.
const demoPage = `<!doctype html><body><script src="wasm_exec.js"></script><script>
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
	return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
};
console.log = line => fetch("print", { method: "POST", body: line });
setInterval(() => {
	const canvas = document.querySelector("canvas");
	canvas?.dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowRight" }));
	canvas?.toBlob(picture => fetch("show", { method: "POST", body: picture }));
}, 1500);
const go = new Go();
go.argv = ["shoal", "demo", "DEMO", "--json"];
WebAssembly.instantiateStreaming(fetch("shoal.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`

// serveDemo builds the command for a browser, and serves a page that runs a demo.
func serveDemo(t *testing.T, demo string) (address string, printed, shown chan []byte) {
	site := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(site, "shoal.wasm"), ".")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	must(t, os.Symlink(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"), filepath.Join(site, "wasm_exec.js")))
	must(t, os.WriteFile(filepath.Join(site, "index.html"), []byte(strings.Replace(demoPage, "DEMO", demo, 1)), 0o644))
	printed, shown = make(chan []byte, 100), make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(site)))
	routes.Handle("POST /print", forwardTo(printed))
	routes.Handle("POST /show", forwardTo(shown))
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	return web.URL, printed, shown
}

// Run it with -tags browser, and with -artifacts to keep the browser's picture.
func TestABrowserPlaysBesideANativeClient(t *testing.T) {
	chromium := testtool.Need(t, "chromium")
	site, printed, shown := serveDemo(t, "parcel")
	m := startMatch(t, "--token sesame", http.DefaultClient)
	native := m.admit(m.client("--name Native --token sesame", "0 move -1 0\n"))
	defer openBrowser(t, chromium, site+"/?join="+m.address+"&name=Browser#token=sesame")()
	m.await("both couriers to cross the town in the browser's picture", func() bool {
		select {
		case line := <-printed:
			t.Logf("the browser: %s", line)
		case data := <-shown:
			must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "browser.png"), data, 0o644))
			picture, err := png.Decode(bytes.NewReader(data))
			return err == nil && hasColour(picture, 0, 0.2, 255, 128, 97) && hasColour(picture, 0.8, 1, 92, 181, 251)
		default:
		}
		return false
	})

	must(t, m.Process.Signal(syscall.SIGTERM))
	want := m.networkResult()
	if inBrowser, beside := awaitReport(t, printed), native.networkResult(); inBrowser.Hash != want.Hash || beside.Hash != want.Hash {
		t.Errorf("the server has %+v, the browser %+v and the native client %+v", want, inBrowser, beside)
	}
}

func TestABrowserPlaysTumbleByRollbackBesideANativeClient(t *testing.T) {
	chromium := testtool.Need(t, "chromium")
	site, printed, shown := serveDemo(t, "tumble")
	m := startMatchOf(t, "demo tumble", "", http.DefaultClient)
	native := m.admit(m.client("--name Native --lag 100ms --loss 2%", restlessInput()))
	defer openBrowser(t, chromium, site+"/?join="+m.address+"&name=Browser")()
	m.await("the browser", func() bool {
		select {
		case line := <-printed:
			t.Logf("the browser: %s", line)
		default:
		}
		return m.metric("clients") == 2
	})
	joinedAt := m.metric("tick_seconds_count")
	m.await("eight seconds of play", func() bool {
		select {
		case data := <-shown:
			must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "tumble.png"), data, 0o644))
		default:
		}
		return m.metric("tick_seconds_count") > joinedAt+8*60
	})

	must(t, m.Process.Signal(syscall.SIGTERM))
	want := m.networkResult()
	for name, got := range map[string]networkResult{"the browser": awaitReport(t, printed), "the native client": native.networkResult()} {
		t.Logf("%s: %+v", name, got)
		if got.Hash != want.Hash || got.Checks == 0 || got.Desyncs > 0 {
			t.Errorf("the server has %+v, and %s %+v", want, name, got)
		}
	}
}

func awaitReport(t *testing.T, printed <-chan []byte) networkResult {
	for {
		select {
		case line := <-printed:
			if bytes.HasPrefix(line, []byte("{")) {
				return parseResult(t, string(line))
			}
			t.Logf("the browser: %s", line)
		case <-time.After(60 * time.Second):
			t.Fatal("the browser made no report")
		}
	}
}

// tiersPage runs tests of the Lua machine, and posts each line that they print.
const tiersPage = `<!doctype html><script src="wasm_exec.js"></script><script src="jit.js"></script><script>
let posted = Promise.resolve();
console.log = line => posted = posted.then(() => fetch("print", { method: "POST", body: line }));
const go = new Go();
go.argv = ["test", "-test.v", "-test.run", "TestTiersAgreeOnGeneratedPrograms", "-programs", "10"];
go.exit = code => console.log("exit " + code);
WebAssembly.instantiateStreaming(fetch("test.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`

func TestABrowserRunsCompiledLuaAsTheInterpreterDoes(t *testing.T) {
	chromium, site := testtool.Need(t, "chromium"), t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-tags", wasmjit.Tag, "-o", filepath.Join(site, "test.wasm"), "../../script/internal/lua")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	must(t, os.Symlink(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"), filepath.Join(site, "wasm_exec.js")))
	must(t, os.WriteFile(filepath.Join(site, "jit.js"), []byte(wasmjit.Script), 0o644))
	must(t, os.WriteFile(filepath.Join(site, "index.html"), []byte(tiersPage), 0o644))
	printed := make(chan []byte, 1000)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(site)))
	routes.Handle("POST /print", forwardTo(printed))
	web := httptest.NewServer(routes)
	defer web.Close()
	defer openBrowser(t, chromium, web.URL)()

	var output string
	for !strings.Contains(output, "\nexit ") {
		select {
		case line := <-printed:
			output += "\n" + string(line)
		case <-time.After(5 * time.Minute):
			t.Fatalf("the browser has gone silent:%s", output)
		}
	}
	if !strings.Contains(output, "--- PASS") || !strings.HasSuffix(output, "exit 0") {
		t.Error(output)
	}
}

func forwardTo(bodies chan<- []byte) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		select {
		case bodies <- body:
		default:
		}
	}
}

func openBrowser(t *testing.T, chromium, page string) (closeIt func()) {
	args := []string{
		"--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--window-size=960,680", "--mute-audio",
		"--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-features=WebRtcHideLocalIpsWithMdns", // so that a data channel announces nothing on the network
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	browser := exec.Command(chromium, append(args, page)...)
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	must(t, browser.Start())
	return func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) // its own group
		_ = browser.Wait()
	}
}

// hasColour looks for a courier's cap between the streets, and between two shares of the width.
func hasColour(picture image.Image, from, to float64, r, g, b int) bool {
	size, found := picture.Bounds().Size(), 0
	near := func(got uint32, want int) bool { return max(int(got>>8)-want, want-int(got>>8)) <= 3 }
	for y := size.Y * 42 / 100; y < size.Y*63/100; y++ {
		for x := int(from * float64(size.X)); x < int(to*float64(size.X)); x++ {
			if pr, pg, pb, _ := picture.At(x, y).RGBA(); near(pr, r) && near(pg, g) && near(pb, b) {
				found++
			}
		}
	}
	return found > 20
}
