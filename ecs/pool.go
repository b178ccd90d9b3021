package ecs

import "unsafe"

// pool is a sparse set: the values of one component, packed in one array with no
// gaps, and the entity that each belongs to. The component's records lead from
// an entity to its value. Value i has place maxRows+i, so that the array reads as
// chunks numbered from 1. Unused values hold no pointers.
type pool struct {
	entities []Entity // its capacity is that of values
	values   array
	version  uint32 // rises when values come, go or move
}

// resizePool gives the pool a new array, of no fewer values than it holds.
func (c *component) resizePool(n int) {
	p := c.pool
	values := newArray(c.Type, n)
	c.Copy(values.base, p.values.base, len(p.entities))
	p.values, p.entities = values, append(make([]Entity, 0, n), p.entities...)
	c.columns = grown(c.columns, 2+n/maxRows)
	for page := range c.columns[1:] {
		col := &c.columns[1+page]
		if col.base = nil; page*maxRows < n {
			col.base = values.row(page * maxRows)
		}
	}
}

// poolAdd gives a value to a living entity that has none, and leaves it unset.
func (c *component) poolAdd(e Entity) unsafe.Pointer {
	p := c.pool
	n := len(p.entities)
	if n == cap(p.entities) {
		c.resizePool(max(2*n, 8))
	}
	if int(e.index) >= len(c.records) {
		c.records = grown(c.records, int(e.index)+1)
	}
	p.entities = p.entities[:n+1]
	p.entities[n] = e
	p.version++
	c.records[e.index] = record{e.generation, uint32(maxRows + n)}
	return p.values.row(n)
}

// poolRemove drops e's value, if it has one, and moves the last into its place.
func (c *component) poolRemove(e Entity) {
	if uint(e.index) >= uint(len(c.records)) {
		return
	}
	r := c.records[e.index]
	if r.generation != e.generation || r.place == 0 {
		return
	}
	p := c.pool
	at, last := int(r.place-maxRows), len(p.entities)-1
	moved := p.entities[last]
	p.entities[at] = moved
	p.entities = p.entities[:last]
	p.version++
	c.records[moved.index].place = r.place
	c.records[e.index] = record{}
	if dst, src := p.values.row(at), p.values.row(last); !p.values.copyFlat(dst, src) && c.Size > 0 {
		c.Copy(dst, src, 1)
		c.Release(src, 1)
	}
}

func (c *component) emptyPool() {
	p := c.pool
	for _, e := range p.entities {
		c.records[e.index] = record{}
	}
	c.Release(p.values.base, len(p.entities))
	p.entities = p.entities[:0]
	p.version++
}
