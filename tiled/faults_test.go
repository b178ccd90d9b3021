package tiled_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

func TestAFaultIsNamedWithFileAndLine(t *testing.T) {
	csv := func(text string) string {
		return tmx(sheet + `<layer name="l">` + "\n" + `<data encoding="csv">` + text + `</data></layer>`)
	}
	for want, text := range map[string]string{
		`m:1: the file is empty`:                                      " \n",
		`m:1: the file is a PNG image, not a Tiled map`:               pngOf(1, 1),
		`m:1: the file is a tileset, not a map`:                       sheet,
		`m:1: the file is not a Tiled map`:                            `{"frames":[]}`,
		`m:1: map has no tilewidth`:                                   `<map width="1" height="1"/>`,
		`m:1: map width is -3, but must be at least 1`:                `<map width="-3" height="1"/>`,
		`m:1: orientation "oblique" is not supported`:                 `<map width="1" height="1" orientation="oblique"/>`,
		`m:2: bad XML: element <layer> closed by </group>`:            tmx(`<layer></group>`),
		`m:3: bad JSON: invalid character ']'`:                        tmj("\"layers\":[{\"data\":[1,\n]}]"),
		`m:2: layer "x" has the unsupported type "mesh"`:              tmj(`"layers":[{"name":"x","type":"mesh"}]`),
		`m:3: imagelayer opacity is "half", which is not a number`:    tmj("\"layers\":[{\"type\":\"imagelayer\",\n\"opacity\":\"half\"}]"),
		`m:2: tileset "rock.tsx": rock.tsx: file not found`:           tmx(`<tileset source="rock.tsx"/>`),
		`bad.tsx:2: image "art/b.png": art/b.png: file not found`:     tmx(`<tileset source="bad.tsx"/>`),
		`m:2: image "cut.png": `:                                      tmx(`<imagelayer><image source="cut.png"/></imagelayer>`),
		`m:3: layer "l" has 5 tiles, but 3 x 2 needs 6`:               csv("1,1,1,\n1,1"),
		`m:5: layer "l" has more than the 6 tiles that 3 x 2 needs`:   csv("1,1,1,\n1,1,1,\n1"),
		`m:4: layer "l" has "1x" where a tile number belongs`:         csv("1,1,1,\n1,1x,1"),
		`m:3: layer "l" has "4294967297" where a tile number belongs`: csv("4294967297"),
		`m:4: layer "l" has tile 9 at (2, 1), which is in no tileset`: csv("1,1,1,\n1,1,9"),
		`m:2: layer "" has bad base64 data`:                           tmx(`<layer><data encoding="base64">A*AA</data></layer>`),
		`m:2: layer "" has damaged zlib data`:                         tmx(sheet + `<layer><data encoding="base64" compression="zlib">` + pack("zlib", six)[:20] + `</data></layer>`),
		`m:2: compression "lz4" is not supported`:                     tmx(`<layer><data encoding="base64" compression="lz4"/></layer>`),
		`m:2: an object has tile 4, which is in no tileset`:           tmx(`<objectgroup><object gid="4"/></objectgroup>`),
		`m:2: object x is "NaN", which is not a number`:               tmx(`<objectgroup><object x="NaN"/></objectgroup>`),
		`m:2: property "n" is of kind int, but its value is "1.5"`:    tmx(`<properties><property name="n" type="int" value="1.5"/></properties>`),
		`b.tx:2: templates form a circle: a.tx -> b.tx -> a.tx`:       tmx(`<objectgroup><object template="a.tx"/></objectgroup>`),
		`m:2: elements are nested more than 200 deep`:                 tmx(strings.Repeat("<group>", 5000)),
	} {
		_, err := tiled.Read(files("m", text, "bad.tsx", "<tileset>\n<image source=\"art/b.png\"/></tileset>", "cut.png", pngOf(8, 8)[:60],
			"a.tx", `<template><object template="b.tx"/></template>`, "b.tx", "<template>\n<object template=\"a.tx\"/></template>"), "m")
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestAFaultInAGridIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"1,2\n\n1\n":   `g:3: this row has 1 tiles, but the first has 2`,
		"1,,2":         `g:1: column 2 has "" where a tile number belongs; an empty cell is -1`,
		"1;2\n1;2,5":   `g:2: column 2 has "2,5" where a tile number belongs; an empty cell is -1`,
		"#REF!,1\n1,1": `g:1: column 1 has "#REF!" where a tile number belongs; an empty cell is -1`,
		"1,8":          `g:1: column 2 has tile 8, which is not among the 8 of the tileset`,
		"\n,,\n# no\n": `g:1: the file has no tile numbers`,
	} {
		_, err := tiled.ReadCSV(files("g", text), "g", tiled.Sheet{Path: "a.png", TileWidth: 8, TileHeight: 8})
		equal(t, text, fmt.Sprint(err), want)
	}
}

func TestEveryTruncationIsAnErrorWithItsLine(t *testing.T) {
	for form, text := range encodings() {
		for n := 1; n < len(strings.TrimSpace(text)); n++ {
			_, err := tiled.Read(files("m", text[:n]), "m")
			fault, ok := errors.AsType[*asset.Error](err)
			if last := 1 + strings.Count(strings.TrimSpace(text[:n]), "\n"); !ok || fault.Line < last || !strings.Contains(err.Error(), "ends early") {
				t.Fatalf("%s cut at %d, on line %d: %v", form, n, last, err)
			}
		}
	}
}

// allocated loads a map, and returns the bytes that this took.
func allocated(text string) (uint64, error) {
	fsys := files("m", text)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := tiled.Read(fsys, "m")
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, err
}

func packedMap(side int, compression string, cells []tiled.GID) string {
	return fmt.Sprintf(`<map width="%d" height="%[1]d" tilewidth="8" tileheight="8">%s<layer><data encoding="base64" compression=%q>%s</data></layer></map>`,
		side, sheet, compression, pack(compression, cells))
}

func TestWhatIsTooLargeIsRefusedInLittleMemory(t *testing.T) {
	zeros := make([]tiled.GID, 8<<20)
	for _, c := range [][2]string{
		{"past the limit", packedMap(16385, "zlib", nil)},
		{"past the limit", packedMap(1<<31-1, "zlib", nil)},
		{"past the limit", tmx(`<layer><data><chunk width="100000" height="100000"/></data></layer>`)},
		{"has 0 tiles", packedMap(16384, "zlib", nil)},
		{"more than the 16 tiles", packedMap(4, "zlib", zeros)},
		{"more than the 16 tiles", packedMap(4, "gzip", zeros)},
		{"more than the 16 tiles", packedMap(4, "zstd", zeros)},
	} {
		if bytes, err := allocated(c[1]); !strings.Contains(fmt.Sprint(err), c[0]) || bytes > 12<<20 {
			t.Errorf("%.60s: %v, after %d bytes", c[1], err, bytes)
		}
	}
}

func TestMemoryFollowsTheTilesThatExist(t *testing.T) {
	cells := make([]tiled.GID, 4096*4096)
	cells[0], cells[len(cells)-1] = 1, 2
	if bytes, err := allocated(packedMap(4096, "zlib", cells)); err != nil || bytes > 2<<20 {
		t.Errorf("two tiles in 4096 x 4096: %v, after %d bytes", err, bytes)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range encodings() {
		f.Add(text)
	}
	f.Add(tmx(`<tileset source="m"/><group tintcolor="#123456"><objectgroup><object template="m"><text>a</text><polygon points="1,2"/></object></objectgroup></group>`))
	f.Add(tmx(`<tileset margin="1"><tile id="1" x="1"><image source="a.png" trans="ffffff"/><animation><frame tileid="1" duration="1"/></animation></tile></tileset>`))
	f.Add(tmj(`"infinite":true,"properties":[{"name":"a","value":{"b":[1]}}],"layers":[{"type":"tilelayer","chunks":[{"x":-1,"width":1,"height":1,"data":[1]}]}]`))
	f.Add("1;2;\n-1;3")
	fsys := files("m", "")
	f.Fuzz(func(t *testing.T, text string) {
		fsys["m"].Data = []byte(text)
		check := func(m *tiled.Map, err error) {
			if err != nil {
				if fault, ok := errors.AsType[*asset.Error](err); !ok || fault.Line < 1 {
					t.Fatalf("an error without its place: %v", err)
				}
				return
			}
			for _, l := range m.Layers {
				cells := (*chunked.Grid[tiled.GID])(&l.Cells)
				for _, at := range cells.Chunks() {
					for _, gid := range cells.Chunk(at) {
						if gid != 0 && m.Tile(gid) == nil {
							t.Fatalf("tile %d does not exist", gid)
						}
					}
				}
			}
		}
		check(tiled.Read(fsys, "m"))
		check(tiled.ReadCSV(fsys, "m", tiled.Sheet{Path: "a.png", TileWidth: 8, TileHeight: 8}))
	})
}
