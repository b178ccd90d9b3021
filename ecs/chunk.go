package ecs

import (
	"fmt"
	"slices"
	"unsafe"
)

// chunk is up to chunkRows entities of one archetype, with one array for each
// component that has a size. Every row below len(entities) is inside each array,
// which is what makes the pointer arithmetic on them safe. Unused rows hold no
// pointers.
type chunk struct {
	rows          int
	entities      []Entity
	arrays        []unsafe.Pointer // in the order of archetype.sized
	archetype     *archetype
	first         uint64 // the location of row 0
	changeCounter        // rows were added, removed or moved
	index         int    // in the archetype
	firstInSlab   int    // the index of the first chunk that shares its allocations
}

// number returns the chunk's index in World.chunks and in component.columns.
func (k *chunk) number() uint64 { return k.first >> rowBits }

// value returns the address of a row in one of the arrays.
func (k *chunk) value(slot, row int) unsafe.Pointer {
	return k.archetype.sized[slot].At(k.arrays[slot], row)
}

// cell is value with no bounds check, for a caller that knows the array's slot and size.
func (k *chunk) cell(slot, row int, size uintptr) unsafe.Pointer {
	return unsafe.Add(*uncheckedAt(k.arrays, slot), uintptr(row)*size)
}

func (w *World) newChunk() *chunk {
	if n := len(w.spareChunks) - 1; n >= 0 {
		k := w.spareChunks[n]
		w.spareChunks = w.spareChunks[:n]
		return k
	}
	if len(w.chunks) == maxChunks {
		panic(fmt.Sprintf("ecs: the world has %d chunks, which is the most: raise ecs.ChunkRows", maxChunks))
	}
	k := &chunk{first: uint64(len(w.chunks)) << rowBits}
	w.chunks = append(w.chunks, k)
	return k
}

// resize gives the chunk new arrays, of no fewer rows than it holds.
func (k *chunk) resize(rows int) { allocateChunks([]*chunk{k}, rows) }

// allocateChunks is resize for consecutive chunks of one archetype. Each array of one
// chunk continues in the next, so the CPU's prefetcher need not restart at every chunk.
func allocateChunks(chunks []*chunk, rows int) {
	a := chunks[0].archetype
	if rows > 0 {
		a.world.usage.noteRows(a)
	}
	all := rows * len(chunks)
	memory := newSlab(chunks[0], all)
	entities := make([]Entity, all)

	// One array for each component, divided among the chunks. Values with pointers need
	// a typed allocation, for the garbage collector; the rest share the slab.
	for slot, c := range a.sized {
		var array unsafe.Pointer
		switch {
		case rows == 0:
		case c.HasPointers():
			array = c.Alloc(all)
		default:
			array = memory.take(uintptr(all) * c.Size)
		}
		for i, k := range chunks {
			part := c.At(array, i*rows)
			c.Copy(part, k.arrays[slot], k.rows)
			k.arrays[slot] = part
		}
	}

	// Divide the entities likewise, and refresh all that caches an array's address.
	for i, k := range chunks {
		own := entities[i*rows : (i+1)*rows : (i+1)*rows]
		copy(own, k.entities[:k.rows])
		k.entities = own
		k.firstInSlab = chunks[0].index
		k.updateColumns()
	}
}

// updateColumns tells each component where its array in the chunk is.
func (k *chunk) updateColumns() {
	for _, c := range k.archetype.components {
		c.columns = growTo(c.columns, int(k.number())+1)
		col := &c.columns[k.number()]
		switch slot := slices.Index(k.archetype.sized, c); {
		case slot >= 0:
			col.base = k.arrays[slot]
		case len(k.entities) > 0:
			col.base = c.Alloc(1) // of no size, but not nil
		default:
			col.base = nil
		}
	}
}
