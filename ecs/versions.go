package ecs

// Change detection, for the Changed filter. A query remembers, for each chunk, the sum
// of the versions that it watches. Versions only rise, so the sum changes when any of
// them does. It starts at 1 to differ from a chunk that was never seen.

func (q *selection) chunkVersion(k *chunk) uint64 {
	sum := 1 + q.version(&k.changeCounter)
	for _, c := range q.watched {
		if !c.pooled {
			sum += q.version(&c.columns[k.number()].changeCounter)
		}
	}
	return sum
}

func (q *selection) poolVersion() uint64 {
	var sum uint64
	for _, c := range q.watched {
		if c.pooled {
			sum += 1 + q.version(&c.values.changeCounter)
		}
	}
	return sum
}

// version folds the dirty mark into the counter, and returns it. Systems that only
// read may do so side by side, hence the lock.
func (q *selection) version(c *changeCounter) uint64 {
	mu := &q.scope.world.versionsMu
	mu.Lock()
	defer mu.Unlock()
	if c.dirty {
		c.dirty = false
		c.version++
	}
	return uint64(c.version)
}

func (q *selection) isUnseen(number int, version uint64) bool {
	if number >= len(q.seen) {
		return version != 0
	}
	return q.seen[number] != version
}

func (q *selection) markSeen(number int, version uint64) {
	if q.scope.inParallel() {
		panic("ecs: a query with a Changed filter was run in the body of a parallel query: run it before")
	}
	q.seen = growTo(q.seen, number+1)
	q.seen[number] = version
}
