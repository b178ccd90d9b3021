package tilemap_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

var (
	red   = color.RGBA{R: 255, A: 255}
	green = color.RGBA{G: 255, A: 255}
	blue  = color.RGBA{B: 255, A: 255}
	black = color.RGBA{A: 255}
)

// blocks are tiles of 8 x 8 pixels. Tile 1 is red and solid; 2 is green; 3 is
// blue above its falling diagonal, which is also its shape, and else clear; 4
// shows 3 and 2 for 100 ms each, and has the shape of 3; 5 is a green one-way platform.
const (
	wedge  = `<objectgroup><object><polygon points="0,0 8,0 8,6"/></object></objectgroup>`
	blocks = `<tileset firstgid="1" name="blocks" tilewidth="8" tileheight="8"><image source="blocks.png"/>
	<tile id="0">` + solid + `</tile><tile id="2">` + wedge + `</tile>
	<tile id="3">` + wedge + `<animation><frame tileid="2" duration="100"/><frame tileid="1" duration="100"/></animation></tile>
	<tile id="4"><properties><property name="oneway" type="bool" value="true"/></properties></tile></tileset>`
	solid = `<properties><property name="solid" type="bool" value="true"/></properties>`
)

func blocksImage() image.Image {
	img := image.NewRGBA(image.Rect(0, 0, 40, 8))
	for i := range 40 * 8 {
		x, y := i%40, i/40
		if c := [...]color.RGBA{red, green, blue, black, green}[x/8]; c != blue || 8*(2*y+1) < 6*(2*(x%8)+1) {
			img.Set(x, y, c)
		}
	}
	return img
}

func filesOf(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{"blocks.png": {Data: encode(blocksImage())}, "noise.png": {Data: encode(noise(90, 80))}, "small.png": {Data: encode(noise(18, 16))}}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// level is a map of blocks with one tile layer, "tiles", and then the rest.
func level(width, height int, cells, rest string) string {
	return fmt.Sprintf(`<map width="%d" height="%d" tilewidth="8" tileheight="8">%s<layer name="tiles"><data encoding="csv">%s</data></layer>%s</map>`,
		width, height, blocks, cells, rest)
}

func filled(n int, tile string) string { return strings.Repeat(tile+",", n) }

// game is an app with a screen of 64 x 48 pixels.
type game struct {
	*app.App
	t *testing.T
	w *ecs.World
}

func newGame(t *testing.T, files ...string) game {
	a := app.New(app.Config{Seed: 1, Workers: 1})
	t.Cleanup(a.Close)
	ecs.Provide(a.World(), asset.NewStore(filesOf(files...)))
	g := game{a, t, a.World()}
	g.check(a.Use(motion.Plugin, render.Plugin(render.Display{Width: 64, Height: 48}), tilemap.Plugin))
	return g
}

func play(t *testing.T, text string, files ...string) (game, tilemap.Level) {
	g := newGame(t, append(files, "m.tmx", text)...)
	return g, must(tilemap.Spawn(g.w, "m.tmx", tilemap.SpawnOptions{}))
}

func (g game) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g game) look(c render.Camera) ecs.Entity {
	return ecs.BundleOf[struct{ Camera render.Camera }](g.w).Spawn(struct{ Camera render.Camera }{c})
}

func (g game) screen() *image.RGBA { return must(render.Screenshot(g.App)) }

func (g game) quads() (n int) {
	g.check(g.Draw())
	for batch := range render.CanvasOf(g.w).List().Batches() {
		n += len(batch.Quads)
	}
	return n
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func vec(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func TestTilesHaveNoSeamAtAFractionalZoomOrOffset(t *testing.T) {
	// Green lies between red and blue on the sheet, so bleeding shows as well as gaps.
	g, lv := play(t, level(80, 80, filled(6400, "2"), ""))
	camera, random := g.look(render.Camera{}), geom.NewRand(1)
	for i := range 60 {
		c := render.Camera{Center: random.In(geom.RectAround(vec(320, 320), vec(100, 100))), Zoom: random.Range(0.3, 5), Angle: float32(i%3) / 3}
		*ecs.StoreOf[render.Camera](g.w).Get(camera) = c
		ecs.StoreOf[tilemap.Instance](g.w).Get(lv.Entity).Filter = draw.Filter(i % 2)
		screen := g.screen()
		for p := range 64 * 48 {
			if got := screen.RGBAAt(p%64, p/64); got != green {
				t.Fatalf("%+v: pixel (%d, %d) is %v", c, p%64, p/64, got)
			}
		}
	}
}

func TestTilesLargerThanTheGridAreCulledByWhatTheyDraw(t *testing.T) {
	for name, text := range ownMaps() {
		m := must(tilemap.Read(filesOf("m", text), "m"))
		// Each small window is culled by itself, and must show what one large list does.
		whole := m.Bounds().Grow(64)
		var all, window draw.List
		all.Clip(whole.Grow(200).Move(vec(1000, 1000)))
		all.Transform(geom.Translation(vec(1000, 1000)))
		m.Draw(&all, tilemap.DrawOptions{})
		random := geom.NewRand(2)
		for range 40 {
			at := random.In(whole)
			at = vec(geom.Floor(at.X), geom.Floor(at.Y))
			paint := func(add func()) *image.RGBA {
				img := image.NewRGBA(image.Rect(0, 0, 9, 7))
				window.Reset()
				window.Clip(geom.Rect{Max: vec(9, 7)})
				window.Transform(geom.Translation(at.Scale(-1)))
				add()
				new(draw.Software).Render(img, &window)
				return img
			}
			got := paint(func() { m.Draw(&window, tilemap.DrawOptions{}) })
			want := paint(func() { window.Transform(geom.Translation(vec(-1000, -1000))); window.Append(&all) })
			if agreement(got, want) < 0.95 {
				t.Fatalf("%s: the window at %v differs", name, at)
			}
		}
	}
}

func TestAFrameCostsOnlyWhatShowsAndAllocatesNothing(t *testing.T) {
	g, lv := play(t, strings.Replace(level(500, 500, filled(250000, "4"), `<objectgroup><object gid="1" x="804" y="804"/><object gid="2" type="coin" x="808" y="808"/>
		<object gid="1" x="4" y="4"/><object gid="2" type="coin"/></objectgroup>`), "<map", `<map backgroundcolor="#102030"`, 1))
	g.look(render.Camera{Center: vec(800, 800)})
	g.check(lv.SetTile("tiles", 100, 100, 0))
	equal(t, "quads: the background, the cells and two objects", g.quads(), 1+(8*6-1)+2)
	frame := func() { g.check(g.Frame(time.Second / 60)) }
	for range 5 {
		frame()
	}
	equal(t, "allocations", testing.AllocsPerRun(20, frame), 0)
}

func TestParallaxIsMeasuredFromTheMapsOrigin(t *testing.T) {
	g := newGame(t, "m.tmx", `<map width="1" height="1" tilewidth="8" tileheight="8" parallaxoriginx="20" backgroundcolor="#0000ff">`+blocks+
		`<layer parallaxx="0.5" parallaxy="0"><data encoding="csv">1</data></layer></map>`)
	must(tilemap.Spawn(g.w, "m.tmx", tilemap.SpawnOptions{At: vec(100, 0)}))
	// The view's middle is 40 right of the origin, so the layer moves by 20, and its corner is 40 left of that middle.
	g.look(render.Camera{Center: vec(160, 900), Zoom: 0.5})
	screen := g.screen()
	equal(t, "pixels", []color.RGBA{screen.RGBAAt(11, 24), screen.RGBAAt(12, 23), screen.RGBAAt(12, 24), screen.RGBAAt(15, 27), screen.RGBAAt(16, 27)},
		[]color.RGBA{blue, blue, red, red, blue})
}

func TestAnimatedTilesFollowTheTick(t *testing.T) {
	g, _ := play(t, level(1, 1, "4", `<objectgroup><object gid="4" x="8" y="8"/><object gid="4" type="coin" x="16" y="8"/></objectgroup>`))
	for _, want := range []color.RGBA{blue, green, blue} {
		g.check(g.Step(1))
		screen := g.screen()
		equal(t, "pixels", []color.RGBA{screen.RGBAAt(7, 0), screen.RGBAAt(15, 0), screen.RGBAAt(23, 0)}, []color.RGBA{want, want, want})
		g.check(g.Step(5))
	}
}

func TestLayersTakeTheirPlaceAmongSprites(t *testing.T) {
	number := `<property name="layer" type="int" value="0"/>`
	for props, want := range map[string][2]color.RGBA{
		"": {blue, blue}, `<property name="layer" type="int" value="1"/>`: {red, red},
		number + `<property name="ysort" type="bool" value="true"/>`: {blue, red},
	} {
		g, _ := play(t, level(1, 2, "2,2", `<layer><properties>`+props+`</properties><data encoding="csv">1,1</data></layer>`))
		type hero struct {
			At     motion.Position
			Sprite render.Sprite
		}
		ecs.BundleOf[hero](g.w).Spawn(hero{motion.Position{X: 4, Y: 10}, render.Sprite{Src: geom.Rect{Max: vec(8, 12)}, Tint: 0x0000ffff, YSort: true}})
		screen := g.screen()
		equal(t, props, [2]color.RGBA{screen.RGBAAt(4, 6), screen.RGBAAt(4, 12)}, want)
	}
}

func TestObjectsBecomeEntitiesByClass(t *testing.T) {
	type Worth int
	g := newGame(t, "m.tmx", level(1, 1, "0", `<objectgroup offsetx="2">
	<object id="1" name="lever" type="switch" x="10" y="20" width="4" height="6"><properties><property name="opens" type="object" value="2"/></properties></object>
	<object id="2" class="coin" gid="2" x="8" y="16"/><object id="3" x="1" y="1" gid="1"/></objectgroup>`))
	ecs.DefinePrefab(g.w, "coin", struct{ Worth Worth }{5})
	var lever tilemap.Object
	classes := map[string]func(tilemap.Object) error{"switch": func(o tilemap.Object) error { lever = o; return nil }}
	lv := must(tilemap.Spawn(g.w, "m.tmx", tilemap.SpawnOptions{At: vec(0, 10), Classes: classes}))

	labels, positions := ecs.LabelsOf(g.w), ecs.StoreOf[motion.Position](g.w)
	coin := lever.Ref("opens")
	equal(t, "named", labels.AppendNamed(nil, "lever"), []ecs.Entity{lever.Entity})
	equal(t, "coins", labels.AppendMembers(nil, "coin"), []ecs.Entity{coin})
	equal(t, "bounds", lever.Bounds, geom.RectAt(vec(12, 30), vec(4, 6)))
	equal(t, "position", *positions.Get(coin), motion.Position{X: 14, Y: 22})
	equal(t, "prefab", *ecs.StoreOf[Worth](g.w).Get(coin), 5)
	equal(t, "the coin", g.screen().RGBAAt(14, 22), green)
	g.w.Despawn(coin)
	equal(t, "where the coin was", g.screen().RGBAAt(14, 22), black)
	g.w.Despawn(lv.Entity)
	equal(t, "entities left", g.w.Len(), 0)

	classes["switch"] = func(tilemap.Object) error { return errors.New("it opens nothing") }
	_, err := tilemap.Spawn(g.w, "m.tmx", tilemap.SpawnOptions{Classes: classes})
	equal(t, "error", fmt.Sprint(err), `m.tmx:5: switch "lever": it opens nothing`)
	equal(t, "entities left after an error", g.w.Len(), 0)
}

func TestAnObjectLooksTheSameAsAnEntityAndAsScenery(t *testing.T) {
	text := mapOf("", tall+objectsOf(`draworder="index" offsetx="-9" opacity="0.5"`))
	scenery, _ := play(t, text)
	entities, _ := play(t, strings.ReplaceAll(text, "<object ", `<object type="thing" `))
	if share := agreement(entities.screen(), scenery.screen()); share < 0.995 || entities.w.Len() < 7 {
		t.Errorf("%v of the pixels agree, with %d entities", share, entities.w.Len())
	}
}

func TestChangedTilesMatchAPlainModel(t *testing.T) {
	g, lv := play(t, `<map infinite="1" tilewidth="8" tileheight="8">`+blocks+`<layer name="tiles"><data encoding="csv"><chunk width="9" height="9">`+filled(81, "2")+`</chunk></data></layer></map>`)
	model, random := map[image.Point]tiled.GID{}, geom.NewRand(3)
	for i := range 81 {
		model[image.Pt(i%9, i/9)] = 2
	}
	camera := g.look(render.Camera{})
	for range 3000 {
		at, gid := image.Pt(random.IntN(24)-18, random.IntN(24)-18), tiled.GID(random.IntN(3))
		g.check(lv.SetTile("tiles", at.X, at.Y, gid))
		model[at] = gid
		at = image.Pt(random.IntN(30)-20, random.IntN(30)-20)
		if got := lv.Tile("tiles", at.X, at.Y); got != model[at] || lv.Solid(at.X, at.Y) != (got == 1) {
			t.Fatalf("%v holds %d, want %d", at, got, model[at])
		}
	}
	for at, gid := range model {
		ecs.StoreOf[render.Camera](g.w).Get(camera).Center = lv.Cell(at.X, at.Y).Center()
		equal(t, fmt.Sprint("the colour of ", at), g.screen().RGBAAt(32, 24), [...]color.RGBA{black, red, green}[gid])
	}
}

func TestABadChangeIsNamedAndChangesNothing(t *testing.T) {
	g, lv := play(t, level(2, 1, "1,2", ""))
	before := g.w.Hash()
	equal(t, "layer", fmt.Sprint(lv.SetTile("tile", 0, 0, 2)), `m.tmx: there is no tile layer "tile" (did you mean "tiles"?)`)
	equal(t, "cell", fmt.Sprint(lv.SetTile("tiles", 2, 0, 2)), `m.tmx: the cell (2, 0) is outside the map, which covers (0,0)-(2,1)`)
	equal(t, "tile", fmt.Sprint(lv.SetTile("tiles", 0, 0, 6)), `m.tmx: tile 6 is in no tileset`)
	equal(t, "hash", g.w.Hash(), before)
	_, err := tilemap.Spawn(g.w, "n.tmx", tilemap.SpawnOptions{})
	equal(t, "missing map", fmt.Sprint(err), `n.tmx: file not found (did you mean "m.tmx"?)`)
}

func TestAGridOfNumbersIsAMapToo(t *testing.T) {
	g := newGame(t)
	m := must(tilemap.ReadCSV(filesOf("g.csv", "0;1\n-1;1\n"), "g.csv", tiled.Sheet{Path: "blocks.png", TileWidth: 8, TileHeight: 8}, 1))
	tilemap.Maps(ecs.ResourceOf[asset.Store](g.w)).Put("grid", m)
	lv := must(tilemap.Spawn(g.w, "grid", tilemap.SpawnOptions{}))
	equal(t, "solid", []bool{lv.Solid(0, 0), lv.Solid(1, 0), lv.Solid(0, 1)}, []bool{false, true, false})
	equal(t, "pixel", g.screen().RGBAAt(3, 3), red)
}

func TestATileMayBePartOfAnImage(t *testing.T) {
	m := must(tilemap.Read(filesOf("m", `<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit">
	<tile id="7" x="6" y="0" width="4" height="2"><image source="blocks.png"/></tile></tileset><layer><data encoding="csv">0,8</data></layer></map>`), "m"))
	img := must(m.Picture(tilemap.DrawOptions{}))
	equal(t, "pixels", []color.RGBA{img.RGBAAt(8, 1), img.RGBAAt(8, 2), img.RGBAAt(11, 5), img.RGBAAt(12, 5), img.RGBAAt(15, 6)}, []color.RGBA{{}, red, red, green, {}})
}

func FuzzAnyMapThatLoadsCanBePlayed(f *testing.F) {
	for _, text := range ownMaps() {
		f.Add(text)
	}
	f.Add(level(2, 2, "1,3,5,4", `<objectgroup>`+solid+`<object width="5" height="9" rotation="20"><capsule/></object>
	<object><polygon points="0,0 9,0 3,3 0,9"/></object><object><polyline points="0,0 1,1"/></object><object type="a" gid="3"/></objectgroup>`))
	f.Fuzz(func(t *testing.T, text string) {
		g := newGame(t, "m", text)
		lv, err := tilemap.Spawn(g.w, "m", tilemap.SpawnOptions{})
		if err != nil {
			return
		}
		lv.SolidAt(vec(3, 3))
		g.check(g.Frame(time.Second / 30))
		var list draw.List
		list.Clip(geom.Rect{Max: vec(32, 32)})
		lv.Map.Draw(&list, tilemap.DrawOptions{Shapes: true})
		new(draw.Software).Render(image.NewRGBA(image.Rect(0, 0, 32, 32)), &list)
	})
}
