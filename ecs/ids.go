package ecs

import (
	"math"
	"unsafe"
)

// A place says where an entity's values are: in chunks, a chunk's number and a
// row; in a pool, an index. It is below nowhere, and chunk 0 is never used.
const (
	rowBits   = 12
	maxRows   = 1 << rowBits
	rowMask   = maxRows - 1
	nowhere   = 1 << 32
	maxChunks = nowhere >> rowBits

	lastGeneration = math.MaxUint32 - 1
)

// record holds the bits of the entity that has one index, plus its place. If there
// is none it is zero, or in a pool, vacant.
//
// Taking away the bits of a handle leaves the place if the handle is that entity's.
// If not, it leaves at least nowhere, or a place in chunk 0. So the bounds check on
// the place checks the generation too.
type record uint64

const vacant = ^record(0)

func recordOf(e Entity, place uint64) record { return record(e.bits + place) }

func (r record) place(e Entity) uint64 { return uint64(r) - e.bits }

// placeIn looks up any handle. See record for what it gives for a wrong one.
func placeIn(records []record, e Entity) uint64 {
	if i := uint(uint32(e.bits)); i < uint(len(records)) {
		return records[i].place(e)
	}
	return nowhere
}

// item is &list[i] with no bounds check, for the few paths where that counts. Each
// use rests on an invariant of the structure that it indexes.
func item[T any, I int | uint32 | uint64](list []T, i I) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(list)), uintptr(i)*unsafe.Sizeof(list[0])))
}

// idSource hands out entities: from the end of the free list, then new indexes.
// Each index that has been handed out has a record.
//
// Code that runs beside other threads cannot change the list, so it reserves:
// it counts how far along that sequence it has got, and commitIDs catches up.
type idSource struct {
	free     []Entity // each with the generation that it will have
	issued   int      // how many indexes have ever been used
	reserved int
	skipped  []Entity // reserved, but not wanted after all
}

// peek returns the entity that is n places from being handed out.
func (ids *idSource) peek(n int) Entity {
	if n < len(ids.free) {
		return ids.free[len(ids.free)-1-n]
	}
	return entityAt(uint32(ids.issued+n-len(ids.free)), 1)
}

// recycle frees the index of a dead entity. One whose generations have run out is
// retired instead, so that no old handle ever comes back to life.
func (ids *idSource) recycle(e Entity) {
	if e.generation() != lastGeneration {
		ids.free = append(ids.free, e.successor())
	}
}

func (e Entity) successor() Entity { return Entity{e.bits + 1<<32} }

// newID takes an entity that has a record but is not yet anywhere.
func (w *World) newID() Entity {
	e := w.ids.peek(0)
	w.takeIDs(1)
	return e
}

// takeIDs moves past the next n entities of the sequence.
func (w *World) takeIDs(n int) {
	ids := &w.ids
	reused := min(n, len(ids.free))
	ids.free = ids.free[:len(ids.free)-reused]
	ids.issued += n - reused
	if ids.issued > len(w.records) {
		w.growRecords(ids.issued)
	}
}

func (w *World) commitIDs() {
	w.takeIDs(w.ids.reserved)
	w.ids.free = append(w.ids.free, w.ids.skipped...)
	w.ids.reserved, w.ids.skipped = 0, w.ids.skipped[:0]
}

// growRecords makes room for n indexes, and tells the components in chunks,
// which each keep the slice at hand.
func (w *World) growRecords(n int) {
	w.records = grown(w.records, n)
	for _, c := range w.components {
		if !c.pooled {
			c.records = w.records
		}
	}
}

// grown returns table, lengthened with zeros to at least n.
func grown[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	table = append(table[:len(table):len(table)], make([]T, n-len(table))...)
	return table[:cap(table)]
}
