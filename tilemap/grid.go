package tilemap

import (
	"fmt"
	"image"
	"io/fs"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

// Grid describes an orthogonal map by the numbers of its tiles. The sheet's tiles count
// from 1, row by row, and 0 is an empty cell.
type Grid struct {
	// Sheet is an image or a Tiled tileset. Its First is not used.
	Sheet tiled.Sheet
	// Tiles are the rows of the layer "tiles", from the top. The longest is the map's width.
	Tiles [][]tiled.GID
	// Layers are more layers, in front of that one.
	Layers []GridLayer
	// Solid are the tiles that collide, beside those that a tileset says do.
	Solid []tiled.GID
	// Terrains are fitted to their neighbours, as by [Level.Paint].
	Terrains []Terrain
	// Objects are those of a layer "objects", in front of all.
	Objects []*tiled.Object
}

// GridLayer is a layer of a [Grid].
type GridLayer struct {
	Name  string
	Tiles [][]tiled.GID
}

const (
	// gridName is the name of each map from [Make].
	gridName = "a map made in play"
	// maxGridCells is the most cells in all the layers of a [Grid]: 8,192 x 8,192.
	maxGridCells = 1 << 26
)

// Make is [Spawn] for a map that is described by a grid. The map is the world's state: it
// is saved, rewound and sent to clients. Only its sheet must be among the game's files.
func Make(w *ecs.World, grid Grid, options SpawnOptions) (Level, error) {
	store := storeOf(w)
	m, err := FromGrid(store.FS(), gridName, grid)
	if err != nil {
		return Level{}, err
	}
	in := Instance{source: store.ID(gridName)}
	if err := in.hold(store, m); err != nil {
		return Level{}, err
	}
	return spawnInstance(w, m, in, options)
}

// FromGrid returns the map of a grid, whose sheet it reads from fsys. Errors call it name.
func FromGrid(fsys fs.FS, name string, grid Grid) (*Map, error) {
	source, err := tiled.ReadSheet(fsys, name, grid.Sheet)
	if err != nil {
		return nil, err
	}
	b := gridBuilder{Grid: grid, source: source, set: source.Tilesets[0]}
	if err := b.build(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return NewMap(source), nil
}

// gridBuilder fills a map that has only a tileset and an empty layer.
type gridBuilder struct {
	Grid
	source *tiled.Map
	set    *tiled.Tileset
}

func (b *gridBuilder) build() error {
	layers := append([]GridLayer{{b.source.Layers[0].Name, b.Tiles}}, b.Layers...)
	if err := b.measure(layers); err != nil {
		return err
	}
	if err := b.makeSolid(b.Solid); err != nil {
		return err
	}
	for _, t := range b.Terrains {
		if err := b.addTerrain(t); err != nil {
			return fmt.Errorf("terrain %q: %w", t.Name, err)
		}
	}
	brushes := newBrushes(b.source)
	style := b.source.Layers[0].Style
	b.source.Layers = nil
	for i, from := range layers {
		if b.source.Layer(from.Name) != nil {
			return fmt.Errorf("two layers are called %q", from.Name)
		}
		l := &tiled.Layer{ID: i + 1, Name: from.Name, Style: style}
		b.source.Layers = append(b.source.Layers, l)
		if err := b.fill(l, from.Tiles, brushes); err != nil {
			return err
		}
	}
	if len(b.Objects) > 0 {
		b.source.Layers = append(b.source.Layers, &tiled.Layer{
			ID: len(layers) + 1, Name: "objects", Kind: tiled.ObjectLayer, Style: style, Objects: b.Objects,
		})
	}
	return nil
}

// measure sets the map's area to that of its longest row and column.
func (b *gridBuilder) measure(layers []GridLayer) error {
	var size image.Point
	for _, l := range layers {
		size.Y = max(size.Y, len(l.Tiles))
		for _, row := range l.Tiles {
			size.X = max(size.X, len(row))
		}
	}
	if size.X == 0 || max(size.X, size.Y) > chunked.MaxCoordinate || int64(size.X)*int64(size.Y) > int64(maxGridCells/len(layers)) {
		return fmt.Errorf("the grid is %d x %d, but needs from 1 to %d cells in all its layers", size.X, size.Y, maxGridCells)
	}
	b.source.Area.Max = size
	return nil
}

func (b *gridBuilder) noTile(gid tiled.GID) error {
	return fmt.Errorf("tile %d is not among the %d of %s", gid.Plain(), len(b.set.Tiles), b.Sheet.Path)
}

func (b *gridBuilder) makeSolid(tiles []tiled.GID) error {
	for _, gid := range tiles {
		t := b.source.Tile(gid)
		if t == nil {
			return fmt.Errorf("the solid %w", b.noTile(gid))
		}
		setSolid(t)
	}
	return nil
}

func setSolid(t *tiled.Tile) {
	t.Properties = append(tiled.Properties{{Name: solidProperty, Kind: "bool", Value: "true"}}, t.Properties...)
}

// fill gives a layer its tiles, and then paints the cells whose numbers stand for terrains.
func (b *gridBuilder) fill(l *tiled.Layer, rows [][]tiled.GID, brushes *brushes) error {
	marked := make([][]image.Point, len(b.Terrains))
	for y, row := range rows {
		for x, gid := range row {
			terrain := slices.IndexFunc(b.Terrains, func(t Terrain) bool { return t.mark() == gid })
			switch {
			case gid.Plain() == 0:
			case terrain >= 0:
				marked[terrain] = append(marked[terrain], image.Pt(x, y))
			case b.source.Tile(gid) == nil:
				return fmt.Errorf("cell (%d, %d) of layer %q: %w", x, y, l.Name, b.noTile(gid))
			default:
				l.Cells.Set(x, y, gid)
			}
		}
	}
	for i, cells := range marked {
		if err := brushes.paint(surface{b.source.Area, l.Cells.At, l.Cells.Set}, b.Terrains[i].Name, cells); err != nil {
			return err
		}
	}
	return nil
}
