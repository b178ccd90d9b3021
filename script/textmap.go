package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

// textMap is a level written as rows of characters or of numbers. Its first layer is "tiles".
type textMap struct {
	// Image is cut into tiles of Width by Height, which count from 1. It may be a Tiled tileset instead.
	Image                          string
	Width, Height, Margin, Spacing int
	Rows                           []string `lua:"string|string[]"`
	// Legend says what a character is. Spaces and dots are empty, unless it names them.
	Legend map[string]mapSymbol
	// Tiles are rows of tile numbers, in place of Rows. An empty cell is 0.
	Tiles tileRows
	// Layers are more layers, in front.
	Layers []mapLayer
	// Solid lists tiles that collide.
	Solid []tiled.GID
	// Terrains are kinds of ground whose tiles are chosen to fit their neighbours.
	Terrains map[string]mapTerrain
}

// mapSymbol is a tile or a terrain, an object of a class, or one on the other.
type mapSymbol struct {
	bind.InOrder
	Tile    int
	Solid   bool
	Class   string
	Terrain string
}

// mapLayer is a layer of a map, as rows of tile numbers.
type mapLayer struct {
	bind.ByName
	Name  string
	Tiles tileRows
}

// mapTerrain is 16 or 47 tiles of a plain sheet, or with only a mark a terrain of a Tiled tileset.
type mapTerrain struct {
	bind.ByName
	// The first of Count tiles that follow each other.
	First tiled.GID
	Count int
	// The tiles one by one, for a sheet in another order.
	Tiles []tiled.GID
	Solid bool
	// The number that stands for the terrain in rows of numbers, if not its first tile.
	Mark tiled.GID
}

func (p *program) addTextMap(name string, level textMap) error {
	grid, err := p.gridOf(level)
	if err != nil {
		return err
	}
	m, err := tilemap.FromGrid(p.files.store.FS(), name, grid)
	if err != nil {
		return err
	}
	tilemap.Maps(p.files.store).Declare(name, m)
	return nil
}

func (p *program) gridOf(m textMap) (tilemap.Grid, error) {
	grid := tilemap.Grid{
		Sheet: tiled.Sheet{Path: p.fileOf(m.Image), TileWidth: m.Width, TileHeight: m.Height, Margin: m.Margin, Spacing: m.Spacing},
		Tiles: m.Tiles,
		Solid: m.Solid,
	}
	text := strings.TrimRight(strings.Join(m.Rows, "\n"), "\n\t ")
	switch {
	case m.Image == "" || m.Tiles == nil && (text == "" || m.Width < 1 || m.Height < 1):
		return grid, errors.New("a map needs rows, an image, and the width and height of a tile")
	case m.Tiles != nil && text != "":
		return grid, errors.New("a map has rows or tiles, not both")
	}
	for _, l := range m.Layers {
		grid.Layers = append(grid.Layers, tilemap.GridLayer{Name: l.Name, Tiles: l.Tiles})
	}
	for _, name := range slices.Sorted(maps.Keys(m.Terrains)) {
		t := m.Terrains[name]
		grid.Terrains = append(grid.Terrains, tilemap.Terrain{Name: name, Mark: t.Mark, First: t.First, Count: t.Count, Tiles: t.Tiles, Solid: t.Solid})
	}
	if text == "" {
		return grid, nil
	}
	if err := m.checkLegend(); err != nil {
		return grid, err
	}
	err := m.readRows(&grid, text)
	return grid, err
}

// readRows gives a grid the tiles and objects of the text.
func (m textMap) readRows(grid *tilemap.Grid, text string) error {
	var rows [][]rune
	columns := 0
	for row := range strings.SplitSeq(text, "\n") {
		rows = append(rows, []rune(row))
		columns = max(columns, len(rows[len(rows)-1]))
	}
	tiles := m.legendTiles(grid)
	size := geom.XY(float32(m.Width), float32(m.Height))
	for y, row := range rows {
		numbers := make([]tiled.GID, columns)
		for x, c := range append(row, slices.Repeat([]rune{' '}, columns-len(row))...) {
			symbol, ok := m.Legend[string(c)]
			if !ok && c != ' ' && c != '.' {
				return fmt.Errorf("row %d has a %q, which is not in the legend", y+1, c)
			}
			numbers[x] = tiles[string(c)]
			if symbol.Solid && !slices.Contains(grid.Solid, numbers[x]) {
				grid.Solid = append(grid.Solid, numbers[x])
			}
			if symbol.Class != "" {
				at := geom.Vec2{X: float32(x), Y: float32(y)}.Mul(size)
				grid.Objects = append(grid.Objects, &tiled.Object{ID: len(grid.Objects) + 1, Class: symbol.Class, Position: at, Size: size, Visible: true, Opacity: 1})
			}
		}
		grid.Tiles = append(grid.Tiles, numbers)
	}
	return nil
}

// legendTiles returns the number that each character has in a grid. One that names a terrain
// gets a mark beyond any tile, which it adds to the grid.
func (m textMap) legendTiles(grid *tilemap.Grid) map[string]tiled.GID {
	const firstMark = 1 << 27
	tiles := map[string]tiled.GID{}
	for _, c := range slices.Sorted(maps.Keys(m.Legend)) {
		symbol := m.Legend[c]
		tiles[c] = tiled.GID(max(symbol.Tile, 0))
		if symbol.Terrain != "" {
			tiles[c] = firstMark + tiled.GID(len(grid.Terrains))
			grid.Terrains = append(grid.Terrains, tilemap.Terrain{Name: symbol.Terrain, Mark: tiles[c]})
		}
	}
	return tiles
}

// checkLegend sees that the characters of one tile agree, as it is tiles that are solid.
func (m textMap) checkLegend() error {
	first := map[int]string{}
	for _, c := range slices.Sorted(maps.Keys(m.Legend)) {
		symbol := m.Legend[c]
		switch other, seen := first[symbol.Tile]; {
		case utf8.RuneCountInString(c) != 1:
			return fmt.Errorf("%q is in the legend, but is not one character", c)
		case symbol.Terrain != "" && (symbol.Solid || symbol.Tile != 0):
			return fmt.Errorf("%q is a terrain, which says what its tiles are and whether they are solid", c)
		case symbol.Solid && symbol.Tile == 0:
			return fmt.Errorf("%q is solid, so it needs a tile", c)
		case seen && m.Legend[other].Solid != symbol.Solid:
			return fmt.Errorf("%q and %q are both tile %d, so both or neither must be solid", other, c, symbol.Tile)
		}
		first[symbol.Tile] = c
	}
	return nil
}
