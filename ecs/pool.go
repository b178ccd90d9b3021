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

func (c *component) isMember(e Entity) bool { return locationIn(c.records, e) < uint64(len(c.members)) }

// hasRoomFor reports whether the pool has a spare value, and a record for e.
func (c *component) hasRoomFor(e Entity) bool {
	return len(c.members) < cap(c.members) && int(e.Index()) < len(c.records)
}

// makeRoomFor makes hasRoomFor true.
func (c *component) makeRoomFor(e Entity) {
	if len(c.members) == cap(c.members) {
		c.resizePool(max(2*len(c.members), 8))
	}
	if had := len(c.records); int(e.Index()) >= had {
		c.records = growTo(c.records, int(e.Index())+1)
		for i := had; i < len(c.records); i++ {
			c.records[i] = vacant
		}
	}
}

// appendMembers adds the first entity of a run, and those after it as long as there is room,
// they are no members, and the world's records say that they are alive. It returns their
// values, which are unset.
func (c *component) appendMembers(entities []Entity, living []record) (values unsafe.Pointer, n int) {
	c.makeRoomFor(entities[0])
	records := c.records
	had := len(c.members)
	added := c.members[had:min(had+len(entities), cap(c.members))]
	for n < len(added) {
		e := entities[n]
		i := uint(e.Index())
		if n > 0 && (i >= uint(len(records)) || records[i] != vacant || !isAlive(living, e)) {
			break
		}
		seat(&added[n], records, e, uint64(had+n))
		n++
	}
	c.members = c.members[:had+n]
	c.values.dirty = true
	return c.At(c.values.base, had), n
}

// removeMembers drops the first entities of a run, as long as they are members and there
// are spare holes to note them in. The last member takes the place of each. It returns how many.
func (c *component) removeMembers(entities []Entity, holes []hole) int {
	records := c.records
	members := c.members
	holes = holes[:min(len(holes), len(entities))]
	for i, e := range entities[:len(holes)] {
		at := locationIn(records, e)
		if at >= uint64(len(members)) {
			holes = holes[:i]
			break
		}
		members = swapRemoveMember(members, records, e, at)
		holes[i] = hole{row: uint32(at)}
	}
	if len(holes) > 0 {
		c.fillHoles(unsafe.Slice(&c.values, 1), holes, c.values.base, len(c.members), nil)
		c.members = c.members[:len(members)]
		c.values.dirty = true
	}
	return len(holes)
}

// swapRemoveMember gives the place of a member to the last one, and returns the members that
// are left. It moves no value.
func swapRemoveMember(members []Entity, records []record, e Entity, at uint64) []Entity {
	last := len(members) - 1
	seat(&members[at], records, members[last], at)
	*uncheckedAt(records, e.Index()) = vacant // last, since e may be its own filler
	return members[:last]
}

// pushMember is poolAdd for a pool that has room. It returns the value's index.
func (c *component) pushMember(e Entity) int {
	at := len(c.members)
	c.members = c.members[:at+1]
	c.values.dirty = true
	seat(&c.members[at], c.records, e, uint64(at))
	return at
}

// poolAdd gives a value to a living entity that has none, and leaves it unset.
func (c *component) poolAdd(e Entity) unsafe.Pointer {
	if !c.hasRoomFor(e) {
		c.makeRoomFor(e)
	}
	return c.At(c.values.base, c.pushMember(e))
}

// poolRemove drops e's value, if it has one.
func (c *component) poolRemove(e Entity) {
	at := locationIn(c.records, e)
	if at >= uint64(len(c.members)) {
		return
	}
	size := c.smallSize
	value := c.At(c.values.base, int(at))
	filler := c.At(c.values.base, len(c.members)-1)
	c.members = c.members[:len(swapRemoveMember(c.members, c.records, e, at))]
	c.values.dirty = true
	if size != 0 {
		copySmall(value, filler, size)
	} else {
		c.take(value, filler)
	}
}

// fillPool makes living entities the members of an empty pool, and leaves their values unset.
func (c *component) fillPool(entities []Entity, living []record) {
	for len(entities) > 0 {
		_, n := c.appendMembers(entities, living)
		entities = entities[n:]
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
