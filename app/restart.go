package app

import (
	"errors"
	"slices"

	"github.com/shoal/shoal/ecs"
)

// beginning is what [App.Restart] goes back to.
type beginning struct {
	world   ecs.Snapshot
	systems []system // those of Startup that had yet to end; only how they were added counts
	seed    uint64
	drew    bool // the world had drawn random numbers
	marked  bool
}

// KeepStart has the app keep a copy of its world from just before [Startup], for [App.Restart].
// Call it before then, as from a system's set-up.
func (a *App) KeepStart() {
	if a.beginning == nil {
		a.beginning = new(beginning)
	}
}

// MarkStart moves the point that [App.Restart] goes back to, if there is one, to now. It is for a
// system of [Startup] that asked for the whole world, whose first part cannot be done twice.
func (a *App) MarkStart() {
	b := a.beginning
	if b == nil {
		return
	}
	a.world.Snapshot(&b.world)
	b.marked = true
	b.seed = a.world.Seed()
	b.drew = slices.ContainsFunc(a.world.AppendHashParts(nil), func(p ecs.HashPart) bool { return p.Kind == "random" })
	b.systems = b.systems[:0]
	for _, s := range a.systems {
		if s.phase == Startup && !s.retired {
			b.systems = append(b.systems, system{name: s.name, phase: Startup, setup: s.setup, rules: s.rules})
		}
	}
}

// Restart starts the game again from another seed, as a client does that joins from a menu. It
// restores the world that [App.KeepStart] has kept, and sets up and runs the systems of
// [Startup] again. It fails if that world had drawn random numbers from another seed. Call it
// where [App.Restore] may be called.
func (a *App) Restart(seed uint64) error {
	b := a.beginning
	switch {
	case b == nil || !b.marked:
		return errors.New("the game cannot start again: App.KeepStart was not called in time")
	case b.drew && seed != b.seed:
		return errors.New("the game cannot start again from another seed, since its set-up has drawn random numbers: draw them as it starts")
	}
	for _, again := range b.systems {
		i := slices.IndexFunc(a.systems, func(s *system) bool { return s.name == again.name })
		if a.systems[i].retired && a.systems[i].setup != nil { // else it has been removed or replaced
			a.systems[i] = &again
			a.stale = true
		}
	}
	_ = a.Restore(func(w *ecs.World) error { // which cannot fail
		w.Restore(&b.world)
		w.Reseed(seed)
		return nil
	})
	return a.prepare()
}
