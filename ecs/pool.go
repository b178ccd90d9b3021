package ecs

import "unsafe"

// A pool is a sparse set: the values of one component, packed in one array with no
// gaps, and the entity that each belongs to. The component's records lead from an
// entity to its value, and every member has one. Unused values hold no pointers.

// resizePool gives the pool a new array, of no fewer values than it holds.
func (c *component) resizePool(n int) {
	values := c.Alloc(n)
	c.Copy(values, c.values.base, len(c.members))
	c.values.base = values
	c.members = append(make([]Entity, 0, n), c.members...)
}

// poolAdd gives a value to a living entity that has none, and leaves it unset.
func (c *component) poolAdd(e Entity) unsafe.Pointer {
	if len(c.members) == cap(c.members) {
		c.resizePool(max(2*len(c.members), 8))
	}
	if had := len(c.records); int(e.Index()) >= had {
		c.records = growTo(c.records, int(e.Index())+1)
		for i := had; i < len(c.records); i++ {
			c.records[i] = vacant
		}
	}
	return c.At(c.values.base, c.appendMember(e))
}

// hasRoomFor reports whether appendMember may be called with e.
func (c *component) hasRoomFor(e Entity) bool {
	return len(c.members) < cap(c.members) && int(e.Index()) < len(c.records)
}

// appendMember makes e the last member, and returns its index.
func (c *component) appendMember(e Entity) int {
	n := len(c.members)
	c.members = c.members[:n+1]
	c.members[n] = e
	c.values.dirty = true
	*uncheckedAt(c.records, e.Index()) = recordOf(e, uint64(n))
	return n
}

// swapRemoveMember removes the member e, whose index is at, by moving the last one there. It
// returns the last index, whose value the caller must move and release.
func (c *component) swapRemoveMember(e Entity, at uint64) int {
	last := len(c.members) - 1
	moved := c.members[last]
	c.members[at] = moved
	c.members = c.members[:last]
	c.values.dirty = true
	c.records[uint32(moved.bits)] = record(moved.bits + at)
	c.records[uint32(e.bits)] = vacant
	return last
}

// poolRemove drops e's value, if it has one.
func (c *component) poolRemove(e Entity) {
	if at := locationIn(c.records, e); at < uint64(len(c.members)) {
		last := c.At(c.values.base, c.swapRemoveMember(e, at))
		c.Take(c.At(c.values.base, int(at)), last)
	}
}

func (c *component) emptyPool() {
	for _, e := range c.members {
		c.records[e.Index()] = vacant
	}
	c.Release(c.values.base, len(c.members))
	c.members = c.members[:0]
	c.values.dirty = true
}
