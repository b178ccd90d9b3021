package tilemap

import (
	"image"
	"slices"

	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/tiled"
)

// edits are the cells in which a map in play differs from its file. Only they
// are hashed and snapshotted, so the size of the map costs nothing.
//
// They are in order of Key, with no empty chunk. A cell that is given its first
// tile back is dropped, so equal maps have equal edits.
type edits []chunkEdits

// chunkEdits are the edits of one chunk of one layer, in order of Index.
type chunkEdits struct {
	Key   chunkKey
	Cells []cellEdit
}

type chunkKey struct{ Y, X, Layer int32 }

type cellEdit struct {
	Index uint32
	Tile  tiled.GID
}

func keyOf(layer int, at image.Point) chunkKey {
	return chunkKey{int32(at.Y), int32(at.X), int32(layer)}
}

func (k *chunkKey) less(other chunkKey) bool {
	if k.Y != other.Y {
		return k.Y < other.Y
	}
	return k.X < other.X || k.X == other.X && k.Layer < other.Layer
}

// find is slices.BinarySearchFunc written out, as drawing calls it for each row of each chunk.
func (es edits) find(key chunkKey) (int, bool) {
	lo, hi := 0, len(es)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); es[mid].Key.less(key) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo, lo < len(es) && es[lo].Key == key
}

func (c *chunkEdits) find(index int) (int, bool) {
	return slices.BinarySearchFunc(c.Cells, index, func(e cellEdit, index int) int { return int(e.Index) - index })
}

// tileAt returns the tile of a cell as it is now.
func (es edits) tileAt(l *layer, x, y int) tiled.GID {
	at, index := chunked.Locate(x, y)
	if i, ok := es.find(keyOf(l.index, at)); ok {
		if j, ok := es[i].find(index); ok {
			return es[i].Cells[j].Tile
		}
	}
	return l.Cells.At(x, y)
}

// with returns the edits after a cell has been given a tile other than its present one.
func (es edits) with(l *layer, x, y int, gid tiled.GID) edits {
	at, index := chunked.Locate(x, y)
	if gid == l.Cells.At(x, y) {
		return es.without(keyOf(l.index, at), index)
	}
	return es.put(keyOf(l.index, at), index, gid)
}

// put returns the edits with one for a cell of a chunk, in place of any other.
func (es edits) put(key chunkKey, index int, gid tiled.GID) edits {
	i, ok := es.find(key)
	if !ok {
		es = slices.Insert(es, i, chunkEdits{Key: key})
	}
	c := &es[i]
	if j, ok := c.find(index); ok {
		c.Cells[j].Tile = gid
	} else {
		c.Cells = slices.Insert(c.Cells, j, cellEdit{uint32(index), gid})
	}
	return es
}

// without returns the edits with none for a cell of a chunk.
func (es edits) without(key chunkKey, index int) edits {
	i, ok := es.find(key)
	if !ok {
		return es
	}
	c := &es[i]
	if j, ok := c.find(index); ok {
		c.Cells = slices.Delete(c.Cells, j, j+1)
	}
	if len(c.Cells) == 0 {
		return slices.Delete(es, i, i+1)
	}
	return es
}

// chunk returns a chunk of a layer as it is now, or nil if it is empty. An
// edited one is built in scratch.
func (es edits) chunk(l *layer, at image.Point, scratch *tileChunk) *tileChunk {
	source := l.cells().Chunk(at)
	i, ok := es.find(keyOf(l.index, at))
	if !ok {
		return source
	}
	if source != nil {
		*scratch = *source
	} else {
		clear(scratch[:])
	}
	for _, e := range es[i].Cells {
		scratch[e.Index%uint32(len(scratch))] = e.Tile
	}
	return scratch
}
