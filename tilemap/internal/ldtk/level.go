package ldtk

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/tiled"
)

// The limits past which a level is refused.
const (
	maxSide     = 1 << 20 // of a level, in pixels
	maxGridSize = 1 << 14
	maxCells    = 1 << 26 // that all layers write together
	maxTiles    = 1 << 20 // in all tilesets and int grids
	maxLayers   = 1 << 10
)

// builder makes the map of one level.
type builder struct {
	*Project
	level *levelJSON
	// source is the file that has the level.
	source string
	m      *tiled.Map
	// cell is the side of the map's cells, and cells counts those written against the limit.
	cell, cells int

	layerDefs  map[int]*layerDef
	entityDefs map[int]*entityDef
	sheets     map[int]*sheet // by the uid of their tileset
	bases      map[int]tiled.GID
	rules      collisionRules
	pictures   pictures
	// objectIDs number the entities from 1, by their iids.
	objectIDs map[string]int
	entities  int
}

// Map reads a level, with its file if it has one, and the images that it uses.
func (p *Project) Map(level Level) (*tiled.Map, error) {
	b := builder{Project: p, level: level.stored, source: p.file}
	if b.level.File != "" && b.level.Layers == nil {
		b.source = asset.Resolve(p.file, b.level.File)
		data, err := asset.ReadFile(p.fsys, b.source)
		if err != nil {
			return nil, asset.Errorf(p.file, 0, "level %q: %w", level.Name, err)
		}
		b.level = new(levelJSON)
		if err := decodeFile(b.source, "level", data, b.level); err != nil {
			return nil, err
		}
	}
	b.m = &tiled.Map{Path: filekind.Join(p.file, level.Name)}
	if err := b.build(); err != nil {
		return nil, asset.Errorf(b.source, 0, "level %q: %w", level.Name, err)
	}
	return b.m, nil
}

func (b *builder) build() (err error) {
	if err := b.measure(); err != nil {
		return err
	}
	if err := b.numberTiles(); err != nil {
		return err
	}
	b.numberEntities()
	b.m.Background = parseColor(b.level.Color)
	b.m.Properties, err = b.properties(b.level.Fields, b.cell, geom.Vec2{})
	if err != nil {
		return err
	}
	if err := b.addBackground(); err != nil {
		return fmt.Errorf("its background: %w", err)
	}
	for i := range slices.Backward(b.level.Layers) {
		stored := &b.level.Layers[i]
		if err := b.addLayer(stored); err != nil {
			return fmt.Errorf("layer %q: %w", stored.Identifier, err)
		}
	}
	if len(b.pictures.set.Tiles) > 0 {
		b.m.Tilesets = append(b.m.Tilesets, b.pictures.set)
	}
	slices.SortFunc(b.m.Tilesets, func(a, b *tiled.Tileset) int { return int(a.First) - int(b.First) })
	return nil
}

// measure gives the map its size, and the largest grid that those of the int grids are made
// of. Without int grids, it is that of the layers of tiles.
func (b *builder) measure() error {
	size := image.Pt(b.level.Width, b.level.Height)
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
		return fmt.Errorf("it is %d x %d px, and each side must be from 1 to %d", size.X, size.Y, maxSide)
	}
	if len(b.level.Layers) > maxLayers {
		return fmt.Errorf("it has %d layers; the limit is %d", len(b.level.Layers), maxLayers)
	}
	var ofValues, ofTiles, ofEntities int
	for _, l := range b.level.Layers {
		switch {
		case l.GridSize < 1 || l.GridSize > maxGridSize:
			return fmt.Errorf("layer %q has a grid of %d px, which must be from 1 to %d", l.Identifier, l.GridSize, maxGridSize)
		case l.Type == intGridLayer:
			ofValues = gcd(ofValues, l.GridSize)
		case l.Type == entityLayer:
			ofEntities = gcd(ofEntities, l.GridSize)
		default:
			ofTiles = gcd(ofTiles, l.GridSize)
		}
	}
	const editorDefault = 16
	b.cell = cmp.Or(ofValues, ofTiles, ofEntities, editorDefault)
	b.m.Size = size
	b.m.Grid = tiled.Grid{Width: b.cell, Height: b.cell}
	b.m.Area = image.Rect(0, 0, ceilDiv(size.X, b.cell), ceilDiv(size.Y, b.cell))
	b.m.ParallaxOrigin = vecOf(size).Scale(0.5)
	return nil
}

func (b *builder) addLayer(stored *layerJSON) error {
	def := b.layerDefs[stored.Def]
	if def == nil {
		return fmt.Errorf("the project has no definition %d of it", stored.Def)
	}
	l := &tiled.Layer{Name: stored.Identifier, Class: stored.Type, Style: plainStyle()}
	l.Visible = stored.Visible == nil || *stored.Visible
	l.Offset = geom.XY(stored.OffsetX, stored.OffsetY)
	l.Parallax = geom.XY(1-def.ParallaxX, 1-def.ParallaxY)
	if stored.Opacity != nil {
		l.Opacity = geom.Clamp(*stored.Opacity, 0, 1)
	}
	if def.ParallaxScaling && def.ParallaxX != 0 {
		b.warn("layer %q is scaled for its parallax, which is not supported: it is drawn at its own size", l.Name)
	}
	b.add(l)
	switch stored.Type {
	case entityLayer:
		return b.addEntities(l, stored)
	case "Tiles", "AutoLayer":
		return b.addTiles(l, stored, def)
	case intGridLayer:
	default:
		return fmt.Errorf("its type %.40q is not supported", stored.Type)
	}

	// An int grid shows as its colours, unless its rules give it tiles.
	if err := b.addValues(l, stored, def); err != nil || stored.Tileset == nil {
		return err
	}
	tiles := b.addInFront(l, "tiles", tiled.TileLayer)
	l.Visible = false
	return b.addTiles(tiles, stored, def)
}

func (b *builder) add(l *tiled.Layer) {
	l.ID = len(b.m.Layers) + 1
	b.m.Layers = append(b.m.Layers, l)
}

// addInFront adds a layer that continues another.
func (b *builder) addInFront(of *tiled.Layer, suffix string, kind tiled.LayerKind) *tiled.Layer {
	l := &tiled.Layer{Name: of.Name + " " + suffix, Class: of.Class, Kind: kind, Parent: of, Style: of.Style}
	b.add(l)
	return l
}

// charge counts cells that are about to be written against the limit.
func (b *builder) charge(cells int) error {
	b.cells += cells
	if b.cells > maxCells {
		return fmt.Errorf("the layers together are past the limit of %d cells", maxCells)
	}
	return nil
}

func (b *builder) warn(format string, args ...any) {
	b.m.Warnings = append(b.m.Warnings, asset.Errorf(b.m.Path, 0, format, args...))
}

func plainStyle() tiled.Style {
	return tiled.Style{Visible: true, Opacity: 1, Tint: color.NRGBA{R: 255, G: 255, B: 255, A: 255}, Parallax: geom.XY(1, 1), Blend: "normal"}
}

// parseColor reads "#rrggbb". Anything else is clear.
func parseColor(text string) color.NRGBA {
	return tiled.Properties{{Value: text}}.Color("", color.NRGBA{})
}

func vecOf(p image.Point) geom.Vec2 { return geom.XY(float32(p.X), float32(p.Y)) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}
