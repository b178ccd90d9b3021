package ecs

import "unsafe"

// The structural changes to one entity. Those that may call hooks run only
// inside a flush.

// attach adds c to a living entity that lacks it, and leaves the value unset.
func (w *World) attach(c *component, e Entity) unsafe.Pointer {
	if c.pool != nil {
		return c.poolAdd(e)
	}
	k, row := w.locate(e)
	way := c.edge
	if way == nil || way.from != k.archetype {
		way = k.archetype.toggle(c)
		c.edge = way
	}
	k, row = w.move(e, k, row, way)
	if way.added < 0 {
		return c.columns[k.number].base
	}
	return k.arrays[way.added].row(row)
}

// detach removes c from e, if e is alive and has it.
func (w *World) detach(c *component, e Entity) {
	if c.pool != nil {
		c.poolRemove(e)
		return
	}
	if !w.Alive(e) {
		return
	}
	k, row := w.locate(e)
	way := c.unedge
	if way == nil || way.from != k.archetype {
		if c.columnAt(k.number) == nil {
			return
		}
		way = k.archetype.toggle(c)
		c.unedge = way
	}
	w.move(e, k, row, way)
}

// set adds or overwrites a value, if e is alive.
func (w *World) set(c *component, e Entity, value unsafe.Pointer) {
	if p := c.find(e, true); p != nil {
		c.Copy(p, value, 1)
	} else if w.Alive(e) {
		c.Copy(w.attach(c, e), value, 1)
		c.notify(c.added, e)
	}
}

func (w *World) remove(c *component, e Entity) {
	c.notify(c.removed, e)
	w.detach(c, e)
}

// despawn removes e and its descendants. All their hooks run first, parents
// before children, so that each hook sees the whole family.
func (w *World) despawn(e Entity) {
	if !w.Alive(e) {
		return
	}
	w.doomed = w.appendFamily(w.doomed[:0], e)
	for _, e := range w.doomed {
		for _, hook := range w.despawnHooks {
			hook(e)
		}
		k, _ := w.locate(e)
		for _, c := range k.archetype.components {
			c.notify(c.removed, e)
		}
		for _, c := range w.pools {
			c.notify(c.removed, e)
		}
	}
	w.unlink(e)
	for _, e := range w.doomed {
		w.forgetLabels(e)
		w.forgetUUID(e)
		for _, c := range w.pools {
			c.poolRemove(e)
		}
		w.discard(e)
	}
}

// isWaiting reports whether a queued command will change e's value.
func (c *component) isWaiting(e Entity) bool {
	return c.waitingBatches > 0 || uint(e.index) < uint(len(c.waiting)) && c.waiting[e.index] > 0
}

func (c *component) beginWait(e Entity) {
	c.waiting = grown(c.waiting, int(e.index)+1)
	c.waiting[e.index]++
}

func (c *component) endWait(e Entity) { c.waiting[e.index]-- }

// isStale reports whether e is dead for certain, rather than yet to be spawned.
func (w *World) isStale(e Entity) bool {
	if uint(e.index) >= uint(len(w.records)) {
		return e.generation != 1
	}
	current := w.records[e.index].generation
	return e.generation == 0 || current != 0 && current != e.generation
}
