package ecs

import "unsafe"

// SpawnN makes n entities, each with a shallow copy of value. It gives the same
// world as n calls of Spawn, several times faster.
func (b *Bundle[B]) SpawnN(n int, value B) {
	if !b.canSpawnDirectly() {
		for range n {
			b.Spawn(value)
		}
		return
	}
	for n > 0 {
		k, row, count := b.addRows(n)
		for i, offset := range b.offsets {
			b.archetype.sized[i].Fill(k.value(i, row), unsafe.Add(unsafe.Pointer(&value), offset), count)
		}
		// The rows are alike, so one is filled in and copied.
		for _, slot := range b.defaulted {
			c := b.archetype.sized[slot]
			c.FillDefaults(k.value(slot, row))
			c.Fill(k.value(slot, row), k.value(slot, row), count)
		}
		n -= count
	}
}

// SpawnEach makes an entity from each value, as calls of Spawn would but faster.
// It stores the entities in ids, as far as that reaches; it may be nil.
func (b *Bundle[B]) SpawnEach(values []B, ids []Entity) {
	if !b.canSpawnDirectly() {
		for i, value := range values {
			if e := b.Spawn(value); i < len(ids) {
				ids[i] = e
			}
		}
		return
	}
	for len(values) > 0 {
		k, row, count := b.addRows(len(values))
		for i, offset := range b.offsets {
			first := unsafe.Add(unsafe.Pointer(&values[0]), offset)
			b.archetype.sized[i].copyStrided(k.value(i, row), first, unsafe.Sizeof(values[0]), count)
		}
		b.fillDefaults(k, row, count)
		stored := copy(ids, k.entities[row:row+count])
		ids = ids[stored:]
		values = values[count:]
	}
}

// addRows puts up to n new entities in one chunk, and leaves their values unset.
func (r *bundleLayout) addRows(n int) (k *chunk, row, count int) {
	w := r.world
	k, row, count = r.archetype.extend(n)

	// Ids come in the order of single spawns: from the end of the free list, then new.
	free := w.ids.free
	next := w.ids.issued
	reused := min(count, len(free))
	w.takeIDs(count)
	reuseIDs(k.entities[row:row+reused], free, w.records, k.first+uint64(row))
	issueIDs(k.entities[row+reused:row+count], entityAt(uint32(next), 1), w.records[next:], k.first+uint64(row+reused))
	return k, row, count
}

// issueIDs fills consecutive rows, from a location on, with new entities from e on.
// records starts at the record of e.
func issueIDs(entities []Entity, e Entity, records []record, location uint64) {
	records = records[:len(entities)]
	for i := range entities {
		entities[i] = Entity{e.bits + uint64(i)}
		records[i] = recordOf(e, location+2*uint64(i)) // the index and the row each rise by one
	}
}

// extend adds up to n rows to one chunk, and leaves them unset.
func (a *archetype) extend(n int) (k *chunk, row, count int) {
	k = a.tailWithRoom(n)
	row = k.rows
	count = min(n, len(k.entities)-k.rows)
	k.rows += count
	k.dirty = true
	return k, row, count
}

// updateRecords points the records of count rows' entities at those rows.
func (k *chunk) updateRecords(records []record, row, count int) {
	location := k.first + uint64(row)
	entities := k.entities[row : row+count]
	i := 0
	for ; i < len(entities)-1; i += 2 { // two a turn, so that the loads come before the stores
		a, b := entities[i], entities[i+1]
		*uncheckedAt(records, a.Index()) = recordOf(a, location+uint64(i))
		*uncheckedAt(records, b.Index()) = recordOf(b, location+uint64(i)+1)
	}
	if i < len(entities) {
		records[entities[i].Index()] = recordOf(entities[i], location+uint64(i))
	}
}
