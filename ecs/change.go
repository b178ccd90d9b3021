package ecs

import "unsafe"

// Adding and removing one component. Each function takes a run of entities, changes the
// first and as many after it as can go in one batch, and returns how many it has dealt
// with. An entity whose change calls a hook goes alone, and only inside a flush.
// attachOne and detachOne are for a lone entity, and skip the set-up of a batch.

// attach adds c to a run whose first entity is alive and lacks it. It returns their values,
// which lie side by side and are unset.
func (w *World) attach(c *component, entities []Entity) (values unsafe.Pointer, n int) {
	if c.pooled {
		return c.appendMembers(entities, w.records)
	}
	k, row, n := c.edgeFrom(w.archetypeAt(entities[0]), &c.addEdge).moveRows(entities)
	return c.At(c.columns[k.number()].base, row), n
}

// detach removes c from a run, and calls no hook.
func (w *World) detach(c *component, entities []Entity) int {
	if !c.holds(entities[0]) {
		return 1
	}
	if c.pooled {
		return c.removeMembers(entities, w.holes[:])
	}
	_, _, n := c.edgeFrom(w.archetypeAt(entities[0]), &c.removeEdge).moveRows(entities)
	return n
}

// edgeFrom is toggleEdge, behind a cache of the last edge taken.
func (c *component) edgeFrom(a *archetype, cache **edge) *edge {
	if *cache == nil || (*cache).from != a {
		*cache = a.toggleEdge(c)
	}
	return *cache
}

// attachOne is attach for one entity.
func (w *World) attachOne(c *component, e Entity) unsafe.Pointer {
	if c.pooled {
		return c.poolAdd(e)
	}
	k, row := w.locate(e)
	k, row = c.edgeFrom(k.archetype, &c.addEdge).moveRow(w.records, k, row, e)
	return c.At(c.columns[k.number()].base, row)
}

// detachOne is detach for one entity.
func (w *World) detachOne(c *component, e Entity) {
	if c.pooled {
		c.poolRemove(e)
	} else if c.holds(e) {
		k, row := w.locate(e)
		c.edgeFrom(k.archetype, &c.removeEdge).moveRow(w.records, k, row, e)
	}
}

// set adds or overwrites the values of a run, from ones that lie stride bytes apart.
func (w *World) set(c *component, entities []Entity, values unsafe.Pointer, stride uintptr) int {
	first := entities[0]
	if p := c.find(first, true); p != nil {
		c.Assign(p, values)
		return 1
	}
	if !w.Alive(first) {
		return 1
	}
	if c.added != nil || len(entities) == 1 {
		c.Assign(w.attachOne(c, first), values)
		c.notify(c.added, first)
		return 1
	}
	added, n := w.attach(c, entities)
	c.copyStrided(added, values, stride, n)
	return n
}

// remove is detach with the hooks.
func (w *World) remove(c *component, entities []Entity) int {
	if c.removed != nil || len(entities) == 1 {
		c.notify(c.removed, entities[0])
		w.detachOne(c, entities[0])
		return 1
	}
	return w.detach(c, entities)
}
