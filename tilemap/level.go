package tilemap

import (
	"fmt"
	"image"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/tiled"
)

// Instance is the component of a map in a world, made by [Spawn] or [Make]. It holds
// the tiles that were changed in play, and the whole map if that has no file.
type Instance struct {
	// Filter starts as draw.Smooth if the map's property "smooth" is true.
	Filter draw.Filter
	// Hidden stops the drawing of the map's layers. It still collides.
	Hidden bool
	// NoShadows lets lights shine through its solid tiles.
	NoShadows bool

	// The rest reaches clients through a [Feed].
	source asset.ID `net:"-"`
	// blueprint is the map itself, if it has no file, and made is that decoded, or nil.
	blueprint string     `net:"-"`
	images    []asset.ID `net:"-"` // the blueprint's, so that a load can tell if one has moved
	made      *Map       `ecs:"-"`
	origin    geom.Vec2  `net:"-"`
	ticks     uint64     `net:"-"`
	edits     edits      `net:"-"`
	// grown is the box around the cells that were ever changed.
	grown   [2]cellPoint `net:"-"`
	terrain terrain      `net:"-"`
	// changing and renewing gather what [Level.Changes] will report in the next tick.
	changing, changed []Change `net:"-"`
	renewing, renewed bool     `net:"-"`
}

// StableName names the component in saves and scripts.
func (Instance) StableName() string { return "TileMap" }

// cellPoint is an image.Point of the same size on every CPU.
type cellPoint struct{ X, Y int32 }

func cellPointOf(p image.Point) cellPoint { return cellPoint{int32(p.X), int32(p.Y)} }
func (p cellPoint) point() image.Point    { return image.Pt(int(p.X), int(p.Y)) }

// area returns the cells that may hold a tile.
func (in *Instance) area(m *Map) image.Rectangle {
	return m.Source.Area.Union(image.Rectangle{in.grown[0].point(), in.grown[1].point()})
}

// Maps returns the store's maps, which is where the name given to [Spawn]
// leads. A Tiled map or an LDtk level is loaded on first use; Put adds a map made another way.
func Maps(store *asset.Store) *asset.Cache[*Map] {
	return asset.SharedCacheOf(store, new(reader).read)
}

func storeOf(s ecs.Scope) *asset.Store {
	if !ecs.HasResource[asset.Store](s) {
		panic("tilemap: the world has no asset.Store: give it one with ecs.Provide, or use shoal.Main")
	}
	return ecs.ReadResource[asset.Store](s)
}

// Levels is a scope's handle on the maps of a world.
type Levels struct {
	assets *asset.Store
	maps   *asset.Cache[*Map]
	reader *ecs.Reader[Instance]
	store  *ecs.Store[Instance] // nil if only read
}

// LevelsOf returns a handle that can change tiles, and declares a write of [Instance].
func LevelsOf(s ecs.Scope) *Levels {
	ls := ReadLevels(s)
	ls.store = ecs.StoreOf[Instance](s)
	return ls
}

// ReadLevels is [LevelsOf], declared as a read.
func ReadLevels(s ecs.Scope) *Levels {
	return &Levels{assets: storeOf(s), maps: Maps(storeOf(s)), reader: ecs.ReaderOf[Instance](s)}
}

// Get returns the level of an entity that [Spawn] made. It reports false if the
// entity is no map, or the map's file can no longer be read. It takes a lock,
// so call it once a tick rather than once an entity.
func (ls *Levels) Get(e ecs.Entity) (Level, bool) {
	in := ls.reader.Get(e)
	if in == nil {
		return Level{}, false
	}
	m, err := ls.mapOf(in)
	return Level{Entity: e, Map: m, levels: ls, origin: in.origin}, err == nil
}

// Level is a map in a world, with its changes. Cells are counted as in the
// editor, and points are in the world. Keep its Entity from tick to tick, and
// get the Level again: the map may have been reloaded. Goroutines may share one
// while none changes a tile.
type Level struct {
	// Entity has the [Instance]. Despawning it removes the map, with its
	// colliders and the entities of its objects.
	Entity ecs.Entity
	Map    *Map

	levels *Levels
	origin geom.Vec2
}

// Bounds returns the box around the cells that the map's file covers.
func (l Level) Bounds() geom.Rect { return l.Map.Bounds().Move(l.origin) }

// Extent is [Level.Bounds], and for an infinite map also the chunks that were edited in play.
func (l Level) Extent() geom.Rect {
	extent := l.Bounds()
	if !l.Map.Source.Infinite {
		return extent
	}
	for _, chunk := range l.edits() {
		x, y := int(chunk.Key.X)*chunked.Side, int(chunk.Key.Y)*chunked.Side
		for corner := range 4 {
			extent = extent.Union(l.Cell(x+corner%2*(chunked.Side-1), y+corner/2*(chunked.Side-1)))
		}
	}
	return extent
}

// Cell returns the box around a cell.
func (l Level) Cell(x, y int) geom.Rect { return l.Map.Source.Grid.Cell(x, y).Move(l.origin) }

// CellAt returns the cell that holds a point, whatever the offsets of layers.
func (l Level) CellAt(p geom.Vec2) (x, y int) { return l.Map.Source.Grid.CellAt(p.Sub(l.origin)) }

// Solid is [Map.Solid] with the changes made in play.
func (l Level) Solid(x, y int) bool { return l.Map.solid(l.edits(), x, y) }

// SolidAt is [Map.SolidAt] with the changes made in play.
func (l Level) SolidAt(p geom.Vec2) bool { return l.Map.solidAt(l.edits(), p.Sub(l.origin)) }

// Tile returns the tile in a cell of the rearmost tile layer with the given
// name. It is 0 for an empty cell, and if there is no such layer. In an LDtk int grid it
// is the cell's value.
func (l Level) Tile(layer string, x, y int) tiled.GID {
	if found := l.Map.tileLayer(layer); found != nil {
		return l.edits().tileAt(found, x, y)
	}
	return 0
}

// SetTile puts a tile in a cell, or with 0 empties it. The change shows at
// once, and colliders follow before bodies next move. It fails, and changes
// nothing, if the layer, the tile or the cell is not in the map, or the level is
// gone. It panics for a level from [ReadLevels].
func (l Level) SetTile(layer string, x, y int, gid tiled.GID) error {
	in, found, err := l.editable(layer, image.Pt(x, y))
	switch {
	case err != nil:
		return err
	case gid.Plain() == 0:
		gid = 0
	case found.Base != 0 && l.Map.cellTile(found, gid) == nil:
		return fmt.Errorf("%s: the int grid %q has no value %d", l.Map.Source.Path, layer, gid.Plain())
	case l.Map.cellTile(found, gid) == nil:
		return fmt.Errorf("%s: tile %d is in no tileset", l.Map.Source.Path, gid.Plain())
	}
	in.set(l.Map, found, image.Pt(x, y), gid)
	return nil
}

// editable returns what an edit of some cells changes, or why they cannot be edited.
func (l Level) editable(name string, cells ...image.Point) (*Instance, *layer, error) {
	if l.levels.store == nil {
		panic("tilemap: an edit of a level from ReadLevels: use LevelsOf")
	}
	found := l.Map.tileLayer(name)
	in := l.levels.store.Get(l.Entity)
	path := l.Map.Source.Path
	switch {
	case in == nil:
		return nil, nil, fmt.Errorf("%s: the map is no longer in the world", path)
	case found == nil:
		return nil, nil, fmt.Errorf("%s: there is no tile layer %q%s", path, name, suggest.Hint(name, l.Map.tileLayerNames()))
	}
	inside := l.Map.editableArea()
	for _, cell := range cells {
		if !cell.In(inside) {
			return nil, nil, fmt.Errorf("%s: the cell (%d, %d) is outside the map, which covers %v", path, cell.X, cell.Y, inside)
		}
	}
	return in, found, nil
}

func (m *Map) editableArea() image.Rectangle {
	if m.Source.Infinite {
		return image.Rect(-chunked.MaxCoordinate, -chunked.MaxCoordinate, chunked.MaxCoordinate, chunked.MaxCoordinate)
	}
	return m.Source.Area
}

// set records an edit, and marks the cell's region for baking if its colliders may change.
func (in *Instance) set(m *Map, l *layer, cell image.Point, gid tiled.GID) {
	old := in.edits.tileAt(l, cell.X, cell.Y)
	if old == gid {
		return
	}
	in.edits = in.edits.with(l, cell.X, cell.Y, gid)
	if area := in.area(m); !cell.In(area) {
		area = area.Union(image.Rectangle{cell, cell.Add(image.Pt(1, 1))})
		in.grown = [2]cellPoint{cellPointOf(area.Min), cellPointOf(area.Max)}
	}
	if m.collides(l, old) || m.collides(l, gid) {
		chunk, _ := chunked.Locate(cell.X, cell.Y)
		in.terrain.markDirty(regionOf(chunk))
		in.noteChange(m, l, cell.X, cell.Y, old, gid)
	}
}

func (l Level) edits() edits {
	if in := l.levels.reader.Get(l.Entity); in != nil {
		return in.edits
	}
	return nil
}

func (m *Map) tileLayer(name string) *layer {
	for i := range m.layers {
		if l := &m.layers[i]; l.Kind == tiled.TileLayer && l.Name == name {
			return l
		}
	}
	return nil
}

func (m *Map) tileLayerNames() (names []string) {
	for _, l := range m.Source.Layers {
		if l.Kind == tiled.TileLayer {
			names = append(names, l.Name)
		}
	}
	return names
}
