package ecs

import (
	"slices"
	"unsafe"
)

// Changes to all the entities of a query. Each works on whole chunks, unless a hook or
// a pool makes it go one entity at a time.

func (q *selection) submitDespawnAll() {
	q.scope.mustBeSerial("DespawnAll", "Task.Later")
	q.despawns.submit(q.scope, Entity{}, struct{}{})
}

func (q *selection) entities() []Entity {
	var list []Entity
	q.eachEntity(func(e Entity) { list = append(list, e) })
	return list
}

func (q *selection) despawnAll() {
	w := q.scope.world
	if w.hasRemoveHooks || q.usesPools || slices.ContainsFunc(w.pools, func(c *component) bool { return len(c.members) > 0 }) {
		for _, e := range q.entities() {
			w.despawn(e)
		}
		return
	}
	for _, a := range q.archetypes() {
		w.ids.free = slices.Grow(w.ids.free, a.len())
		for _, k := range a.usedChunks() {
			w.ids.free = recycleAll(w.ids.free, k.entities[:k.rows], w.records)
		}
		a.empty()
	}
}

// recycleAll is idSource.recycle for many, which also clears their records. The
// free list must have the capacity for them all, since it is written unchecked.
func recycleAll(free, entities []Entity, records []record) []Entity {
	n := len(free)
	for _, e := range entities {
		*uncheckedAt(records, e.Index()) = 0
		if e.bits < lastGeneration<<32 {
			*uncheckedAt(free, n) = e.nextGeneration()
			n++
		}
	}
	return free[:n]
}

// batch is a change to all of a selection.
type batch[T any] struct {
	subject *selection
	value   T
	remove  bool
}

// SetAll gives a shallow copy of value to every entity that matches q when the
// change is applied. It is a structural change.
func (s *Store[T]) SetAll(q Selection, value T) {
	s.submitBatch("Store.SetAll", batch[T]{subject: q.selected(), value: value})
}

// RemoveAll takes away the T of every entity that matches q when the change is
// applied. It is a structural change.
func (s *Store[T]) RemoveAll(q Selection) {
	s.submitBatch("Store.RemoveAll", batch[T]{subject: q.selected(), remove: true})
}

func (s *Store[T]) submitBatch(call string, b batch[T]) {
	s.scope.mustBeSerial(call, "Task.Later")
	c := s.c
	if b.subject.scope.world != s.scope.world {
		panic("ecs: " + call + " was given a query of another world: make both from one")
	}
	if s.batches == nil {
		s.batches = newCommandBuffer(func(_ Entity, b *batch[T]) {
			c.pendingBatches--
			if b.remove {
				b.subject.removeAll(c)
			} else {
				c.FillDefaults(unsafe.Pointer(&b.value))
				b.subject.setAll(c, unsafe.Pointer(&b.value))
			}
		})
	}
	c.pendingBatches++
	s.batches.submit(s.scope, Entity{}, b)
}

func (q *selection) setAll(c *component, value unsafe.Pointer) {
	w := q.scope.world
	if q.usesPools || c.pooled || c.added != nil {
		for _, e := range q.entities() {
			w.set(c, e, value)
		}
		return
	}
	// An archetype with c comes after the one without, so going backwards no row
	// is written twice.
	for _, a := range slices.Backward(q.archetypes()) {
		if !a.has(c) {
			a.moveAll(c, value)
			continue
		}
		for _, k := range a.usedChunks() {
			c.columns[k.number()].touch()
			c.Fill(c.columns[k.number()].base, value, k.rows)
		}
	}
}

func (q *selection) removeAll(c *component) {
	if q.usesPools || c.pooled || c.removed != nil {
		for _, e := range q.entities() {
			q.scope.world.remove(c, e)
		}
		return
	}
	for _, a := range q.archetypes() {
		if a.has(c) {
			a.moveAll(c, nil)
		}
	}
}

// moveAll takes every row to the archetype that has c, with value, or lacks it.
func (a *archetype) moveAll(c *component, value unsafe.Pointer) {
	if a.len() == 0 {
		return
	}
	edge := a.toggleEdge(c)
	for _, src := range a.usedChunks() {
		// A source chunk may fill the end of one destination chunk and start the next.
		for from := 0; from < src.rows; {
			dst, row, count := edge.to.extend(src.rows - from)
			copy(dst.entities[row:], src.entities[from:from+count])
			dst.updateRecords(a.world.records, row, count)
			for i, slot := range edge.slots {
				if slot >= 0 {
					a.sized[i].Copy(dst.value(slot, row), src.value(i, from), count)
				}
			}
			if edge.added >= 0 {
				c.Fill(dst.value(edge.added, row), value, count)
			}
			from += count
		}
	}
	a.empty()
}
