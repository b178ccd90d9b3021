package ecs

import "unsafe"

// Store reads and writes component T on single entities. A pointer that it
// returns is good until the next structural change.
type Store[T any] struct {
	c     *component
	scope *scope
	world *World

	sets, mergedSets       *commandBuffer[T]
	removes, mergedRemoves *commandBuffer[struct{}]
	batches                *commandBuffer[batch[T]]
}

// StoreOf returns the store of component T, and declares a write of it.
func StoreOf[T any](s Scope) *Store[T] {
	return handle(s, func(s *scope) *Store[T] {
		w := s.world
		c := componentOf[T](s.world)
		s.declare(c, c.name, true)
		store := &Store[T]{c: c, scope: s, world: w}
		store.sets = newCommandBuffer(func(e Entity, value *T) {
			c.removePending(e)
			c.FillDefaults(unsafe.Pointer(value))
			w.set(c, e, unsafe.Pointer(value))
		})
		store.removes = newCommandBuffer(func(e Entity, _ *struct{}) {
			c.removePending(e)
			w.remove(c, e)
		})
		store.mergedSets = newCommandBuffer(func(e Entity, value *T) { store.Set(e, *value) })
		store.mergedRemoves = newCommandBuffer(func(e Entity, _ *struct{}) { store.Remove(e) })
		return store
	})
}

// Get returns e's T, or nil if it has none or is dead. It counts as a change for
// [Changed]; a [Reader] does not.
func (s *Store[T]) Get(e Entity) *T { return (*T)(s.c.lookUp(e, unsafe.Sizeof(*new(T)), true)) }

// Has reports whether e is alive and has a T.
func (s *Store[T]) Has(e Entity) bool { return s.c.holds(e) }

// Set gives e the value [WithDefaults], and does nothing if e is dead. Adding a T is a
// structural change. Overwriting one is immediate, unless a change to it is
// already waiting: then it waits behind that.
func (s *Store[T]) Set(e Entity, value T) {
	inline(func() {
		c := s.c
		w := s.world
		if s.scope.deferDepth == 0 && !c.slowAdd {
			if location := locationIn(w.records, e); location-1 < noLocation-1 { // e is alive
				// The fast paths: a pool with room, or the same move as last time.
				if c.hasRoomFor(e) && c.records[e.Index()] == vacant {
					*(*T)(unsafe.Add(c.values.base, uintptr(c.appendMember(e))*unsafe.Sizeof(value))) = value
					return
				}
				k := *uncheckedAt(w.chunks, location>>rowBits)
				if edge := c.addEdge; edge != nil && edge.from == k.archetype {
					*(*T)(w.move(e, k, location, edge)) = value
					return
				}
			}
		}
		s.setSlow(e, value)
	})
}

// setSlow is Set for all but the fast paths.
func (s *Store[T]) setSlow(e Entity, value T) {
	c := s.c
	w := s.world
	p := s.Get(e)
	switch {
	case p != nil && !c.hasPending(e):
	case s.scope.deferDepth != 0 || c.added != nil:
		s.scope.mustBeSerial("Store.Set", "Store.SetIn")
		c.addPending(w, e)
		s.sets.submit(s.scope, e, value)
		return
	case !w.Alive(e):
		return
	case p == nil:
		p = (*T)(w.attach(c, e))
	}
	*p = value
	if c.HasDefaults() {
		c.FillDefaults(unsafe.Pointer(p))
	}
}

// Remove takes away e's T, if it has one. It is a structural change.
func (s *Store[T]) Remove(e Entity) {
	inline(func() {
		if c := s.c; s.scope.deferDepth == 0 && c.removed == nil {
			// The fast paths: a pool, or the same move as last time.
			location := locationIn(c.records, e)
			if location < uint64(len(c.members)) {
				var zero T
				last := (*T)(unsafe.Add(c.values.base, uintptr(c.swapRemoveMember(e, location))*unsafe.Sizeof(zero)))
				*(*T)(unsafe.Add(c.values.base, uintptr(location)*unsafe.Sizeof(zero))) = *last
				*last = zero
				return
			}
			w := s.world
			if edge := c.removeEdge; edge != nil && location-1 < noLocation-1 {
				if k := *uncheckedAt(w.chunks, location>>rowBits); edge.from == k.archetype {
					w.move(e, k, location, edge)
					return
				}
			}
		}
		s.removeSlow(e)
	})
}

// removeSlow is Remove for all but the fast paths.
func (s *Store[T]) removeSlow(e Entity) {
	c := s.c
	w := s.world
	if s.scope.deferDepth == 0 && c.removed == nil {
		w.detach(c, e)
		return
	}
	s.scope.mustBeSerial("Store.Remove", "Store.RemoveIn")
	c.addPending(w, e)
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
		return (*Reader[T])(unsafe.Pointer(c)) // a Reader is only its component, so the cast is safe, and saves a load
	})
}

// Get returns e's T, or nil if it has none or is dead. Do not write through the
// pointer, which is good until the next structural change.
func (s *Reader[T]) Get(e Entity) *T { return (*T)(s.c.lookUp(e, unsafe.Sizeof(*new(T)), false)) }

// Has reports whether e is alive and has a T.
func (s *Reader[T]) Has(e Entity) bool { return s.c.holds(e) }
