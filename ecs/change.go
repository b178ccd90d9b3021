package ecs

import "unsafe"

// The structural changes to one entity. Those that may call hooks run only
// inside a flush.

// attach adds c to a living entity that lacks it, and leaves the value unset.
func (w *World) attach(c *component, e Entity) unsafe.Pointer {
	if c.pooled {
		return c.poolAdd(e)
	}
	k, row := w.locate(e)
	if c.edge == nil || c.edge.from != k.archetype {
		c.edge = k.archetype.toggle(c)
	}
	return w.move(e, k, k.first+uint64(row), c.edge)
}

// detach removes c from e, if e is alive and has it.
func (w *World) detach(c *component, e Entity) {
	if c.pooled {
		c.poolRemove(e)
	} else if c.holds(e) {
		k, row := w.locate(e)
		if c.unedge == nil || c.unedge.from != k.archetype {
			c.unedge = k.archetype.toggle(c)
		}
		w.move(e, k, k.first+uint64(row), c.unedge)
	}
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

// despawnWithCare is Despawn for a world that is busy, or has hooks or pools.
func (w *World) despawnWithCare(e Entity) {
	if w.root.busy != 0 || w.hasEndHooks {
		w.root.despawn(e)
	} else {
		w.despawn(e)
	}
}

// despawn removes e and its descendants. All their hooks run first, parents
// before children, so that each hook sees the whole family.
func (w *World) despawn(e Entity) {
	if !w.Alive(e) {
		return
	}
	if !w.hasEndHooks && w.family(e) == nil {
		w.erase(e)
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
		w.erase(e)
	}
}

// erase takes one entity out of every store.
func (w *World) erase(e Entity) {
	for _, c := range w.pools {
		switch {
		case len(c.members) == 0:
		case c == w.labelled:
			w.forgetLabels(e)
		case c == w.identified:
			w.forgetUUID(e)
		default:
			c.poolRemove(e)
		}
	}
	w.discard(e, 0)
}

// isWaiting reports whether a queued command will change e's value.
func (c *component) isWaiting(e Entity) bool {
	return c.waitingBatches > 0 || uint(e.Index()) < uint(len(c.waiting)) && c.waiting[e.Index()] > 0
}

// beginWait counts a queued change to e's value. Only a living entity has a value
// that could be overwritten meanwhile, so only it is counted.
func (c *component) beginWait(w *World, e Entity) {
	if w.Alive(e) {
		c.waiting = grown(c.waiting, int(e.Index())+1)
		c.waiting[e.Index()]++
	}
}

func (c *component) endWait(e Entity) {
	if i := uint(e.Index()); i < uint(len(c.waiting)) && c.waiting[i] > 0 {
		c.waiting[i]--
	}
}
