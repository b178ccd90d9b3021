package tilemap

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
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
	// near holds the tiles with a low GID by that number, and far the rest.
	near []*tile
	far  map[tiled.GID]*tile
	// reach is the box, from a cell's top left corner, that holds any tile in that cell.
	reach geom.Rect
	// upload makes the images to draw with, which a server never needs.
	upload sync.Once
}

// Load reads a Tiled map, as [tiled.Load] does. It is an [asset.Loader].
func Load(fsys fs.FS, name string) (*Map, error) {
	source, err := tiled.Load(fsys, name)
	if err != nil {
		return nil, err
	}
	return New(source), nil
}

// New prepares a map that was read or built some other way, such as by [tiled.LoadCSV].
func New(source *tiled.Map) *Map {
	m := &Map{Source: source, Warnings: slices.Clone(source.Warnings), far: map[tiled.GID]*tile{}}
	m.addTiles()
	m.addLayers()
	return m
}

// Bounds returns the box around the map's cells, in pixels.
func (m *Map) Bounds() geom.Rect { return m.Source.Grid.Bounds(m.Source.Area) }

// layer is a layer of the source, with what drawing it needs.
type layer struct {
	*tiled.Layer
	index int
	tint  draw.Color
	blend draw.Blend
	image *draw.Image
	// objects are the visible ones, back to front.
	objects []object
}

// object is an object of a layer, with the box around it in pixels.
type object struct {
	*tiled.Object
	bounds geom.Rect
}

func (m *Map) addLayers() {
	m.layers = make([]layer, len(m.Source.Layers))
	for i, source := range m.Source.Layers {
		l := &m.layers[i]
		*l = layer{Layer: source, index: i, tint: draw.RGBA(source.Tint.R, source.Tint.G, source.Tint.B, source.Tint.A).Fade(source.Opacity)}
		switch source.Blend {
		case "", "normal":
		case "add":
			l.blend = draw.Add
		case "multiply":
			l.blend = draw.Multiply
		default:
			m.warn(0, "layer %q has the unsupported blend mode %q, and is drawn normally", l.Name, source.Blend)
		}
		m.addObjects(l)
	}
}

func (m *Map) warn(line int, format string, args ...any) {
	m.Warnings = append(m.Warnings, asset.Errorf(m.Source.Path, line, format, args...))
}

func (m *Map) makeImages() {
	made := map[*tiled.Image]*draw.Image{}
	imageOf := func(source *tiled.Image) *draw.Image {
		if source != nil && made[source] == nil {
			made[source] = draw.ImageOf(source.Pixels)
		}
		return made[source]
	}
	for _, set := range m.Source.Tilesets {
		for _, source := range set.Tiles {
			if t := m.tile(source.GID()); t != nil && !t.Source.Empty() {
				t.image = imageOf(t.Image)
			}
		}
	}
	for i := range m.layers {
		m.layers[i].image = imageOf(m.layers[i].Image)
	}
}
