package tilemap_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func TestMapsWithNoFileShowTheirSheetAsItIsSaved(t *testing.T) {
	dir := t.TempDir()
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	g := game{a, t, a.World()}
	store := asset.NewStore(asset.Dir(dir))
	defer store.Close()
	ecs.Provide(g.w, store)
	g.check(a.Use(motion.Plugin, render.Plugin(render.Display{Width: 64, Height: 48}), tilemap.Plugin))
	paintSheet := func(side int, gray uint8) {
		sheet := image.NewGray(image.Rect(0, 0, side, side))
		copy(sheet.Pix, bytes.Repeat([]byte{gray}, side*side))
		var file bytes.Buffer
		g.check(png.Encode(&file, sheet))
		g.check(os.WriteFile(filepath.Join(dir, "sheet.png"), file.Bytes(), 0o600))
	}
	paintSheet(8, 50)
	g.check(store.Watch())

	grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "sheet.png", TileWidth: 8, TileHeight: 8}, Tiles: [][]tiled.GID{{1}}}
	must(tilemap.Make(g.w, grid, tilemap.SpawnOptions{}))
	tilemap.Maps(store).Declare("declared", must(tilemap.FromGrid(store.FS(), "declared", grid)))
	must(tilemap.Spawn(g.w, "declared", tilemap.SpawnOptions{At: geom.XY(8, 0)}))
	g.check(g.Step(1))
	g.screen()
	hash := g.w.Hash()

	for _, step := range []struct {
		side          int
		painted, want uint8
	}{{8, 100, 100}, {4, 150, 100}, {16, 200, 200}} {
		paintSheet(step.side, step.painted)
		for deadline := time.Now().Add(20 * time.Second); len(store.Reload()) == 0; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the store never noticed the sheet")
			}
		}
		screen := g.screen()
		want := color.RGBA{step.want, step.want, step.want, 255}
		if made, declared := screen.RGBAAt(6, 6), screen.RGBAAt(14, 6); made != want || declared != want {
			t.Errorf("after %+v the maps show %v and %v", step, made, declared)
		}
	}
	if g.w.Hash() != hash {
		t.Error("the picture has changed the world")
	}
}
