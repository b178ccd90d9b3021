package ecs

import (
	"slices"
	"sync"
)

// pendingChanges knows which entities' values of one component have a command waiting, so
// that a later Set queues behind it instead of overwriting at once. Most commands are
// applied with nobody asking, so they are only counted when somebody does.
type pendingChanges struct {
	batches int // changes to a whole query, which count for every entity
	queues  []pendingQueue
	counts  []uint32 // of commands, by entity index
	// absent counts instead those whose entity was not alive when they were counted. Its spawn
	// may be waiting, or it may be dead, and then must not hold up the next to have its index.
	absent map[Entity]uint32
	mu     sync.Mutex // parallel tasks may overwrite, and so ask, side by side
}

// pendingQueue is a queue that has commands, of which those in [from, to) are counted.
type pendingQueue struct {
	*commandQueue
	from, to int
}

// watch notes a queue that is about to get its first command.
func (p *pendingChanges) watch(q *commandQueue) {
	p.queues = append(p.queues, pendingQueue{commandQueue: q})
}

// forget drops a queue that is about to be emptied.
func (p *pendingChanges) forget(q *commandQueue) {
	i := slices.IndexFunc(p.queues, func(o pendingQueue) bool { return o.commandQueue == q })
	p.uncount(q.entities[p.queues[i].from:p.queues[i].to])
	p.queues = slices.Delete(p.queues, i, i+1)
}

// has reports whether a queued command will change the value of e, which is alive.
func (p *pendingChanges) has(w *World, e Entity) bool {
	return p.batches > 0 || len(p.queues) > 0 && p.count(w, e) > 0
}

// count brings the counts up to date, and returns that of e.
func (p *pendingChanges) count(w *World, e Entity) uint32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counts = growTo(p.counts, len(w.records))
	for i := range p.queues {
		// Take off the commands that were applied since the last call, and add the new ones.
		q := &p.queues[i]
		p.uncount(q.entities[q.from:min(q.done, q.to)])
		for _, subject := range q.entities[max(q.done, q.to):] {
			if w.Alive(subject) {
				p.counts[subject.Index()]++
			} else {
				p.countAbsent(subject)
			}
		}
		q.from = q.done
		q.to = len(q.entities)
	}
	if len(p.absent) > 0 {
		return p.counts[e.Index()] + p.absent[e]
	}
	return p.counts[e.Index()]
}

func (p *pendingChanges) countAbsent(e Entity) {
	if p.absent == nil {
		p.absent = map[Entity]uint32{}
	}
	p.absent[e]++
}

func (p *pendingChanges) uncount(entities []Entity) {
	for _, e := range entities {
		switch {
		case len(p.absent) == 0 || p.absent[e] == 0:
			p.counts[e.Index()]--
		case p.absent[e] == 1:
			delete(p.absent, e)
		default:
			p.absent[e]--
		}
	}
}
