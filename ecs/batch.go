package ecs

import (
	"math"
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
			k.arrays[i].Fill(k.arrays[i].row(row), unsafe.Add(unsafe.Pointer(&value), offset), count)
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
			k.arrays[i].collect(row, unsafe.Add(unsafe.Pointer(&values[0]), offset), unsafe.Sizeof(values[0]), count)
		}
		values, ids = values[count:], ids[copy(ids, k.entities[row:row+count]):]
	}
}

// collect fills n rows from values that lie stride bytes apart.
func (a *array) collect(row int, src unsafe.Pointer, stride uintptr, n int) {
	switch a.flat {
	case 16:
		collectAs[[4]uint32](a.row(row), src, stride, n)
	case 8:
		collectAs[[2]uint32](a.row(row), src, stride, n)
	default:
		for i := range n {
			a.Copy(a.row(row+i), unsafe.Add(src, uintptr(i)*stride), 1)
		}
	}
}

func collectAs[T any](dst, src unsafe.Pointer, stride uintptr, n int) {
	values := unsafe.Slice((*T)(dst), n)
	for i := range values {
		values[i] = *(*T)(unsafe.Add(src, uintptr(i)*stride))
	}
}

// addRows puts up to n new entities in one chunk, and leaves their values unset.
func (r *recipe) addRows(n int) (k *chunk, row, count int) {
	w := r.scope.world
	k, row, count = r.archetype.extend(n)
	entities := k.entities[row : row+count]
	free, next := w.ids.free, uint32(w.ids.issued)
	w.takeIDs(count)
	w.living += count
	records, place := w.records, k.place(row)
	reused := min(count, len(free))
	free = free[len(free)-reused:]
	for i := range entities[:reused] {
		e := free[len(free)-1-i]
		entities[i], records[e.index] = e, record{e.generation, place + uint32(i)}
	}
	for i := reused; i < count; i++ {
		entities[i], records[next] = Entity{next, 1}, record{1, place + uint32(i)}
		next++
	}
	return k, row, count
}

// extend adds up to n rows to one chunk, and leaves them unset.
func (a *archetype) extend(n int) (k *chunk, row, count int) {
	k = a.room(n)
	row, count = k.rows, min(n, len(k.entities)-k.rows)
	k.rows += count
	k.version++
	return k, row, count
}

// claim points the records of count rows at them.
func (k *chunk) claim(records []record, row, count int) {
	place := k.place(row)
	for i, e := range k.entities[row : row+count] {
		records[e.index] = record{e.generation, place + uint32(i)}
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
	if w.watchful {
		for _, e := range q.entities() {
			w.despawn(e)
		}
		return
	}
	for _, a := range q.archetypes() {
		w.living -= a.len()
		n := len(w.ids.free)
		free := slices.Grow(w.ids.free, a.len())[:n+a.len()]
		records := w.records
		for _, k := range a.live() {
			for _, e := range k.entities[:k.rows] {
				records[e.index] = record{}
				free[n] = Entity{e.index, e.generation + 1}
				if e.generation != math.MaxUint32 { // as in recycle
					n++
				}
			}
		}
		w.ids.free = free[:n]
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
	if q.usesPools || c.pool != nil || c.added != nil {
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
			c.columns[k.number].touch()
			c.Fill(c.columns[k.number].base, value, k.rows)
		}
	}
}

func (q *selection) removeAll(c *component) {
	if q.usesPools || c.pool != nil || c.removed != nil {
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
					src.arrays[i].Copy(dst.arrays[slot].row(row), src.arrays[i].row(from), count)
				}
			}
			if way.added >= 0 {
				c.Fill(dst.arrays[way.added].row(row), value, count)
			}
			from += count
		}
	}
	a.empty()
}
