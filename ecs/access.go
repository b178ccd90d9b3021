package ecs

import (
	"slices"

	"github.com/shoal/shoal/jobs"
)

// Access is the [Scope] of one system, and the record of what it asked for. Only
// a scheduler needs it, and package app is one. A scheduler seals each Access
// after its set-up, runs systems that do not conflict inside [World.Guard], and
// then calls Sync on each in a fixed order.
type Access struct{ state scope }

// NewAccess returns the scope for a system of the simulation. The name must not
// be empty, and is the key of its random numbers and of its places in queues.
func NewAccess(w *World, name string) *Access {
	a := newAccess(w, name)
	a.state.stream = w.stream(name)
	return a
}

// NewObserver is [NewAccess] for a system outside the simulation, such as one
// that draws. Its random numbers and unread events are not hashed or restored.
func NewObserver(w *World, name string) *Access {
	a := newAccess(w, name)
	a.state.observer, a.state.stream = true, &stream{name, w.streamStart(name)}
	return a
}

func newAccess(w *World, name string) *Access {
	if name == "" {
		panic("ecs: an Access needs the name of its system")
	}
	a := new(Access)
	a.state.open(enter(w).world, name)
	a.state.busy = 1
	return a
}

func (a *Access) scope() *scope { return &a.state }

// Alive reports whether e has been spawned and not despawned.
func (a *Access) Alive(e Entity) bool { return a.state.world.Alive(e) }

// Despawn removes e and all its descendants at the next Sync.
func (a *Access) Despawn(e Entity) { a.state.despawn(e) }

// Jobs returns the world's workers.
func (a *Access) Jobs() *jobs.Pool { return a.state.world.jobs }

// Seal ends the set-up. Making a handle from a afterwards panics.
func (a *Access) Seal() { a.state.sealed = true }

// Conflicts reports whether one of a and b writes something that the other uses.
func (a *Access) Conflicts(b *Access) bool {
	for _, u := range a.state.uses {
		for _, v := range b.state.uses {
			if u.what == v.what && (u.write || v.write) {
				return true
			}
		}
	}
	return false
}

// Uses returns the sorted names of what the system only reads, and what it writes.
func (a *Access) Uses() (reads, writes []string) {
	for _, u := range a.state.uses {
		if u.write {
			writes = append(writes, u.name)
		} else {
			reads = append(reads, u.name)
		}
	}
	slices.Sort(reads)
	slices.Sort(writes)
	return reads, writes
}

// WritesState returns the name of a component or a resource of the simulation that
// the system writes, if there is one. Spawning counts; sending events does not.
func (a *Access) WritesState() (name string, ok bool) {
	for _, u := range a.state.uses {
		_, isChannel := u.what.(channel)
		r, isResource := u.what.(*resource)
		if u.write && !isChannel && (!isResource || r.state != nil) {
			return u.name, true
		}
	}
	return "", false
}

// Pending reports whether the system has structural changes that wait for Sync.
func (a *Access) Pending() bool { return len(a.state.list) > 0 }

// Sync applies the system's structural changes, in the order that it made them.
// It panics inside a query or [World.Guard].
func (a *Access) Sync() {
	if s := &a.state; len(s.list) > 0 {
		s.world.mustRest("Sync")
		s.world.flush(s)
	}
}

// SkipEvents marks all that waits for the system's receivers as read.
func (a *Access) SkipEvents() {
	for _, skip := range a.state.skippers {
		skip()
	}
}

// Close releases the events that wait for the system, which must not run again.
func (a *Access) Close() {
	for _, release := range a.state.closers {
		release()
	}
	a.state.closers = nil
}

// Guard calls run, which may run systems side by side. Meanwhile nothing moves,
// and the world's own handles panic if asked to iterate, send or change its
// structure, since no system has declared them.
func (w *World) Guard(run func()) {
	w.mustRest("Guard")
	w.guarded = true
	w.root.busy++
	defer func() {
		w.guarded = false
		w.root.busy--
		w.commitIDs()
	}()
	run()
}
