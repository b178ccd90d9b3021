// Package tiled reads the maps of the Tiled editor, and plain grids of tile
// numbers. It knows nothing of worlds or drawing: package tilemap does that.
//
// [Read] reads a TMX or JSON map with its tilesets, templates and images, and
// [ReadCSV] reads a grid. Both give a [Map]. Its [Grid] says where each cell
// lies, its [Layer] values hold [Cells], objects or an image, and [Map.Tile]
// turns the [GID] of a cell or an object into a [Tile].
//
// [ReadWorld] says where the maps of a world lie.
//
// Lengths are pixels, y points down, and angles are radians. Nothing here
// changes after loading, so goroutines may share a Map that none of them writes.
package tiled
