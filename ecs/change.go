package ecs

import "unsafe"

// Adding and removing one component. Each function takes a run of entities, changes the
// first and as many after it as can go in one batch, and returns how many it has dealt
// with. An entity whose change calls a hook goes alone, and only inside a flush.

// attach adds c to a run whose first entity is alive and lacks it. It returns their values,
// which lie side by side and are unset.
func (w *World) attach(c *component, entities []Entity) (values unsafe.Pointer, n int) {
	if c.pooled {
		return c.appendMembers(entities, w.records)
	}
	if a := w.archetypeAt(entities[0]); c.addEdge == nil || c.addEdge.from != a {
		c.addEdge = a.toggleEdge(c)
	}
	k, row, n := c.addEdge.moveRows(entities)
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
	if a := w.archetypeAt(entities[0]); c.removeEdge == nil || c.removeEdge.from != a {
		c.removeEdge = a.toggleEdge(c)
	}
	_, _, n := c.removeEdge.moveRows(entities)
	return n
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
	if c.added != nil {
		entities = entities[:1]
	}
	added, n := w.attach(c, entities)
	c.copyStrided(added, values, stride, n)
	c.notify(c.added, first)
	return n
}

// remove is detach with the hooks.
func (w *World) remove(c *component, entities []Entity) int {
	if c.removed != nil {
		entities = entities[:1]
		c.notify(c.removed, entities[0])
	}
	return w.detach(c, entities)
}
