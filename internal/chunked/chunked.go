// Package chunked is the unbounded grid behind a layer of tiles. Package tiled
// fills it, and package tilemap reads it a chunk at a time.
package chunked

import (
	"cmp"
	"image"
	"maps"
	"slices"
)

const (
	// Side is the side of a [Chunk], in cells. Saves hold edited tiles by chunk and index.
	Side  = 1 << shift
	shift = 4

	// MaxCoordinate is the largest distance of a map's cell from the origin.
	MaxCoordinate = 1 << 20
)

// Chunk is a square of cells, row by row.
type Chunk[T ~uint32] [Side * Side]T

// Locate returns the chunk that holds the cell (x, y), and the cell's index in it.
func Locate(x, y int) (chunk image.Point, index int) {
	return image.Pt(x>>shift, y>>shift), y&(Side-1)<<shift | x&(Side-1)
}

// Grid is a sparse grid: it has only the chunks that [Grid.Grow] made. Its zero value is empty.
type Grid[T ~uint32] struct {
	chunks map[image.Point]*Chunk[T]
}

// Chunk returns the chunk at a position counted in chunks, or nil.
func (g *Grid[T]) Chunk(at image.Point) *Chunk[T] { return g.chunks[at] }

// Chunks returns the positions of the chunks, row by row.
func (g *Grid[T]) Chunks() []image.Point {
	return slices.SortedFunc(maps.Keys(g.chunks), func(a, b image.Point) int {
		return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
	})
}

// Len returns the number of chunks.
func (g *Grid[T]) Len() int { return len(g.chunks) }

// Grow returns a chunk, which it makes if need be.
func (g *Grid[T]) Grow(at image.Point) *Chunk[T] {
	chunk := g.chunks[at]
	if chunk == nil {
		if g.chunks == nil {
			g.chunks = map[image.Point]*Chunk[T]{}
		}
		chunk = new(Chunk[T])
		g.chunks[at] = chunk
	}
	return chunk
}

// Area returns the smallest box around the chunks, in cells.
func (g *Grid[T]) Area() (area image.Rectangle) {
	for at := range g.chunks {
		corner := at.Mul(Side)
		area = area.Union(image.Rect(corner.X, corner.Y, corner.X+Side, corner.Y+Side))
	}
	return area
}
