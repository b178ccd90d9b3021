// Package maps measures tile maps: a frame, a change in play, and loading.
package maps

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// The screen is 1280 x 720 pixels.
const (
	tileSize      = 16
	columns, rows = 80, 45
)

// Rows returns the section's rows.
func Rows() []harness.Row {
	frame := func(g *game) func() error { return func() error { return g.Frame(time.Second / 60) } }
	change := func(g *game) func() error {
		return func() error { return errors.Join(g.toggle(30, 20), g.Step(1)) }
	}
	return []harness.Row{
		{Name: "a frame of a 1,000 x 1,000 map", Unit: "frame of a screenful", Target: harness.AtMost(1.2), Measure: againstScreenful(0, frame)},
		{Name: "the same after 10,000 changed tiles", Unit: "frame of a screenful", Measure: againstScreenful(10000, frame)},
		{Name: "change a solid tile of that map, and tick", Unit: "the same on a screenful", Measure: againstScreenful(0, change)},
		{Name: "snapshot and hash that map with 1,000 changed tiles", Unit: "copy of its tiles", Measure: snapshot},
		{Name: "snapshot and hash a 256 x 256 map made in play", Unit: "copy of its tiles", Measure: snapshotMade(256)},
		{Name: "the same of ten times the cells", Unit: "copy of its tiles", Measure: snapshotMade(810)},
		{Name: "read a full 2,048 x 2,048 zlib map", Unit: "inflating its data", Measure: read},
	}
}

// packed returns a layer of 64 kinds of tile, in runs; a quarter are solid.
func packed(width, height int) []byte {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed) // the level is valid
	random := geom.NewRand(1)
	gid := 1
	row := make([]byte, 4*width)
	for range height {
		for x := range width {
			if random.IntN(4) == 0 {
				gid = 1 + random.IntN(64)
			}
			binary.LittleEndian.PutUint32(row[4*x:], uint32(gid))
		}
		_, _ = w.Write(row) // a buffer takes all
	}
	w.Close()
	return out.Bytes()
}

func files(width, height int, data []byte) fstest.MapFS {
	var sheet, text bytes.Buffer
	_ = png.Encode(&sheet, image.NewGray(image.Rect(0, 0, 8*tileSize, 8*tileSize)))
	fmt.Fprintf(&text, `<map width="%d" height="%d" tilewidth="%d" tileheight="%[3]d">
		<tileset firstgid="1" tilewidth="%[3]d" tileheight="%[3]d"><image source="sheet.png"/>`, width, height, tileSize)
	for id := range 16 {
		fmt.Fprintf(&text, `<tile id="%d"><properties><property name="solid" type="bool" value="true"/></properties></tile>`, id)
	}
	fmt.Fprintf(&text, `</tileset><layer name="ground"><data encoding="base64" compression="zlib">%s</data></layer></map>`, base64.StdEncoding.EncodeToString(data))
	return fstest.MapFS{"sheet.png": {Data: sheet.Bytes()}, "map.tmx": {Data: text.Bytes()}}
}

type game struct {
	*app.App
	level tilemap.Level
}

// newGame looks at the middle of a map, in which some tiles have been changed.
func newGame(width, height, changes int) (*game, error) {
	g := &game{App: app.New(app.Config{Workers: 1})}
	w := g.World()
	ecs.Provide(w, asset.NewStore(files(width, height, packed(width, height))))
	err := g.Use(render.Plugin(render.Display{Width: columns * tileSize, Height: rows * tileSize}), tilemap.Plugin)
	if err != nil {
		return nil, err
	}
	g.level, err = tilemap.Spawn(w, "map.tmx", tilemap.SpawnOptions{})
	if err != nil {
		return nil, err
	}
	type viewer struct{ Camera render.Camera }
	bounds := g.level.Bounds()
	ecs.BundleOf[viewer](w).Spawn(viewer{render.Camera{Center: bounds.Center().Add(geom.Vec2{X: 3.3, Y: 3.3}), Bounds: bounds}})
	random := geom.NewRand(2)
	for range changes {
		err = errors.Join(err, g.toggle(random.IntN(width), random.IntN(height)))
	}
	return g, errors.Join(err, g.Step(1))
}

// toggle makes a solid cell open, and an open one solid.
func (g *game) toggle(x, y int) error {
	if g.level.Solid(x, y) {
		return g.level.SetTile("ground", x, y, 64)
	}
	return g.level.SetTile("ground", x, y, 1)
}

// timed is a sample of run, which leaves its last error in lastErr.
func timed(run func() error, lastErr *error) harness.Sample {
	return harness.Timed(1, func() {
		if err := run(); err != nil {
			*lastErr = err
		}
	})
}

func againstScreenful(changes int, work func(*game) func() error) func() (harness.Result, error) {
	return func() (result harness.Result, err error) {
		large, err := newGame(1000, 1000, changes)
		if err != nil {
			return result, err
		}
		defer large.Close()
		small, err := newGame(columns, rows, 0)
		if err != nil {
			return result, err
		}
		defer small.Close()
		result = harness.Paired(timed(work(large), &err), timed(work(small), &err))
		return result, err
	}
}

func snapshot() (harness.Result, error) {
	g, err := newGame(1000, 1000, 1000)
	if err != nil {
		return harness.Result{}, err
	}
	defer g.Close()
	return snapshotAgainstCopy(g, 1000), nil
}

// snapshotMade measures a square map from a grid, in runs as those of packed are.
func snapshotMade(side int) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		g, err := newGame(columns, rows, 0)
		if err != nil {
			return harness.Result{}, err
		}
		defer g.Close()
		grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "sheet.png", TileWidth: tileSize, TileHeight: tileSize}, Solid: []tiled.GID{1}}
		for y := range side {
			row := make([]tiled.GID, side)
			grid.Tiles = append(grid.Tiles, row)
			fillRow(row, uint64(y))
		}
		if _, err := tilemap.Make(g.World(), grid, tilemap.SpawnOptions{}); err != nil {
			return harness.Result{}, err
		}
		return snapshotAgainstCopy(g, side), nil
	}
}

func fillRow(row []tiled.GID, seed uint64) {
	random := geom.NewRand(seed)
	gid := tiled.GID(1)
	for x := range row {
		if random.IntN(4) == 0 {
			gid = tiled.GID(1 + random.IntN(64))
		}
		row[x] = gid
	}
}

func snapshotAgainstCopy(g *game, side int) harness.Result {
	var s ecs.Snapshot
	from, to := bytes.Repeat([]byte{1}, 4*side*side), make([]byte, 4*side*side)
	work := harness.Timed(1, func() {
		g.World().Snapshot(&s)
		g.World().Hash()
	})
	return harness.Paired(work, harness.Timed(1, func() { copy(to, from) }))
}

func read() (result harness.Result, err error) {
	data := packed(2048, 2048)
	fsys := files(2048, 2048, data)
	load := func() error {
		_, err := tiled.Read(fsys, "map.tmx")
		return err
	}
	inflate := func() error {
		r, err := zlib.NewReader(bytes.NewReader(data))
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		return err
	}
	result = harness.Paired(timed(load, &err), timed(inflate, &err))
	return result, err
}
