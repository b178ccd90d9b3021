package tilemap

import (
	"image"
	"image/color"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/spatial"
	"github.com/shoal/shoal/tiled"
)

// Map is a map made ready to draw and to play on. It never changes, so worlds
// and goroutines may share one: what changes in play is kept in the world.
type Map struct {
	// Source is the map as it was read. Do not change it.
	Source *tiled.Map
	// Warnings are those of Source, and what this package cannot honour.
	Warnings []error

	layers []layer
	// solidLayers are the tile layers that may collide.
	solidLayers []*layer
	// solidTiles says that some tile collides of itself.
	solidTiles bool
	// denseTiles holds the tiles with a low GID by that number, and sparseTiles the rest.
	denseTiles  []*tile
	sparseTiles map[tiled.GID]*tile
	// tileExtent is the box, from a cell's top left corner, that holds any tile in that cell.
	tileExtent geom.Rect
	// shapeExtent is the same for the tiles' collision shapes, and zero without any.
	shapeExtent geom.Rect
	filter      draw.Filter
	brushes     *brushes
	// The colliders of objects that stay scenery are indexed on the first query.
	indexOnce    sync.Once
	sceneryIndex spatial.BVH[int32]
	sceneryParts []part
	// upload makes the images to draw with, which a server never needs.
	upload sync.Once
	images *drawnImages
	drawn  []drawnImage
}

// ReadCSV reads a grid of tile numbers, as [tiled.ReadCSV] does. The tiles with
// the given numbers are solid, beside those that a tileset says are.
func ReadCSV(fsys fs.FS, name string, sheet tiled.Sheet, solid ...int) (*Map, error) {
	source, err := tiled.ReadCSV(fsys, name, sheet)
	if err != nil {
		return nil, err
	}
	for _, number := range solid {
		t := source.Tilesets[0].Tile(number - sheet.First)
		if t == nil {
			return nil, asset.Errorf(source.Path, 0, "the solid tile %d is not in %s", number, sheet.Path)
		}
		setSolid(t)
	}
	return NewMap(source), nil
}

// NewMap prepares a map that was read or built some other way. The source must not
// change afterwards.
func NewMap(source *tiled.Map) *Map {
	m := &Map{Source: source, Warnings: slices.Clone(source.Warnings), sparseTiles: map[tiled.GID]*tile{}}
	m.images = new(drawnImages)
	if source.Properties.Bool(smoothProperty, false) {
		m.filter = draw.Smooth
	}
	m.addTiles()
	m.addLayers()
	m.brushes = newBrushes(source)
	return m
}

// Bounds returns the box around the map's cells, in pixels.
func (m *Map) Bounds() geom.Rect {
	if m.Source.Size != (image.Point{}) {
		return geom.Rect{Max: vecOf(m.Source.Size)}
	}
	return m.Source.Grid.Bounds(m.Source.Area)
}

// The properties that say how a map is drawn.
const (
	smoothProperty = "smooth"
	layerProperty  = "layer"
	ySortProperty  = "ysort"
)

// layer is a layer of the source, with what drawing it needs.
type layer struct {
	*tiled.Layer
	index int
	tint  draw.Color
	blend draw.Blend
	image *draw.Image
	// renderLayer is where the layer goes among sprites.
	renderLayer int16
	ySort       bool
	solidity    solidity
	// objects are the visible ones, back to front.
	objects []object
}

type tileChunk = chunked.Chunk[tiled.GID]

func (l *layer) cells() *chunked.Grid[tiled.GID] { return (*chunked.Grid[tiled.GID])(&l.Cells) }

// object is an object of a layer, with the box around it in pixels.
type object struct {
	*tiled.Object
	bounds geom.Rect
}

func (m *Map) addLayers() {
	m.layers = make([]layer, len(m.Source.Layers))
	next := -1 - len(m.layers)
	for i, source := range m.Source.Layers {
		l := &m.layers[i]
		*l = layer{Layer: source, index: i, tint: colorOf(source.Tint).Fade(source.Opacity)}
		switch source.Blend {
		case "", "normal":
		case "add":
			l.blend = draw.Add
		case "multiply":
			l.blend = draw.Multiply
		default:
			m.warn("layer %q has the unsupported blend mode %q, and is drawn normally", l.Name, source.Blend)
		}
		// Layers count up to just below the sprites' 0, or on from one that names its own.
		if source.Kind != tiled.GroupLayer {
			next++
		}
		next = max(min(source.Properties.Int(layerProperty, next), math.MaxInt16), math.MinInt16+1)
		l.renderLayer = int16(next)
		l.ySort = source.Properties.Bool(ySortProperty, false)
		l.solidity = layerSolidity(source)
		if source.Kind == tiled.TileLayer && !l.solidity.never && (l.solidity.solid || m.solidTiles) {
			m.solidLayers = append(m.solidLayers, l)
		}
		m.addObjects(l)
	}
}

func colorOf(c color.NRGBA) draw.Color { return draw.RGBA(c.R, c.G, c.B, c.A) }

func (m *Map) warn(format string, args ...any) {
	m.Warnings = append(m.Warnings, asset.Errorf(m.Source.Path, 0, format, args...))
}

func (m *Map) makeImages() {
	made := map[*tiled.Image]*draw.Image{}
	imageOf := func(source *tiled.Image) *draw.Image {
		if source != nil && made[source] == nil {
			made[source] = m.images.copyOf(source)
			m.drawn = append(m.drawn, drawnImage{source, made[source]})
		}
		return made[source]
	}
	for _, set := range m.Source.Tilesets {
		for _, source := range set.Tiles {
			if t := m.tile(source.GID()); t != nil && !t.Src.Empty() {
				t.image = imageOf(t.Image)
			}
		}
	}
	for i := range m.layers {
		m.layers[i].image = imageOf(m.layers[i].Image)
	}
}
