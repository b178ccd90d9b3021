package luamix

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/bench/internal/harness"
)

const (
	pagePackage = "github.com/shoal/shoal/bench/internal/luamix/page"
	page        = `<!doctype html><script>%s%s
const go = new Go();
WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject).then(wasm => go.run(wasm.instance));
</script>`
)

// browser is headless Chromium, whose page waits for each order in a request to this process.
type browser struct {
	folder          string
	server          *httptest.Server
	chromium        *exec.Cmd
	stop            context.CancelFunc
	orders, answers chan string
}

func openBrowser() (runner, error) {
	if _, err := exec.LookPath("chromium"); err != nil {
		return nil, harness.Skip("needs chromium")
	}
	folder, err := os.MkdirTemp("", "luamix")
	if err != nil {
		return nil, err
	}
	if err := buildPage(folder); err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}

	ctx, stop := context.WithCancel(context.Background())
	b := &browser{folder: folder, stop: stop, orders: make(chan string), answers: make(chan string, 1)}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("POST /turn", func(w http.ResponseWriter, r *http.Request) {
		answer, _ := io.ReadAll(r.Body) // one that is cut short shows as a wrong line
		select {
		case b.answers <- string(answer):
		case <-ctx.Done():
		}
		select {
		case order := <-b.orders:
			_, _ = io.WriteString(w, order)
		case <-ctx.Done():
			panic(http.ErrAbortHandler)
		}
	})
	b.server = httptest.NewServer(routes)

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + filepath.Join(folder, "profile"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	b.chromium = exec.CommandContext(ctx, "chromium", append(args, b.server.URL)...)
	err = b.chromium.Start()
	if err == nil {
		_, _, err = b.await()
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func buildPage(folder string) error {
	build := exec.Command("go", "build", "-tags", "headless,wasmjit", "-o", filepath.Join(folder, "page.wasm"), pagePackage)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the page: %w\n%s", err, out)
	}
	glue, glueErr := sourceFile("syscall/js", "../../../lib/wasm/wasm_exec.js")
	host, hostErr := sourceFile("github.com/shoal/shoal/cmd/shoal/internal/wasmjit", "host.js")
	if err := errors.Join(glueErr, hostErr); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "index.html"), fmt.Appendf(nil, page, glue, host), 0o600)
}

// sourceFile reads a file by its path from the folder of a package.
func sourceFile(pkg, path string) ([]byte, error) {
	dir, err := exec.Command("go", "list", "-e", "-f", "{{.Dir}}", pkg).Output()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), path))
}

func (b *browser) await() (ns float64, printed string, err error) {
	select {
	case answer := <-b.answers:
		number, printed, _ := strings.Cut(answer, " ")
		ns, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return 0, "", errors.New("in the browser: " + answer)
		}
		return ns, printed, nil
	case <-time.After(time.Minute):
		return 0, "", errors.New("the browser does not answer")
	}
}

func (b *browser) load(source string) error {
	b.orders <- source
	_, _, err := b.await()
	return err
}

func (b *browser) run() (float64, string, error) {
	b.orders <- ""
	return b.await()
}

func (b *browser) close() {
	b.stop()
	_ = b.chromium.Wait() // it has been killed
	b.server.Close()
	_ = os.RemoveAll(b.folder) // its other processes may still be writing
}
