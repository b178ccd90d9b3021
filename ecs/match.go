package ecs

import (
	"slices"
	"sync"
	"sync/atomic"
)

// matchCache is the archetypes and chunks that a query matches. It is brought up to
// date on use, which parallel tasks may do together. Its lists are replaced, never
// changed, since an outer loop may still be walking them.
type matchCache struct {
	mu             sync.Mutex
	layoutVersion  atomic.Uint64 // that of the world, when the lists were made
	archetypeCount int           // how many archetypes it had
	matched        []*archetype
	chunks         []matchedChunk
	isMatched      []bool // by chunk number
}

// matchedChunk is one chunk of a matching archetype. A flat list of them spares a loop the
// chain of loads from each archetype to its arrays.
type matchedChunk struct {
	chunk           *chunk
	number          uint32
	toNextArchetype uint32 // the distance in the list to the next archetype's first chunk
}

// archetypes returns those that match, in the world's order.
func (q *selection) archetypes() []*archetype {
	q.matchedChunks()
	return q.matched
}

// matchedChunks returns the chunks of those archetypes, empty ones included.
func (q *selection) matchedChunks() []matchedChunk {
	if q.layoutVersion.Load() != q.scope.world.layoutVersion {
		q.rematch()
	}
	return q.chunks
}

func (q *selection) rematch() {
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.scope.world
	if q.layoutVersion.Load() == w.layoutVersion { // another task got here first
		return
	}

	// Archetypes are never removed, so their count says whether there are new ones.
	if q.archetypeCount != len(w.archetypes) {
		q.archetypeCount = len(w.archetypes)
		q.matched = nil
		for _, a := range w.archetypes {
			lacks := func(c *component) bool { return !a.has(c) }
			if !slices.ContainsFunc(q.excluded, a.has) && !slices.ContainsFunc(q.required, lacks) {
				q.matched = append(q.matched, a)
			}
		}
	}
	q.chunks = make([]matchedChunk, 0, len(q.chunks)+1)
	q.isMatched = make([]bool, len(w.chunks))
	for _, a := range q.matched {
		for i, k := range a.chunks {
			q.isMatched[k.number()] = true
			q.chunks = append(q.chunks, matchedChunk{k, uint32(k.number()), uint32(len(a.chunks) - i)})
		}
	}
	q.layoutVersion.Store(w.layoutVersion)
}
