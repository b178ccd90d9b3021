package ecs

import (
	"slices"
	"unsafe"
)

// SpawnN makes n entities, each with a shallow copy of value. It gives the same
// world as n calls of Spawn, several times faster.
func (b *Bundle[B]) SpawnN(n int, value B) {
	if !b.plain() {
		for range n {
			b.Spawn(value)
		}
		return
	}
	for n > 0 {
		k, row, count := b.addRows(n)
		for i, offset := range b.offsets {
			b.archetype.sized[i].Fill(k.value(i, row), unsafe.Add(unsafe.Pointer(&value), offset), count)
		}
		n -= count
	}
}

// SpawnEach makes an entity from each value, as calls of Spawn would but faster.
// It stores the entities in ids, as far as that reaches; it may be nil.
func (b *Bundle[B]) SpawnEach(values []B, ids []Entity) {
	if !b.plain() {
		for i, value := range values {
			if e := b.Spawn(value); i < len(ids) {
				ids[i] = e
			}
		}
		return
	}
	for len(values) > 0 {
		k, row, count := b.addRows(len(values))
		for i, offset := range b.offsets {
			b.archetype.sized[i].collect(k.value(i, row), unsafe.Add(unsafe.Pointer(&values[0]), offset), unsafe.Sizeof(values[0]), count)
		}
		values, ids = values[count:], ids[copy(ids, k.entities[row:row+count]):]
	}
}

// addRows puts up to n new entities in one chunk, and leaves their values unset.
func (r *recipe) addRows(n int) (k *chunk, row, count int) {
	w := r.world
	k, row, count = r.archetype.extend(n)
	free, next := w.ids.free, w.ids.issued
	reused := min(count, len(free))
	w.takeIDs(count)
	reuseIDs(k.entities[row:row+reused], free, w.records, k.first+uint64(row))
	issueIDs(k.entities[row+reused:row+count], entityAt(uint32(next), 1), w.records[next:], k.first+uint64(row+reused))
	return k, row, count
}

// issueIDs fills consecutive places with entities from e on, whose records are given.
func issueIDs(entities []Entity, e Entity, records []record, place uint64) {
	records = records[:len(entities)]
	for i := range entities {
		entities[i] = Entity{e.bits + uint64(i)}
		records[i] = recordOf(e, place+2*uint64(i))
	}
}

// extend adds up to n rows to one chunk, and leaves them unset.
func (a *archetype) extend(n int) (k *chunk, row, count int) {
	k = a.room(n)
	row, count = k.rows, min(n, len(k.entities)-k.rows)
	k.rows += count
	k.dirty = true
	return k, row, count
}

// claim points the records of count rows at them.
func (k *chunk) claim(records []record, row, count int) {
	place := k.first + uint64(row)
	entities, i := k.entities[row:row+count], 0
	for ; i < len(entities)-1; i += 2 { // as in reuseIDs
		a, b := entities[i], entities[i+1]
		*item(records, a.Index()) = recordOf(a, place+uint64(i))
		*item(records, b.Index()) = recordOf(b, place+uint64(i)+1)
	}
	if i < len(entities) {
		records[entities[i].Index()] = recordOf(entities[i], place+uint64(i))
	}
}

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
	if w.hasEndHooks || q.usesPools || slices.ContainsFunc(w.pools, func(c *component) bool { return len(c.members) > 0 }) {
		for _, e := range q.entities() {
			w.despawn(e)
		}
		return
	}
	for _, a := range q.archetypes() {
		w.ids.free = slices.Grow(w.ids.free, a.len())
		for _, k := range a.live() {
			w.ids.free = recycleAll(w.ids.free, k.entities[:k.rows], w.records)
		}
		a.empty()
	}
}

// recycleAll is idSource.recycle for many, which also clears their records. The
// free list must have room for them.
func recycleAll(free, entities []Entity, records []record) []Entity {
	n := len(free)
	for _, e := range entities {
		*item(records, e.Index()) = 0
		if e.bits < lastGeneration<<32 {
			*item(free, n) = e.successor()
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
		s.batches = newOrder(func(_ Entity, b *batch[T]) {
			if c.waitingBatches--; b.remove {
				b.subject.removeAll(c)
			} else {
				b.subject.setAll(c, unsafe.Pointer(&b.value))
			}
		})
	}
	c.waitingBatches++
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
		for _, k := range a.live() {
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
	way := a.toggle(c)
	for _, src := range a.live() {
		for from := 0; from < src.rows; {
			dst, row, count := way.to.extend(src.rows - from)
			copy(dst.entities[row:], src.entities[from:from+count])
			dst.claim(a.world.records, row, count)
			for i, slot := range way.slots {
				if slot >= 0 {
					a.sized[i].Copy(dst.value(slot, row), src.value(i, from), count)
				}
			}
			if way.added >= 0 {
				c.Fill(dst.value(way.added, row), value, count)
			}
			from += count
		}
	}
	a.empty()
}
