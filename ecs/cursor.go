package ecs

// cursor is a place in the iteration of a query. It lives on the stack of the
// loop, so that loops over one query can nest.
type cursor struct {
	lanes    lanes // for making nodes
	stops    []stop
	at       int        // the next stop
	chunk    *chunk     // nil while a pool leads
	entities []Entity   // of the chunk or pool, not yet visited
	pool     *component // leads the iteration, if not nil
	begun    bool       // the pool has been taken
	all      bool       // take chunks whether or not they have changed
	pools    uint64     // the version of the watched pools, with the loop's own writes
}

// begin starts a loop, and holds structural changes until its scope is released.
func (q *selection) begin(cur *cursor) {
	q.scope.hold()
	if cur.all = q.watched == nil; !cur.all {
		cur.pools = q.poolVersion()
		cur.all = q.isNews(0, cur.pools)
	}
	q.start(cur)
}

// start lets the smallest pool that is needed lead, or else the chunks.
func (q *selection) start(cur *cursor) {
	if len(q.needPool) == 0 || q.watched != nil {
		cur.stops = q.route()
		return
	}
	for _, c := range q.needPool {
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
		cur.entities, cur.begun = cur.pool.members, true
		return len(cur.entities) > 0
	}
	for cur.at < len(cur.stops) {
		s := &cur.stops[cur.at]
		if s.chunk.rows == 0 {
			cur.at += int(s.rest)
			continue
		}
		cur.chunk, cur.at = s.chunk, cur.at+1
		if cur.all || q.isNews(int(s.number), q.chunkVersion(s.chunk)) {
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
			q.see(0, cur.pools)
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
			q.see(int(k.number()), q.chunkVersion(k))
		}
	}
	return true
}

// take moves past the cursor's next entities, and returns those that match.
func (q *selection) take(cur *cursor, buffer *[nodeBatch]Entity) []Entity {
	n := copy(buffer[:], cur.entities)
	cur.entities = cur.entities[n:]
	return q.sift(buffer[:n], cur.pool, cur.pool != nil)
}

// Versions only rise, so their sum changes when any of them does. It starts at 1
// to differ from a chunk that was never seen.

func (q *selection) chunkVersion(k *chunk) uint64 {
	sum := 1 + q.version(&k.changes)
	for _, c := range q.watched {
		if !c.pooled {
			sum += q.version(&c.columns[k.number()].changes)
		}
	}
	return sum
}

func (q *selection) poolVersion() uint64 {
	var sum uint64
	for _, c := range q.watched {
		if c.pooled {
			sum += 1 + q.version(&c.values.changes)
		}
	}
	return sum
}

// version folds in the dirty mark. Systems that only read may
// do so at once, hence the lock.
func (q *selection) version(c *changes) uint64 {
	mu := &q.scope.world.changes
	mu.Lock()
	defer mu.Unlock()
	if c.dirty {
		c.dirty = false
		c.version++
	}
	return uint64(c.version)
}

func (q *selection) isNews(number int, version uint64) bool {
	if number >= len(q.seen) {
		return version != 0
	}
	return q.seen[number] != version
}

func (q *selection) see(number int, version uint64) {
	if q.scope.inParallel() {
		panic("ecs: a query with a Changed filter was run in the body of a parallel query: run it before")
	}
	q.seen = grown(q.seen, number+1)
	q.seen[number] = version
}
