package ecs

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// chunk is up to chunkRows entities of one archetype, with one array for each
// component. Every row below len(entities) is inside each array, which is what
// makes the pointer arithmetic here safe. Unused rows hold no pointers.
type chunk struct {
	rows      int
	entities  []Entity
	arrays    []array
	archetype *archetype
	number    uint32 // in the world
	version   uint32 // rises when rows come, go or move
	index     int    // in the archetype
}

// array is one component's values in one chunk.
type array struct {
	base unsafe.Pointer
	size uintptr
	flat uintptr // size if the type has no pointers, else 0
	*layout.Type
}

func newArray(t *layout.Type, rows int) array {
	a := array{base: t.Alloc(rows), size: t.Size, Type: t}
	if !t.HasPointers() {
		a.flat = t.Size
	}
	return a
}

func (a *array) row(i int) unsafe.Pointer { return unsafe.Add(a.base, uintptr(i)*a.size) }

// copyFlat assigns a value of one of the commonest sizes, without a call. It
// reports false for the rest.
func (a *array) copyFlat(dst, src unsafe.Pointer) bool {
	switch a.flat {
	case 16:
		*(*[4]uint32)(dst) = *(*[4]uint32)(src)
	case 8:
		*(*[2]uint32)(dst) = *(*[2]uint32)(src)
	case 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	default:
		return false
	}
	return true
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
	k := &chunk{number: uint32(len(w.chunks))}
	w.chunks = append(w.chunks, k)
	return k
}

// resize gives the chunk new arrays, of no fewer rows than it holds.
func (k *chunk) resize(rows int) {
	old := k.entities[:k.rows]
	k.entities = make([]Entity, rows)
	copy(k.entities, old)
	slot := 0
	for _, c := range k.archetype.components {
		a := newArray(c.Type, rows)
		if c.Size > 0 {
			c.Copy(a.base, k.arrays[slot].base, k.rows)
			k.arrays[slot] = a
			slot++
		}
		c.columns = grown(c.columns, int(k.number)+1)
		if c.columns[k.number].base = a.base; rows == 0 {
			c.columns[k.number].base = nil
		}
	}
}

func (k *chunk) place(row int) uint32 { return k.number<<rowBits | uint32(row) }

// push gives e the next row of a chunk that has room, and leaves its values unset.
func (k *chunk) push(w *World, e Entity) int {
	row := k.rows
	k.entities[row] = e
	k.rows++
	k.version++
	w.records[e.index] = record{e.generation, k.place(row)}
	return row
}

// locate returns the chunk and row of a living entity.
func (w *World) locate(e Entity) (*chunk, int) {
	place := w.records[e.index].place
	return w.chunks[place>>rowBits], int(place & rowMask)
}

// vacate removes a row by moving its archetype's last row there. It returns the
// place that the last row left, whose values the caller must move and release.
func (k *chunk) vacate(w *World, row int) (tail *chunk, last int) {
	tail = k.archetype.tail
	last = tail.rows - 1
	moved := tail.entities[last]
	k.entities[row] = moved
	w.records[moved.index].place = k.place(row)
	k.version++
	tail.version++
	tail.rows = last
	return tail, last
}

// retreat keeps tail on a chunk that holds rows.
func (a *archetype) retreat() {
	if k := a.tail; k.rows == 0 && k.index > 0 {
		a.tail = a.chunks[k.index-1]
	}
}

// discard removes a living entity from its chunk, and frees its id.
func (w *World) discard(e Entity) {
	k, row := w.locate(e)
	tail, last := k.vacate(w, row)
	w.records[e.index] = record{}
	w.living--
	w.ids.recycle(e)
	k.archetype.retreat()
	from := tail.arrays
	to := k.arrays[:len(from)]
	for i := range from {
		a := &from[i]
		if dst, src := to[i].row(row), a.row(last); !a.copyFlat(dst, src) {
			a.Copy(dst, src, 1)
			a.Release(src, 1)
		}
	}
}

// move takes a living entity along an edge. The values of components that are
// new to it are left unset.
func (w *World) move(e Entity, k *chunk, row int, way *edge) (*chunk, int) {
	dst := way.to.room(1)
	tail, last := k.vacate(w, row)
	k.archetype.retreat()
	at := dst.push(w, e)
	for i, slot := range way.slots {
		a := &k.arrays[i]
		hole, filler := a.row(row), tail.arrays[i].row(last)
		if slot >= 0 {
			if p := dst.arrays[slot].row(at); !a.copyFlat(p, hole) {
				a.Copy(p, hole, 1)
			}
		}
		if !a.copyFlat(hole, filler) {
			a.Copy(hole, filler, 1)
			a.Release(filler, 1)
		}
	}
	return dst, at
}
