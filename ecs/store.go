package ecs

import "unsafe"

// Store reads and writes component T on single entities. A pointer that it
// returns is good until the next structural change.
type Store[T any] struct {
	c     *component
	scope *scope

	sets          *commandBuffer[T]
	removes       *commandBuffer[struct{}]
	mergedSets    taskCommand[T]
	mergedRemoves taskCommand[struct{}]
	batches       *commandBuffer[batch[T]]
}

// StoreOf returns the store of component T, and declares a write of it.
func StoreOf[T any](s Scope) *Store[T] {
	return handle(s, func(s *scope) *Store[T] {
		w := s.world
		c := componentOf[T](w)
		s.declare(c, c.name, true)
		store := &Store[T]{c: c, scope: s}
		store.sets = newBatchBuffer(func(entities []Entity, values []T) int {
			return w.set(c, entities, unsafe.Pointer(&values[0]), c.Size)
		}, c)
		store.removes = newBatchBuffer(func(entities []Entity, _ []struct{}) int { return w.remove(c, entities) }, c)
		store.mergedSets.execute = func(e Entity, value *T) { store.Set(e, *value) }
		store.mergedRemoves.execute = func(e Entity, _ *struct{}) { store.Remove(e) }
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
	p := s.Get(e)
	switch {
	case p == nil && s.sets.isOpen:
		// An addition that joins the open run of commands.
		s.sets.add(e, value)
		if s.c.HasDefaults() {
			s.c.FillDefaults(s.sets.last())
		}
	case p == nil && s.scope.deferDepth == 0 && s.c.added == nil:
		// An addition that need not wait, and calls no hook.
		switch w := s.scope.world; {
		case !w.Alive(e):
			return
		case s.c.hasRoomFor(e): // in its pool
			p = valueAt[T](s.c.values.base, uintptr(s.c.pushMember(e)))
		default:
			p = (*T)(w.attachOne(s.c, e))
		}
		s.write(p, value)
	case p != nil && !s.c.pending.has(s.scope.world, e):
		// An overwrite with no command ahead of it.
		s.write(p, value)
	default:
		s.change(e, value)
	}
}

func (s *Store[T]) write(p *T, value T) {
	*p = value
	if s.c.HasDefaults() {
		s.c.FillDefaults(unsafe.Pointer(p))
	}
}

// change is Set as a command, with no run to join.
func (s *Store[T]) change(e Entity, value T) {
	scope := s.scope
	scope.beginRun(&s.sets.commandQueue, "Store.Set", "Store.SetIn")
	s.sets.add(e, value)
	if s.c.HasDefaults() {
		s.c.FillDefaults(s.sets.last())
	}
	scope.flushIfIdle()
}

// Remove takes away e's T, if it has one. It is a structural change.
func (s *Store[T]) Remove(e Entity) {
	switch {
	case s.removes.isOpen:
		s.removes.add(e, struct{}{})
	case s.scope.deferDepth != 0 || s.c.removed != nil:
		s.scope.mustBeSerial("Store.Remove", "Store.RemoveIn")
		s.removes.submit(s.scope, e, struct{}{})
	case s.c.pooled:
		s.c.poolRemove(e)
	default:
		s.scope.world.detachOne(s.c, e)
	}
}

// SetIn is Set for the body of a parallel query. It is made when the query ends.
func (s *Store[T]) SetIn(t *Task, e Entity, value T) { queueIn(t, s.scope, &s.mergedSets, e, value) }

// RemoveIn is Remove for the body of a parallel query.
func (s *Store[T]) RemoveIn(t *Task, e Entity) { queueIn(t, s.scope, &s.mergedRemoves, e, struct{}{}) }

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
