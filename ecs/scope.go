package ecs

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/jobs"
)

// Scope is what the constructors of this package take: a [*World], or a system's
// set-up. A handle made from a world changes it at once, except during a query
// or a hook. A handle made from a set-up is declared as that system's access,
// and its structural changes wait for the next sync point.
type Scope interface {
	// Alive reports whether e has been spawned and not despawned.
	Alive(e Entity) bool
	// Despawn removes e and all its descendants. It does nothing if e is dead.
	Despawn(e Entity)
	// Jobs returns the world's workers.
	Jobs() *jobs.Pool

	scope() *scope
}

// scope is the state behind a Scope.
type scope struct {
	// deferDepth is 0 when structural changes can be made at once. For the world it
	// counts open queries, flushes and guards; a system's never reaches 0.
	deferDepth int
	parallel   bool // the body of a parallel query is running
	world      *World
	name       string // of the system; empty for the world

	commandList
	despawns *commandBuffer[struct{}]
	handles  map[reflect.Type]any // those made by handle, by their own type

	uses     []use
	queries  []*selection // of a system
	sealed   bool         // the set-up has ended
	observer bool         // the system is outside the simulation
	stream   *stream
	closers  []func()
	skippers []func() // one for each receiver
}

// use is one thing that a system asked for.
type use struct {
	what  any // a *component, a *resource, a channel or the *idSource
	name  string
	write bool
}

func (s *scope) init(w *World, name string) {
	s.world = w
	s.name = name
	s.handles = map[reflect.Type]any{}
	s.despawns = newBatchBuffer(func(entities []Entity, _ []struct{}) int { return w.despawn(entities) })
}

// enter returns the scope of a constructor's argument, if it may still be asked
// for things.
func enter(from Scope) *scope {
	s := from.scope()
	switch {
	case s.sealed:
		panic(fmt.Sprintf("ecs: system %q asked for access while it ran: ask in its set-up, and keep the handle", s.name))
	case s.inParallel():
		panic("ecs: a handle was made in the body of a parallel query: make it before the query")
	}
	s.mustOwn()
	return s
}

// handle returns the scope's one handle of type H, made on first use.
func handle[H any](from Scope, build func(*scope) *H) *H {
	s := enter(from)
	h, ok := s.handles[reflect.TypeFor[H]()].(*H)
	if !ok {
		h = build(s)
		s.handles[reflect.TypeFor[H]()] = h
	}
	return h
}

// isIdleRoot reports whether a scope is the world's own and defers nothing. Then a change needs no command.
func (w *World) isIdleRoot(s *scope) bool { return s == &w.root && s.deferDepth == 0 }

// declare records a system's access.
func (s *scope) declare(what any, name string, write bool) {
	if s.name == "" {
		return
	}
	if i := slices.IndexFunc(s.uses, func(u use) bool { return u.what == what }); i >= 0 {
		s.uses[i].write = s.uses[i].write || write
		return
	}
	s.uses = append(s.uses, use{what, name, write})
}

// declareSpawns makes systems that spawn take turns, which fixes their ids.
func (s *scope) declareSpawns() { s.declare(&s.world.ids, "new entities", true) }

// mustOwn panics if the world's own handles are used while systems run.
func (s *scope) mustOwn() {
	if s.name == "" && s.world.guarded {
		panic("ecs: a system used the world, or a handle made from it, without declaring it: " +
			"make the handle from the system's set-up, or ask the set-up for the whole world")
	}
}

// mustBeSerial panics unless the caller is alone in its scope.
func (s *scope) mustBeSerial(call, instead string) {
	if s.inParallel() {
		panic("ecs: " + call + " was called in the body of a parallel query: use " + instead)
	}
	s.mustOwn()
}

// inParallel reports whether the caller is the body of a parallel query. Outside a
// guard, one system may mix its own handles with the world's, so any such query
// marks the world too.
func (s *scope) inParallel() bool { return s.parallel || s.world.root.parallel }

// beginDefer defers the world's structural changes until the matching endDefer,
// whatever the scope of the loop. A system's are always deferred. Under a guard or a
// parallel query the world's are already, and other threads may be running.
func (s *scope) beginDefer() {
	s.mustOwn()
	if w := s.world; !w.guarded && !w.root.parallel {
		w.root.deferDepth++
	}
}

func (s *scope) endDefer() {
	if w := s.world; !w.guarded && !w.root.parallel {
		w.root.deferDepth--
		w.root.flushIfIdle()
	}
}

// setParallel marks the start or the end of the body of a parallel query.
func (s *scope) setParallel(on bool) {
	s.parallel = on
	s.closeRun()
	if w := s.world; !w.guarded {
		w.root.parallel = on
		w.root.closeRun()
		for _, a := range w.systems {
			a.state.closeRun()
		}
	}
}

// flushIfIdle applies the queued changes, unless they are deferred.
func (s *scope) flushIfIdle() {
	if s.deferDepth == 0 && len(s.runs) > 0 {
		s.world.flush(s)
	}
}

// beginRun makes a queue's run the open one, and panics as mustBeSerial does.
func (s *scope) beginRun(q *commandQueue, call, instead string) {
	if !q.isOpen {
		s.switchRun(q, call, instead)
	}
}

func (s *scope) switchRun(q *commandQueue, call, instead string) {
	s.mustBeSerial(call, instead)
	s.openRun(q)
}

// newID returns the entity for a spawn that may have to wait.
func (s *scope) newID() Entity {
	w := s.world
	e := w.ids.peek(w.ids.reserved)
	if w.guarded {
		w.ids.reserved++
	} else {
		w.takeIDs(1)
	}
	return e
}

func (s *scope) despawn(e Entity) {
	s.mustBeSerial("Despawn", "Task.Despawn")
	s.despawns.submit(s, e, struct{}{})
}
