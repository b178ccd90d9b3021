package tilemap_test

import (
	"bytes"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func savingGame(t *testing.T, files ...string) game {
	g := newGame(t, files...)
	g.check(g.Use(save.Plugin))
	g.check(g.Step(1))
	return g
}

func (g game) saves() *save.Saves  { return ecs.ResourceOf[save.Saves](g.w) }
func (g game) store() *asset.Store { return ecs.ResourceOf[asset.Store](g.w) }

func (g game) levelOf(e ecs.Entity) tilemap.Level {
	g.t.Helper()
	l, ok := tilemap.LevelsOf(g.w).Get(e)
	if !ok {
		g.t.Fatalf("%v is no map", e)
	}
	return l
}

func randomGrid(seed uint64, width, height int) tilemap.Grid {
	random := geom.NewRand(seed)
	grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "blocks.png", TileWidth: 8, TileHeight: 8}, Solid: []tiled.GID{1}}
	for range height {
		row := make([]tiled.GID, width)
		for x := range row {
			row[x] = tiled.GID(random.IntN(4))
		}
		grid.Tiles = append(grid.Tiles, row)
	}
	return grid
}

func TestAMapMadeInPlayIsSavedWithItsEditsAndItsPicture(t *testing.T) {
	const objects = `<group name="g" offsetx="3"><objectgroup><object gid="4" x="8" y="24" width="16" height="16" type="coin"/>
		<object x="30" y="8" width="9" height="9"><ellipse/>` + solid + `</object></objectgroup></group>`
	put := func(fsys fstest.MapFS) func(game) tilemap.Level {
		return func(g game) tilemap.Level {
			tilemap.Maps(g.store()).Put("floor", must(tilemap.Read(fsys, "m.tmx")))
			return must(tilemap.Spawn(g.w, "floor", tilemap.SpawnOptions{}))
		}
	}
	text := level(4, 2, "1,2,3,4,5,0,1,1", objects)
	foreign := filesOf("m.tmx", text)
	foreign["blocks.png"] = foreign["noise.png"] // the game has another image of that name
	for name, spawn := range map[string]func(game) tilemap.Level{
		"from a grid": func(g game) tilemap.Level {
			return must(tilemap.Make(g.w, randomGrid(1, 70, 9), tilemap.SpawnOptions{}))
		},
		"put":                           put(filesOf("m.tmx", text)),
		"put, with an image of its own": put(foreign),
	} {
		t.Run(name, func(t *testing.T) {
			a, b := savingGame(t), savingGame(t)
			l := spawn(a)
			a.look(render.Camera{Center: geom.XY(32, 24)})
			a.check(l.SetTile("tiles", 1, 1, 1))
			a.check(b.saves().Decode(must(a.saves().Encode())))
			for range 3 {
				a.check(a.Step(4))
				b.check(b.Step(4))
				if a.w.Hash() != b.w.Hash() || !bytes.Equal(a.screen().Pix, b.screen().Pix) {
					t.Fatal("the loaded game has another hash or picture")
				}
			}
			if !b.levelOf(l.Entity).Solid(1, 1) {
				t.Error("the edit is lost")
			}
		})
	}
}

func TestASavedMapWhoseSheetHasMovedIsRefusedUntilAnAliasMendsIt(t *testing.T) {
	a, b := savingGame(t, "old.png", string(filesOf()["blocks.png"].Data)), savingGame(t)
	grid := randomGrid(1, 9, 9)
	grid.Sheet.Path = "old.png"
	must(tilemap.Make(a.w, grid, tilemap.SpawnOptions{}))
	a.look(render.Camera{Center: geom.XY(32, 24)})
	data := must(a.saves().Encode())
	if err := b.saves().Decode(data); err == nil || !strings.Contains(err.Error(), `"old.png"`) {
		t.Fatalf("got %v", err)
	}
	b.store().Alias("old.png", "blocks.png")
	b.check(b.saves().Decode(data))
	a.check(a.Step(1))
	b.check(b.Step(1))
	if a.w.Hash() != b.w.Hash() || !bytes.Equal(a.screen().Pix, b.screen().Pix) {
		t.Error("the loaded game has another hash or picture")
	}
}

func TestALoadOrARewindBringsBackItsOwnFloor(t *testing.T) {
	g := savingGame(t)
	put := func(cells string) {
		tilemap.Maps(g.store()).Put("floor", must(tilemap.Read(filesOf("m.tmx", level(2, 1, cells, "")), "m.tmx")))
	}
	put("1,0")
	e := must(tilemap.Spawn(g.w, "floor", tilemap.SpawnOptions{})).Entity
	g.check(g.Step(1))
	first := must(g.saves().Encode())
	var snapshot ecs.Snapshot
	g.w.Snapshot(&snapshot)
	for _, back := range []func(){func() { g.check(g.saves().Decode(first)) }, func() { g.w.Restore(&snapshot) }} {
		put("0,1")
		g.check(g.Step(1))
		if g.levelOf(e).Solid(0, 0) {
			t.Fatal("the map did not follow Put")
		}
		back()
		g.check(g.Step(2))
		if l := g.levelOf(e); !l.Solid(0, 0) || l.Solid(1, 0) {
			t.Fatal("it came back with the other floor's walls")
		}
	}
}

func TestAnEncodedMapDecodesWholeOrIsRefused(t *testing.T) {
	fsys := filesOf("m.tmx", level(2, 2, "1,2,2147483652,0", `<imagelayer><image source="small.png" trans="ff00ff"/></imagelayer>`))
	source := must(tiled.Read(fsys, "m.tmx"))
	data := must(tiled.Encode(fsys, source))
	if got := must(tiled.Decode(fsys, data)); !reflect.DeepEqual(got, source) {
		t.Errorf("got %+v, want %+v", got, source)
	}
	for i := range data {
		damaged := slices.Clone(data)
		damaged[i] ^= 1 << (i % 8)
		if m, err := tiled.Decode(fsys, damaged); err == nil {
			tilemap.NewMap(m).SolidAt(geom.XY(4, 4))
		}
		if _, err := tiled.Decode(fsys, data[:i]); err == nil {
			t.Fatalf("the first %d of %d bytes were taken", i, len(data))
		}
	}
	delete(fsys, "blocks.png")
	if _, err := tiled.Decode(fsys, data); err == nil || !strings.Contains(err.Error(), "blocks.png") {
		t.Errorf("without its sheet: %v", err)
	}
}

func TestABadGridNamesItsFault(t *testing.T) {
	for want, change := range map[string]func(*tilemap.Grid){
		"the grid is 0 x 0":                           func(g *tilemap.Grid) { g.Tiles = nil },
		`cell (1, 0) of layer "tiles": tile 9 is not`: func(g *tilemap.Grid) { g.Tiles[0][1] = 9 },
		"the solid tile 6":                            func(g *tilemap.Grid) { g.Solid[0] = 6 },
		`two layers are called "tiles"`:               func(g *tilemap.Grid) { g.Layers = []tilemap.GridLayer{{Name: "tiles"}} },
		"16 or 47 tiles, not 3":                       func(g *tilemap.Grid) { g.Terrains = []tilemap.Terrain{{Name: "a", First: 1, Count: 3}} },
		`there is no terrain "a"`:                     func(g *tilemap.Grid) { g.Terrains = []tilemap.Terrain{{Name: "a", Mark: 1}} },
	} {
		grid := randomGrid(1, 2, 2)
		change(&grid)
		g := newGame(t)
		if _, err := tilemap.Make(g.w, grid, tilemap.SpawnOptions{}); err == nil || !strings.Contains(err.Error(), want) || g.w.Len() != 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// neighbourSum is the plain model of a sheet: the sum of the neighbours that a cell joins.
func neighbourSum(count int, has func(dx, dy int) bool) (sum int) {
	n, e, s, w := has(0, -1), has(1, 0), has(0, 1), has(-1, 0)
	joins := []bool{n, e, s, w}
	if count == 47 {
		joins = []bool{n, n && e && has(1, -1), e, e && s && has(1, 1), s, s && w && has(-1, 1), w, w && n && has(-1, -1)}
	}
	for i, joined := range joins {
		if joined {
			sum += 1 << i
		}
	}
	return sum
}

func TestPaintingOnAPlainSheetMatchesAModel(t *testing.T) {
	const side = 20
	sums := map[int][]int{
		16: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		47: {0, 1, 4, 5, 7, 16, 17, 20, 21, 23, 28, 29, 31, 64, 65, 68, 69, 71, 80, 81, 84, 85, 87, 92, 93, 95, 112, 113,
			116, 117, 119, 124, 125, 127, 193, 197, 199, 209, 213, 215, 221, 223, 241, 245, 247, 253, 255},
	}
	for count, order := range sums {
		random := geom.NewRand(3)
		grid := randomGrid(2, side, side)
		grid.Sheet.Path = "noise.png"
		grid.Terrains = []tilemap.Terrain{{Name: "wall", First: 10, Count: count, Solid: true, Mark: 2}}
		wall := map[image.Point]bool{}
		for i := range side * side {
			wall[image.Pt(i%side, i/side)] = grid.Tiles[i/side][i%side] == 2
		}
		l := must(tilemap.Make(newGame(t).w, grid, tilemap.SpawnOptions{}))
		for range 600 {
			for at, is := range wall {
				if is != (l.Terrain("tiles", at.X, at.Y) == "wall") {
					t.Fatalf("%d tiles: cell %v should be a wall: %t", count, at, is)
				}
				sum := neighbourSum(count, func(dx, dy int) bool {
					is, inside := wall[at.Add(image.Pt(dx, dy))]
					return is || !inside && count == 47
				})
				if got := l.Tile("tiles", at.X, at.Y); is && (int(got) != 10+slices.Index(order, sum) || !l.Solid(at.X, at.Y)) {
					t.Fatalf("%d tiles: cell %v, with the sum %d, has tile %d", count, at, sum, got)
				}
			}
			at := image.Pt(random.IntN(side), random.IntN(side))
			wall[at] = random.IntN(4) > 0
			if err := l.Paint("tiles", map[bool]string{true: "wall"}[wall[at]], at); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestPaintingATiledCornerSetMatchesAModel(t *testing.T) {
	// Tile n has sand at each corner whose bit is set in n, clockwise from the top right.
	var xml, json []string
	for n := range 16 {
		id := fmt.Sprintf("0,%d,0,%d,0,%d,0,%d", 1+n&1, 1+n>>1&1, 1+n>>2&1, 1+n>>3&1)
		xml = append(xml, fmt.Sprintf(`<wangtile tileid="%d" wangid="%s"/>`, n, id))
		json = append(json, fmt.Sprintf(`{"tileid":%d,"wangid":[%s]}`, n, id))
	}
	for _, tileset := range []string{
		`<tileset tilewidth="8" tileheight="8"><image source="noise.png"/><wangsets><wangset name="land" type="corner">
			<wangcolor name="grass"/><wangcolor name="sand"/>` + strings.Join(xml, "") + `</wangset></wangsets></tileset>`,
		`{"tilewidth":8,"tileheight":8,"image":"noise.png","wangsets":[{"name":"land","type":"corner",
			"colors":[{"name":"grass"},{"name":"sand"}],"wangtiles":[` + strings.Join(json, ",") + `]}]}`,
	} {
		const side = 8
		grid := tilemap.Grid{
			Sheet:    tiled.Sheet{Path: "land.tsx"},
			Tiles:    slices.Repeat([][]tiled.GID{slices.Repeat([]tiled.GID{99}, side)}, side),
			Terrains: []tilemap.Terrain{{Name: "grass", Mark: 99}},
		}
		l := must(tilemap.Make(newGame(t, "land.tsx", tileset).w, grid, tilemap.SpawnOptions{}))
		var sand [side + 1][side + 1]tiled.GID
		random := geom.NewRand(4)
		for range 200 {
			for i := range side * side {
				x, y := i%side, i/side
				want := 1 + sand[y][x+1] + 2*sand[y+1][x+1] + 4*sand[y+1][x] + 8*sand[y][x]
				if got := l.Tile("tiles", x, y); got != want {
					t.Fatalf("cell (%d, %d) has tile %d, want %d", x, y, got, want)
				}
			}
			x, y, terrain := random.IntN(side), random.IntN(side), random.IntN(2)
			for i := range 4 {
				sand[y+i/2][x+i%2] = tiled.GID(terrain)
			}
			if err := l.Paint("tiles", []string{"grass", "sand"}[terrain], image.Pt(x, y)); err != nil {
				t.Fatal(err)
			}
		}
	}
}
