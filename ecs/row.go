package ecs

import "unsafe"

// Adding, removing and moving one row, for a change that need not wait. The invariants of
// chunks and records stand in for bounds checks. Small values are copied in a loop that
// makes no call, and so keeps all in registers; the others come after.

// push gives e the next row of a chunk that has room, and leaves its values unset.
func (k *chunk) push(records []record, e Entity) int {
	row := k.rows
	k.rows++
	k.dirty = true
	seat(uncheckedAt(k.entities, row), records, e, k.first+uint64(row))
	return row
}

// refill gives a row to the entity of the archetype's last row, and leaves their values.
func (k *chunk) refill(records []record, row int, filler Entity) {
	k.dirty = true
	seat(uncheckedAt(k.entities, row), records, filler, k.first+uint64(row))
}

// removeRow is removeRows for the entity e in one row of k.
func (a *archetype) removeRow(records []record, k *chunk, row int, e Entity) {
	tail := a.tail
	last := tail.rows - 1
	filler := *uncheckedAt(tail.entities, last)
	a.dropRows(1)
	k.refill(records, row, filler)
	*uncheckedAt(records, e.Index()) = 0 // last, since e may be its own filler
	for slot, size := range a.smallSizes {
		if size != 0 {
			copySmall(k.cell(slot, row, size), tail.cell(slot, last, size), size)
		}
	}
	if a.largeSlots != nil {
		k.takeLarge(row, tail, last)
	}
}

// takeLarge moves into a row those values of another that are not small.
func (k *chunk) takeLarge(row int, src *chunk, srcRow int) {
	for _, slot := range k.archetype.largeSlots {
		c := k.archetype.sized[slot]
		c.take(k.cell(slot, row, c.Size), src.cell(slot, srcRow, c.Size))
	}
}

// moveRow is moveRows for the entity e in one row of k. It returns the new chunk and row.
func (edge *edge) moveRow(records []record, k *chunk, row int, e Entity) (*chunk, int) {
	a := edge.from
	dst := edge.to.tailWithRoom(1)
	tail := a.tail
	last := tail.rows - 1
	filler := *uncheckedAt(tail.entities, last)
	a.dropRows(1)
	k.refill(records, row, filler)
	newRow := dst.push(records, e)
	for slot, size := range a.smallSizes {
		if size != 0 {
			value := k.cell(slot, row, size)
			if to := *uncheckedAt(edge.slots, slot); to >= 0 {
				copySmall(dst.cell(to, newRow, size), value, size)
			}
			copySmall(value, tail.cell(slot, last, size), size)
		}
	}
	if a.largeSlots != nil {
		edge.copyLarge(k, row, dst, newRow)
		k.takeLarge(row, tail, last)
	}
	return dst, newRow
}

// copyLarge copies along the edge those values of a row that are not small.
func (edge *edge) copyLarge(k *chunk, row int, dst *chunk, newRow int) {
	for _, slot := range edge.from.largeSlots {
		if value := edge.destination(dst, slot, newRow); value != nil {
			edge.from.sized[slot].Copy(value, k.value(slot, row), 1)
		}
	}
}

// spawnRow is spawnNew for one bundle.
func (l *bundleLayout) spawnRow(bundle unsafe.Pointer) Entity {
	w := l.world
	if len(w.ids.free) == 0 && w.ids.issued >= len(w.records) {
		w.growRecords(w.ids.issued + 1)
	}
	e := w.ids.take()
	l.addRow(e, bundle)
	return e
}

// addRow gives an entity that has a record its row and its values.
func (l *bundleLayout) addRow(e Entity, bundle unsafe.Pointer) {
	a := l.archetype
	k := a.tailWithRoom(1)
	row := k.push(l.world.records, e)
	for slot, size := range a.smallSizes {
		if size != 0 {
			copySmall(k.cell(slot, row, size), unsafe.Add(bundle, *uncheckedAt(l.offsets, slot)), size)
		}
	}
	if a.largeSlots != nil || l.pooled != nil {
		l.finishRow(k, row, bundle)
	}
}

// finishRow gives a new row's entity the values that are pooled, or not small.
func (l *bundleLayout) finishRow(k *chunk, row int, bundle unsafe.Pointer) {
	for _, slot := range l.archetype.largeSlots {
		l.archetype.sized[slot].Copy(k.value(slot, row), unsafe.Add(bundle, l.offsets[slot]), 1)
	}
	for _, f := range l.pooled {
		f.Assign(f.poolAdd(k.entities[row]), unsafe.Add(bundle, f.offset))
	}
}
