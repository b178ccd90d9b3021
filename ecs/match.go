package ecs

import (
	"slices"
	"sync"
	"sync/atomic"
)

// matches is where a query's entities may be. It is brought up to date on use, which
// parallel tasks may do together. Its lists are replaced, never changed, since an
// outer loop may still be walking them.
type matches struct {
	mu      sync.Mutex
	layout  atomic.Uint64 // that of the world, when the lists were made
	known   int           // how many archetypes it had
	matched []*archetype
	stops   []stop
}

// stop is one chunk of a matching archetype. A flat list of them spares a loop the
// chain of loads from each archetype to its arrays.
type stop struct {
	chunk  *chunk
	number uint32
	rest   uint32 // stops from this one to the next archetype's first; if it is empty, they all are
}

// archetypes returns those that match, in the world's order.
func (q *selection) archetypes() []*archetype {
	q.route()
	return q.matched
}

// route returns their chunks.
func (q *selection) route() []stop {
	if q.layout.Load() != q.scope.world.layout {
		q.rematch()
	}
	return q.stops
}

func (q *selection) rematch() {
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.scope.world
	if q.layout.Load() == w.layout {
		return
	}
	if q.known != len(w.archetypes) {
		q.known, q.matched = len(w.archetypes), nil
		for _, a := range w.archetypes {
			if !slices.ContainsFunc(q.ban, a.has) && !slices.ContainsFunc(q.need, func(c *component) bool { return !a.has(c) }) {
				q.matched = append(q.matched, a)
			}
		}
	}
	q.stops = make([]stop, 0, len(q.stops)+1)
	for _, a := range q.matched {
		for i, k := range a.chunks {
			q.stops = append(q.stops, stop{k, uint32(k.number()), uint32(len(a.chunks) - i)})
		}
	}
	q.layout.Store(w.layout)
}
