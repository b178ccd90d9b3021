package ecs

import "unsafe"

// Removing and moving one row. These run for every structural change, so they skip
// the bounds checks that the invariants of chunks and records imply, and have a
// loop of their own for each of the two commonest sizes of component.

// cell returns the address at an offset in one of a chunk's arrays.
func cell(arrays []unsafe.Pointer, slot, offset int) unsafe.Pointer {
	return unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(arrays)), uintptr(slot)*unsafe.Sizeof(arrays[0]))), offset)
}

// locate returns the chunk and row of a living entity.
func (w *World) locate(e Entity) (*chunk, int) {
	place := w.records[e.Index()].place(e)
	return w.chunks[place>>rowBits], int(place & rowMask)
}

// push gives e the next row of a chunk that has room, and leaves its values unset.
func (k *chunk) push(records []record, e Entity) int {
	row := k.rows
	k.rows = row + 1
	k.dirty = true
	*item(k.entities, row) = e
	*item(records, uint32(e.bits)) = record(e.bits + k.first + uint64(row))
	return row
}

// refill puts an entity at a place in k, in place of the one that was there.
func (k *chunk) refill(records []record, place uint64, moved Entity) {
	k.dirty = true
	*item(k.entities, place&rowMask) = moved
	*item(records, uint32(moved.bits)) = record(moved.bits + place)
}

// pop drops the last row, and returns it and its entity. The caller must move and
// release its values, and then call retreat.
func (k *chunk) pop() (int, Entity) {
	last := k.rows - 1
	k.rows, k.dirty = last, true
	return last, *item(k.entities, last)
}

// retreat keeps tail on a chunk that holds rows.
func (a *archetype) retreat() {
	if k := a.tail; k.rows == 0 && k.index > 0 {
		a.tail = a.chunks[k.index-1]
	}
}

// discard takes an entity out of its chunk, and frees its id. It takes any handle.
// Unless care is 0 there is more to do, and it leaves all to despawnWithCare.
//
// This is the usual case, which needs no call. Its tail is a guess that is then
// checked, so that the stores need not wait for a chain of four loads.
func (w *World) discard(e Entity, care int) {
	inline(func() {
		if care != 0 {
			w.despawnWithCare(e)
			return
		}
		if records, i := w.records, uint(uint32(e.bits)); i < uint(len(records)) {
			if place := uint64(records[i]) - e.bits; place>>rowBits < uint64(len(w.chunks)) {
				k, tail, n := w.chunks[place>>rowBits], w.shrinking, len(w.ids.free)
				if a := k.archetype; tail == a.tail && tail.rows > a.quickAbove && n < cap(w.ids.free) && e.bits < lastGeneration<<32 {
					w.ids.free = w.ids.free[:n+1]
					*item(w.ids.free, n) = e.successor()
					last, moved := tail.pop()
					k.refill(records, place, moved)
					records[i] = 0
					row := uintptr(place & rowMask)
					if n := tail.narrow.count; n > 0 {
						hole, filler := unsafe.Add(k.narrow.base, 8*row), unsafe.Add(tail.narrow.base, 8*last)
						for *(*[8]byte)(hole) = *(*[8]byte)(filler); n > 1; n-- {
							hole, filler = unsafe.Add(hole, k.narrow.stride), unsafe.Add(filler, tail.narrow.stride)
							*(*[8]byte)(hole) = *(*[8]byte)(filler)
						}
					}
					if n := tail.wide.count; n > 0 {
						hole, filler := unsafe.Add(k.wide.base, 16*row), unsafe.Add(tail.wide.base, 16*last)
						for *(*[16]byte)(hole) = *(*[16]byte)(filler); n > 1; n-- {
							hole, filler = unsafe.Add(hole, k.wide.stride), unsafe.Add(filler, tail.wide.stride)
							*(*[16]byte)(hole) = *(*[16]byte)(filler)
						}
					}
					return
				}
			}
		}
		w.discardAny(e)
	})
}

// discardAny is discard for every case.
func (w *World) discardAny(e Entity) {
	if !w.Alive(e) {
		return
	}
	k, row := w.locate(e)
	a := k.archetype
	w.shrinking = a.tail
	last, moved := a.tail.pop()
	k.refill(w.records, k.first+uint64(row), moved)
	w.records[e.Index()] = 0
	for slot, c := range a.sized {
		hole, filler := cell(k.arrays, slot, row*int(c.Size)), cell(a.tail.arrays, slot, last*int(c.Size))
		switch {
		case slot < a.end16:
			*(*[16]byte)(hole) = *(*[16]byte)(filler)
		case slot < a.end8:
			*(*[8]byte)(hole) = *(*[8]byte)(filler)
		default:
			c.Take(hole, filler)
		}
	}
	a.retreat()
	w.ids.recycle(e)
}

// move takes the living entity at a place in k along an edge, and returns the
// address of a value that is new to it, if any. All such values are left unset.
func (w *World) move(e Entity, k *chunk, place uint64, way *edge) unsafe.Pointer {
	dst := way.to.tail
	if dst.rows == len(dst.entities) {
		way.to.grow(1)
		return w.move(e, k, place, way)
	}
	a := way.from
	tail, row := a.tail, int(place&rowMask)
	last, moved := tail.pop()
	k.refill(w.records, place, moved)
	at := dst.push(w.records, e)
	slot := 0
	for ; slot < a.end16; slot++ {
		hole := (*[16]byte)(cell(k.arrays, slot, 16*row))
		if to := *item(way.slots, slot); to >= 0 {
			*(*[16]byte)(cell(dst.arrays, to, 16*at)) = *hole
		}
		*hole = *(*[16]byte)(cell(tail.arrays, slot, 16*last))
	}
	for ; slot < a.end8; slot++ {
		hole := (*[8]byte)(cell(k.arrays, slot, 8*row))
		if to := *item(way.slots, slot); to >= 0 {
			*(*[8]byte)(cell(dst.arrays, to, 8*at)) = *hole
		}
		*hole = *(*[8]byte)(cell(tail.arrays, slot, 8*last))
	}
	added := unsafe.Pointer(dst) // any address will do for a value of no size
	if way.added >= 0 {
		added = cell(dst.arrays, way.added, at*int(way.addedSize))
	}
	if slot == len(way.slots) && last > 0 {
		return added
	}
	return way.finishMove(k, row, last, added)
}

// finishMove does the rarer parts, and returns added.
func (way *edge) finishMove(k *chunk, row, last int, added unsafe.Pointer) unsafe.Pointer {
	a, dst := way.from, way.to.tail
	for slot := a.end8; slot < len(a.sized); slot++ {
		c, hole := a.sized[slot], k.value(slot, row)
		if to := way.slots[slot]; to >= 0 {
			c.Assign(dst.value(to, dst.rows-1), hole)
		}
		c.Take(hole, a.tail.value(slot, last))
	}
	a.retreat()
	return added
}
