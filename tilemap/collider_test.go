package tilemap_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func (g game) collides(p geom.Vec2) bool {
	return len(collision.SpaceOf(g.w).AppendAt(nil, p, collision.Filter{})) > 0
}

func (g game) pieces() (n int) {
	for node := range ecs.NodesOf[struct{ Terrain *collision.Terrain }](g.w).All() {
		n += node.Terrain.Mesh.Len()
	}
	return n
}

// collidesWhereBlue holds the colliders on the screen to the picture: the blue of a tile is its shape.
func (g game) collidesWhereBlue(what string) {
	g.t.Helper()
	g.check(g.Step(1))
	screen, painted, differ := g.screen(), 0, 0
	for i := range 64 * 48 {
		x, y := i%64, i/64
		is := screen.RGBAAt(x, y) == blue
		if is {
			painted++
		}
		if g.collides(vec(float32(x)+0.5, float32(y)+0.5)) != is {
			differ++
		}
	}
	// The picture's slope is in steps. Any wrong flip would differ by two thirds or more.
	if painted < 20 || differ > painted/5 {
		g.t.Errorf("%s: %d pixels are blue, and the collider differs in %d", what, painted, differ)
	}
}

func TestFlipBitsFlipPictureAndColliderAlike(t *testing.T) {
	for flags := range tiled.GID(16) {
		gid := 4 | flags*tiled.Turn120 // an animated tile
		for _, rest := range []string{
			`<layer offsetx="9" offsety="9"><data encoding="csv">%d</data></layer>`,
			`<objectgroup><object gid="%d" x="8" y="40" width="24" height="24"/></objectgroup>`,
			`<objectgroup><object gid="%d" type="thorn" x="8" y="28" width="24" height="16" rotation="20"/></objectgroup>`,
		} {
			rest = fmt.Sprintf(rest, gid)
			g, _ := play(t, level(1, 1, "0", rest))
			g.collidesWhereBlue(rest)
		}
	}
}

func TestAResizedObjectFromATemplateOfTheSecondTilesetSharesOriginAndScale(t *testing.T) {
	for _, class := range []string{"", "thorn"} {
		g, _ := play(t, `<map width="8" height="6" tilewidth="8" tileheight="8">`+tall+`<tileset firstgid="7" source="b.tsx"/>
			<objectgroup offsety="2"><object template="t.tx" type="`+class+`" x="30" y="20" width="24" height="16"/></objectgroup></map>`,
			"t.tx", `<template><tileset firstgid="1" source="b.tsx"/><object gid="3" width="8" height="8"/></template>`,
			"b.tsx", strings.Replace(blocks, "name=", `objectalignment="center" name=`, 1))
		g.collidesWhereBlue(class)
		equal(t, "the top right corner", []bool{g.collides(vec(41.5, 14.5)), g.collides(vec(42.5, 14.5)), g.collides(vec(41.5, 13.5))}, []bool{true, false, false})
	}
}

func TestSolidTilesAreMerged(t *testing.T) {
	room := filled(60, "1") + strings.Repeat("1,"+filled(58, "2")+"1,", 38) + filled(60, "1")
	g, _ := play(t, level(60, 40, room, `<layer>`+solid+`<data encoding="csv">`+filled(60, "2")+filled(2340, "0")+`</data></layer>`))
	equal(t, "pieces of a room", g.pieces(), 4)
	g, _ = play(t, strings.Replace(level(60, 40, room, ""), "<map", `<map orientation="isometric"`, 1))
	equal(t, "pieces of an isometric room", g.pieces(), 4)
	g, _ = play(t, level(4, 2, filled(8, "5"), ""))
	equal(t, "one-way platforms, of which each row has a top", g.pieces(), 2)
}

func TestCollidersAgreeWithProbesAsTilesChange(t *testing.T) {
	objects := `<objectgroup offsety="3">` + solid + `<object x="-90" y="-50" width="70" height="30" rotation="10"><capsule/></object>
		<object><polygon points="0,0 90,0 30,30 0,90"/></object><object gid="3" x="50" y="-20" width="30" height="40"/></objectgroup>`
	for _, grid := range []string{"", `orientation="isometric"`, `orientation="staggered"`, `orientation="hexagonal" staggeraxis="x" hexsidelength="4"`} {
		g := newGame(t, "m", `<map infinite="1" tilewidth="8" tileheight="8" `+grid+`>`+blocks+`<layer name="tiles" offsetx="3"><data encoding="csv">
			<chunk x="-20" y="-20" width="40" height="40">`+strings.NewReplacer("5,", "0,").Replace(randomCells(1, 1599, 0)+",0")+`</chunk></data></layer>`+objects+`</map>`)
		lv, random := must(tilemap.Spawn(g.w, "m", tilemap.SpawnOptions{At: vec(7, 5)})), geom.NewRand(4)
		hits := 0
		for range 20 {
			for range 100 {
				gid := tiled.GID(random.IntN(5)) | tiled.GID(random.IntN(16))*tiled.Turn120
				g.check(lv.SetTile("tiles", random.IntN(50)-25, random.IntN(50)-25, gid))
			}
			g.check(g.Step(1))
			for range 300 {
				p := random.In(geom.RectAround(vec(0, 0), vec(300, 300)))
				if g.collides(p) != lv.SolidAt(p) {
					t.Fatalf("%s: at %v the collider says %v", grid, p, g.collides(p))
				}
				if lv.SolidAt(p) {
					hits++
				}
			}
		}
		if hits < 500 || hits > 5500 {
			t.Errorf("%s: %d of 6000 points are solid", grid, hits)
		}
	}
}

func TestASolidObjectKeepsItsShapeAsAnEntity(t *testing.T) {
	shapes := `<objectgroup>` + solid + `<object x="2" y="2" width="9" height="5"/><object x="20" width="30" height="12"><ellipse/></object>
		<object y="20"><polygon points="0,0 20,0 5,5 0,20"/></object><object x="30" y="20" width="20" height="5" rotation="45"/></objectgroup>`
	_, scenery := play(t, level(1, 1, "0", shapes))
	g, _ := play(t, level(1, 1, "0", strings.ReplaceAll(shapes, "<object ", `<object type="wall" `)))
	g.check(g.Step(1))
	for random, i := geom.NewRand(5), 0; i < 3000; i++ {
		if p := random.In(geom.Rect{Max: vec(60, 45)}); g.collides(p) != scenery.SolidAt(p) {
			t.Fatalf("at %v the entities say %v", p, g.collides(p))
		}
	}
}

type faller struct {
	At       motion.Position
	Velocity motion.Velocity
	Collider collision.Collider
	Body     collision.Body
}

func (g game) drop(at, velocity geom.Vec2) ecs.Entity {
	return ecs.BundleOf[faller](g.w).Spawn(faller{motion.Position(at), motion.Velocity(velocity), collision.Box(8, 8), collision.Body{Gravity: 600}})
}

func (g game) position(e ecs.Entity) geom.Vec2 {
	return geom.Vec2(*ecs.ReaderOf[motion.Position](g.w).Get(e))
}

func TestABodyRunsAcrossRegionsAndMeetsATileSetInTheSameTick(t *testing.T) {
	g, lv := play(t, level(200, 2, filled(200, "0")+filled(100, "1")+filled(100, "0"), ""))
	runner := g.drop(vec(480, 4), vec(60, 0))
	g.check(g.Step(60))
	if at := g.position(runner); at.Sub(vec(540, 4)).Len() > 0.1 {
		t.Errorf("the runner is at %v", at)
	}
	// This floor is in a region that has had no collider yet.
	g.Add(app.Tick, "build", func(s *app.Setup) func() {
		levels := tilemap.LevelsOf(s)
		return func() {
			level, _ := levels.Get(lv.Entity)
			s.Fail(level.SetTile("tiles", 190, 1, 1))
		}
	})
	bullet := g.drop(vec(190*8+4, 0), vec(0, 3000))
	g.check(g.Step(1))
	if at := g.position(bullet); geom.Abs(at.Y-4) > 0.1 {
		t.Errorf("the body is at %v", at)
	}
}

// digging is a game in which bodies fall through ground that keeps changing.
func digging(t *testing.T) game {
	g, lv := play(t, level(100, 20, filled(500, "0")+randomCells(6, 1500, flips), ""))
	for i := range 20 {
		g.drop(vec(float32(i*40), 4), vec(10, 0))
	}
	g.Add(app.Tick, "dig", func(s *app.Setup) func() {
		levels, random := tilemap.LevelsOf(s), ecs.RandOf(s)
		return func() {
			level, _ := levels.Get(lv.Entity)
			for range 5 {
				s.Fail(level.SetTile("tiles", random.IntN(100), 5+random.IntN(4), tiled.GID(random.IntN(4))))
			}
		}
	})
	g.check(g.Start())
	return g
}

func TestARestoredWorldGoesOnWithTheSameHashes(t *testing.T) {
	g := digging(t)
	g.check(g.Step(30))
	var snapshot ecs.Snapshot
	g.w.Snapshot(&snapshot)
	hashes := func(g game) (sums []uint64) {
		for range 40 {
			g.check(g.Step(1))
			sums = append(sums, g.w.Hash())
		}
		return sums
	}
	want := hashes(g)
	g.w.Restore(&snapshot)
	equal(t, "hashes after a restore", hashes(g), want)

	// Another world has read the map for itself, and is given no meshes, as after a load.
	other := digging(t)
	other.w.Restore(&snapshot)
	for n := range ecs.NodesOf[struct{ Terrain *collision.Terrain }](other.w).All() {
		n.Terrain.Mesh = nil
	}
	equal(t, "hashes in another world", hashes(other), want)
}

func TestAChangeIsHashedAndItsSnapshotIsSmall(t *testing.T) {
	g, lv := play(t, level(1000, 1000, filled(1000*1000, "1"), ""))
	hash := func(gid tiled.GID) uint64 {
		g.check(lv.SetTile("tiles", 700, 700, gid))
		return g.w.Hash()
	}
	if a, b := hash(2), hash(2|tiled.FlipX); a == b || hash(2) != a {
		t.Error("the hash does not follow the tile")
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	g.w.Snapshot(new(ecs.Snapshot))
	runtime.ReadMemStats(&after)
	if size := after.TotalAlloc - before.TotalAlloc; size > 100_000 {
		t.Errorf("a snapshot of a million tiles takes %d bytes", size)
	}
}

func TestCollidersFollowAMapThatIsReplaced(t *testing.T) {
	g, lv := play(t, level(3, 1, "1,0,0", ""))
	g.check(lv.SetTile("tiles", 2, 0, 1))
	tilemap.Maps(ecs.ResourceOf[asset.Store](g.w)).Put("m.tmx", must(tilemap.Read(filesOf("m", level(3, 1, "0,1,0", "")), "m")))
	g.check(g.Step(1))
	equal(t, "solid", []bool{g.collides(vec(4, 4)), g.collides(vec(12, 4)), g.collides(vec(20, 4))}, []bool{false, true, true})
}
