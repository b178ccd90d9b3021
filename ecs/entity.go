package ecs

import (
	"fmt"
	"math"
)

// Entity names one thing in a [World]. It is comparable, and its zero value is
// no entity. Once an entity is despawned its handle stays dead for ever, so a
// component may safely hold one.
type Entity struct{ index, generation uint32 }

// Index returns a small number that no other living entity of the world has,
// for tables kept beside it. It is reused after a despawn.
func (e Entity) Index() uint32 { return e.index }

// Bits packs e into a number, for files and packets. No entity gives 0.
func (e Entity) Bits() uint64 { return uint64(e.generation)<<32 | uint64(e.index) }

// EntityFromBits undoes [Entity.Bits].
func EntityFromBits(bits uint64) Entity {
	if bits>>32 == 0 {
		return Entity{}
	}
	return Entity{uint32(bits), uint32(bits >> 32)}
}

// OrNone follows a reference: it returns e if it is alive, and else the zero Entity.
func (e Entity) OrNone(s Scope) Entity {
	if s.Alive(e) {
		return e
	}
	return Entity{}
}

// String gives the index and generation, as in "12v3", or "none".
func (e Entity) String() string {
	if e == (Entity{}) {
		return "none"
	}
	return fmt.Sprintf("%dv%d", e.index, e.generation)
}

// MarshalText gives the form of [Entity.String], so that an entity can be in JSON.
func (e Entity) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText undoes [Entity.MarshalText].
func (e *Entity) UnmarshalText(text []byte) error {
	var read Entity
	if string(text) != "none" {
		_, err := fmt.Sscanf(string(text), "%dv%d", &read.index, &read.generation)
		if err != nil || read.generation == 0 || read.String() != string(text) {
			return fmt.Errorf("%q is not an entity, such as 12v3 or none", text)
		}
	}
	*e = read
	return nil
}

// A place is a chunk's number and a row, packed into 32 bits. Chunk 0 is never
// used, so place 0 is nowhere.
const (
	rowBits   = 12
	maxRows   = 1 << rowBits
	rowMask   = maxRows - 1
	maxChunks = 1 << (32 - rowBits)
)

// record says where the entity of one index is. It is zero if there is none.
type record struct{ generation, place uint32 }

// idSource hands out entities: from the end of the free list, then new indexes.
//
// Code that runs beside other threads cannot change the list, so it reserves:
// it counts how far along that sequence it has got, and commit catches up.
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
	return Entity{uint32(ids.issued + n - len(ids.free)), 1}
}

// recycle frees the index of a dead entity. One whose generation would wrap is
// retired instead, so that no old handle ever comes back to life.
func (ids *idSource) recycle(e Entity) {
	if e.generation != math.MaxUint32 {
		ids.free = append(ids.free, Entity{e.index, e.generation + 1})
	}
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
		if c.pool == nil {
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
