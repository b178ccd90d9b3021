package script_test

import (
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/script"
)

// The budget counts each empty place that pairs passes. With all 50,000 it would need 5,000,000.
func TestPairsDoesNotSlowWithKeysOnceHeld(t *testing.T) {
	for _, key := range []string{`n`, `n + 0.5`, `"k" .. n`} {
		main := `local t, n = {}, 0
			local function key(n) return ` + key + ` end
			shoal.system("churn", function()
				for _ = 1, 500 do n = n + 1 t[key(n)] = true t[key(n - 3)] = nil end
				local seen = 0
				for _ = 1, 100 do for _ in pairs(t) do seen = seen + 1 end end
				if n == 50000 then print(seen) end
			end)`
		g, err := load(t, shoal.Game{Files: folder(main)}, app.Config{Workers: 1}, script.Options{Budget: 500_000})
		g.must(err)
		g.play(101).printed("300")
	}
}

func TestACapturedPrefabKeepsItsOwnTables(t *testing.T) {
	g := start(t, onStart(`shoal.spawn{name = "model", state = {bag = {hp = 3}}}`)+`
		shoal.system("play", function()
			if shoal.tick() == 3 then shoal.find("model").state.bag.hp = 0 end
			if shoal.tick() == 4 then shoal.find("model"):despawn() end
			if shoal.tick() == 5 then print(shoal.spawn("copy").state.bag.hp) end
		end)`).play(2)
	ecs.CapturePrefab(g.World(), "copy", ecs.LabelsOf(g.World()).Named("model"))
	g.play(5).printed("3")
}

func TestTheInspectorEditsALuaTableInPlace(t *testing.T) {
	main := `local bag, e = {1, "sword"}
		shoal.on("start", function() e = shoal.spawn{name = "hero", state = {bag = bag, hp = 3, mad = false}} end)
		shoal.system("tell", function() if e.state.mad and not told then told = true print(e.state.hp, bag[2]) end end)`
	g, err := load(t, shoal.Game{Files: folder(main), Width: 1280, Height: 720}, app.Config{Workers: 1}, script.Options{})
	g.must(err)
	g.play(2)
	in := ecs.ResourceOf[inspector.Inspector](g.World())
	in.Open = true
	in.Selected = ecs.LabelsOf(g.World()).Named("hero")
	g.play(3)
	devices := ecs.ResourceOf[input.Devices](g.World())
	press := func(key input.Control) {
		devices.SetButton(key, true)
		devices.SetButton(key, false)
		g.play(3)
	}
	for _, step := range [][2]string{
		{""}, {".Fields.1.Value.Number", "7.5"}, {".Fields.0.Value.Table"},
		{".Fields.0.Value.Table.List.1.Text", "axe"}, {".Fields.2.Value.Number"},
	} {
		box, ok := in.UI().Find("script.state.Table" + step[0])
		if !ok {
			t.Fatalf("no widget for %q", step[0])
		}
		devices.SetPointer(geom.XY(box.Center().X, box.Min.Y+5))
		press(input.MouseLeft)
		for _, char := range step[1] {
			devices.Type(char)
		}
		if step[1] != "" {
			press(input.KeyEnter)
		}
	}
	g.printed("7.5 axe")
}
