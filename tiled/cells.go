package tiled

import (
	"cmp"
	"image"
	"maps"
	"slices"
)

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

// ChunkSize is the side of a [Chunk], in cells.
const ChunkSize = 1 << chunkShift

const chunkShift = 4

// Chunk is a square of cells, row by row.
type Chunk [ChunkSize * ChunkSize]GID

// ChunkOf returns the chunk that holds the cell (x, y), and the cell's index in it.
func ChunkOf(x, y int) (chunk image.Point, index int) {
	return image.Pt(x>>chunkShift, y>>chunkShift), y&(ChunkSize-1)<<chunkShift | x&(ChunkSize-1)
}

// Cells is an unbounded grid of tiles. Only chunks that hold a tile take
// memory. The zero value is empty.
type Cells struct {
	chunks map[image.Point]*Chunk
}

// At returns the tile of a cell, or 0.
func (c *Cells) At(x, y int) GID {
	at, i := ChunkOf(x, y)
	if chunk := c.chunks[at]; chunk != nil {
		return chunk[i]
	}
	return 0
}

// Set puts a tile in a cell. It is for building a map before it is used; a map
// in play is changed through package tilemap.
func (c *Cells) Set(x, y int, gid GID) {
	at, i := ChunkOf(x, y)
	if gid != 0 || c.chunks[at] != nil {
		c.grow(at)[i] = gid
	}
}

// Chunk returns the chunk at a position counted in chunks, or nil if it is empty.
func (c *Cells) Chunk(at image.Point) *Chunk { return c.chunks[at] }

// Chunks returns the positions of the chunks that hold tiles, row by row.
func (c *Cells) Chunks() []image.Point {
	return slices.SortedFunc(maps.Keys(c.chunks), func(a, b image.Point) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
}

func (c *Cells) grow(at image.Point) *Chunk {
	chunk := c.chunks[at]
	if chunk == nil {
		if c.chunks == nil {
			c.chunks = map[image.Point]*Chunk{}
		}
		chunk = new(Chunk)
		c.chunks[at] = chunk
	}
	return chunk
}

// area returns the smallest box of whole chunks around the tiles, in cells.
func (c *Cells) area() (area image.Rectangle) {
	for at := range c.chunks {
		area = area.Union(image.Rectangle{at.Mul(ChunkSize), at.Add(image.Pt(1, 1)).Mul(ChunkSize)})
	}
	return area
}
