package solver

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/physics/internal/kernel"
)

// This file lists the touches of the last step. All of it may run on several goroutines at once.

// reportedContact is a contact that the game has been told of, wherever it lies.
type reportedContact struct {
	a, b     *shapeKey
	manifold *kernel.Manifold
	impulses *kernel.Impulses
}

func (s *Solver) eachReported(yield func(reportedContact) bool) {
	for _, contacts := range s.allContacts() {
		for i := range contacts {
			c := &contacts[i]
			if c.Flags&reported != 0 && !yield(reportedContact{&s.keys[c.ShapeA], &s.keys[c.ShapeB], &c.Manifold, &c.Impulses}) {
				return
			}
		}
	}
	for i := range s.stash.contacts {
		r := &s.stash.contacts[i]
		if r.Flags&reported != 0 && !yield(reportedContact{&r.A, &r.B, &r.Manifold, &r.Impulses}) {
			return
		}
	}
}

func (s *Solver) allContacts() [2][]kernel.Contact {
	return [2][]kernel.Contact{s.t.Contacts[1:], s.dormant}
}

func (s *Solver) touchAt(c reportedContact) touch {
	return touchOf(*c.a, *c.b, c.manifold, c.impulses.Total, s.t.Margin)
}

// AppendTouches appends, in order, the touches for whose entities keep returns true. It
// reads every contact.
func (s *Solver) AppendTouches(dst []collision.Contact, keep func(a, b ecs.Entity) bool) []collision.Contact {
	first := len(dst)
	for c := range s.eachReported {
		if keep(c.a.Entity, c.b.Entity) {
			dst = append(dst, s.touchAt(c))
		}
	}
	return mergeTouches(dst, first)
}

// AppendTouchesOf appends, in order, the touches of e with another entity, or if that is
// zero, with any. Only the first call after a step reads every contact.
func (s *Solver) AppendTouchesOf(dst []collision.Contact, e, other ecs.Entity) []collision.Contact {
	index := &s.byEntity
	if !index.built.Load() {
		index.build(s)
	}
	first := len(dst)
	for link := *index.head(e); link != 0; link = index.links[link].next {
		l := &index.links[link]
		if l.own == e && (other == ecs.Entity{} || l.other == other) {
			dst = append(dst, s.touchAt(index.contacts[link/2-1]))
		}
	}
	return mergeTouches(dst, first)
}

// mergeTouches sorts the touches from an index on, and makes one of each pair's.
func mergeTouches(touches []touch, first int) []touch {
	found := touches[first:]
	slices.SortFunc(found, func(a, b touch) int { return compareTouches(&a, &b) })
	merged := touches[:first]
	for i, t := range found {
		if i > 0 && samePair(&t, &merged[len(merged)-1]) {
			merged[len(merged)-1].Impulse += t.Impulse
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// touchIndex is a hash table of the reported contacts by entity, with chains. Contact i has
// the links 2i+2 and 2i+3, one for each of its entities. Link 0 ends a chain.
type touchIndex struct {
	built    atomic.Bool // since the last step or restore
	mu       sync.Mutex
	contacts []reportedContact
	heads    []int32 // a power of two of them
	links    []touchLink
}

type touchLink struct {
	own, other ecs.Entity
	next       int32
}

func (x *touchIndex) head(e ecs.Entity) *int32 { return &x.heads[int(e.Index())&(len(x.heads)-1)] }

func (x *touchIndex) build(s *Solver) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.built.Load() {
		return // another caller built it while this one waited
	}
	x.contacts = x.contacts[:0]
	for c := range s.eachReported {
		x.contacts = append(x.contacts, c)
	}
	x.heads = resize(x.heads, 1<<bits.Len(uint(len(x.contacts))))
	clear(x.heads)
	x.links = append(x.links[:0], touchLink{}, touchLink{})
	for _, c := range x.contacts {
		x.add(c.a.Entity, c.b.Entity)
		x.add(c.b.Entity, c.a.Entity)
	}
	x.built.Store(true)
}

func (x *touchIndex) add(own, other ecs.Entity) {
	head := x.head(own)
	x.links = append(x.links, touchLink{own, other, *head})
	*head = int32(len(x.links) - 1)
}
