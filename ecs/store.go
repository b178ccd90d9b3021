package ecs

import "unsafe"

// Store reads and writes component T on single entities. A pointer that it
// returns is good until the next structural change.
type Store[T any] struct {
	c     *component
	scope *scope

	sets, mergedSets       *order[T]
	removes, mergedRemoves *order[struct{}]
	batches                *order[batch[T]]
}

// StoreOf returns the store of component T, and declares a write of it.
func StoreOf[T any](s Scope) *Store[T] {
	return handle(s, func(s *scope) *Store[T] {
		w, c := s.world, componentOf[T](s.world)
		s.declare(c, c.name, true)
		store := &Store[T]{c: c, scope: s}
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
//
//go:norace
func (s *Store[T]) Get(e Entity) (value *T) {
	// This is component.find, written to fit the compiler's budget for inlining.
	if uint(e.index) < uint(len(s.c.records)) {
		r := s.c.records[e.index]
		if r.generation == e.generation && uint(r.place>>rowBits) < uint(len(s.c.columns)) {
			if col := &s.c.columns[r.place>>rowBits]; col.base != nil {
				col.dirty = true
				return (*T)(unsafe.Add(col.base, uintptr(r.place&rowMask)*unsafe.Sizeof(*value)))
			}
		}
	}
	return
}

// Has reports whether e is alive and has a T.
func (s *Store[T]) Has(e Entity) bool { return s.c.find(e, false) != nil }

// Set gives e the value, and does nothing if e is dead. Adding a T is a
// structural change. Overwriting one is immediate, unless a change to it is
// already waiting: then it waits behind that.
func (s *Store[T]) Set(e Entity, value T) {
	c, w := s.c, s.scope.world
	switch p := s.Get(e); {
	case p != nil && !c.isWaiting(e):
		*p = value
	case s.scope.busy != 0 || c.added != nil:
		s.scope.mustBeSerial("Store.Set", "Store.SetIn")
		if !w.isStale(e) {
			c.beginWait(e)
			s.sets.submit(s.scope, e, value)
		}
	case p != nil:
		*p = value
	case w.Alive(e):
		*(*T)(w.attach(c, e)) = value
	}
}

// Remove takes away e's T, if it has one. It is a structural change.
func (s *Store[T]) Remove(e Entity) {
	c, w := s.c, s.scope.world
	if s.scope.busy == 0 && c.removed == nil {
		w.detach(c, e)
		return
	}
	s.scope.mustBeSerial("Store.Remove", "Store.RemoveIn")
	if !w.isStale(e) {
		c.beginWait(e)
		s.removes.submit(s.scope, e, struct{}{})
	}
}

// SetIn is Set for the body of a parallel query. It is made when the query ends.
func (s *Store[T]) SetIn(t *Task, e Entity, value T) { queueIn(t, s.scope, s.mergedSets, e, value) }

// RemoveIn is Remove for the body of a parallel query.
func (s *Store[T]) RemoveIn(t *Task, e Entity) { queueIn(t, s.scope, s.mergedRemoves, e, struct{}{}) }

// Reader looks up component T on single entities, beside other readers.
type Reader[T any] struct{ c *component }

// ReaderOf returns the reader of component T, and declares a read of it.
func ReaderOf[T any](s Scope) *Reader[T] {
	return handle(s, func(s *scope) *Reader[T] {
		c := componentOf[T](s.world)
		s.declare(c, c.name, false)
		return &Reader[T]{c}
	})
}

// Get returns e's T, or nil if it has none or is dead. Do not write through the
// pointer, which is good until the next structural change.
func (s *Reader[T]) Get(e Entity) (value *T) {
	if uint(e.index) < uint(len(s.c.records)) {
		r := s.c.records[e.index]
		if r.generation == e.generation && uint(r.place>>rowBits) < uint(len(s.c.columns)) {
			if base := s.c.columns[r.place>>rowBits].base; base != nil {
				return (*T)(unsafe.Add(base, uintptr(r.place&rowMask)*unsafe.Sizeof(*value)))
			}
		}
	}
	return
}

// Has reports whether e is alive and has a T.
func (s *Reader[T]) Has(e Entity) bool { return s.c.find(e, false) != nil }
