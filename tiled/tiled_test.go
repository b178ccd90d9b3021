package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/bmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

var magenta = color.NRGBA{R: 255, B: 255, A: 255}

// picture is white, but for a magenta pixel in its corner.
func picture(w, h int) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, w, h), color.Palette{color.White, magenta})
	img.Pix[0] = 1
	return img
}

func pngOf(w, h int) string {
	var b bytes.Buffer
	_ = png.Encode(&b, picture(w, h))
	return b.String()
}

const sheet = `<tileset firstgid="1" name="a" tilewidth="8" tileheight="8"><image source="a.png"/></tileset>`

// files holds a.png, of 4 x 2 tiles, and the given pairs of name and contents.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{"a.png": {Data: []byte(pngOf(32, 16))}}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// tmx is a map of 3 x 2 cells whose body begins on line 2.
func tmx(body string) string {
	return `<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">` + "\n" + body + "\n</map>\n"
}

func tmj(body string) string {
	return `{"width":3,"height":2,"tilewidth":8,"tileheight":8,"tilesets":[{"firstgid":1,"name":"a","tilewidth":8,"tileheight":8,"image":"a.png"}],` + "\n" + body + "\n}\n"
}

// load reads the first of the files.
func load(t testing.TB, pairs ...string) *tiled.Map {
	t.Helper()
	m, err := tiled.Read(files(pairs...), pairs[0])
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func cellsOf(m *tiled.Map, layer int) (cells []tiled.GID) {
	for y := m.Area.Min.Y; y < m.Area.Max.Y; y++ {
		for x := m.Area.Min.X; x < m.Area.Max.X; x++ {
			cells = append(cells, m.Layers[layer].Cells.At(x, y))
		}
	}
	return cells
}

func pack(compression string, cells []tiled.GID) string {
	var b bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&b)
	case "gzip":
		w = gzip.NewWriter(&b)
	case "zstd":
		w, _ = zstd.NewWriter(&b)
	default:
		_ = binary.Write(&b, binary.LittleEndian, cells)
		return base64.StdEncoding.EncodeToString(b.Bytes())
	}
	raw := make([]byte, 0, 4*len(cells))
	for _, c := range cells {
		raw = binary.LittleEndian.AppendUint32(raw, uint32(c))
	}
	_, _ = w.Write(raw)
	w.Close()
	return base64.StdEncoding.EncodeToString(b.Bytes())
}

var six = []tiled.GID{1, 0, 3 | tiled.FlipX, 8, 5 | tiled.FlipY | tiled.FlipDiagonal | tiled.Turn120, 0}

const sixAsText = "1,0,2147483651,\n8,1879048197,0"

// encodings returns the same map in every form.
func encodings() map[string]string {
	layer := func(data string) string { return tmx(sheet + `<layer name="l">` + data + `</layer>`) }
	forms := map[string]string{
		"csv":  layer(`<data encoding="csv">` + sixAsText + `</data>`),
		"xml":  layer(`<data><tile gid="1"/><tile/><tile gid="2147483651"/> <tile gid="8"/><tile gid="1879048197"/><tile/></data>`),
		"json": tmj(`"layers":[{"type":"tilelayer","data":[` + sixAsText + `]}]`),
	}
	for _, c := range []string{"", "zlib", "gzip", "zstd"} {
		forms["xml base64 "+c] = layer(fmt.Sprintf("<data encoding=\"base64\" compression=%q>\n  %s\n </data>", c, pack(c, six)))
		forms["json base64 "+c] = tmj(fmt.Sprintf(`"layers":[{"type":"tilelayer","data":%q,"encoding":"base64","compression":%q}]`, pack(c, six), c))
	}
	return forms
}

func TestEveryEncodingAndSpellingGivesTheSameCells(t *testing.T) {
	for form, text := range encodings() {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for name, text := range map[string]string{
			"clean.tmx": text, "내 지도.TMX": "\xef\xbb\xbf" + text, "crlf.Json": strings.ReplaceAll(text, "\n", "\r\n"), "wide": utf16,
		} {
			equal(t, form+" "+name, cellsOf(load(t, name, text), 0), six)
		}
	}
}

func TestAnInfiniteMapPlacesChunksAtNegativeCoordinates(t *testing.T) {
	for _, text := range []string{
		`<map infinite="1" width="3" height="2" tilewidth="8" tileheight="8">` + sheet + `<layer><data encoding="csv">
		<chunk x="-17" y="-1" width="2" height="2">1,2,3,4</chunk><chunk x="900000" y="5" width="1" height="1">5</chunk></data></layer></map>`,
		tmj(`"infinite":true,"layers":[{"type":"tilelayer","startx":-17,"chunks":[{"x":-17,"y":-1,"width":2,"height":2,"data":[1,2,3,4]},
		{"x":900000,"y":5,"width":1,"height":1,"data":[5]}]}]`),
	} {
		m := load(t, "m", text)
		c := &m.Layers[0].Cells
		equal(t, "cells", []tiled.GID{c.At(-17, -1), c.At(-16, -1), c.At(-17, 0), c.At(-16, 0), c.At(900000, 5), c.At(0, 0)}, []tiled.GID{1, 2, 3, 4, 5, 0})
		equal(t, "chunks", (*chunked.Grid[tiled.GID])(c).Chunks(), []image.Point{{-2, -1}, {-1, -1}, {-2, 0}, {-1, 0}, {56250, 0}})
		equal(t, "area", m.Area, image.Rect(-32, -16, 900016, 16))
	}
}

func TestEachPathIsRelativeToTheFileThatNamesItWithEitherSlash(t *testing.T) {
	m := load(t, "maps/a.tmx", tmx(`<tileset firstgid="1" source="../sets/a.tsx"/><tileset firstgid="9" source="..\sets\내 것\b.TSJ"/>`),
		"sets/a.tsx", `<tileset tilewidth="8" tileheight="8"><image source="..\art\a.png"/>
		<properties><property name="f" type="file" value="..\sound\a.ogg"/></properties></tileset>`,
		"sets/내 것/b.tsj", `{"tilewidth":8,"tileheight":8,"image":"..\/..\\art/a.PNG"}`,
		"art/a.png", pngOf(16, 8))
	equal(t, "image", m.Tile(2).Image.Path, "art/a.png")
	equal(t, "second tileset", m.Tile(10).Src, image.Rect(8, 0, 16, 8))
	equal(t, "file property", m.Tilesets[0].Properties.String("f", ""), "sound/a.ogg")
}

func TestMarginAndSpacingGiveTheRightSourceRectangle(t *testing.T) {
	m := load(t, "m", tmx(`<tileset firstgid="1" name="s" tilewidth="6" tileheight="5" margin="2" spacing="3" tilecount="9"><image source="a.png"/></tileset>`))
	equal(t, "count", len(m.Tilesets[0].Tiles), 6)
	equal(t, "source", m.Tile(6|tiled.FlipX).Src, image.Rect(20, 10, 26, 15))
	equal(t, "warnings", fmt.Sprint(m.Warnings), `[m:2: tileset "s" declares 9 tiles, but its image holds 6]`)
}

func TestACollectionHasGapsPartsOfImagesAnimationsAndShapes(t *testing.T) {
	m := load(t, "m", tmx(`<tileset firstgid="3"><tile id="70" x="4" y="2" width="5" height="6"><image source="a.png"/></tile>
	<tile id="2"><image source="a.png"/><animation><frame tileid="70" duration="40"/></animation>
	<objectgroup><object x="1" y="2"><polygon points="0,0 4,0 4,-2.5"/></object></objectgroup></tile></tileset>`))
	equal(t, "part", m.Tile(73).Src, image.Rect(4, 2, 9, 8))
	equal(t, "gap", m.Tile(4), nil)
	equal(t, "frames", m.Tile(5).Frames, []tiled.Frame{{Tile: m.Tile(73), Duration: 40 * time.Millisecond}})
	equal(t, "points", m.Tile(5).Shapes[0].Points[2], geom.Vec2{X: 4, Y: -2.5})
	equal(t, "decoded once", m.Tile(5).Image == m.Tile(73).Image, true)
}

func TestAColourKeyIsClearedInEveryKindOfImage(t *testing.T) {
	var asBMP, asGIF bytes.Buffer
	_, _ = bmp.Encode(&asBMP, picture(8, 8)), gif.Encode(&asGIF, picture(8, 8), nil)
	for _, picture := range []string{`source="a.png">`, `source="b.bmp">`, `source="c.gif">`,
		`format="png"><data encoding="base64">` + base64.StdEncoding.EncodeToString([]byte(pngOf(8, 8))) + `</data>`} {
		m := load(t, "m", tmx(`<imagelayer><image trans="ff00ff" `+picture+`</image></imagelayer>`), "b.bmp", asBMP.String(), "c.gif", asGIF.String())
		pixels := m.Layers[0].Image.Pixels
		equal(t, picture, []color.Color{pixels.At(0, 0), pixels.At(1, 0)}, []color.Color{color.NRGBA{}, color.NRGBA{255, 255, 255, 255}})
	}
}

func TestChildrenInheritFromTheirGroups(t *testing.T) {
	m := load(t, "m", tmx(`<group offsetx="3" opacity="0.5" tintcolor="#80ff8000" parallaxx="0.5"><group offsety="4" visible="0">
	<objectgroup name="in" offsetx="1" opacity="0.5" tintcolor="#80ffff" parallaxx="0.5"/></group></group><objectgroup name="out"/>`))
	equal(t, "style", m.Layer("in").Style, tiled.Style{Opacity: 0.25, Tint: color.NRGBA{128, 128, 0, 128},
		Offset: geom.Vec2{X: 4, Y: 4}, Parallax: geom.Vec2{X: 0.25, Y: 1}, Blend: "normal"})
	equal(t, "parent", m.Layer("in").Parent.Parent, m.Layers[0])
	equal(t, "outside the group", m.Layer("out").Visible, true)
}

func TestTypeAndClassAreBothReadAndANewKindIsNamed(t *testing.T) {
	m := load(t, "m", tmx(`<objectgroup><object type="old"/><object class="new"><properties>
	<property name="speed" type="vector" value="1 2"/></properties></object></objectgroup>`))
	objects := m.Layers[0].Objects
	equal(t, "classes", objects[0].Class+" "+objects[1].Class, "old new")
	equal(t, "value", objects[1].Properties.String("speed", ""), "1 2")
	equal(t, "warnings", fmt.Sprint(m.Warnings), `[m:3: property "speed" has the unsupported kind "vector", and is kept as text]`)
}

func TestTypedProperties(t *testing.T) {
	for _, text := range []string{
		tmx(`<properties><property name="n" type="int" value="-3"/><property name="f" type="float" value="1.5"/>
		<property name="b" type="bool" value="true"/><property name="c" type="color" value="#01020304"/><property name="s">a
b</property><property name="k" type="class" propertytype="K"><properties><property name="data" type="list"><item type="int" value="7"/></property>
		<property name="x" type="float" value="0.5"/></properties></property></properties>`),
		tmj(`"layers":[],"properties":[{"name":"n","type":"int","value":-3},{"name":"f","type":"float","value":1.5},{"name":"b","type":"bool","value":true},
		{"name":"c","type":"color","value":"#01020304"},{"name":"s","value":"a\nb"},
		{"name":"k","type":"class","propertytype":"K","value":{"x":0.5,"data":[{"type":"int","value":7}]}}]`),
		tmj(`"layers":[],"properties":{"n":-3,"f":1.5,"b":true,"c":"#01020304","s":"a\nb","k":{"x":0.5,"data":[7]}},"propertytypes":{"c":"color"}`),
	} {
		p := load(t, "m", text).Properties
		equal(t, "values", fmt.Sprint(p.Int("n", 0), p.Float("f", 0), p.Bool("b", false), p.Color("c", magenta), p.String("s", ""), p.Int("s", 9), p.Int("none", 8)),
			"-3 1.5 true {2 3 4 1}a\nb9 8")
		k, _ := p.Get("k")
		equal(t, "members", k.Members, tiled.Properties{
			{Name: "data", Kind: "list", Members: tiled.Properties{{Kind: "int", Value: "7"}}}, {Name: "x", Kind: "float", Value: "0.5"}})
	}
}

func TestATemplatesTileIsRemappedAndOverridden(t *testing.T) {
	m := load(t, "m.tmx", tmx(sheet+`<tileset firstgid="20" source="b.tsx"/><objectgroup>
	<object id="4" template="t/crate.tx" x="5" width="30" rotation="90"><properties><property name="a" value="own"/></properties></object>
	<object template="t/other.tj"/></objectgroup>`),
		"t/crate.tx", `<template><tileset firstgid="1" source="../b.tsx"/><object name="crate" gid="2147483651" width="8" height="9">
		<properties><property name="a" value="template"/><property name="b" value="template"/></properties></object></template>`,
		"t/other.tj", `{"tileset":{"firstgid":5,"source":"../c.tsx"},"object":{"gid":6}}`,
		"b.tsx", `<tileset tilewidth="8" tileheight="8"><image source="a.png"/><tile id="2" type="box">
		<properties><property name="b" value="tile"/><property name="c" value="tile"/></properties></tile></tileset>`,
		"c.tsx", `<tileset tilewidth="16" tileheight="16"><image source="a.png"/></tileset>`)
	equal(t, "object", *m.Layers[0].Objects[0], tiled.Object{
		ID: 4, Name: "crate", Class: "box", Shape: tiled.TileObject, GID: 22 | tiled.FlipX, Visible: true, Opacity: 1, File: "m.tmx", Line: 3,
		Position: geom.Vec2{X: 5}, Size: geom.Vec2{X: 30, Y: 9}, Rotation: math.Pi / 2,
		Properties: tiled.Properties{{Name: "a", Kind: "string", Value: "own"}, {Name: "b", Kind: "string", Value: "template"}, {Name: "c", Kind: "string", Value: "tile"}},
	})
	other := m.Layers[0].Objects[1]
	equal(t, "a tileset that the map lacks", m.Tile(other.GID).Tileset.Path, "c.tsx")
	equal(t, "size from the tile", other.Size, geom.Vec2{X: 16, Y: 16})
}

func TestTheJSONOfOldTiledIsRead(t *testing.T) {
	m := load(t, "m", `{"width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[],"tilesets":[{"firstgid":1,"tilewidth":8,"tileheight":8,
	"image":"a.png","tiles":{"3":{"type":"rock"}},"tileproperties":{"3":{"solid":"true"}}}]}`)
	equal(t, "tile", fmt.Sprint(m.Tile(4).Class, m.Tile(4).Properties.Bool("solid", false)), "rocktrue")
}

func TestCellAtFindsThePointsInsideEachOutline(t *testing.T) {
	grids := []tiled.Grid{{Width: 7, Height: 5}, {Orientation: tiled.Isometric, Width: 33, Height: 16, OriginX: 99}}
	for i := range 4 {
		g := tiled.Grid{Orientation: tiled.Staggered, Width: 32, Height: 20, StaggerX: i&1 != 0, StaggerEven: i&2 != 0}
		grids = append(grids, g)
		g.Orientation, g.Side = tiled.Hexagonal, 8
		grids = append(grids, g)
	}
	for _, g := range grids {
		for i := range 49 {
			x, y := i%7-3, i/7-3
			for _, corner := range g.AppendOutline(nil, x, y) {
				if gotX, gotY := g.CellAt(corner.Lerp(g.Cell(x, y).Center(), 0.05)); gotX != x || gotY != y {
					t.Fatalf("%+v: a point of (%d, %d) is put in (%d, %d)", g, x, y, gotX, gotY)
				}
			}
		}
	}
}

func TestEverySpellingOfAGridGivesTheSameCells(t *testing.T) {
	want := []tiled.GID{1, 0, 3 | tiled.FlipX, 8, 2, 0}
	for _, text := range []string{
		"0,-1,-2147483646\n7,1,-1\n",
		"\xef\xbb\xbf0;-1;-2147483646;\r\n\r\n07;01;-1;;\r\n;;;\r\n",
		"sep=;\n\"0\";\"-1\";\"2147483650\"\n7.0; 1 ;-1",
		"# cave\n 0  -1 -2147483646\n 7   1 -1\n",
		"0\t-1\t-2147483646\t\r7\t1\t-1\r",
	} {
		fsys := files("g.csv", text, "a.tsx", sheet)
		for _, sheet := range []tiled.Sheet{{Path: "a.png", TileWidth: 8, TileHeight: 8}, {Path: "a.tsx"}} {
			m, err := tiled.ReadCSV(fsys, "g.CSV", sheet)
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			equal(t, text, cellsOf(m, 0), want)
			equal(t, "size", m.Grid.Bounds(m.Area).Max, geom.Vec2{X: 24, Y: 16})
		}
	}
	m, err := tiled.ReadCSV(files("g", "0,1,8"), "g", tiled.Sheet{Path: "a.tsx"})
	equal(t, "a missing tileset", fmt.Sprint(m, err), `<nil> g: tileset a.tsx: file not found`)
	m, _ = tiled.ReadCSV(files("g", "0,1,8"), "g", tiled.Sheet{Path: "a.png", TileWidth: 8, TileHeight: 8, First: 1})
	equal(t, "counted from 1", cellsOf(m, 0), []tiled.GID{0, 1, 8})
}
