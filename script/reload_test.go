package script_test

import (
	"image"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script"
)

// edited is a game whose folder is watched, and which takes itself to be in a window.
type edited struct {
	game
	dir   string
	store *asset.Store
}

func startEditing(t *testing.T, main string, more ...string) edited {
	t.Helper()
	logger := slog.Default()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	t.Cleanup(func() { slog.SetDefault(logger) })
	e := edited{dir: t.TempDir()}
	e.t = t
	e.write("main.lua", main)
	for i := 0; i < len(more); i += 2 {
		e.write(more[i], more[i+1])
	}
	g, err := load(t, shoal.Game{Files: asset.Dir(e.dir)}, app.Config{Workers: 1}, script.Options{WaitForFix: true, Budget: 1e6})
	g.must(err)
	e.game, e.store = g, ecs.ResourceOf[asset.Store](g.World())
	ecs.ResourceOf[render.Output](g.World()).Size = image.Pt(960, 540)
	g.must(e.store.Watch())
	return e
}

// write saves as an editor does, by renaming.
func (e edited) write(name, text string) {
	e.t.Helper()
	path := filepath.Join(e.dir, name)
	e.must(os.WriteFile(path+"~", []byte(text), 0o666))
	e.must(os.Rename(path+"~", path))
}

// save writes a file, and waits until the store has seen it.
func (e edited) save(name, text string) edited {
	e.t.Helper()
	e.write(name, text)
	for deadline := time.Now().Add(20 * time.Second); len(e.store.Reload()) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatalf("the store never noticed %s", name)
		}
	}
	return e
}

// showsError reports whether the top of the screen has the panel of an error.
func (e edited) showsError() bool {
	e.t.Helper()
	picture, err := render.Screenshot(e.App)
	e.must(err)
	return picture.RGBAAt(2, 2).B > 0
}

const counting = `
	shoal.prefab("p", {Position = {}})
	shoal.on("start", function() shoal.state.n = 0 shoal.spawn("p") print("start") end)
	shoal.on("reloaded", function() print("reloaded") end)
	shoal.system("count", function() shoal.state.n = shoal.state.n + 1 end)
`

func TestAReloadKeepsTheWorld(t *testing.T) {
	e := startEditing(t, counting)
	e.play(3)
	e.save("main.lua", counting+`shoal.input.button("new", "N") shoal.system("show", function() print(shoal.state.n, shoal.input.down("new")) end)`)
	e.play(2).printed("start", "reloaded", "4 false", "5 false")

	e = startEditing(t, counting)
	e.play(3)
	e.save("main.lua", counting+"-- a comment").play(2)
	untouched, err := load(t, shoal.Game{Files: folder(counting)}, app.Config{}, script.Options{})
	e.must(err)
	if e.World().Hash() != untouched.play(5).World().Hash() {
		t.Error("a reload changed the world's hash")
	}
}

func TestAFailedReloadKeepsTheOldCode(t *testing.T) {
	const old = `shoal.system("say", function() print("old") end)`
	e := startEditing(t, old)
	e.play(1).printed("old")
	const fresh = `shoal.system("say", function() print("new") end) `
	for _, fault := range []string{
		`if`, `error("no")`, `while true do end`, `shoal.prefab("p", {Nope = 1})`, `shoal.system("b", {after = "nope"}, print)`,
		`shoal.system("b", {after = "motion.move"}, print)`, `shoal.behavior.tree("t", "nope")`, `require "later"`,
	} {
		e.save("main.lua", fresh+fault).play(1).printed("old")
		if !e.showsError() {
			t.Errorf("%s: the error is not shown", fault)
		}
	}
	e.save("later.lua", "").play(1).printed("new")
	if e.showsError() {
		t.Error("the error is still shown")
	}
}

func TestAnErrorPausesAWindowUntilAFileIsSaved(t *testing.T) {
	e := startEditing(t, counting+`shoal.system("bad", function() if shoal.state.n == 2 then error("oops") end end)`)
	if e.play(10); !e.showsError() || ecs.ReadResource[app.Clock](e.World()).Tick != 2 {
		t.Error("the game did not stop at the error")
	}
	e.save("main.lua", counting+`shoal.system("good", function() print(shoal.state.n) end)`).play(2).printed("start", "reloaded", "3", "4")
	if e.showsError() {
		t.Error("the error is still shown")
	}
}

func TestSetUpThatFailedIsUndoneAndRunAgain(t *testing.T) {
	program := func(inStart, inEnter string) string {
		return `shoal.scene.define("a", {enter = function() shoal.spawn{Position = {}} ` + inEnter + ` print(shoal.count("Position")) end})` +
			onStart(`shoal.spawn{Position = {}} shoal.scene.switch("a") `+inStart)
	}
	e := startEditing(t, "not Lua at all")
	if e.play(2); !e.showsError() {
		t.Error("a fault in the first load is not shown")
	}
	e.save("main.lua", program(`error("start")`, "")).play(3).printed()
	e.save("main.lua", program("", `shoal.spawn{Sprite = "late.png"}`)).play(3).printed()
	e.save("late.png", string(whiteImage(1, 1))).play(3).printed("2")
}

func TestAReloadMayChangeAComponentsFields(t *testing.T) {
	program := func(fields string) string {
		return `shoal.component("Ship", ` + fields + `) shoal.system("s", function() for _, ship in shoal.each("Ship") do print(ship) end end)` +
			onStart(`shoal.spawn{Ship = {fuel = 7}}`)
	}
	e := startEditing(t, program(`{fuel = 0, name = "a"}`))
	e.play(1).printed("{fuel = 7, name = a}")
	e.save("main.lua", program(`{fuel = 0, name = 5, armed = true}`)).play(1).printed("{armed = true, fuel = 7, name = 5}")
	e.save("main.lua", program(`{fuel = 0, name = "b"}`)).play(1).printed("{fuel = 7, name = b}")
}

func TestTheLogKeepsApartWhatAReloadHasLost(t *testing.T) {
	const main = `local function a() shoal.wait(900) end local function b() shoal.wait(900) end ` + "\n"
	both := onStart(`shoal.run(a) shoal.run(b)`)
	e := startEditing(t, main+both)
	e.play(2)
	var log strings.Builder
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil))) // startEditing puts the old one back
	e.save("main.lua", strings.ReplaceAll(main, "900", "901")+both).play(2)
	if !strings.Contains(log.String(), "in main.lua; a coroutine that waited in b") {
		t.Error(&log)
	}
}
