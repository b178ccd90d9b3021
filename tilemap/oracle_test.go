package tilemap_test

import (
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func runTiled(t *testing.T, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(testtool.Need(t, program), args...)
	home := t.TempDir()
	cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+home, "XDG_RUNTIME_DIR="+home)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// agreement returns the share of pixels that are within 2%, among those that
// either picture has painted.
func agreement(a, b *image.RGBA) float64 {
	painted, wrong := 0, 0
	for i := 0; i < len(a.Pix); i += 4 {
		if a.Pix[i+3] == 0 && b.Pix[i+3] == 0 {
			continue
		}
		painted++
		for j := i; j < i+4; j++ {
			if d := int(a.Pix[j]) - int(b.Pix[j]); d > 5 || d < -5 {
				wrong++
				break
			}
		}
	}
	return 1 - float64(wrong)/float64(max(painted, 1))
}

// matchOracle holds a map, and its JSON twin if asked, to tmxrasterizer.
func matchOracle(t *testing.T, file string, twin bool) { matchOracleOf(t, file, file, twin) }

// matchOracleOf is matchOracle, but has Tiled draw another map that should look the same.
func matchOracleOf(t *testing.T, file, same string, twin bool) {
	m := must(tilemap.Read(asset.Dir("."), file))
	minShare, dir := 0.99, t.TempDir()
	args := []string{"--no-smoothing", same, filepath.Join(dir, "want.png")}
	if strings.Contains(string(must(os.ReadFile(file))), "template=") {
		// tmxrasterizer 1.8 reads no templates, so the editor writes them out for it.
		args[1] = filepath.Join(dir, "detached.tmx")
		runTiled(t, "tiled", "--export-map", "--detach-templates", "--embed-tilesets", "tmx", file, args[1])
	}
	var hide []string
	for _, l := range m.Source.Layers {
		if slices.ContainsFunc(l.Objects, func(o *tiled.Object) bool { return o.GID == 0 && o.Visible }) {
			hide, args = append(hide, l.Name), append(args, "--hide-layer", l.Name)
		} else if len(l.Objects) > 0 {
			minShare = 0.97
		}
	}
	runTiled(t, "tmxrasterizer", args...)
	decoded := must(asset.ReadImage(asset.Dir(dir), "want.png"))
	want := image.NewRGBA(decoded.Bounds())
	imagedraw.Draw(want, want.Rect, decoded, image.Point{}, imagedraw.Src)

	maps := []*tilemap.Map{m}
	if twin {
		runTiled(t, "tiled", "--export-map", "json", file, filepath.Join(dir, "twin.tmj"))
		maps = append(maps, must(tilemap.Read(asset.Dir(dir), "twin.tmj")))
	}
	for _, m := range maps {
		got := must(m.Picture(tilemap.DrawOptions{Hide: hide}))
		if got.Rect != want.Rect {
			t.Fatalf("%s: the size is %v, want %v", m.Source.Path, got.Rect.Size(), want.Rect.Size())
		}
		share := agreement(got, want)
		t.Logf("%.2f%% of pixels agree", 100*share)
		if share < minShare {
			t.Errorf("%s: fewer than %v%%", m.Source.Path, 100*minShare)
		}
	}
}

func TestSamplesLookAsTiledDrawsThem(t *testing.T) {
	maps := 0
	err := filepath.WalkDir(testtool.Samples(t), func(file string, _ fs.DirEntry, err error) error {
		// Tiled 1.8 cannot draw the last two.
		if name := filepath.Base(file); (strings.HasSuffix(name, ".tmx") || name == "title.json") && name != "forest.tmx" && name != "tiled_oblique.tmx" {
			maps++
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				matchOracle(t, file, true)
			})
		}
		return err
	})
	if err != nil || maps == 0 {
		t.Fatalf("found %d maps among the samples: %v", maps, err)
	}
}

// noise returns a picture in which no flip, turn or shift goes unseen. Its
// blocks of two by two pixels are clear, magenta or of a random colour.
func noise(w, h int) *image.NRGBA {
	img, random := image.NewNRGBA(image.Rect(0, 0, w, h)), geom.NewRand(uint64(w))
	for y := 0; y < h; y += 2 {
		for x := 0; x < w; x += 2 {
			bits := random.Uint64()
			c := color.NRGBA{R: uint8(bits), G: uint8(bits >> 8), B: uint8(bits >> 16), A: 255}
			if kind := bits >> 61; kind < 2 {
				c = color.NRGBA{R: 255, B: 255, A: uint8(kind) * 255}
			}
			imagedraw.Draw(img, image.Rect(x, y, x+2, y+2), image.NewUniform(c), image.Point{}, imagedraw.Src)
		}
	}
	return img
}

// randomCells returns CSV data of tiles 0 to 5, with any of the given flags.
func randomCells(seed uint64, n int, flags tiled.GID) string {
	random := geom.NewRand(seed)
	cells := make([]string, n)
	for i := range cells {
		cells[i] = "0"
		if gid := tiled.GID(random.IntN(6)); gid != 0 {
			cells[i] = fmt.Sprint(gid | tiled.GID(random.Uint64())&flags)
		}
	}
	return strings.Join(cells, ",")
}

const (
	flips = tiled.FlipX | tiled.FlipY | tiled.FlipDiagonal
	// tall has tiles larger than the grid, with an offset, a margin, spacing and a colour key.
	tall = `<tileset firstgid="1" name="tall" tilewidth="24" tileheight="36" margin="1" spacing="2"><tileoffset x="-3" y="5"/>
		<image source="noise.png" trans="ff00ff"/></tileset>`
	collection = `<tileset firstgid="1" name="c" tilewidth="90" tileheight="80"><tile id="0"><image source="small.png"/></tile>
		<tile id="1"><image source="noise.png"/></tile><tile id="2"><image source="small.png"/><animation><frame tileid="1" duration="50"/>
		<frame tileid="0" duration="50"/></animation></tile><tile id="3"><image source="small.png"/></tile><tile id="4"><image source="small.png"/></tile></tileset>`
)

func layerOf(attrs string, flags tiled.GID) string {
	return `<layer width="7" height="6" ` + attrs + `><data encoding="csv">` + randomCells(uint64(len(attrs)), 42, flags) + `</data></layer>`
}

func mapOf(attrs, body string) string {
	if !strings.Contains(attrs, "tilewidth") {
		attrs += ` tilewidth="20" tileheight="12"`
	}
	if !strings.Contains(attrs, "orientation") {
		attrs += ` orientation="orthogonal"`
	}
	return `<map version="1.8" width="7" height="6" ` + attrs + `>` + body + `</map>`
}

func objectsOf(attrs string) string {
	return `<objectgroup ` + attrs + `><object gid="1" x="30" y="60" width="48" height="72"/><object gid="2147483650" x="40" y="45"/>
	<object gid="1073741827" x="56" y="20" width="24" height="36" rotation="90"/><object gid="3221225476" x="10" y="20" width="48" height="36" rotation="-30"/>
	<object gid="536870917" x="70" y="50"/><object gid="5" x="50" y="50" visible="0"/></objectgroup>`
}

func ownMaps() map[string]string {
	chunks := `<layer width="7" height="6"><data encoding="csv"><chunk x="-32" y="-16" width="16" height="16">` + randomCells(1, 256, flips&^tiled.FlipDiagonal) +
		`</chunk><chunk x="-3" y="17" width="5" height="3">` + randomCells(2, 15, 0) + `</chunk></data></layer>`
	unflippedChunks := `<layer width="7" height="6"><data encoding="csv"><chunk x="-16" y="16" width="16" height="16">` + randomCells(1, 256, 0) + `</chunk></data></layer>`
	maps := map[string]string{
		"collection": mapOf("", collection+layerOf("", flips)),
		"groups": mapOf("", tall+layerOf("", 0)+`<group offsetx="-9" offsety="4" opacity="0.8" tintcolor="#ffc080"><group offsetx="3" offsety="30">`+
			layerOf(`opacity="0.5" tintcolor="#c080ff80"`, 0)+`</group></group><group visible="0" offsetx="12">`+layerOf("", flips)+`</group><group offsetx="70"/>`),
		"fractional offsets": mapOf("", tall+layerOf(`offsetx="-2.25" offsety="3.75"`, flips)+layerOf(`offsetx="4.5" offsety="-1.5" parallaxx="0.5"`, 0)),
		"images": mapOf("", `<imagelayer offsetx="5" offsety="7" repeatx="1"><image source="small.png"/></imagelayer>
			<imagelayer offsetx="-4" repeaty="1" opacity="0.5"><image source="small.png"/></imagelayer><imagelayer offsetx="60"><image source="noise.png" trans="ff00ff"/></imagelayer>`),
		"objects by index": mapOf("", tall+objectsOf(`draworder="index"`)),
		"empty":            mapOf(`infinite="1"`, `<layer width="7" height="6"><data encoding="csv"/></layer>`),
	}
	for _, order := range []string{"right-down", "right-up", "left-down", "left-up"} {
		maps[order] = mapOf(`renderorder="`+order+`"`, tall+layerOf("", flips|tiled.Turn120))
	}
	for _, anchor := range []string{"topleft", "center", "right", "bottom"} {
		maps["objects at "+anchor] = mapOf("", strings.Replace(tall, "name=", `objectalignment="`+anchor+`" name=`, 1)+objectsOf(""))
	}
	grids := map[string]string{"orthogonal": "", "isometric": `orientation="isometric"`}
	for _, kind := range []string{"staggered", "hexagonal"} {
		for _, axis := range []string{"x", "y"} {
			for _, index := range []string{"odd", "even"} {
				grids[kind+" "+axis+" "+index] = fmt.Sprintf(`orientation=%q staggeraxis=%q staggerindex=%q hexsidelength="6"`, kind, axis, index)
			}
		}
	}
	maps["hexagonal odd side"] = mapOf(`orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="5"`, tall+layerOf("", flips))
	for name, grid := range grids {
		maps[name] = mapOf(grid, tall+layerOf("", flips|tiled.Turn120))
		maps[name+" infinite"] = mapOf(grid+` infinite="1"`, tall+chunks)
		maps[name+" odd size"] = mapOf(grid+` tilewidth="21" tileheight="13"`, tall+layerOf("", flips))
		if !strings.Contains(name, "even") {
			maps[name+" objects"] = mapOf(grid, tall+objectsOf(""))
		}
	}
	// Where Tiled puts the rows of these depends on the size of all that the layer uses.
	maps["isometric odd size"] = mapOf(`orientation="isometric" tilewidth="21" tileheight="12"`, tall+layerOf("", flips))
	unshrunk := strings.Replace(collection, `frame tileid="1"`, `frame tileid="3"`, 1) // which texels a shrunk tile shows depends on half a pixel
	for _, size := range []string{`"21" tileheight="13"`, `"22" tileheight="13"`, `"17" tileheight="10"`, `"35" tileheight="19"`} {
		for name, body := range map[string]string{
			"tall": tall + layerOf("", 0), "collection": unshrunk + layerOf("", 0), "infinite": tall + unflippedChunks,
			"small": `<tileset firstgid="1" name="s" tilewidth="16" tileheight="10"><image source="noise.png"/></tileset>` + layerOf("", 0),
		} {
			attrs := fmt.Sprintf(`orientation="isometric" tilewidth=%s infinite="%d"`, size, strings.Count(name, "infinite"))
			maps["isometric "+size[1:3]+" "+name] = mapOf(attrs, body)
		}
	}
	return maps
}

func TestOurOwnMapsLookAsTiledDrawsThem(t *testing.T) {
	dir := t.TempDir()
	for name, img := range map[string]image.Image{"noise.png": noise(90, 80), "small.png": noise(18, 16)} {
		if err := os.WriteFile(filepath.Join(dir, name), encode(img), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range ownMaps() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(dir, name+".tmx")
			if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			matchOracle(t, file, !strings.Contains(name, " ") || name == "isometric infinite")
		})
	}
}

// On an exact half pixel Tiled loses or repeats an edge of a flipped tile. So it is
// given tiles that were flipped beforehand.
func TestFlippedTilesOnHalfPixelsLookAsTiledDrawsThem(t *testing.T) {
	dir, picture := t.TempDir(), noise(18, 15)
	write := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	set := `<tileset firstgid="1" name="f" tilewidth="18" tileheight="18">`
	var flagged, plain []string
	for i := range 42 {
		flags := tiled.GID(i%8) * tiled.FlipDiagonal
		flagged, plain = append(flagged, fmt.Sprint(1|flags)), append(plain, fmt.Sprint(1+i%8))
		if i < 8 {
			write(fmt.Sprint(i, ".png"), encode(flipped(picture, flags)))
			set += fmt.Sprintf(`<tile id="%d"><image source="%[1]d.png"/></tile>`, i)
		}
	}
	for name, c := range map[string]struct{ grid, layer string }{
		"offset":    {"", `offsetx="4.5" offsety="-1.5"`},
		"isometric": {`orientation="isometric" tilewidth="21" tileheight="13"`, ""},
	} {
		file := func(kind string, cells []string) string {
			layer := `</tileset><layer width="7" height="6" ` + c.layer + `><data encoding="csv">` + strings.Join(cells, ",") + `</data></layer>`
			return write(name+kind+".tmx", []byte(mapOf(c.grid, set+layer)))
		}
		matchOracleOf(t, file("-flagged", flagged), file("-plain", plain), false)
	}
}

func flipped(src *image.NRGBA, flags tiled.GID) *image.NRGBA {
	size := src.Rect.Max
	if flags&tiled.FlipDiagonal != 0 {
		size.X, size.Y = size.Y, size.X
	}
	dst := image.NewNRGBA(image.Rectangle{Max: size})
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		u, v := x, y
		if flags&tiled.FlipX != 0 {
			u = size.X - 1 - x
		}
		if flags&tiled.FlipY != 0 {
			v = size.Y - 1 - y
		}
		if flags&tiled.FlipDiagonal != 0 {
			u, v = v, u
		}
		dst.Set(x, y, src.At(u, v))
	}
	return dst
}

func encode(img image.Image) []byte {
	var b strings.Builder
	_ = png.Encode(&b, img)
	return []byte(b.String())
}
