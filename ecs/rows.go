package ecs

import "unsafe"

// Removing and moving one row. These run for every structural change, so they skip
// the bounds checks that the invariants of chunks and records imply, and have a
// loop of their own for each of the two commonest sizes of component.

// arrayAt returns the address at a byte offset in one of a chunk's arrays, unchecked.
func arrayAt(arrays []unsafe.Pointer, slot, offset int) unsafe.Pointer {
	return unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(arrays)), uintptr(slot)*unsafe.Sizeof(arrays[0]))), offset)
}

// locate returns the chunk and row of a living entity.
func (w *World) locate(e Entity) (*chunk, int) {
	location := w.records[e.Index()].location(e)
	return w.chunks[location>>rowBits], int(location & rowMask)
}

// push gives e the next row of a chunk that has room, and leaves its values unset.
func (k *chunk) push(records []record, e Entity) int {
	row := k.rows
	k.rows = row + 1
	k.dirty = true
	*uncheckedAt(k.entities, row) = e
	*uncheckedAt(records, uint32(e.bits)) = record(e.bits + k.first + uint64(row))
	return row
}

// fillHole puts an entity at a location in k, instead of the one that was there.
func (k *chunk) fillHole(records []record, location uint64, moved Entity) {
	k.dirty = true
	*uncheckedAt(k.entities, location&rowMask) = moved
	*uncheckedAt(records, uint32(moved.bits)) = record(moved.bits + location)
}

// pop drops the last row, and returns it and its entity. The caller must move and
// release its values, and then call dropEmptyTail.
func (k *chunk) pop() (int, Entity) {
	last := k.rows - 1
	k.rows = last
	k.dirty = true
	return last, *uncheckedAt(k.entities, last)
}

// dropEmptyTail keeps tail on a chunk that holds rows.
func (a *archetype) dropEmptyTail() {
	if k := a.tail; k.rows == 0 && k.index > 0 {
		a.tail = a.chunks[k.index-1]
	}
}

// removeRow takes an entity out of its chunk, and frees its id. It takes any handle.
// If slow is not 0 there is more to do, and it leaves everything to despawnSlow.
//
// This is the fast path, which makes no call. It guesses that the archetype's tail is
// the one that last lost a row, and then checks, so that the stores need not wait for
// the chain of loads from record to chunk to archetype to tail.
func (w *World) removeRow(e Entity, slow int) {
	inline(func() {
		if slow != 0 {
			w.despawnSlow(e)
			return
		}
		records := w.records
		if i := uint(uint32(e.bits)); i < uint(len(records)) {
			if location := uint64(records[i]) - e.bits; location>>rowBits < uint64(len(w.chunks)) {
				k := w.chunks[location>>rowBits]
				tail := w.lastTail
				n := len(w.ids.free)
				if a := k.archetype; tail == a.tail && tail.rows > a.fastRemoveAbove && n < cap(w.ids.free) && e.bits < lastGeneration<<32 {
					// Free the id, and move the last entity into the hole.
					w.ids.free = w.ids.free[:n+1]
					*uncheckedAt(w.ids.free, n) = e.nextGeneration()
					last, moved := tail.pop()
					k.fillHole(records, location, moved)
					records[i] = 0

					// Move its values, a column group at a time.
					row := uintptr(location & rowMask)
					if n := tail.group8.count; n > 0 {
						hole := unsafe.Add(k.group8.base, 8*row)
						filler := unsafe.Add(tail.group8.base, 8*last)
						for *(*[8]byte)(hole) = *(*[8]byte)(filler); n > 1; n-- {
							hole, filler = unsafe.Add(hole, k.group8.stride), unsafe.Add(filler, tail.group8.stride)
							*(*[8]byte)(hole) = *(*[8]byte)(filler)
						}
					}
					if n := tail.group16.count; n > 0 {
						hole := unsafe.Add(k.group16.base, 16*row)
						filler := unsafe.Add(tail.group16.base, 16*last)
						for *(*[16]byte)(hole) = *(*[16]byte)(filler); n > 1; n-- {
							hole, filler = unsafe.Add(hole, k.group16.stride), unsafe.Add(filler, tail.group16.stride)
							*(*[16]byte)(hole) = *(*[16]byte)(filler)
						}
					}
					return
				}
			}
		}
		w.removeRowSlow(e)
	})
}

// removeRowSlow is removeRow for every case.
func (w *World) removeRowSlow(e Entity) {
	if !w.Alive(e) {
		return
	}
	k, row := w.locate(e)
	a := k.archetype
	w.lastTail = a.tail
	last, moved := a.tail.pop()
	k.fillHole(w.records, k.first+uint64(row), moved)
	w.records[e.Index()] = 0
	for slot, c := range a.sized {
		hole := arrayAt(k.arrays, slot, row*int(c.Size))
		filler := arrayAt(a.tail.arrays, slot, last*int(c.Size))
		switch {
		case slot < a.end16:
			*(*[16]byte)(hole) = *(*[16]byte)(filler)
		case slot < a.end8:
			*(*[8]byte)(hole) = *(*[8]byte)(filler)
		default:
			c.Take(hole, filler)
		}
	}
	a.dropEmptyTail()
	w.ids.recycle(e)
}

// move takes the living entity at a location in k along an edge, and returns the
// address of a value that is new to it, if any. All such values are left unset.
func (w *World) move(e Entity, k *chunk, location uint64, edge *edge) unsafe.Pointer {
	dst := edge.to.tail
	if dst.rows == len(dst.entities) {
		edge.to.grow(1)
		return w.move(e, k, location, edge)
	}

	// Fix the records. e is pushed last, in case it is itself the entity that moved.
	a := edge.from
	tail := a.tail
	row := int(location & rowMask)
	last, moved := tail.pop()
	k.fillHole(w.records, location, moved)
	at := dst.push(w.records, e)

	// Each value goes to the new row, and the archetype's last row fills its hole.
	slot := 0
	for ; slot < a.end16; slot++ {
		hole := (*[16]byte)(arrayAt(k.arrays, slot, 16*row))
		if to := *uncheckedAt(edge.slots, slot); to >= 0 {
			*(*[16]byte)(arrayAt(dst.arrays, to, 16*at)) = *hole
		}
		*hole = *(*[16]byte)(arrayAt(tail.arrays, slot, 16*last))
	}
	for ; slot < a.end8; slot++ {
		hole := (*[8]byte)(arrayAt(k.arrays, slot, 8*row))
		if to := *uncheckedAt(edge.slots, slot); to >= 0 {
			*(*[8]byte)(arrayAt(dst.arrays, to, 8*at)) = *hole
		}
		*hole = *(*[8]byte)(arrayAt(tail.arrays, slot, 8*last))
	}
	added := unsafe.Pointer(dst) // any address will do for a value of no size
	if edge.added >= 0 {
		added = arrayAt(dst.arrays, edge.added, at*int(edge.addedSize))
	}
	if slot == len(edge.slots) && last > 0 {
		return added
	}
	return edge.finishMove(k, row, last, added)
}

// finishMove is the slow part of move: values of other sizes, and a tail that has
// become empty. It returns added.
func (edge *edge) finishMove(k *chunk, row, last int, added unsafe.Pointer) unsafe.Pointer {
	a := edge.from
	dst := edge.to.tail
	for slot := a.end8; slot < len(a.sized); slot++ {
		c := a.sized[slot]
		hole := k.value(slot, row)
		if to := edge.slots[slot]; to >= 0 {
			c.Assign(dst.value(to, dst.rows-1), hole)
		}
		c.Take(hole, a.tail.value(slot, last))
	}
	a.dropEmptyTail()
	return added
}
