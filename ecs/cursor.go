package ecs

// cursor is a position in the iteration of a query. It lives on the stack of the
// loop, so that loops over one query can nest.
type cursor struct {
	lanes    lanes // for making nodes
	chunks   []matchedChunk
	at       int        // the index of the next chunk
	chunk    *chunk     // nil while a pool is iterated
	entities []Entity   // of the chunk or pool, not yet visited
	pool     *component // if not nil, its members are iterated instead of chunks
	begun    bool       // the pool has been taken
	all      bool       // take chunks whether or not they have changed
	pools    uint64     // the version of the watched pools, with the loop's own writes
}

// begin starts a loop, and defers structural changes until the scope's endDefer.
func (q *selection) begin(cur *cursor) {
	q.scope.beginDefer()
	cur.all = q.watched == nil
	if !cur.all {
		// A pool spans all chunks, so a change to a watched one selects them all.
		cur.pools = q.poolVersion()
		cur.all = q.isUnseen(0, cur.pools)
	}
	q.start(cur)
}

// start chooses what to iterate: the smallest required pool, or else the matched chunks.
// Change detection is by chunk, so a query that uses it always takes the chunks.
func (q *selection) start(cur *cursor) {
	if len(q.requiredPools) == 0 || q.watched != nil {
		cur.chunks = q.matchedChunks()
		return
	}
	for _, c := range q.requiredPools {
		if cur.pool == nil || len(c.members) < len(cur.pool.members) {
			cur.pool = c
		}
	}
}

// advance moves to the next chunk or pool that has entities to try.
func (q *selection) advance(cur *cursor) bool {
	if cur.pool != nil {
		if cur.begun {
			return false
		}
		cur.entities = cur.pool.members
		cur.begun = true
		return len(cur.entities) > 0
	}
	for cur.at < len(cur.chunks) {
		s := &cur.chunks[cur.at]
		if s.chunk.rows == 0 { // rows are dense, so the rest of the archetype is empty too
			cur.at += int(s.toNextArchetype)
			continue
		}
		cur.chunk = s.chunk
		cur.at++
		if cur.all || q.isUnseen(int(s.number), q.chunkVersion(s.chunk)) {
			cur.entities = s.chunk.entities[:s.chunk.rows]
			return true
		}
	}
	return false
}

// visit is advance for a loop that hands out values: it marks the chunk's
// written columns as changed for other queries, and the chunk as seen by this.
func (q *selection) visit(cur *cursor) bool {
	if !q.advance(cur) {
		if q.watched != nil {
			q.markSeen(0, cur.pools)
		}
		return false
	}
	if k := cur.chunk; k != nil {
		for i := range q.fields {
			if f := &q.fields[i]; f.write && !f.pooled {
				if col := f.columnAt(k.number()); col != nil {
					col.touch()
				}
			}
		}
		if q.watched != nil {
			q.markSeen(int(k.number()), q.chunkVersion(k))
		}
	}
	return true
}
