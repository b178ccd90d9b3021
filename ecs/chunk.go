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

	wide, narrow band // the arrays of the classes 16 and 8
}

// band is a run of arrays that lie evenly in a slab, so that one addition leads from
// a row's value in one to that in the next. Where an archetype has several chunks,
// they have one size, and so one stride.
type band struct {
	base   unsafe.Pointer // the first array
	span   uintptr        // the stride, times the number of arrays
	stride uintptr
}

func bandOf(arrays []unsafe.Pointer) band {
	if len(arrays) == 0 {
		return band{}
	}
	stride := uintptr(1)
	if len(arrays) > 1 {
		stride = uintptr(arrays[1]) - uintptr(arrays[0])
	}
	return band{arrays[0], stride * uintptr(len(arrays)), stride}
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
func (k *chunk) resize(rows int) {
	memory := newSlab(k, rows)
	entities := make([]Entity, rows)
	copy(entities, k.entities[:k.rows])
	k.entities = entities
	a := k.archetype
	for slot, c := range a.sized {
		var array unsafe.Pointer
		switch {
		case rows == 0:
		case c.HasPointers():
			array = c.Alloc(rows)
		default:
			array = memory.cut(uintptr(rows) * c.Size)
		}
		c.Copy(array, k.arrays[slot], k.rows)
		k.arrays[slot] = array
	}
	for _, c := range a.components {
		c.columns = grown(c.columns, int(k.number())+1)
		switch col, slot := &c.columns[k.number()], slices.Index(a.sized, c); {
		case slot >= 0:
			col.base = k.arrays[slot]
		case rows > 0:
			col.base = c.Alloc(rows)
		default:
			col.base = nil
		}
	}
	k.wide, k.narrow = bandOf(k.arrays[:a.end16]), bandOf(k.arrays[a.end16:a.end8])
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
