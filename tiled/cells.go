package tiled

import "github.com/shoal/shoal/internal/chunked"

// GID names a tile among all the tilesets of a map. Its top four bits are
// flags, and 0 is no tile.
type GID uint32

// The flags of a GID. The diagonal flip comes first. On a hexagonal map
// FlipDiagonal turns a tile by 60 degrees instead, and Turn120 by 120.
const (
	FlipX GID = 1 << (31 - iota)
	FlipY
	FlipDiagonal
	Turn120

	flagBits = FlipX | FlipY | FlipDiagonal | Turn120
)

// Plain returns g without its flags.
func (g GID) Plain() GID { return g &^ flagBits }

// Flags returns only the flags of g.
func (g GID) Flags() GID { return g & flagBits }

// Cells is an unbounded grid of tiles. Only its parts that hold a tile take
// memory. The zero value is empty.
type Cells chunked.Grid[GID]

func (c *Cells) grid() *chunked.Grid[GID] { return (*chunked.Grid[GID])(c) }

// At returns the tile of a cell, or 0.
func (c *Cells) At(x, y int) GID {
	at, i := chunked.Locate(x, y)
	if chunk := c.grid().Chunk(at); chunk != nil {
		return chunk[i]
	}
	return 0
}

// Set puts a tile in a cell. It is for building a map before it is used; a map
// in play is changed through package tilemap.
func (c *Cells) Set(x, y int, gid GID) {
	at, i := chunked.Locate(x, y)
	if gid != 0 || c.grid().Chunk(at) != nil {
		c.grid().Grow(at)[i] = gid
	}
}
