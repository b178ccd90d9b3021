package ecs

// Despawn removes e and all its descendants. It does nothing if e is dead.
func (w *World) Despawn(e Entity) {
	if w.root.deferDepth != 0 {
		w.root.despawn(e)
		return
	}
	location := locationIn(w.records, e)
	if location-1 >= noLocation-1 { // as in isAlive
		return
	}
	k := *uncheckedAt(w.chunks, location>>rowBits)

	// The archetype is guessed and then checked, so that the CPU need not wait for the
	// chain of loads that leads to it.
	a := w.shrinking
	if a != k.archetype {
		a = k.archetype
		w.shrinking = a
	}
	if w.hasDespawnHooks(a) || w.isInWatchedPool(e) {
		w.root.despawn(e)
		return
	}
	w.eraseOne(a, k, int(location&rowMask), e)
}

// eraseOne is erase for the entity e in one row of k.
func (w *World) eraseOne(a *archetype, k *chunk, row int, e Entity) {
	if len(w.pools) > 0 {
		w.leavePools([]Entity{e})
	}
	w.ids.recycleOne(e)
	a.removeRow(w.records, k, row, e)
}

// hasDespawnHooks reports whether despawning any entity of an archetype calls a hook.
func (w *World) hasDespawnHooks(a *archetype) bool { return a.hasRemoveHooks || w.despawnHooks != nil }

func (w *World) isInWatchedPool(e Entity) bool {
	for _, c := range w.watchedPools {
		if c.isMember(e) {
			return true
		}
	}
	return false
}

// despawn removes the first entities of a run, and returns how many it has dealt with.
// It runs only inside a flush.
func (w *World) despawn(entities []Entity) int {
	if n := w.despawnPlain(entities); n > 0 {
		return n
	}
	w.despawnFamily(entities[0])
	return 1
}

// despawnPlain removes the first entities of a run, as long as they are of one archetype
// and have no hooks and no family. It returns how many it has dealt with, which may be 0.
func (w *World) despawnPlain(entities []Entity) int {
	a := w.archetypeAt(entities[0])
	if a == nil {
		return 1
	}
	if w.hasDespawnHooks(a) {
		return 0
	}
	for _, c := range w.watchedPools {
		if len(c.members) > 0 {
			entities = entities[:w.countPlain(a, entities)]
			break
		}
	}
	if len(entities) == 0 {
		return 0
	}
	return w.erase(a, entities)
}

// countPlain returns how many entities at the start of a run are in a, and in no watched pool.
func (w *World) countPlain(a *archetype, entities []Entity) int {
	entities = entities[:min(len(entities), a.tail.rows, maxBatch)]
	for i, e := range entities {
		if w.archetypeAt(e) != a || w.isInWatchedPool(e) {
			return i
		}
	}
	return len(entities)
}

// despawnFamily removes a living entity and its descendants. All their hooks run first,
// parents before children, so that each hook sees the whole family.
func (w *World) despawnFamily(root Entity) {
	// What the hooks change is deferred, so the list stays valid.
	w.despawning = w.appendFamily(w.despawning[:0], root)
	for _, e := range w.despawning {
		for _, hook := range w.despawnHooks {
			hook(e)
		}
		if a := w.archetypeAt(e); a.hasRemoveHooks {
			for _, c := range a.components {
				c.notify(c.removed, e)
			}
		}
		for _, c := range w.watchedPools {
			c.notify(c.removed, e)
		}
	}

	// Then the removal. Only the root has a link that leads out of the family.
	w.unlink(root)
	for rest := w.despawning; len(rest) > 0; {
		rest = rest[w.erase(w.archetypeAt(rest[0]), rest):]
	}
}

// erase takes the first entities of a run, which start in a, out of every store. It frees
// their ids, and returns how many they are.
func (w *World) erase(a *archetype, entities []Entity) int {
	if len(entities) == 1 {
		k, row := w.locate(entities[0])
		w.eraseOne(a, k, row, entities[0])
		return 1
	}
	entities = entities[:a.removeRows(entities)]
	w.leavePools(entities)
	w.ids.recycle(entities)
	return len(entities)
}

// leavePools takes entities out of every pool, and out of the indexes of labels and UUIDs.
func (w *World) leavePools(entities []Entity) {
	for _, c := range w.pools {
		for rest := entities; len(rest) > 0 && len(c.members) > 0; {
			n := 1
			switch e := rest[0]; {
			case !c.isMember(e):
			case c == w.labelled:
				w.forgetLabels(e)
			case c == w.identified:
				w.forgetUUID(e)
			default:
				n = c.removeMembers(rest, w.holes[:])
			}
			rest = rest[n:]
		}
	}
}
