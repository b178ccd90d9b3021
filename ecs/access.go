package ecs

import (
	"slices"

	"github.com/shoal/shoal/internal/backstage"
	"github.com/shoal/shoal/jobs"
)

// stage is the world as the engine sees it. Package backstage describes the methods
// of this file.
type stage struct{ *World }

// access is the [Scope] of one system, and the record of what it asked for.
type access struct{ state scope }

func (w stage) NewAccess(name string) backstage.Access {
	a := w.newAccess(name)
	a.state.stream = w.stream(name)
	return a
}

func (w stage) NewObserver(name string) backstage.Access {
	a := w.newAccess(name)
	a.state.observer = true
	a.state.stream = &stream{name, w.streamStart(name)}
	return a
}

func (w *World) newAccess(name string) *access {
	a := new(access)
	a.state.open(enter(w).world, name)
	a.state.deferDepth = 1
	w.systems = append(w.systems, a)
	return a
}

func (a *access) scope() *scope { return &a.state }

func (a *access) Alive(e Entity) bool { return a.state.world.Alive(e) }

func (a *access) Despawn(e Entity) { a.state.despawn(e) }

func (a *access) Jobs() *jobs.Pool { return a.state.world.jobs }

func (a *access) Seal() { a.state.sealed = true }

func (a *access) Conflicts(b backstage.Access) bool {
	for _, u := range a.state.uses {
		for _, v := range b.(*access).state.uses {
			if u.what == v.what && (u.write || v.write) {
				return true
			}
		}
	}
	return false
}

func (a *access) Uses() (reads, writes []string) {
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

func (a *access) WritesState() (name string, ok bool) {
	for _, u := range a.state.uses {
		_, isChannel := u.what.(channel)
		r, isResource := u.what.(*resource)
		if u.write && !isChannel && (!isResource || r.state != nil) {
			return u.name, true
		}
	}
	return "", false
}

func (a *access) Pending() bool { return len(a.state.list) > 0 }

func (a *access) Sync() {
	if s := &a.state; len(s.list) > 0 {
		s.world.mustBeIdle("Sync")
		s.world.flush(s)
	}
}

func (a *access) SkipEvents() {
	for _, skip := range a.state.skippers {
		skip()
	}
}

func (a *access) Close() {
	for _, release := range a.state.closers {
		release()
	}
	w := a.state.world
	a.state.closers = nil
	w.systems = slices.DeleteFunc(w.systems, func(b *access) bool { return b == a })
}

func (w stage) Guard(run func()) {
	w.mustBeIdle("Guard")
	w.guarded = true
	w.root.deferDepth++
	defer func() {
		w.guarded = false
		w.root.deferDepth--
		w.commitIDs()
	}()
	run()
}

func (w stage) Mute(on bool) { w.muted = on }

// syncSystems applies the queued changes of every system, before a call that copies or
// replaces the whole state. A queued spawn has already taken its id, so it must neither
// be left out of a copy nor outlive the state that issued the id.
func (w *World) syncSystems(call string) {
	w.mustBeIdle(call)
	for i := 0; i < len(w.systems); i++ { // a hook may close one
		w.systems[i].Sync()
	}
}
