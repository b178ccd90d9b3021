// Package ldtk reads the projects of the LDtk editor, and gives each level as a [tiled.Map].
//
// Start with [Reader.Open]. A map has one grid, and one tile in a cell of a layer, where a
// level has neither limit. So a layer of a level becomes a layer of its own name, with more
// in front of it for what does not fit: see builder.addTiles.
package ldtk
