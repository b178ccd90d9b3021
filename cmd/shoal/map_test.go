package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/suggest"
)

func TestMapCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	var sheet bytes.Buffer
	if err := png.Encode(&sheet, image.NewGray(image.Rect(0, 0, 8, 4))); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"sheet.png": sheet.String(),
		"a.world":   `{"maps": [{"fileName": "내 지도.TMX", "x": -8}, {"fileName": "내 지도.TMX", "y": 4}]}`,
		"a.ldtk":    `{"jsonVersion": "1.5.3", "levels": [{"identifier": "A", "pxWid": 9, "pxHei": 5}, {"identifier": "B", "pxWid": 8, "pxHei": 6, "__bgColor": "#102030"}]}`,
		"grid.csv":  "0;1;0\n1;-1;1\n",
		"내 지도.TMX": `<map width="2" height="1" tilewidth="4" tileheight="4"><tileset firstgid="1" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>
			<group name="Left, top"><layer><data encoding="csv">1,0</data></layer></group><objectgroup><object x="4" width="4" height="4"/></objectgroup></map>`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// The result is the size, whether two pixels are painted, and what was said.
	for args, want := range map[string]string{
		"내 지도.TMX":                                      "(8,4) true false ",
		"내 지도.TMX|--shapes":                             "(8,4) true true ",
		"내 지도.TMX|--hide-layer|left, top":               "(8,4) false false ",
		"내 지도.TMX|--hide-layer|Left top":                `(8,4) true false warning: 내 지도.TMX: there is no layer "Left top" to hide (did you mean "Left, top"?)`,
		"grid.csv|--tileset|sheet.png|--tile-size|4":    "(12,8) true true ",
		"grid.csv|--tileset|sheet.png|--tile-size|4x2":  "(12,4) true false ",
		"grid.csv|--tileset|sheet.png|--tile-size|four": `invalid argument "four" for "--tile-size" flag: want a size such as 16 or 16x24`,
		"grid.csv":             "grid.csv: a grid of tile numbers needs --tileset, and for an image --tile-size",
		"a.world":              "(16,8) true false ",
		"a.world|--level|cave": `a.world: there is no map "cave"` + suggest.Hint("cave", []string{"내 지도", "내 지도"}),
		"a.ldtk":               "(9,5) false false ",
		"a.ldtk|--level|B":     "(8,6) true true ",
		"grid.csv|--level|B":   "grid.csv: --level is for an LDtk project or a Tiled world",
		"none.tmx":             "none.tmx: file not found",
	} {
		var said strings.Builder
		cmd := mapCommand()
		cmd.SetArgs(append(strings.Split(args, "|"), "--out", "out.png"))
		cmd.SetOut(&said)
		cmd.SetErr(&said)
		got := fmt.Sprint(cmd.Execute())
		if got == "<nil>" {
			img, err := asset.ReadImage(asset.Dir("."), "out.png")
			if err != nil {
				t.Fatal(err)
			}
			painted := func(x, y int) bool { return color.AlphaModel.Convert(img.At(x, y)) != color.Alpha{} }
			got = fmt.Sprint(img.Bounds().Size(), painted(1, 2), painted(7, 2)) + " " + strings.TrimSpace(said.String())
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", args, got, want)
		}
	}
}
