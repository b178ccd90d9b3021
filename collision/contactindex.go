package collision

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/ecs"
)

// contactIndex finds the contacts of an entity. It is a hash table by entity index, with
// chains. Contact i has the links 2i+2 and 2i+3, one for each of its entities, and link 0
// ends a chain. It is only a cache, which the first search after a change builds. Searches may
// run on several goroutines at once.
type contactIndex struct {
	world *ecs.World
	owner *Contacts // the world's own: a copy may lead here too, but is not what is indexed

	builtAt atomic.Uint64 // 1 + the world's Restores, or 0 once the contacts have changed
	mu      sync.Mutex
	heads   []int32 // a power of two of them
	next    []int32 // by link
}

func (x *contactIndex) invalidate() { x.builtAt.Store(0) }

// appendOf appends the contacts of e in their order, each turned so that A is e.
func (x *contactIndex) appendOf(dst []Contact, e ecs.Entity) []Contact {
	if x.builtAt.Load() != x.world.Restores()+1 {
		x.build()
	}
	all := x.owner.All
	for link := *x.head(e); link != 0 && int(link/2) <= len(all); link = x.next[link] {
		c := &all[link/2-1]
		switch {
		case link%2 == 0 && c.A == e:
			dst = append(dst, *c)
		case link%2 == 1 && c.B == e:
			dst = append(dst, c.swapped())
		}
	}
	return dst
}

func (x *contactIndex) head(e ecs.Entity) *int32 { return &x.heads[int(e.Index())&(len(x.heads)-1)] }

func (x *contactIndex) build() {
	x.mu.Lock()
	defer x.mu.Unlock()
	now := x.world.Restores() + 1
	if x.builtAt.Load() == now {
		return // another search built it while this one waited
	}
	all := x.owner.All
	links := 2*len(all) + 2
	heads := 1 << bits.Len(uint(links))
	x.next = slices.Grow(x.next[:0], links)[:links]
	x.heads = slices.Grow(x.heads[:0], heads)[:heads]
	clear(x.heads)

	// Each link goes to the front of its chain, so the last contact goes in first.
	for i := len(all) - 1; i >= 0; i-- {
		x.push(all[i].A, 2*i+2)
		x.push(all[i].B, 2*i+3)
	}
	x.builtAt.Store(now)
}

func (x *contactIndex) push(e ecs.Entity, link int) {
	head := x.head(e)
	x.next[link] = *head
	*head = int32(link)
}
