package script_test

import (
	"strings"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
	"github.com/shoal/shoal/ui"
)

func (g game) clickWidget(label string) geom.Rect {
	g.t.Helper()
	box, ok := ui.ContextOf(g.World()).Find(label)
	if !ok {
		g.t.Fatalf("%q is not on the screen", label)
	}
	devices := ecs.ResourceOf[input.Devices](g.World())
	devices.SetPointer(box.Center())
	devices.SetButton(input.MouseLeft, true)
	devices.SetButton(input.MouseLeft, false)
	g.play(3)
	return box
}

func TestAScriptDrawsACustomWidgetAndListsIcons(t *testing.T) {
	g := start(t, inPhase("frame", `shoal.ui.menu("", function()
		local w = shoal.ui.custom("dial", 40, function(w) shoal.draw.rect(w.width - 20, 10, 20, 20, "#f00") end)
		if w.clicked then print(w.height, w.at.x, w.focused) end
		local row, changed = shoal.ui.list("rows", 0, { "plain", { text = "icon", image = "tiles.png", detail = 3 } })
		if changed then print(row) end
	end)`)).play(2)
	box := g.clickWidget("dial")
	g.clickWidget("icon")
	g.printed("40 0.5 true", "2")
	shot, err := render.Screenshot(g.App)
	if g.must(err); draw.ColorOf(shot.At(int(box.Max.X)-10, int(box.Center().Y))) != 0xff0000ff {
		t.Error("the widget's drawing is not in its cell")
	}
}

func TestAnErrorInNestedBoxesLeavesTheMenusWhole(t *testing.T) {
	start(t, inPhase("frame", `local ui = shoal.ui
		print((pcall(ui.menu, "", function()
			ui.grid(2, { scroll = true }, function() ui.hbox(function() ui.custom("", 9, function() error("no") end) end) end)
		end)))
		ui.menu("", function() ui.button("Still here") end)`)).play(2).printed("false", "false")
}

func TestGoAndLuaShareOneStoreOfSettings(t *testing.T) {
	type options struct {
		MusicVolume float32
		Names       []string
	}
	g := start(t, inPhase("frame", `local options = shoal.storage.read("options")
		print(options.music_volume, options.names[2])
		options.music_volume = 1 / 4
		shoal.storage.write("options", options)`)).savingTo(t.TempDir())
	settings := save.SettingsOf(g.World())
	g.must(settings.Write("options", options{0.1, []string{"a", "물\n"}}))
	g.play(1).printed("0.1 물\n")
	var got options
	if _, err := settings.Read("options", &got); err != nil || got.MusicVolume != 0.25 || got.Names[1] != "물\n" {
		t.Errorf("Go reads %+v, %v", got, err)
	}
}

func TestCheckReadsThemes(t *testing.T) {
	const broken = `{"skins": {"button": {"image": "gone.png"}}}`
	a, err := shoal.New(shoal.Game{Files: folder(inPhase("frame", `shoal.ui.theme("look.json")`), "look.json", broken, "ui/theme.json", broken)}, app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	var faults strings.Builder
	for _, fault := range script.Check(a, script.Options{}) {
		faults.WriteString(fault.Error() + "\n")
	}
	for _, want := range []string{"look.json:1: gone.png", "ui/theme.json:1: ui/gone.png"} {
		if !strings.Contains(faults.String(), want) {
			t.Errorf("no %q in\n%s", want, &faults)
		}
	}
}
