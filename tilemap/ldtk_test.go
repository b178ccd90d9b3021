package tilemap_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	stddraw "image/draw"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// keep returns the project of testdata, with pairs of texts replaced, and a tileset of noise.
func keep(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range []string{"keep.ldtk", "keep/Cellar.ldtkl"} {
		text := string(must(os.ReadFile(filepath.Join("testdata", name))))
		files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(pairs...).Replace(text))}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	noise := image.NewNRGBA(image.Rect(0, 0, 32, 16))
	for i := range 32 * 16 {
		if rng.IntN(3) > 0 {
			noise.SetNRGBA(i%32, i/32, color.NRGBA{uint8(rng.Uint32()), uint8(rng.Uint32()), uint8(i), 255})
		}
	}
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, noise)
	files["tiles.png"] = &fstest.MapFile{Data: sheet.Bytes()}
	return files
}

// plainLevel is a level as LDtk's own guide to rendering reads it.
type plainLevel struct {
	Identifier     string
	PxWid, PxHei   int
	Color          string `json:"__bgColor"`
	LayerInstances []struct {
		Name                      string  `json:"__identifier"`
		Type                      string  `json:"__type"`
		Grid                      int     `json:"__gridSize"`
		Image                     string  `json:"__tilesetRelPath"`
		X                         int     `json:"__pxTotalOffsetX"`
		Y                         int     `json:"__pxTotalOffsetY"`
		Opacity                   float64 `json:"__opacity"`
		Visible                   bool
		AutoLayerTiles, GridTiles []struct {
			Px, Src [2]int
			F       int
			A       float64
		}
	}
}

// compareWithPlainRendering paints each tile in turn, and compares that with the level's picture.
func compareWithPlainRendering(t *testing.T, files fs.FS, project string, level plainLevel) {
	t.Helper()
	want := image.NewRGBA(image.Rect(0, 0, level.PxWid, level.PxHei))
	stddraw.Draw(want, want.Rect, image.NewUniform(tiled.Properties{{Value: level.Color}}.Color("", color.NRGBA{})), image.Point{}, stddraw.Src)
	hide := []string{"background image"}
	for i := len(level.LayerInstances) - 1; i >= 0; i-- {
		l := level.LayerInstances[i]
		if l.Image == "" || !l.Visible {
			hide = append(hide, l.Name)
			continue
		}
		sheet := must(asset.ReadImage(files, asset.Resolve(project, l.Image)))
		for _, tile := range append(l.AutoLayerTiles, l.GridTiles...) {
			picture := image.NewRGBA(image.Rect(0, 0, l.Grid, l.Grid))
			for p := range l.Grid * l.Grid {
				from := [2]int{p % l.Grid, p / l.Grid}
				for axis := range from {
					if tile.F>>axis&1 != 0 {
						from[axis] = l.Grid - 1 - from[axis]
					}
				}
				picture.Set(p%l.Grid, p/l.Grid, sheet.At(tile.Src[0]+from[0], tile.Src[1]+from[1]))
			}
			fade := image.NewUniform(color.Alpha16{uint16(0xffff * tile.A * l.Opacity)})
			stddraw.DrawMask(want, picture.Rect.Add(image.Pt(tile.Px[0]+l.X, tile.Px[1]+l.Y)), picture, image.Point{}, fade, image.Point{}, stddraw.Over)
		}
	}
	got := must(must(tilemap.Read(files, project+"#"+level.Identifier)).Picture(tilemap.DrawOptions{Hide: hide}))
	if got.Rect != want.Rect {
		t.Fatalf("%s is %v, want %v", level.Identifier, got.Rect, want.Rect)
	}
	for i := range got.Pix {
		if d := int(got.Pix[i]) - int(want.Pix[i]); d < -4 || d > 4 {
			t.Errorf("%s#%s differs at %d, %d", project, level.Identifier, i/4%level.PxWid, i/4/level.PxWid)
			return
		}
	}
}

func TestLDtkTilesKeepTheirOrderHoweverTheyAreStacked(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var tiles []string
		for range 120 {
			x, y, alpha := 8*rng.IntN(6)-8, 8*rng.IntN(3), 1.0
			switch rng.IntN(4 + 10*int(seed)) {
			case 0:
				x += rng.IntN(8)
			case 1:
				alpha = 0.5
			}
			tiles = append(tiles, fmt.Sprintf(`{"px": [%d, %d], "src": [%d, %d], "f": %d, "a": %v}`, x, y, 8*rng.IntN(4), 8*rng.IntN(2), rng.IntN(4), alpha))
		}
		text := fmt.Sprintf(`{"identifier": "Cellar", "pxWid": 35, "pxHei": 20, "__bgColor": "#405060", "layerInstances": [
			{"__identifier": "Decor", "__type": "AutoLayer", "layerDefUid": 4, "__gridSize": 8, "__tilesetDefUid": 1, "__tilesetRelPath": "tiles.png",
			 "visible": true, "__opacity": 1, "__pxTotalOffsetX": %d, "autoLayerTiles": [%s]},
			{"__identifier": "Ground", "__type": "IntGrid", "layerDefUid": 5, "__gridSize": %[3]d, "intGridCsv": [%[4]s0]}]}`,
			seed%3, strings.Join(tiles, ","), 4<<(seed%3), strings.Repeat("0,", []int{44, 14, 5}[seed%3]))
		files := keep()
		files["keep/Cellar.ldtkl"].Data = []byte(text)
		var level plainLevel
		if err := json.Unmarshal([]byte(text), &level); err != nil {
			t.Fatal(err)
		}
		compareWithPlainRendering(t, files, "keep.ldtk", level)
	}
}

func TestLDtkSamplesMatchAPlainRendering(t *testing.T) {
	folder := testtool.Samples(t, "ldtk")
	compared := 0
	for _, name := range must(filepath.Glob(filepath.Join(folder, "*.ldtk"))) {
		var project struct{ Levels []plainLevel }
		if err := json.Unmarshal(must(os.ReadFile(name)), &project); err != nil {
			t.Fatal(err)
		}
		for _, level := range project.Levels {
			if level.LayerInstances != nil {
				compared++
				compareWithPlainRendering(t, asset.Dir(folder), filepath.Base(name), level)
			}
		}
	}
	if compared < 3 {
		t.Errorf("only %d levels were compared", compared)
	}
}

func TestNamesSayWhichValuesOfAnIntGridCollide(t *testing.T) {
	for want, pairs := range map[string][]string{
		"#..#": nil,
		".#..": {`"water"`, `"Solid_ice"`},
		"##.#": {`"water"`, `"watermelon"`},
		"....": {`{"uid": 4, "identifier": "Decor"}`, `{"uid": 4, "identifier": "Collisions", "intGridValues": [{"value": 1}]}`},
	} {
		m := must(tilemap.Read(keep(pairs...), "keep.ldtk"))
		got := ""
		for x := 1; x < 5; x++ {
			got += map[bool]string{true: "#", false: "."}[m.Solid(x, 1)]
		}
		if got != want || !m.SolidAt(geom.XY(20, 4)) || m.SolidAt(geom.XY(4, 4)) {
			t.Errorf("%q gave %s, want %s; the tagged tile is solid: %t", pairs, got, want, m.SolidAt(geom.XY(20, 4)))
		}
	}
}

func TestAnIntGridWithoutRulesShowsItsColours(t *testing.T) {
	picture := must(must(tilemap.Read(keep(), "keep.LDTK#Cellar")).Picture(tilemap.DrawOptions{}))
	if a, b := picture.RGBAAt(7, 7), picture.RGBAAt(8, 0); a != (color.RGBA{R: 255, A: 255}) || b != (color.RGBA{B: 255, A: 255}) {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestAProjectOfSeveralWorlds(t *testing.T) {
	const level = `{"identifier": "%s", "pxWid": 8, "pxHei": 8, "worldX": %d, "worldDepth": %d}`
	files := fstest.MapFS{"p.ldtk": {Data: fmt.Appendf(nil, `{"jsonVersion": "1.5.3", "worlds": [{"identifier": "Up", "levels": [`+level+`,`+level+`]},
		{"identifier": "Down", "levels": [`+level+`]}]}`, "A", 0, 0, "B", 0, 1, "A", 40, 0)}}
	all := must(tilemap.ReadLayout(files, "p.ldtk"))
	down := must(tilemap.ReadLayout(files, "p.ldtk#Down")).Places
	if len(all.Places) != 3 || len(all.SideBySide()) != 1 || len(down) != 1 || down[0].Map != "p.ldtk#Down/A" || down[0].Bounds.Min.X != 40 {
		t.Errorf("got %v and %v", all, down)
	}
	if m := must(tilemap.Read(files, down[0].Map)); m.Source.Path != down[0].Map {
		t.Errorf("it read %s", m.Source.Path)
	}
}

func TestAWorldSpawnsWholeOrNotAtAll(t *testing.T) {
	files := keep()
	spawn := func() (levels []tilemap.Level, patrol []geom.Vec2, left int, err error) {
		a := app.New(app.Config{Workers: 1})
		t.Cleanup(a.Close)
		ecs.Provide(a.World(), asset.NewStore(files))
		if err := a.Use(tilemap.Plugin); err != nil {
			t.Fatal(err)
		}
		classes := map[string]func(tilemap.Object) error{"Guard": func(o tilemap.Object) error {
			patrol = o.PointsOf("path")
			return nil
		}}
		levels, err = tilemap.SpawnWorld(a.World(), "keep.ldtk", tilemap.SpawnOptions{At: geom.XY(0, 100), Classes: classes})
		for range ecs.NodesOf[struct{ Instance *tilemap.Instance }](a.World()).All() {
			left++
		}
		return levels, patrol, left, err
	}
	levels, patrol, _, err := spawn()
	if err != nil || len(levels) != 2 || !levels[1].SolidAt(geom.XY(40, 104)) || !slices.Equal(patrol, []geom.Vec2{{X: 12, Y: 104}, {X: 28, Y: 112}}) {
		t.Errorf("got %d levels, the patrol %v, and %v", len(levels), patrol, err)
	}
	delete(files, "keep/Cellar.ldtkl")
	if _, _, left, err := spawn(); err == nil || left != 0 {
		t.Errorf("%d maps are left after %v", left, err)
	}
}

func TestLDtkFaultsNameTheFileAndTheCause(t *testing.T) {
	for _, c := range [][4]string{
		{"", "", "#Celar", `keep.ldtk: there is no level "Celar" (did you mean "Cellar"?)`},
		{`"pxWid": 36`, `"pxWid": "wide"`, "", `keep.ldtk:18: "pxWid" must be a whole number, not string`},
		{`"pxWid": 36`, `"pxWid": 36000000`, "", `keep.ldtk: level "Hall": it is 36000000 x 16 px`},
		{"[1, 2]}\n  ]\n}", "[1,", "#Cellar", `keep/Cellar.ldtkl:4: the file ends early`},
		{"[1, 2]}", "[1]}", "#Cellar", `keep/Cellar.ldtkl: level "Cellar": layer "Ground": it has 1 values, but 2 x 1 needs 2`},
		{"keep/Cellar", "keep/Gone", "#Cellar", `keep.ldtk: level "Cellar": keep/Gone.ldtkl: file not found`},
		{"tiles.png", "tils.png", "", `keep.ldtk: level "Hall": layer "Ground": tileset "Stone": tils.png: file not found (did you mean`},
		{`"__value": 3`, `"__value": "3"`, "", `keep.ldtk: level "Hall": layer "Things": entity Guard at 12, 8: field "life" is of type Int`},
		{`"pxHei": 16, "tileGridSize": 8`, `"pxHei": 32000, "pxWid": 32000, "tileGridSize": 1`, "", `keep.ldtk: level "Hall": the tilesets and int grids together are past`},
		{"1.5.3", "0.6.0", "", "keep.ldtk: the project is from LDtk 0.6.0"},
	} {
		if _, err := tilemap.Read(keep(c[0], c[1]), "keep.ldtk"+c[2]); err == nil || !strings.HasPrefix(err.Error(), c[3]) {
			t.Errorf("got %v\nwant %s", err, c[3])
		}
	}
}

func TestTheLevelsOfAProjectShareAnImageUntilItChanges(t *testing.T) {
	files := keep()
	store := asset.NewStore(files)
	first := must(tilemap.Maps(store).Load("keep.ldtk")).Source.Tilesets[0].Image
	same := must(tilemap.Maps(store).Load("keep.ldtk#Hall")).Source.Tilesets[0].Image
	files["tiles.png"].Data = append(files["tiles.png"].Data, 0)
	changed := must(tilemap.Maps(store).Load("keep.ldtk#hall")).Source.Tilesets[0].Image
	if same != first || changed == first {
		t.Errorf("the images are %p, %p and %p", first, same, changed)
	}
}

func FuzzLDtk(f *testing.F) {
	files := keep()
	f.Add(files["keep.ldtk"].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := tilemap.Read(fstest.MapFS{"keep.ldtk": {Data: data}, "tiles.png": files["tiles.png"]}, "keep.ldtk")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "keep.ldtk") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		m.SolidAt(geom.XY(4, 12))
		if size := m.Bounds().Size(); size.X*size.Y < 1<<14 {
			must(m.Picture(tilemap.DrawOptions{Shapes: true}))
		}
	})
}
