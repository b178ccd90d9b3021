package ecs

import "unsafe"

// Store reads and writes component T on single entities. A pointer that it
// returns is good until the next structural change.
type Store[T any] struct {
	c     *component
	scope *scope
	world *World

	sets, mergedSets       *order[T]
	removes, mergedRemoves *order[struct{}]
	batches                *order[batch[T]]
}

// StoreOf returns the store of component T, and declares a write of it.
func StoreOf[T any](s Scope) *Store[T] {
	return handle(s, func(s *scope) *Store[T] {
		w, c := s.world, componentOf[T](s.world)
		s.declare(c, c.name, true)
		store := &Store[T]{c: c, scope: s, world: w}
		store.sets = newOrder(func(e Entity, value *T) {
			c.endWait(e)
			w.set(c, e, unsafe.Pointer(value))
		})
		store.removes = newOrder(func(e Entity, _ *struct{}) {
			c.endWait(e)
			w.remove(c, e)
		})
		store.mergedSets = newOrder(func(e Entity, value *T) { store.Set(e, *value) })
		store.mergedRemoves = newOrder(func(e Entity, _ *struct{}) { store.Remove(e) })
		return store
	})
}

// Get returns e's T, or nil if it has none or is dead. It counts as a change for
// [Changed]; a [Reader] does not.
func (s *Store[T]) Get(e Entity) *T { return (*T)(s.c.lookUp(e, unsafe.Sizeof(*new(T)), true)) }

// Has reports whether e is alive and has a T.
func (s *Store[T]) Has(e Entity) bool { return s.c.holds(e) }

// Set gives e the value, and does nothing if e is dead. Adding a T is a
// structural change. Overwriting one is immediate, unless a change to it is
// already waiting: then it waits behind that.
func (s *Store[T]) Set(e Entity, value T) {
	inline(func() {
		if c, w := s.c, s.world; s.scope.busy == 0 && c.added == nil {
			if place := placeIn(w.records, e); place-1 < nowhere-1 {
				if c.hasRoomFor(e) && c.records[e.Index()] == vacant {
					*(*T)(unsafe.Add(c.values.base, uintptr(c.enrol(e))*unsafe.Sizeof(value))) = value
					return
				}
				if k, way := *item(w.chunks, place>>rowBits), c.edge; way != nil && way.from == k.archetype {
					*(*T)(w.move(e, k, place, way)) = value
					return
				}
			}
		}
		s.set(e, value)
	})
}

// set is Set for all but the usual adds.
func (s *Store[T]) set(e Entity, value T) {
	c, w := s.c, s.world
	switch p := s.Get(e); {
	case p != nil && !c.isWaiting(e):
		*p = value
	case s.scope.busy != 0 || c.added != nil:
		s.scope.mustBeSerial("Store.Set", "Store.SetIn")
		c.beginWait(w, e)
		s.sets.submit(s.scope, e, value)
	case p != nil:
		*p = value
	case w.Alive(e):
		*(*T)(w.attach(c, e)) = value
	}
}

// Remove takes away e's T, if it has one. It is a structural change.
func (s *Store[T]) Remove(e Entity) {
	inline(func() {
		if c := s.c; s.scope.busy == 0 && c.removed == nil {
			place := placeIn(c.records, e)
			if place < uint64(len(c.members)) {
				var zero T
				last := (*T)(unsafe.Add(c.values.base, uintptr(c.dismiss(e, place))*unsafe.Sizeof(zero)))
				*(*T)(unsafe.Add(c.values.base, uintptr(place)*unsafe.Sizeof(zero))) = *last
				*last = zero
				return
			}
			if w, way := s.world, c.unedge; way != nil && place-1 < nowhere-1 {
				if k := *item(w.chunks, place>>rowBits); way.from == k.archetype {
					w.move(e, k, place, way)
					return
				}
			}
		}
		s.remove(e)
	})
}

// remove is Remove for all but the usual cases.
func (s *Store[T]) remove(e Entity) {
	c, w := s.c, s.world
	if s.scope.busy == 0 && c.removed == nil {
		w.detach(c, e)
		return
	}
	s.scope.mustBeSerial("Store.Remove", "Store.RemoveIn")
	c.beginWait(w, e)
	s.removes.submit(s.scope, e, struct{}{})
}

// SetIn is Set for the body of a parallel query. It is made when the query ends.
func (s *Store[T]) SetIn(t *Task, e Entity, value T) { queueIn(t, s.scope, s.mergedSets, e, value) }

// RemoveIn is Remove for the body of a parallel query.
func (s *Store[T]) RemoveIn(t *Task, e Entity) { queueIn(t, s.scope, s.mergedRemoves, e, struct{}{}) }

// Reader looks up component T on single entities, beside other readers.
type Reader[T any] struct{ c component }

// ReaderOf returns the reader of component T, and declares a read of it.
func ReaderOf[T any](s Scope) *Reader[T] {
	return handle(s, func(s *scope) *Reader[T] {
		c := componentOf[T](s.world)
		s.declare(c, c.name, false)
		return (*Reader[T])(unsafe.Pointer(c)) // being the component spares each look-up a load
	})
}

// Get returns e's T, or nil if it has none or is dead. Do not write through the
// pointer, which is good until the next structural change.
func (s *Reader[T]) Get(e Entity) *T { return (*T)(s.c.lookUp(e, unsafe.Sizeof(*new(T)), false)) }

// Has reports whether e is alive and has a T.
func (s *Reader[T]) Has(e Entity) bool { return s.c.holds(e) }
