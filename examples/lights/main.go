// Lights is a crypt with lamps, shadows and normal maps. Carry a lantern about with the
// arrow keys, and click to build a wall or to knock one down.
package main

import (
	"embed"
	"strings"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

//go:generate go run generate.go
//go:embed tiles.png normals.png
var files embed.FS

const crypt = `
	####################
	#......#...........#
	#......#...#...#...#
	#..................#
	#......#...........#
	###.####.......#...#
	#..................#
	#...#....#....###.##
	#.............#....#
	#........#.........#
	####################`

const (
	floor, wall = 1, 2 // tiles
	flames      = 5    // the layer that glows
)

// Crypt is what the rules remember.
type Crypt struct{ Map, Hero ecs.Entity }

type lamp struct {
	At    motion.Position
	Look  render.Sprite
	Light render.Light
}

type walker struct {
	Velocity motion.Velocity
	Collider collision.Collider
	Body     collision.Body
}

func newLamp(x, y float32, light render.Light) lamp {
	flame := render.Sprite{Src: geom.Rect{Max: geom.XY(8, 8)}, Tint: light.Color.Lerp(draw.White, 0.5), Layer: flames}
	return lamp{motion.Position{X: x, Y: y}, flame, light}
}

func setUp(a *app.App) error {
	w := a.World()
	level, err := tilemap.Make(w, grid(), tilemap.SpawnOptions{})
	if err != nil {
		return err
	}
	store := ecs.ResourceOf[asset.Store](w)
	ecs.StoreOf[render.Ambient](w).Set(level.Entity, render.Ambient{Color: 0x30365cff, Glow: []int16{flames}})
	ecs.StoreOf[render.NormalMap](w).Set(level.Entity, render.NormalMap{Image: store.ID("tiles.png"), Normals: store.ID("normals.png")})

	lamps := ecs.BundleOf[lamp](w)
	lamps.Spawn(newLamp(130, 90, render.Light{Color: 0x40b0ffff, Intensity: 1.4, Radius: 230, Softness: 12, Depth: 24}))
	lamps.Spawn(newLamp(560, 290, render.Light{Color: 0xff4030ff, Intensity: 1.6, Radius: 210, Depth: 24}))
	lamps.Spawn(newLamp(48, 300, render.Light{Color: 0x80ffa0ff, Intensity: 1.4, Radius: 340, Cone: 0.9, Angle: -0.4, Haze: 0.15}))
	hero := lamps.Spawn(newLamp(400, 150, render.Light{Color: 0xffc880ff, Intensity: 1.4, Radius: 260, Softness: 16, Depth: 24}))
	ecs.BundleOf[walker](w).Insert(hero, walker{Collider: collision.Box(12, 12)})

	*ecs.ResourceOf[Crypt](w) = Crypt{Map: level.Entity, Hero: hero}
	a.Add(app.Tick, "crypt.play", play)
	return a.Use(input.Button("build", "MouseLeft"))
}

func grid() tilemap.Grid {
	g := tilemap.Grid{Sheet: tiled.Sheet{Path: "tiles.png", TileWidth: 32, TileHeight: 32}, Solid: []tiled.GID{wall}}
	for _, line := range strings.Fields(crypt) {
		var row []tiled.GID
		for _, letter := range line {
			row = append(row, map[rune]tiled.GID{'.': floor, '#': wall}[letter])
		}
		g.Tiles = append(g.Tiles, row)
	}
	return g
}

func play(s *app.Setup) func() {
	state := ecs.ReadResource[Crypt](s)
	move := input.ActionOf(s, "move")
	build := input.ActionOf(s, "build")
	controls := ecs.ReadResource[input.State](s)
	velocities := ecs.StoreOf[motion.Velocity](s)
	levels := tilemap.LevelsOf(s)
	return func() {
		*velocities.Get(state.Hero) = motion.Velocity(move.Axis().Scale(160))
		level, _ := levels.Get(state.Map)
		if at := controls.Pointer(0); build.Pressed() && level.Bounds().Contains(at) {
			x, y := level.CellAt(at)
			s.Fail(level.SetTile("tiles", x, y, floor+wall-level.Tile("tiles", x, y)))
		}
	}
}

func main() {
	shoal.Main(shoal.Game{Title: "Lights", Width: 640, Height: 352, Files: files, Setup: setUp})
}
