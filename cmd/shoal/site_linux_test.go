//go:build browser

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/testtool"
)

// sharedSite returns the folder of the one web build that the tests share. Its game uses the
// network, so its program can play any game in Lua.
func sharedSite(t *testing.T) string {
	testtool.Need(t, "chromium")
	dir := filepath.Join(sharedDir, "site")
	if _, err := os.Stat(dir); err != nil {
		const game = `shoal.window { title = "Square <Dance>" } shoal.net.enable {}`
		newProcess(t, "build . --target web --out").with(dir, "--engine", checkout(t)).write("main.lua", game).wantSaid(0, "a player downloads")
	}
	return dir
}

// site is a copy of the shared build, with a test's own game in it.
type site struct {
	t   *testing.T
	dir string
}

// newSite returns the site of a game that is one script. Its page has [consoleSpy].
func newSite(t *testing.T, main string) site {
	return newSiteOf(t, map[string]string{"main.lua": main})
}

func newSiteOf(t *testing.T, texts map[string]string) site {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return newSiteFrom(t, files)
}

func newSiteFrom(t *testing.T, game fs.FS) site {
	shared := sharedSite(t)
	s := site{t, t.TempDir()}
	entries, err := os.ReadDir(shared)
	must(t, err)
	for _, e := range entries {
		must(t, os.Symlink(filepath.Join(shared, e.Name()), filepath.Join(s.dir, e.Name())))
	}
	s.deploy(game)
	s.edit("<body", consoleSpy+"<body")
	return s
}

// deploy changes the site as a build of another game would.
func (s site) deploy(game fs.FS) {
	contents := bundle.Contents{Title: "Square", Files: game}
	must(s.t, fs.WalkDir(game, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			contents.Names = append(contents.Names, name)
		}
		return err
	}))
	packed, err := bundle.Pack(contents)
	must(s.t, err)
	s.write("game.zip", string(packed))

	var index map[string]object
	must(s.t, json.Unmarshal([]byte(s.read("game.json")), &index))
	index["game.zip"] = object{"size": len(packed), "hash": fmt.Sprintf("%.8x", sha256.Sum256(packed))}
	text, err := json.Marshal(index)
	must(s.t, err)
	s.write("game.json", string(text))
}

func (s site) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	must(s.t, err)
	return string(data)
}

// write replaces a file, and leaves the shared one as it is.
func (s site) write(name, text string) {
	file := filepath.Join(s.dir, name)
	must(s.t, os.RemoveAll(file))
	must(s.t, atomicfile.Write(file, []byte(text), 0o666))
}

// edit changes the page.
func (s site) edit(old, text string) {
	page := s.read("index.html")
	if !strings.Contains(page, old) {
		s.t.Fatalf("the page has no %q:\n%s", old, page)
	}
	s.write("index.html", strings.Replace(page, old, text, 1))
}

func (s site) setFlags(flags string) { s.edit(`data-flags=""`, `data-flags="`+flags+`"`) }

// addScript has the page run some JavaScript before the game.
func (s site) addScript(script string) { s.edit("<body", "<script>{"+script+"}</script><body") }

// serve returns the address of the page, on a server that gives only pages and the service
// worker a type. A hitch, if there is one, may deal with a file itself.
func (s site) serve(hitch func(w http.ResponseWriter, name string, data []byte) bool) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		switch {
		case path.Ext(name) == ".html":
			w.Header().Set("Content-Type", "text/html")
		case name == "game-worker.js":
			w.Header().Set("Content-Type", "text/javascript")
		default:
			w.Header().Set("Content-Type", "application/octet-stream")
		}
		data, err := os.ReadFile(filepath.Join(s.dir, name))
		if err != nil || path.Dir(r.URL.Path) != "/games/square" {
			http.NotFound(w, r)
		} else if hitch == nil || !hitch(w, name, data) {
			_, _ = w.Write(data)
		}
	}))
	s.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL + "/games/square/index.html"
}

// onPlainHTTP returns an address of the loopback as one that a browser does not trust.
func onPlainHTTP(address string) string {
	return strings.Replace(address, "127.0.0.1", testtool.InsecureHost, 1)
}
