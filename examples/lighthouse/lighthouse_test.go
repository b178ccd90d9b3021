package lighthouse_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
	"github.com/shoal/shoal/ui"
)

var shots = flag.String("shots", "", "a folder for a picture of each screen")

type player struct {
	*input.Devices
	t   *testing.T
	app *app.App
	out *strings.Builder
}

// probe plays the game, and prints what each tick has in the lamp and in three slots.
const probe = `require "main"
shoal.system("probe", function()
  local bag = shoal.state.bag
  print(shoal.state.lit, bag[1], bag[2], bag[5] and bag[5][1])
end)`

func start(t *testing.T) player {
	dir, out := t.TempDir(), new(strings.Builder)
	simtest.Must(t, os.CopyFS(dir, os.DirFS(".")))
	simtest.Must(t, os.WriteFile(filepath.Join(dir, "probe.lua"), []byte(probe), 0o600))
	a, err := shoal.New(shoal.Game{Files: asset.Dir(dir), Setup: script.Plugin(script.Options{Main: "probe.lua", Output: out})}, app.Config{Seed: 1, Workers: 1})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(t.TempDir())
	simtest.Must(t, save.SettingsOf(a.World()).Write("settings", settings{Language: "en", Name: "Mina", Volume: 80, Speed: 40}))
	p := player{ecs.ResourceOf[input.Devices](a.World()), t, a, out}
	p.wait(4)
	return p
}

// settings is how Go reads the table that the script stores.
type settings struct {
	Language, Name string
	Volume, Speed  float32
}

func (p player) wait(frames int) {
	p.t.Helper()
	for range frames {
		simtest.Must(p.t, p.app.Play())
	}
}

func (p player) find(label string) geom.Vec2 {
	p.t.Helper()
	box, ok := ui.ContextOf(p.app.World()).Find(label)
	if !ok {
		p.t.Fatalf("%q is not on the screen", label)
	}
	return box.Center()
}

func (p player) press(controls ...input.Control) {
	p.t.Helper()
	for _, control := range controls {
		p.SetButton(control, true)
		p.wait(1)
		p.SetButton(control, false)
		p.wait(4)
	}
}

func (p player) click(labels ...string) {
	p.t.Helper()
	for _, label := range labels {
		p.SetPointer(p.find(label))
		p.press(input.MouseLeft)
	}
}

func (p player) shoot(name string) {
	if *shots != "" {
		shot, err := render.Screenshot(p.app)
		simtest.Must(p.t, err)
		picture.Save(p.t, filepath.Join(*shots, name+".png"), shot)
	}
}

// checkEnding expects Korean at half volume, the apple in slot 5, and the oil in the lamp.
func (p player) checkEnding() {
	p.t.Helper()
	var stored settings
	_, err := save.SettingsOf(p.app.World()).Read("settings", &stored)
	if simtest.Must(p.t, err); stored.Language != "ko" || stored.Volume == 80 {
		p.t.Errorf("the settings are %+v", stored)
	}
	p.find("다음")
	p.out.Reset()
	if p.wait(1); p.out.String() != "true\tnil\tnil\tapple\n" {
		p.t.Errorf("the game ends with %s", p.out)
	}
}

func TestByKeyboardAlone(t *testing.T) {
	const up, down, left, right = input.KeyUp, input.KeyDown, input.KeyLeft, input.KeyRight
	const enter, grab, back = input.KeyEnter, input.KeySpace, input.KeyEscape
	p := start(t)
	p.press(down, enter, enter, down)
	p.shoot("settings")
	p.press(enter, down, down, left, back)
	p.press(up, enter, input.KeyE)

	// The first press shows the whole line, and the second goes on.
	p.press(enter, enter, enter)
	p.shoot("dialogue-ko")
	p.press(enter, input.KeyI, grab, down, grab)
	p.press(up, right, grab, down, down, right, right, right)
	p.shoot("bag-ko")
	p.press(enter, back, input.KeyE)
	p.checkEnding()
}

func TestByPointerAlone(t *testing.T) {
	p := start(t)
	drag := func(from, to string) {
		p.SetPointer(p.find(from))
		p.SetButton(input.MouseLeft, true)
		p.wait(2)
		p.SetPointer(p.find(to))
		p.wait(2)
		p.SetButton(input.MouseLeft, false)
		p.wait(4)
	}
	p.shoot("title")
	p.click("Play")
	p.shoot("coast")
	p.click("talk")
	p.wait(150) // the line types itself out
	p.click("Next")
	p.wait(150)
	p.shoot("dialogue")
	p.click("Next", "bag")
	drag("slot 1", "slot 5")
	p.SetPointer(p.find("slot 7"))
	p.wait(40)
	p.shoot("bag")
	drag("slot 2", "lamp")
	p.click("Back", "title", "Settings", "volume", "language", "한국어", "뒤로", "시작", "talk")
	p.checkEnding()
}

func TestItIsShortAndHasNoFault(t *testing.T) {
	source, err := os.ReadFile("main.lua")
	if simtest.Must(t, err); bytes.Count(source, []byte("\n")) >= 200 {
		t.Error("main.lua has 200 lines or more")
	}
	a, err := shoal.New(shoal.Game{Files: asset.Dir(".")}, app.Config{Workers: 1})
	simtest.Must(t, err)
	defer a.Close()
	for _, fault := range script.Check(a, script.Options{}) {
		t.Error(fault)
	}
}
