//go:build browser

package netplay

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/online"
)

const channelPage = `<!doctype html><script src="wasm_exec.js"></script><script>
console.log = line => fetch("print", { method: "POST", body: line });
const go = new Go();
go.argv = ["page", location.hash.slice(1)];
WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`

type pagePoke struct{}

func (pagePoke) StableName() string { return "poke" }

// servePage builds testdata/page for a browser, and returns its address and what it prints.
func servePage(t *testing.T) (address string, printed chan string) {
	site := t.TempDir()
	goForBrowser := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return strings.TrimSpace(string(out))
	}
	goForBrowser("build", "-o", filepath.Join(site, "page.wasm"), "./testdata/page")
	if strings.Contains(goForBrowser("list", "-deps", "./testdata/page"), "pion") {
		t.Error("a browser's build links pion")
	}
	must(t, os.Symlink(filepath.Join(goForBrowser("env", "GOROOT"), "lib/wasm/wasm_exec.js"), filepath.Join(site, "wasm_exec.js")))
	must(t, os.WriteFile(filepath.Join(site, "index.html"), []byte(channelPage), 0o644))

	printed = make(chan string, 100)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(site)))
	routes.HandleFunc("POST /print", func(_ http.ResponseWriter, r *http.Request) {
		line, _ := io.ReadAll(r.Body)
		select {
		case printed <- string(line):
		default:
		}
	})
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	return web.URL, printed
}

func TestABrowserPlaysOnADataChannel(t *testing.T) {
	testtool.Need(t, "chromium")
	site, printed := servePage(t)
	server := newNode(t, Plugin(Options{}), Command[pagePoke](), Resource[score]())
	server.Add(app.Tick, "count", func(s *app.Setup) func() {
		pokes, total := input.CommandsOf[pagePoke](s), ecs.ResourceOf[score](s)
		return func() {
			for range pokes.All() {
				total.Points++
			}
		}
	})
	must(t, online.MatchOf(server.w).Serve(online.Options{Address: "127.0.0.1:0", Dedicated: true}))

	must(t, testtool.Chromium(t, t.TempDir(), "--disable-gpu", site+"#"+server.Address).Start())

	expect := func(want string) {
		for deadline := time.Now().Add(2 * time.Minute); len(printed) == 0 && time.Now().Before(deadline); time.Sleep(time.Second / 60) {
			must(t, server.Play())
		}
		if len(printed) == 0 {
			t.Fatalf("the browser did not print %q; the server has %+v", want, *server.Session)
		}
		if line := <-printed; line != want {
			t.Fatalf("the browser printed %q", line)
		}
	}
	expect("datagrams: true")
	p := server.match().server.seats[0].peer
	if !p.mayLose {
		t.Error("the server's updates go in order")
	}
	p.conn.(*channelConn).channel.Close()
	expect("datagrams: false")
}
