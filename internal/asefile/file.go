// Package asefile reads Aseprite's own documents, and paints their frames as the editor does.
//
// [Parse] checks a file's structure and inflates nothing. [Painter] then paints frames.
// The format is that of docs/ase-file-specs.md in Aseprite's source.
package asefile

import (
	"bytes"
	"image"
	"image/color"
	"time"
)

// The limits past which a document is refused before anything is inflated.
const (
	maxPixels  = 1 << 28 // in the canvas, a cel or a tileset
	maxWork    = 1 << 30 // pixels inflated and blended for all frames together
	maxNesting = 64      // of groups
)

// File is a document. It refers to the bytes that it was parsed from.
type File struct {
	Size   image.Point
	Frames []Frame // at least one
	Tags   []Tag
	Slices []Slice

	depth       int // bytes in a pixel: 4 for RGBA, 2 for grey and alpha, 1 for an index
	flags       uint32
	transparent uint8 // the index that is clear, except on the background layer
	layers      []*layer
	tilesets    map[uint32]*bitmap // each is a column of tiles
}

// The flags of a file.
const (
	hasLayerOpacity = 1
	composesGroups  = 2 // a group is painted apart, and then blended as one layer
)

// Frame is one step of the timeline.
type Frame struct {
	Duration time.Duration

	cels    []cel // in order of layer
	palette *palette
}

type palette [256]color.NRGBA

// Tag is a named run of frames, all of which exist.
type Tag struct {
	Name, Data string
	From, To   int
	// Direction is 0 for forward, 1 for reverse, 2 for ping-pong and 3 for that reversed.
	Direction uint8
	Repeat    int
}

// Slice is a named region.
type Slice struct {
	Name, Data string
	Keys       []SliceKey
}

// SliceKey is the shape of a slice from one frame on. Center and Pivot are relative to Bounds.
type SliceKey struct {
	Frame          int
	Bounds, Center image.Rectangle
	Pivot          image.Point
}

type layer struct {
	name       string
	index      int      // among all layers
	rank       int      // among those of its group
	groups     []*layer // those that hold it, from the outermost
	shown      bool     // it is visible, and so are its groups
	background bool
	mode       blendMode
	opacity    uint8
	tileset    uint32
}

// cel is what one layer shows in one frame.
type cel struct {
	layer   *layer
	at      image.Point
	opacity uint8
	z       int     // how many layers forward it is moved
	content *bitmap // linked cels share one
}

// bitmap is a grid of pixels or of tile numbers, as stored.
type bitmap struct {
	size       image.Point
	unit       int // bytes in a pixel or a tile number
	data       []byte
	compressed bool
	tiles      *tileBits // nil unless it is a tile map
	tileHeight int       // of a tileset
}

// tileBits are the masks that take a tile map's number apart.
type tileBits struct{ id, flipX, flipY, diagonal uint32 }

// Is reports whether data begins as a document does.
func Is(data []byte) bool { return len(data) > 4 && bytes.HasPrefix(data[4:], []byte("\xe0\xa5")) }

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
