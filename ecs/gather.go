package ecs

import "unsafe"

// The nodes of a query that uses pools, whose entities are not consecutive rows. A batch of
// entities is first matched, which finds each one's row once. Then its nodes are written a
// field at a time. Addresses are stored as numbers: see field.addressAt.

// picked is those of some entities that match a query.
type picked struct {
	entities []Entity
	picks    []pick
	pool     *component // if not nil, the entities are its members from the index first on
	first    int
}

// pick is one entity that matches: its index among those tried, and its location in the chunks.
type pick struct{ index, location uint32 }

// take moves past the cursor's next entities, and returns those that match.
func (q *selection) take(cur *cursor, buffer []pick) picked {
	entities := cur.entities[:min(len(cur.entities), len(buffer))]
	batch := q.match(entities, cur.pool, buffer)
	if cur.pool != nil {
		batch.first = len(cur.pool.members) - len(cur.entities)
	}
	cur.entities = cur.entities[len(entities):]
	return batch
}

// match picks those of some living entities that match, into a buffer with room for all. The
// pool that they came from, if any, need not be asked.
func (q *selection) match(entities []Entity, from *component, buffer []pick) picked {
	q.matchedChunks()
	picks := pickByChunk(buffer, entities, q.scope.world.records, q.isMatched)
	for _, c := range q.requiredPools {
		if c != from {
			picks = c.pickByMembership(picks, entities, true)
		}
	}
	for _, c := range q.excludedPools {
		picks = c.pickByMembership(picks, entities, false)
	}
	return picked{entities: entities, picks: picks, pool: from}
}

// pickByChunk keeps the entities whose chunks are matched. They are all alive, so each has
// a record, and its location is the low half of a difference.
//
//go:noinline
func pickByChunk(buffer []pick, entities []Entity, records []record, isMatched []bool) []pick {
	buffer = buffer[:len(entities)]
	n := 0
	for i, e := range entities {
		location := uint32(*uncheckedAt(records, e.Index())) - e.Index()
		if *uncheckedAt(isMatched, location>>rowBits) {
			*uncheckedAt(buffer, n) = pick{uint32(i), location}
			n++
		}
	}
	return buffer[:n]
}

// pickByMembership keeps, in place, the picks that are in the pool, or those that are not.
func (c *component) pickByMembership(picks []pick, entities []Entity, member bool) []pick {
	n := 0
	for _, p := range picks {
		picks[n] = p
		if c.isMember(entities[p.index]) == member {
			n++
		}
	}
	return picks[:n]
}

// fillByLookUp is fill for a query that uses pools.
func (q *selection) fillByLookUp(cur *cursor, nodes unsafe.Pointer, size uintptr) int {
	var buffer [nodeBatch]pick
	for len(cur.entities) > 0 || q.visit(cur) {
		batch := q.take(cur, buffer[:])
		if len(batch.picks) > 0 {
			// Handing out its own pointers must not count as a change for this query,
			// but what the loop's body writes through other handles must.
			before := q.poolVersion()
			q.gather(nodes, size, &batch)
			cur.pools += q.poolVersion() - before
			return len(batch.picks)
		}
	}
	return 0
}

// gather writes the nodes of a batch, which lie size bytes apart.
func (q *selection) gather(nodes unsafe.Pointer, size uintptr, batch *picked) {
	if q.entity >= 0 {
		for i, p := range batch.picks {
			*(*Entity)(unsafe.Add(nodes, uintptr(q.entity)+uintptr(i)*size)) = batch.entities[p.index]
		}
	}
	for i := range q.fields {
		f := &q.fields[i]
		dst := unsafe.Add(nodes, f.offset)
		if f.write && f.pooled {
			f.values.touch()
		}
		switch {
		case f.component == batch.pool && len(batch.picks) == len(batch.entities):
			writeSeries(dst, size, len(batch.picks), uintptr(f.At(f.values.base, batch.first)), f.Size)
		case f.component == batch.pool:
			gatherInOrder(dst, size, batch.picks, uintptr(f.At(f.values.base, batch.first)), f.Size)
		case f.pooled:
			f.gatherFromPool(dst, size, batch)
		case f.optional:
			f.gatherOptional(dst, size, batch.picks)
		default:
			gatherFromChunks(dst, size, batch.picks, f.columns, f.Size, f.write)
		}
	}
}

// gatherInOrder writes the addresses of values that lie side by side, as their entities do.
//
//go:noinline
func gatherInOrder(dst unsafe.Pointer, stride uintptr, picks []pick, first, size uintptr) {
	offset := uintptr(0)
	for _, p := range picks {
		*(*uintptr)(unsafe.Add(dst, offset)) = first + uintptr(p.index)*size
		offset += stride
	}
}

func (c *component) gatherFromPool(dst unsafe.Pointer, stride uintptr, batch *picked) {
	for i, p := range batch.picks {
		var address uintptr
		if at := locationIn(c.records, batch.entities[p.index]); at < uint64(len(c.members)) {
			address = uintptr(c.values.base) + uintptr(at)*c.Size
		}
		*(*uintptr)(unsafe.Add(dst, uintptr(i)*stride)) = address
	}
}

// gatherOptional is gatherFromChunks for a component that a chunk may lack.
func (f *field) gatherOptional(dst unsafe.Pointer, stride uintptr, picks []pick) {
	for i, p := range picks {
		var address uintptr
		if col := f.columnAt(uint64(p.location >> rowBits)); col != nil {
			address = uintptr(col.base) + uintptr(p.location&rowMask)*f.Size
			if f.write {
				col.touch()
			}
		}
		*(*uintptr)(unsafe.Add(dst, uintptr(i)*stride)) = address
	}
}

// gatherFromChunks writes the addresses of a component that every matched chunk has.
//
//go:noinline
func gatherFromChunks(dst unsafe.Pointer, stride uintptr, picks []pick, columns []column, size uintptr, write bool) {
	offset := uintptr(0)
	for _, p := range picks {
		col := uncheckedAt(columns, p.location>>rowBits)
		*(*uintptr)(unsafe.Add(dst, offset)) = uintptr(col.base) + uintptr(p.location&rowMask)*size
		offset += stride
		if !col.dirty && write {
			col.touch()
		}
	}
}
