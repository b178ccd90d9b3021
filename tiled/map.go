package tiled

import (
	"image"
	"image/color"
	"time"

	"github.com/shoal/shoal/geom"
)

// The limits past which a map is refused.
const (
	// maxCells is the most cells that a layer may declare, and that all the
	// layers of a map may hold together: 16,384 x 16,384.
	maxCells = 1 << 28
	// maxTiles is the most tiles that the tilesets of a map may hold together.
	maxTiles = 1 << 20
	// maxTileSize is the longest side of a cell or of a tile, in pixels.
	maxTileSize = 1 << 14
)

// Map is a map with everything that it names.
type Map struct {
	// Path is the file that the map was read from.
	Path  string
	Class string
	Grid  Grid
	// Area is the cells that the map covers. That of an infinite map is the
	// smallest box of whole chunks around its tiles, and may begin below zero.
	Area     image.Rectangle
	Infinite bool
	// Size is that of an LDtk level, in pixels, which may end within a cell. Otherwise it is zero.
	Size image.Point `json:",omitzero"`
	// Background is transparent if the map sets none.
	Background     color.NRGBA
	ParallaxOrigin geom.Vec2
	// Tilesets are in order of their first GID. A tileset that only a template
	// names comes after those of the map.
	Tilesets []*Tileset
	// Layers go from the back to the front. A group comes just before its children.
	Layers     []*Layer
	Properties Properties
	// Warnings name, with file and line, what was read but is not understood
	// or does not add up.
	Warnings []error
}

// Tile returns the tile that gid names, whatever its flags, or nil if there is none.
func (m *Map) Tile(gid GID) *Tile {
	id := gid.Plain()
	for i := len(m.Tilesets) - 1; i >= 0; i-- {
		if set := m.Tilesets[i]; set.First <= id {
			return set.Tile(int(id - set.First))
		}
	}
	return nil
}

// Layer returns the rearmost layer with the given name, or nil.
func (m *Map) Layer(name string) *Layer {
	for _, l := range m.Layers {
		if l.Name == name {
			return l
		}
	}
	return nil
}

// LayerKind says what a layer holds.
type LayerKind uint8

// The kinds of layer.
const (
	TileLayer LayerKind = iota
	ObjectLayer
	ImageLayer
	GroupLayer
)

// Layer is one layer of any kind.
type Layer struct {
	ID          int
	Name, Class string
	Kind        LayerKind
	// Parent is the group that holds the layer, or the layer of an LDtk level that this one
	// continues, or nil.
	Parent *Layer
	// Style already includes what the layer inherits from its groups.
	Style
	// Properties are the layer's own.
	Properties Properties

	// Cells are the tiles of a tile layer.
	Cells Cells
	// Base is zero but for an LDtk int grid. Its cells hold their values, and the tile of each is
	// the one whose GID is that much more.
	Base GID `json:",omitzero"`

	// Objects are those of an object layer, in the order of the file.
	Objects []*Object
	// TopDown says that objects are drawn in order of their y.
	TopDown bool
	// Color is what the editor outlines the layer's shapes with.
	Color color.NRGBA

	// Image is the picture of an image layer, or nil.
	Image            *Image
	RepeatX, RepeatY bool
}

// Style is how a layer is shown.
type Style struct {
	Visible bool
	// Opacity is from 0 to 1.
	Opacity float32
	// Tint multiplies the layer's pixels. It is opaque white if none is set.
	Tint   color.NRGBA
	Offset geom.Vec2
	// Parallax is how fast the layer scrolls: 1 with the map, 0 not at all.
	Parallax geom.Vec2
	// Blend is Tiled's name of the blend mode: "normal", "add", "multiply" and so on.
	Blend string
}

// Image is a decoded picture. One with a colour key has that colour cleared.
type Image struct {
	// Path is empty for an image that is embedded in a map or a tileset.
	Path   string
	Pixels image.Image

	colorKey color.NRGBA
}

// Tileset is a sheet of tiles, or a collection of images.
type Tileset struct {
	// Path is empty for a tileset that is embedded in its map.
	Path        string
	Name, Class string
	// First is the GID of the tile whose ID is 0.
	First GID
	// Image is the sheet, and nil for a collection.
	Image *Image
	// Tiles are in order of ID. The IDs of a collection may have gaps.
	Tiles []*Tile
	// Offset moves the tiles when they are drawn.
	Offset geom.Vec2
	// Anchor is the point of a tile object that lies at its position: (0, 0) is
	// its top left corner, and (1, 1) its bottom right.
	Anchor geom.Vec2
	// FitGrid says that tile layers draw the tiles at the size of a cell, and
	// KeepAspect that a resized tile is centred rather than stretched.
	FitGrid, KeepAspect bool
	// Isometric says that the tiles' shapes were drawn on an isometric grid,
	// whose cells have the size GridSize.
	Isometric   bool
	GridSize    image.Point
	TerrainSets []TerrainSet
	Properties  Properties
}

// Tile returns the tile with the given ID, or nil.
func (s *Tileset) Tile(id int) *Tile {
	if uint(id) < uint(len(s.Tiles)) && s.Tiles[id].ID == id {
		return s.Tiles[id]
	}
	if i, ok := s.search(id); ok {
		return s.Tiles[i]
	}
	return nil
}

// Tile is one tile of a tileset.
type Tile struct {
	ID      int
	Tileset *Tileset
	Class   string
	// Image is nil for a tile of a collection that has no picture.
	Image *Image
	// Src is the part of Image that the tile shows.
	Src image.Rectangle
	// Frames are the tile's animation, if it has one.
	Frames []Frame
	// Shapes are its collision shapes, measured from its top left corner.
	Shapes []*Object
	// Probability is its weight among the tiles of a terrain that fit equally well.
	Probability float32
	Properties  Properties
}

// GID returns the number by which the map names t.
func (t *Tile) GID() GID { return t.Tileset.First + GID(t.ID) }

// Frame is one step of a tile's animation.
type Frame struct {
	Tile     *Tile
	Duration time.Duration
}

// Shape says what an object is.
type Shape uint8

// The shapes of objects.
const (
	Rectangle Shape = iota
	Ellipse
	Capsule
	Point
	Polygon
	Polyline
	TextBox
	TileObject
)

// Object is an object of a layer or a shape of a tile, with its template applied.
type Object struct {
	ID   int
	Name string
	// Class is the object's class or type; a tile object without one has its tile's.
	Class string
	Shape Shape
	// Position, Size and Points are as the file has them. Except on an
	// isometric map these are pixels; see [Grid.Project].
	Position, Size geom.Vec2
	// Points are the corners of a polygon or a polyline, measured from Position.
	Points []geom.Vec2
	// Rotation turns the object clockwise about Position.
	Rotation float32
	Visible  bool
	Opacity  float32
	// GID is the tile of a tile object, with its flags.
	GID GID
	// Text is set for a TextBox.
	Text *Text
	// Properties include those that the object inherits from its template and its tile.
	Properties Properties
	// File and Line say where the object stands, for errors.
	File string
	Line int
}

// Text is what a text object says, and how.
type Text struct {
	Value, Font                              string
	Size                                     int
	Color                                    color.NRGBA
	Wrap, Bold, Italic, Underline, Strikeout bool
	// AlignX is "left", "center", "right" or "justify", and AlignY is "top",
	// "center" or "bottom".
	AlignX, AlignY string
}
