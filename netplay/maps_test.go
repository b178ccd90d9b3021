package netplay

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func withMaps(a *app.App) error {
	var sheet bytes.Buffer
	if err := png.Encode(&sheet, image.NewRGBA(image.Rect(0, 0, 128, 128))); err != nil {
		return err
	}
	ecs.Provide(a.World(), asset.NewStore(fstest.MapFS{
		"t.png": {Data: sheet.Bytes()},
		"m.tmx": {Data: []byte(`<map width="3" height="1" tilewidth="8" tileheight="8">
			<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="t.png"/>
			<tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>
			<layer name="tiles"><data encoding="csv">1,1,0</data></layer></map>`)},
	}))
	return tilemap.Plugin(a)
}

var farAway = tilemap.SpawnOptions{At: geom.XY(1000, 1000)}

func makeMap(t *testing.T, n *node, seed uint64, side int) tilemap.Level {
	random := geom.NewRand(seed)
	grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "t.png", TileWidth: 8, TileHeight: 8}, Solid: []tiled.GID{1, 2, 3}}
	for range side {
		row := make([]tiled.GID, side)
		for x := range row {
			row[x] = tiled.GID(random.IntN(256))
		}
		grid.Tiles = append(grid.Tiles, row)
	}
	level, err := tilemap.Make(n.w, grid, farAway)
	must(t, err)
	return level
}

// mapsOf returns the tiles of a node's maps, and then the keys of their colliders.
func mapsOf(n *node) (all []uint64) {
	for m := range ecs.NodesOf[entityNode](n.w, ecs.With[tilemap.Instance]()).All() {
		level, _ := tilemap.ReadLevels(n.w).Get(m.Entity)
		size := level.Map.Source.Area.Size()
		for i := range size.X * size.Y {
			all = append(all, uint64(level.Tile("tiles", i%size.X, i/size.X)))
		}
	}
	tiles := len(all)
	for c := range ecs.NodesOf[struct{ Terrain *collision.Terrain }](n.w).All() {
		if key := c.Terrain.Mesh.Key(); key != collision.NewMesh(nil).Key() {
			all = append(all, key)
		}
	}
	slices.Sort(all[tiles:])
	return all
}

func (r *rig) mustShareMaps(ticks int) {
	r.t.Helper()
	r.run(ticks)
	for i, c := range r.clients {
		if !slices.Equal(mapsOf(c), mapsOf(r.server)) {
			r.t.Fatalf("client %d has other tiles or colliders than the server", i)
		}
	}
}

func TestADugTileStopsNothingOnAClient(t *testing.T) {
	for name, replicated := range map[string]bool{"each spawns the map": false, "the map is replicated": true} {
		t.Run(name, func(t *testing.T) {
			levels := map[*ecs.World]tilemap.Level{}
			r := newRig(t, Options{}, withMaps, func(a *app.App) (err error) {
				levels[a.World()], err = tilemap.Spawn(a.World(), "m.tmx", farAway)
				if replicated {
					ecs.StoreOf[Replicated](a.World()).Set(levels[a.World()].Entity, Replicated{})
				}
				return err
			})
			early := r.join(JoinOptions{})
			r.run(20)
			level := levels[r.server.w]
			must(t, level.SetTile("tiles", 0, 0, 0))
			r.mustShareMaps(10)
			r.join(JoinOptions{})
			r.mustShareMaps(20)
			must(t, level.SetTile("tiles", 0, 0, 1))
			must(t, level.SetTile("tiles", 2, 0, 7))
			r.mustShareMaps(10)
			if !replicated { // a client digs no hole of its own, and keeps its entity
				must(t, levels[early.w].SetTile("tiles", 1, 0, 0))
				r.mustShareMaps(10)
			}
			r.server.w.Despawn(level.Entity)
			r.mustShareMaps(30)
			r.join(JoinOptions{}) // whose set-up spawns the map that has gone
			r.mustShareMaps(40)
		})
	}
}

func TestAMadeMapReachesEveryClientAndAnEditCostsItsOwnBytes(t *testing.T) {
	r := newRig(t, Options{}, withMaps)
	early := r.join(JoinOptions{})
	own := makeMap(t, early, 9, 4) // by another seed
	level := makeMap(t, r.server, 1, 300)
	random := geom.NewRand(2)
	edit := func(count int) {
		for range count {
			must(t, level.SetTile("tiles", random.IntN(300), random.IntN(300), tiled.GID(random.IntN(6))))
		}
	}
	edit(5000)
	r.mustShareMaps(60)
	if !early.w.Alive(own.Entity) {
		t.Error("the client lost the entity of its own map")
	}
	r.join(JoinOptions{})
	r.mustShareMaps(60)

	cost := func(edits int) uint64 {
		before := early.Received
		edit(edits)
		r.mustShareMaps(12)
		return early.Received - before
	}
	if idle, busy := cost(0), cost(10); busy > idle+10*20 {
		t.Errorf("10 edits took %d bytes, and none %d", busy, idle)
	}

	early.conn.Close()
	edit(50)
	r.mustShareMaps(120)
	r.server.w.Despawn(level.Entity)
	makeMap(t, r.server, 3, 40)
	r.mustShareMaps(30)
}
