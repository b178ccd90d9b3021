package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewGamesInFoldersOfOneNameHaveIDsOfTheirOwn(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "new a/game").wantSaid(0)
	p.then("new b/game").wantSaid(0)
	if a, b := p.read("a/game/main.lua"), p.read("b/game/main.lua"); a == b || !strings.Contains(a, `shoal.set_id("game-`) {
		t.Errorf("the first is\n%.200s\nand the second\n%.200s", a, b)
	}
}

func TestABuildWithNeitherIDNorTitleIsRefusedWithTheLineToAdd(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "").lay(map[string]string{"My pond/main.lua": "", "titled/main.lua": `shoal.window{title = "titled"}`})
	p.then("build --out out"+forHere).with("My pond").wantSaid(1, `shoal.set_id("My pond")`)
	must(t, checkID(filepath.Join(p.Dir, "titled")))
	for body, refused := range map[string]bool{
		`shoal.Main(shoal.Game{Setup: setup})`:                   true,
		`shoal.Main(shoal.Game{ID: "pond"})`:                     false,
		`shoal.Main(shoal.Game{Title: title})`:                   false,
		`shoal.Main(pond.Game())`:                                false,
		`saves.Game = "pond"; shoal.Main(shoal.Game{Setup: up})`: false,
	} {
		p.lay(map[string]string{"ingo/main.go": "package main\nfunc main() { " + body + " }"})
		if err := checkID(filepath.Join(p.Dir, "ingo")); (err != nil) != refused || refused && !strings.Contains(err.Error(), "main.go:2") {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestDataKeepsARunAwayFromTheUsersSaves(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	const run = "run game --headless --ticks 3 --data "
	p := newProcess(t, run+"scratch/new", "XDG_DATA_HOME="+home, "HOME="+home, "AppData="+home).lay(map[string]string{
		"game/main.lua": `shoal.on("start", function() shoal.save("one") shoal.storage.write("best", {1}) end)`,
	}).wantSaid(0)
	kept, err := fs.Glob(os.DirFS(p.Dir), "scratch/new/*")
	must(t, err)
	if own, _ := os.ReadDir(home); len(own) > 0 || strings.Join(kept, " ") != "scratch/new/data.best.save scratch/new/one.save" {
		t.Errorf("it wrote %v, and in the user's folder %v", kept, own)
	}
	p.then(run+"game/main.lua").wantSaid(2, "needs the name of a folder")
}
