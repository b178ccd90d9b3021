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

	"github.com/shoal/shoal/internal/testtool"
)

// parcelPage runs the demo, holds the right arrow, and posts what it prints and shows.
const parcelPage = `<!doctype html><body><script src="wasm_exec.js"></script><script>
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
go.argv = ["shoal", "demo", "parcel", "--json"];
WebAssembly.instantiateStreaming(fetch("shoal.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`

// Run it with -tags browser, and with -artifacts to keep the browser's picture.
func TestABrowserPlaysBesideANativeClient(t *testing.T) {
	chromium, site := testtool.Need(t, "chromium"), t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(site, "shoal.wasm"), ".")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	must(t, os.Symlink(filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec.js"), filepath.Join(site, "wasm_exec.js")))
	must(t, os.WriteFile(filepath.Join(site, "index.html"), []byte(parcelPage), 0o644))
	printed, shown := make(chan []byte, 100), make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(site)))
	routes.Handle("POST /print", forwardTo(printed))
	routes.Handle("POST /show", forwardTo(shown))
	web := httptest.NewServer(routes)
	defer web.Close()

	m := startMatch(t, "--token sesame", http.DefaultClient)
	native := m.admit(m.client("--name Native --token sesame", "0 move -1 0\n"))
	defer openBrowser(t, chromium, web.URL+"/?join="+m.address+"&name=Browser#token=sesame")()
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
	want, line := m.networkResult(), []byte(nil)
	for !bytes.HasPrefix(line, []byte("{")) {
		select {
		case line = <-printed:
		case <-time.After(30 * time.Second):
			t.Fatal("the browser made no report")
		}
	}
	if inBrowser, beside := parseResult(t, string(line)), native.networkResult(); inBrowser.Hash != want.Hash || beside.Hash != want.Hash {
		t.Errorf("the server has %+v, the browser %+v and the native client %+v", want, inBrowser, beside)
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
