//go:build browser

package main

import (
	"net/http"
	"sync/atomic"
	"testing"
	"testing/fstest"
)

func saying(text string) fstest.MapFS {
	return fstest.MapFS{"main.lua": {Data: []byte(`shoal.on("start", function() print("` + text + `") end)`)}}
}

func keepForAYear(w http.ResponseWriter) { w.Header().Set("Cache-Control", "max-age=31536000") }

func TestABrowserRunsTheNewBuildAfterADeploy(t *testing.T) {
	s, b := newSiteFrom(t, saying("build one")), newTab(t)
	var programs atomic.Int32
	b.open(onPlainHTTP(s.serve(func(w http.ResponseWriter, name string, _ []byte) bool {
		keepForAYear(w)
		if name == "game.wasm.gz" {
			programs.Add(1)
		}
		return false
	})))
	b.awaitPrinted("build one")
	s.deploy(saying("build two"))
	b.reload()
	b.awaitPrinted("build two")
	if n := programs.Load(); n != 1 {
		t.Errorf("the program did not change, and was fetched %d times", n)
	}
}

func TestABrowserInstallsAGameAndPlaysItsLastWholeBuildOffline(t *testing.T) {
	s, b := newSiteFrom(t, saying("build one")), newTab(t)
	s.write("extra.js", `console.log("the page's own script")`)
	s.edit("<body", `<script src="extra.js"></script><body`)
	var missing atomic.Value // the name of a file that does not arrive, or "*"
	missing.Store("")
	page := s.serve(func(w http.ResponseWriter, name string, _ []byte) bool {
		if lost := missing.Load(); lost == "*" || lost == name {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Cache-Control", "no-store") // so that only the offline copy can answer
		return false
	})
	awaitCopy := func() {
		b.awaitTrue(`(async () => {
			await navigator.serviceWorker.ready;
			const kept = await caches.match("game.json").then(response => response?.json());
			const build = await fetch("game.json").then(response => response.json());
			const keys = await caches.open((await caches.keys())[0]).then(cache => cache.keys());
			return kept?.["game.zip"].hash === build["game.zip"].hash && keys.filter(key => key.url.includes("game.zip")).length === 1;
		})()`)
	}
	playOffline := func(want string) {
		missing.Store("*")
		b.open(page + "?name=Ann")
		b.awaitPrinted(want)
		b.awaitPrinted("the page's own script")
	}

	b.open(page)
	b.awaitPrinted("build one")
	awaitCopy()
	if faults := b.call("Page.getInstallabilityErrors", object{}).InstallabilityErrors; len(faults) > 0 {
		t.Errorf("the game cannot be installed: %v", faults)
	}

	// The connection is lost in the middle of an update.
	s.deploy(saying("build two"))
	missing.Store("game.zip")
	b.reload()
	b.awaitText("The game could not be loaded.")
	playOffline("build one")

	missing.Store("")
	b.reload()
	b.awaitPrinted("build two")
	awaitCopy()
	playOffline("build two")
}
