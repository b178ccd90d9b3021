package script

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// textMap is a level written as rows of characters. Its one layer is "tiles".
type textMap struct {
	// Image is cut into tiles of Width by Height, which count from 1.
	Image                          string
	Width, Height, Margin, Spacing int
	Rows                           []string `lua:"string|string[]"`
	// Legend says what a character is. Spaces and dots are empty, unless it names them.
	Legend map[string]mapSymbol
}

// mapSymbol is a tile, an object of a class, or one on the other.
type mapSymbol struct {
	bind.InOrder
	Tile  int
	Solid bool
	Class string
}

func (p *program) addTextMap(name string, level textMap) error {
	grid, objects, solid, err := level.read()
	if err != nil {
		return err
	}
	file := name
	sheet := tiled.Sheet{Path: p.fileOf(level.Image), TileWidth: level.Width, TileHeight: level.Height, Margin: level.Margin, Spacing: level.Spacing, First: 1}
	tiles, err := tilemap.ReadCSV(withFile{p.files.store.FS(), fstest.MapFS{file: {Data: grid}}}, file, sheet, solid...)
	if err != nil {
		return err
	}
	source := *tiles.Source
	source.Layers = append(slices.Clip(source.Layers), &tiled.Layer{
		ID: 2, Name: "objects", Kind: tiled.ObjectLayer, Style: source.Layers[0].Style, Objects: objects,
	})
	tilemap.Maps(p.files.store).Put(name, tilemap.NewMap(&source))
	return nil
}

// read returns the tiles as CSV, the objects, and the tiles that are solid.
func (m textMap) read() (grid []byte, objects []*tiled.Object, solid []int, err error) {
	var rows [][]rune
	columns := 0
	for row := range strings.SplitSeq(strings.TrimRight(strings.Join(m.Rows, "\n"), "\n\t "), "\n") {
		rows = append(rows, []rune(row))
		columns = max(columns, len(rows[len(rows)-1]))
	}
	if columns == 0 || m.Image == "" || m.Width < 1 || m.Height < 1 {
		return nil, nil, nil, errors.New("a map needs rows, an image, and the width and height of a tile")
	}
	if err := m.checkLegend(); err != nil {
		return nil, nil, nil, err
	}
	size := geom.XY(float32(m.Width), float32(m.Height))
	for y, row := range rows {
		for x, c := range append(row, slices.Repeat([]rune{' '}, columns-len(row))...) {
			symbol, ok := m.Legend[string(c)]
			if !ok && c != ' ' && c != '.' {
				return nil, nil, nil, fmt.Errorf("row %d has a %q, which is not in the legend", y+1, c)
			}
			grid = append(strconv.AppendInt(grid, int64(symbol.Tile), 10), ',')
			if symbol.Solid && !slices.Contains(solid, symbol.Tile) {
				solid = append(solid, symbol.Tile)
			}
			if symbol.Class != "" {
				at := geom.Vec2{X: float32(x), Y: float32(y)}.Mul(size)
				objects = append(objects, &tiled.Object{ID: len(objects) + 1, Class: symbol.Class, Position: at, Size: size, Visible: true, Opacity: 1})
			}
		}
		grid = append(grid, '\n')
	}
	return grid, objects, solid, nil
}

// checkLegend sees that the characters of one tile agree, as it is tiles that are solid.
func (m textMap) checkLegend() error {
	first := map[int]string{}
	for _, c := range slices.Sorted(maps.Keys(m.Legend)) {
		symbol := m.Legend[c]
		switch other, seen := first[symbol.Tile]; {
		case utf8.RuneCountInString(c) != 1:
			return fmt.Errorf("%q is in the legend, but is not one character", c)
		case symbol.Solid && symbol.Tile == 0:
			return fmt.Errorf("%q is solid, so it needs a tile", c)
		case seen && m.Legend[other].Solid != symbol.Solid:
			return fmt.Errorf("%q and %q are both tile %d, so both or neither must be solid", other, c, symbol.Tile)
		}
		first[symbol.Tile] = c
	}
	return nil
}

// withFile is a file system with some more files in front of it.
type withFile struct {
	fs.FS
	more fstest.MapFS
}

func (w withFile) Open(name string) (fs.File, error) {
	if w.more[name] != nil {
		return w.more.Open(name)
	}
	return w.FS.Open(name)
}
