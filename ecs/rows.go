package ecs

// Adding, removing and moving rows, a batch at a time. A batch gives the very result of
// its entities taken one by one, but goes in passes: first the entities and their records,
// and then each array. So each pass is a short loop over values of one size.
// A lone change takes the same steps with no passes: see row.go.

// maxBatch is how many rows are removed at a time: few enough to stay in the nearest cache
// from pass to pass.
const maxBatch = 256

// hole is a row that has been vacated. In a pool, its chunk is 0.
type hole struct{ chunk, row uint32 }

// locate returns the chunk and row of a living entity.
func (w *World) locate(e Entity) (*chunk, int) {
	location := w.records[e.Index()].location(e)
	return w.chunks[location>>rowBits], int(location & rowMask)
}

// archetypeAt returns the archetype of any handle: nil unless it is alive.
func (w *World) archetypeAt(e Entity) *archetype {
	if number := locationIn(w.records, e) >> rowBits; number < uint64(len(w.chunks)) {
		return w.chunks[number].archetype
	}
	return nil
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

// appendRows gives rows in one chunk to the first count entities, and leaves their values unset.
func (a *archetype) appendRows(entities []Entity) (k *chunk, row, count int) {
	k, row, count = a.extend(len(entities))
	k.place(a.world.records, row, entities[:count])
	return k, row, count
}

// seat puts an entity in a row of a chunk or a pool, and points its record at that location.
// The entity must have a record.
func seat(row *Entity, records []record, e Entity, location uint64) {
	*row = e
	*uncheckedAt(records, e.Index()) = recordOf(e, location)
}

// place puts entities in the rows from one on, and points their records at them.
func (k *chunk) place(records []record, row int, entities []Entity) {
	location := k.first + uint64(row)
	rows := k.entities[row:][:len(entities)]
	for i, e := range entities {
		seat(&rows[i], records, e, location+uint64(i))
	}
}

// vacate takes the first entities out of the archetype: at least one, and until one is not
// in it. The last row's entity takes the place of each. Their records are cleared, and the
// holes are returned for fillHoles.
func (a *archetype) vacate(entities []Entity) []hole {
	w := a.world
	fillers := a.tail.entities[:a.tail.rows]
	holes := w.holes[:min(len(entities), len(fillers), maxBatch)]
	n := 0
	for n < len(holes) {
		number := locationIn(w.records, entities[n]) >> rowBits
		if number >= uint64(len(w.chunks)) || w.chunks[number].archetype != a {
			break
		}
		n += w.chunks[number].vacate(w.records, entities[n:len(holes)], fillers[:len(fillers)-n], holes[n:])
	}
	return holes[:n]
}

// vacate is the archetype's, for as long as the entities are in this chunk. It returns how
// many were. There are enough fillers and holes for all, and each filler has a record.
func (k *chunk) vacate(records []record, entities, fillers []Entity, holes []hole) int {
	k.dirty = true
	first := k.first
	rows := k.entities
	for i, e := range entities {
		row := locationIn(records, e) - first
		if row >= uint64(len(rows)) {
			return i
		}
		seat(&rows[row], records, *uncheckedAt(fillers, len(fillers)-1-i), first+row)
		*uncheckedAt(records, e.Index()) = 0 // last, since e may be its own filler
		*uncheckedAt(holes, i) = hole{uint32(first >> rowBits), uint32(row)}
	}
	return len(entities)
}

// dropRows drops the last n rows, which are all in the tail. The caller releases their values.
func (a *archetype) dropRows(n int) {
	k := a.tail
	k.rows -= n
	k.dirty = true
	if k.rows == 0 && k.index > 0 {
		a.tail = a.chunks[k.index-1]
	}
}

// removeRows drops the rows of the first entities, as vacate chooses them, and returns how many.
func (a *archetype) removeRows(entities []Entity) int {
	holes := a.vacate(entities)
	for slot, c := range a.sized {
		c.fillHoles(c.columns, holes, a.tail.arrays[slot], a.tail.rows, nil)
	}
	a.dropRows(len(holes))
	return len(holes)
}

// moveRows takes the first entities along the edge, as vacate chooses them, and returns
// their new rows. Values that are new to them are left unset.
func (edge *edge) moveRows(entities []Entity) (k *chunk, row, count int) {
	a := edge.from
	k = edge.to.tailWithRoom(1)
	holes := a.vacate(entities[:min(len(entities), len(k.entities)-k.rows)])
	k, row, count = edge.to.appendRows(entities[:len(holes)])
	for slot, c := range a.sized {
		c.fillHoles(c.columns, holes, a.tail.arrays[slot], a.tail.rows, edge.destination(k, slot, row))
	}
	a.dropRows(count)
	return k, row, count
}
