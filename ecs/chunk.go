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
	rows      int
	entities  []Entity
	arrays    []unsafe.Pointer // in the order of archetype.sized
	archetype *archetype
	first     uint64 // the place of row 0
	changes          // of which rows there are, and where
	index     int    // in the archetype
	eldest    int    // the index of the first chunk that shares its allocations

	wide, narrow band // the arrays of the classes 16 and 8
}

// band is the arrays of one class, which lie evenly in a slab: one addition leads from
// a row's value in one to that in the next.
type band struct {
	base   unsafe.Pointer // the first array
	stride uintptr
	count  int
}

func bandOf(arrays []unsafe.Pointer) (b band) {
	if len(arrays) > 0 {
		b.base, b.count = arrays[0], len(arrays)
		b.stride = uintptr(arrays[min(1, len(arrays)-1)]) - uintptr(b.base)
	}
	return b
}

func (k *chunk) number() uint64 { return k.first >> rowBits }

// value returns the address of a row in one of the arrays.
func (k *chunk) value(slot, row int) unsafe.Pointer {
	return k.archetype.sized[slot].At(k.arrays[slot], row)
}

// nullChunk returns chunk 0, where no entity is. It is empty, and so is its archetype.
func nullChunk() *chunk {
	k := &chunk{archetype: &archetype{quickAbove: maxRows}}
	k.archetype.tail = k
	return k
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
func (k *chunk) resize(rows int) { allot([]*chunk{k}, rows) }

// allot is resize for consecutive chunks of one archetype. Each array of one goes on
// in the next, so that the CPU's prefetcher need not start again at every chunk.
func allot(chunks []*chunk, rows int) {
	a, all := chunks[0].archetype, rows*len(chunks)
	memory, entities := newSlab(chunks[0], all), make([]Entity, all)
	for slot, c := range a.sized {
		var array unsafe.Pointer
		switch {
		case rows == 0:
		case c.HasPointers():
			array = c.Alloc(all)
		default:
			array = memory.cut(uintptr(all) * c.Size)
		}
		for i, k := range chunks {
			part := c.At(array, i*rows)
			c.Copy(part, k.arrays[slot], k.rows)
			k.arrays[slot] = part
		}
	}
	for i, k := range chunks {
		own := entities[i*rows : (i+1)*rows : (i+1)*rows]
		copy(own, k.entities[:k.rows])
		k.entities, k.eldest = own, chunks[0].index
		k.wide, k.narrow = bandOf(k.arrays[:a.end16]), bandOf(k.arrays[a.end16:a.end8])
		k.publish()
	}
}

// publish tells each component where its array in the chunk is.
func (k *chunk) publish() {
	for _, c := range k.archetype.components {
		c.columns = grown(c.columns, int(k.number())+1)
		switch col, slot := &c.columns[k.number()], slices.Index(k.archetype.sized, c); {
		case slot >= 0:
			col.base = k.arrays[slot]
		case len(k.entities) > 0:
			col.base = c.Alloc(1) // of no size, but not nil
		default:
			col.base = nil
		}
	}
}

// slab is the one allocation that holds a chunk's values that have no pointers.
//
// Arrays of 4,096 rows would all start at the same offset in a page, so that one
// entity's values would all compete for one set of the cache. A gap after each
// staggers them. Small chunks have no gaps.
type slab struct {
	free  []uint64
	align int // of each array, in words
	gap   int
}

func newSlab(k *chunk, rows int) slab {
	const line = 8 // words
	s, skip := slab{align: 1}, 0
	if rows >= 256 {
		s.align, s.gap, skip = line, 3*line, int(k.number()*7%16)*line
	}
	words := skip
	for _, c := range k.archetype.sized {
		if !c.HasPointers() {
			words += s.words(uintptr(rows) * c.Size)
		}
	}
	s.free = make([]uint64, words)[skip:]
	return s
}

func (s *slab) words(bytes uintptr) int { return (int(bytes+7)/8+s.align-1)/s.align*s.align + s.gap }

func (s *slab) cut(bytes uintptr) unsafe.Pointer {
	p := unsafe.Pointer(unsafe.SliceData(s.free))
	s.free = s.free[s.words(bytes):]
	return p
}
