package ecs

import (
	"math"
	"slices"
	"unsafe"
)

// A location says where an entity's values are. In chunks it is a chunk's number above
// rowBits of row; in a pool it is an index. It is below noLocation. Chunk 0 is never used.
const (
	rowBits    = 12
	maxRows    = 1 << rowBits
	rowMask    = maxRows - 1
	noLocation = 1 << 32
	maxChunks  = noLocation >> rowBits

	lastGeneration = math.MaxUint32 - 1
)

// record is one slot of a table by entity index: the living entity's bits plus its
// location. A slot with no entity holds 0, or in a pool's table, vacant.
//
// Subtracting a handle's bits gives the location if the handle is that entity's. With
// any other generation the upper half does not cancel, which gives at least noLocation.
// So the bounds check on the location checks the generation too, for free.
type record uint64

const vacant = ^record(0)

func recordOf(e Entity, location uint64) record { return record(e.bits + location) }

func (r record) location(e Entity) uint64 { return uint64(r) - e.bits }

// locationIn looks up any handle. A dead one gives at least noLocation, and the zero
// Entity may give 0.
func locationIn(records []record, e Entity) uint64 {
	if i := uint(uint32(e.bits)); i < uint(len(records)) {
		return records[i].location(e)
	}
	return noLocation
}

// isAlive looks up any handle in the world's records, with one comparison: location 0
// wraps round.
func isAlive(records []record, e Entity) bool { return locationIn(records, e)-1 < noLocation-1 }

// uncheckedAt is &list[i] with no bounds check, for the few paths where that counts. Each
// use rests on an invariant of the structure that it indexes.
func uncheckedAt[T any, I int | uint32 | uint64](list []T, i I) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(list)), uintptr(i)*unsafe.Sizeof(list[0])))
}

// idSource hands out entities: from the end of the free list, then new indexes.
// Each index that has been handed out has a record.
//
// Code that runs beside other threads may not change the list or grow the records. It
// reserves instead: it counts how far along the sequence it has got, and commitIDs
// takes those ids once the threads have joined.
type idSource struct {
	free     []Entity // each with the generation that it will have
	issued   int      // how many indexes have ever been used
	reserved int      // how many ids of the sequence are promised, but not yet taken
	skipped  []Entity // reserved, but not wanted after all
	// retireAt is the generation after which an index is not used again.
	retireAt uint32
}

// peek returns the entity that comes n after the next to be handed out.
func (ids *idSource) peek(n int) Entity {
	if n < len(ids.free) {
		return ids.free[len(ids.free)-1-n]
	}
	return entityAt(uint32(ids.issued+n-len(ids.free)), 1)
}

// recycle frees the indexes of dead entities. One whose generations have run out is
// retired instead, so that no old handle ever comes back to life.
func (ids *idSource) recycle(entities []Entity) {
	n := len(ids.free)
	if n+len(entities) > cap(ids.free) {
		ids.free = slices.Grow(ids.free, len(entities))
	}
	spare := ids.free[:n+len(entities)]
	for _, e := range entities {
		if e.generation() < ids.retireAt {
			spare[n] = e.nextGeneration()
			n++
		}
	}
	ids.free = ids.free[:n]
}

// recycleOne is recycle for one entity.
func (ids *idSource) recycleOne(e Entity) {
	if e.generation() < ids.retireAt {
		ids.free = append(ids.free, e.nextGeneration())
	}
}

func (e Entity) nextGeneration() Entity { return Entity{e.bits + 1<<32} }

// take moves past the next entity and returns it. The caller sees that it has a record.
func (ids *idSource) take() Entity {
	if last := len(ids.free) - 1; last >= 0 {
		e := ids.free[last]
		ids.free = ids.free[:last]
		return e
	}
	ids.issued++
	return entityAt(uint32(ids.issued-1), 1)
}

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

// placeNewIDs takes the next entities of the sequence, straight into the rows from a
// location on, and points their records at those.
func (w *World) placeNewIDs(rows []Entity, location uint64) {
	free := w.ids.free
	next := entityAt(uint32(w.ids.issued), 1)
	reused := min(len(rows), len(free))
	w.takeIDs(len(rows))
	records := w.records

	// The kernel does most of the reused ids. This loop is its twin, and does the rest.
	for i := reuseIDsSIMD(rows[:reused], free, records, location); i < reused; i++ {
		seat(&rows[i], records, free[len(free)-1-i], location+uint64(i))
	}
	for i := reused; i < len(rows); i++ {
		seat(&rows[i], records, next, location+uint64(i))
		next.bits++
	}
}

// commitIDs takes the reserved ids, and frees those of them that were skipped.
func (w *World) commitIDs() {
	w.takeIDs(w.ids.reserved)
	w.ids.free = append(w.ids.free, w.ids.skipped...)
	w.ids.reserved = 0
	w.ids.skipped = w.ids.skipped[:0]
}

// growRecords makes room for n indexes, and tells the components in chunks,
// which each keep the slice at hand.
func (w *World) growRecords(n int) {
	w.records = growTo(w.records, n)
	for _, c := range w.components {
		if !c.pooled {
			c.records = w.records
		}
	}
}

// growTo returns table, lengthened with zeros to at least n.
func growTo[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	table = append(table[:len(table):len(table)], make([]T, n-len(table))...)
	return table[:cap(table)]
}
