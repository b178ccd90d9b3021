// Package lights measures the CPU's work on a frame of many lights with shadows.
package lights

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// The screen is 1920 x 1080 pixels, and shows all of the map.
const (
	tileSize      = 12
	columns, rows = 160, 90
	pillars       = 1250 // of four edges each
)

// Rows returns the section's rows.
func Rows() []harness.Row {
	target := harness.AtMost(0.4)
	return []harness.Row{
		{Name: "a frame of 200 moving lights of radius 150, among 5,000 tile edges: hard shadows", Unit: "sort", Target: target, Measure: frame(200, 150, 0)},
		{Name: "the same with soft shadows", Unit: "sort", Target: target, Measure: frame(200, 150, 6)},
		{Name: "the same with a radius of 300", Unit: "sort", Measure: frame(200, 300, 6)},
		{Name: "2,000 such lights of radius 150", Unit: "sort", Measure: frame(2000, 150, 6)},
	}
}

type lamp struct {
	At       motion.Position
	Velocity motion.Velocity
	Light    render.Light
}

// frame times the building of the whole draw list, tiles too, on one thread.
func frame(lights int, radius, softness float32) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		a := app.New(app.Config{Workers: 1})
		defer a.Close()
		err := build(a)
		if err != nil {
			return harness.Result{}, err
		}
		random := geom.NewRand(2)
		for range lights {
			at := random.In(geom.Rect{Max: geom.XY(columns*tileSize, rows*tileSize)})
			light := render.Light{Radius: radius, Softness: softness}
			ecs.BundleOf[lamp](a.World()).Spawn(lamp{motion.Position(at), motion.Velocity(random.Direction()), light})
		}
		tick := func() { err = cmp.Or(err, a.Step(1)) }
		draw := func() { err = cmp.Or(err, a.Draw()) }
		result := harness.Paired(harness.Prepared(1, tick, draw), harness.Sort())
		return result, err
	}
}

// build makes a map of pillars, none of which touch.
func build(a *app.App) error {
	var sheet bytes.Buffer
	if err := png.Encode(&sheet, image.NewGray(image.Rect(0, 0, tileSize, tileSize))); err != nil {
		return fmt.Errorf("the sheet: %w", err)
	}
	ecs.Provide(a.World(), asset.NewStore(fstest.MapFS{"sheet.png": {Data: sheet.Bytes()}}))
	if err := a.Use(render.Plugin(render.Display{Width: columns * tileSize, Height: rows * tileSize}), tilemap.Plugin); err != nil {
		return err
	}
	grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "sheet.png", TileWidth: tileSize, TileHeight: tileSize}, Solid: []tiled.GID{1}}
	for range rows {
		grid.Tiles = append(grid.Tiles, make([]tiled.GID, columns))
	}
	random := geom.NewRand(1)
	for placed := 0; placed < pillars; {
		if cell := &grid.Tiles[2*random.IntN(rows/2)][2*random.IntN(columns/2)]; *cell == 0 {
			*cell = 1
			placed++
		}
	}
	_, err := tilemap.Make(a.World(), grid, tilemap.SpawnOptions{})
	return err
}
