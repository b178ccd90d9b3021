package script_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

func TestOnlyAConfirmedTickPrintsSavesAndStores(t *testing.T) {
	dir := t.TempDir()
	g := start(t, `
		shoal.on("restored", function() print("restored") end)
		shoal.system("act", function()
			local way = shoal.input.axis("move") > 0 and "right" or "nowhere"
			print(way)
			shoal.save(way)
			shoal.storage.write(way, {})
		end)`).savingTo(dir)
	stored := func(want ...string) {
		t.Helper()
		var got []string
		for _, slot := range []string{"nowhere", "data.nowhere", "right", "data.right"} {
			if _, err := save.Folder(dir).Read(slot); err == nil {
				got = append(got, slot)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the storage has %v, want %v", got, want)
		}
	}
	g.must(g.Start())
	var before ecs.Snapshot
	g.World().Snapshot(&before)
	g.Outlet().Confirm(0)
	g.play(1).printed()
	stored()

	g.must(input.Resimulate(g.App, app.Resimulation{From: &before, Ticks: 1}, func(_ uint64, in *input.Tick) {
		in.Players = []input.Player{{Actions: []geom.Vec2{{X: 1}}}}
	}))
	g.Outlet().Confirm(1)
	g.play(1).printed("right")
	stored("right", "data.right")
}
