package ecs

import (
	"slices"

	"github.com/shoal/shoal/jobs"
)

// Access is the [Scope] of one system, and the record of what it asked for. It is for
// writing a scheduler; a game uses the one in package app.
//
// A scheduler gives each system's set-up an Access, and then calls [Access.Seal]. It runs
// systems that do not conflict inside [World.Guard], and afterwards calls [Access.Sync]
// for each, in a fixed order.
type Access struct{ state scope }

// NewAccess returns the scope for a system of the simulation. The name is the key of its
// random numbers and of its unread events. It panics if that is empty.
func (w *World) NewAccess(name string) *Access {
	a := w.newAccess(name)
	a.state.stream = w.stream(name)
	return a
}

// NewObserver is NewAccess for a system outside the simulation, such as one that draws.
// Its random numbers and unread events are not hashed or restored.
func (w *World) NewObserver(name string) *Access {
	a := w.newAccess(name)
	a.state.observer = true
	a.state.stream = &stream{name, w.streamStart(name)}
	return a
}

func (w *World) newAccess(name string) *Access {
	if name == "" {
		panic("ecs: a system needs a name: the empty one is the world's own")
	}
	a := new(Access)
	a.state.init(enter(w).world, name)
	a.state.deferDepth = 1
	w.systems = append(w.systems, a)
	return a
}

func (a *Access) scope() *scope { return &a.state }

// Alive implements [Scope].
func (a *Access) Alive(e Entity) bool { return a.state.world.Alive(e) }

// Despawn implements [Scope].
func (a *Access) Despawn(e Entity) {
	a.state.beginRun(&a.state.despawns.commandQueue, "Despawn", "Task.Despawn")
	a.state.despawns.add(e, struct{}{})
}

// Jobs implements [Scope].
func (a *Access) Jobs() *jobs.Pool { return a.state.world.jobs }

// Seal ends the set-up. Making a handle afterwards panics.
func (a *Access) Seal() { a.state.sealed = true }

// Conflicts reports whether one of the two writes something that the other uses.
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

// Uses returns the sorted names of what the system only reads, and of what it writes.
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

// WritesState returns the name of a component or a resource of the simulation that the
// system writes, if there is one. Spawning counts; sending events does not.
func (a *Access) WritesState() (name string, ok bool) {
	for _, u := range a.state.uses {
		_, isChannel := u.what.(channel)
		r, isResource := u.what.(*resource)
		if u.write && !isChannel && (!isResource || r.isState()) {
			return u.name, true
		}
	}
	return "", false
}

// Reach returns about how many entities the system's queries match. It takes a step for
// each matching archetype.
func (a *Access) Reach() (n int) {
	for _, q := range a.state.queries {
		n += q.reach()
	}
	return n
}

// Pending reports whether the system has structural changes that wait for Sync.
func (a *Access) Pending() bool { return len(a.state.runs) > 0 }

// Sync applies them, in the order that they were made. It panics inside a query or a Guard.
func (a *Access) Sync() {
	if s := &a.state; len(s.runs) > 0 {
		s.world.mustBeIdle("Sync")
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
	w := a.state.world
	a.state.closers = nil
	w.systems = slices.DeleteFunc(w.systems, func(b *Access) bool { return b == a })
}

// Guard calls run, which may run systems side by side. Meanwhile no row moves, and the
// world's own handles panic if asked to iterate, send or change its structure, since no
// system has declared them. Guard panics inside a query or another Guard.
func (w *World) Guard(run func()) {
	w.mustBeIdle("Guard")
	w.root.closeRun()
	w.guarded = true
	w.root.deferDepth++
	defer func() {
		w.guarded = false
		w.root.deferDepth--
		w.commitIDs()
	}()
	run()
}

// MuteEvents says whether to drop every event that is sent. It is for running systems a
// second time, when what their events cause has already happened.
func (w *World) MuteEvents(on bool) { w.muted = on }

// SetTicking says whether a tick is running. A prefab that is defined meanwhile is state.
func (w *World) SetTicking(on bool) { w.ticking = on }

// syncSystems applies the queued changes of every system, before a call that copies or
// replaces the whole state. A queued spawn has already taken its id, so it must neither
// be left out of a copy nor outlive the state that issued the id.
func (w *World) syncSystems(call string) {
	w.mustBeIdle(call)
	for i := 0; i < len(w.systems); i++ { // a hook may close one
		w.systems[i].Sync()
	}
}
