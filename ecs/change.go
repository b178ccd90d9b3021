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
	if c.addEdge == nil || c.addEdge.from != k.archetype {
		c.addEdge = k.archetype.toggleEdge(c)
	}
	return w.move(e, k, k.first+uint64(row), c.addEdge)
}

// detach removes c from e, if e is alive and has it.
func (w *World) detach(c *component, e Entity) {
	if c.pooled {
		c.poolRemove(e)
	} else if c.holds(e) {
		k, row := w.locate(e)
		if c.removeEdge == nil || c.removeEdge.from != k.archetype {
			c.removeEdge = k.archetype.toggleEdge(c)
		}
		w.move(e, k, k.first+uint64(row), c.removeEdge)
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

// despawnSlow is Despawn for a world that defers changes, or has hooks or pools.
func (w *World) despawnSlow(e Entity) {
	if w.root.deferDepth != 0 || w.hasRemoveHooks {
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
	if !w.hasRemoveHooks && w.family(e) == nil {
		w.erase(e)
		return
	}

	// First all the hooks. What they change is deferred, so the list stays valid.
	w.despawning = w.appendFamily(w.despawning[:0], e)
	for _, e := range w.despawning {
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

	// Then the removal. Only the root has a link that leads out of the family.
	w.unlink(e)
	for _, e := range w.despawning {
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
	w.removeRow(e, 0)
}

// hasPending reports whether a queued command will change e's value.
func (c *component) hasPending(e Entity) bool {
	return c.pendingBatches > 0 || uint(e.Index()) < uint(len(c.pending)) && c.pending[e.Index()] > 0
}

// addPending counts a queued change to e's value, so that a later Set queues behind it
// instead of overwriting at once. Only a living entity has a value, so only it counts.
func (c *component) addPending(w *World, e Entity) {
	if w.Alive(e) {
		c.pending = growTo(c.pending, int(e.Index())+1)
		c.pending[e.Index()]++
	}
}

func (c *component) removePending(e Entity) {
	if i := uint(e.Index()); i < uint(len(c.pending)) && c.pending[i] > 0 {
		c.pending[i]--
	}
}
