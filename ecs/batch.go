package ecs

import (
	"slices"
	"unsafe"
)

// Changes to all the entities of a query. Each works on whole chunks, unless a hook or
// a pool makes it go as a run of commands would.

func (q *selection) submitDespawnAll() {
	q.scope.mustBeSerial("DespawnAll", "Task.Later")
	if q.despawns == nil {
		q.despawns = newCommandBuffer(func(Entity, *struct{}) { q.despawnAll() })
	}
	q.despawns.submit(q.scope, Entity{}, struct{}{})
}

func (q *selection) entities() []Entity {
	var list []Entity
	q.eachEntity(func(e Entity) { list = append(list, e) })
	return list
}

func (q *selection) despawnAll() {
	w := q.scope.world
	hasHooks := w.despawnHooks != nil || slices.ContainsFunc(q.archetypes(), func(a *archetype) bool {
		return a.hasRemoveHooks && a.len() > 0
	})
	if hasHooks || q.usesPools || slices.ContainsFunc(w.pools, func(c *component) bool { return len(c.members) > 0 }) {
		for rest := q.entities(); len(rest) > 0; {
			rest = rest[w.despawn(rest):]
		}
		return
	}
	records := w.records
	for _, a := range q.archetypes() {
		for _, k := range a.usedChunks() {
			for _, e := range k.entities[:k.rows] {
				records[e.Index()] = 0
			}
			w.ids.recycle(k.entities[:k.rows])
		}
		a.empty()
	}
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
			c.pending.batches--
			if b.remove {
				b.subject.removeAll(c)
			} else {
				c.FillDefaults(unsafe.Pointer(&b.value))
				b.subject.setAll(c, unsafe.Pointer(&b.value))
			}
		})
	}
	c.pending.batches++
	s.batches.submit(s.scope, Entity{}, b)
}

func (q *selection) setAll(c *component, value unsafe.Pointer) {
	w := q.scope.world
	if q.usesPools || c.pooled || c.added != nil {
		for rest := q.entities(); len(rest) > 0; {
			rest = rest[w.set(c, rest, value, 0):]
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
		for rest := q.entities(); len(rest) > 0; {
			rest = rest[q.scope.world.remove(c, rest):]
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
			dst, row, count := edge.to.appendRows(src.entities[from:src.rows])
			for i, slot := range edge.slots {
				if slot >= 0 {
					a.sized[i].Copy(dst.value(slot, row), src.value(i, from), count)
				}
			}
			if value != nil {
				c.Fill(c.At(c.columns[dst.number()].base, row), value, count)
			}
			from += count
		}
	}
	a.empty()
}
