package app

import (
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
)

// System is the set-up of a system: it asks s for what it needs, and returns the
// function to run. It is called once, when the app next runs, so it may use what
// a later plugin provides.
type System func(s *Setup) (run func())

// Setup is the [ecs.Scope] of one system. Whatever is made from it is the system's
// declared access. It stays good while the system runs, to despawn and to fail.
type Setup struct {
	ecs.Scope
	app    *App
	system *system
}

// World declares that the system needs the whole world, and returns it. The system
// then runs alone, between two sync points, and the world's own handles work in it
// as they do outside any system. Call it in the set-up.
func (s *Setup) World() *ecs.World { return s.App().world }

// App is [Setup.World] for a system that also adds, removes or lists systems.
func (s *Setup) App() *App {
	if s.system.ready && !s.system.exclusive {
		panic(fmt.Sprintf("app: system %q asked for the whole world while it ran: ask in its set-up", s.system.name))
	}
	s.system.exclusive = true
	return s.app
}

// SkipEvents marks all that waits for the system's receivers as read. Otherwise a
// system that [If] holds back reads, when it next runs, all that it has missed.
func (s *Setup) SkipEvents() { s.system.access.SkipEvents() }

// Logger is [Outlet.Logger]: a tick that is run again does not repeat its lines.
func (s *Setup) Logger() *slog.Logger { return s.app.outlet.Logger() }

// Quit is [App.Quit], through the [Outlet]: a tick that was only predicted does not end the game.
func (s *Setup) Quit() { s.app.outlet.Do(s.app.Quit) }

// Fail ends the tick or frame with an error, once the system returns. Of several
// calls the first counts, and nil is ignored. It is not for the body of a parallel
// query.
func (s *Setup) Fail(err error) {
	if err != nil && s.system.failure == nil {
		s.system.failure = &SystemError{System: s.system.name, Err: err}
	}
}

// system is one added system. It is set up, then planned, and at last retired.
type system struct {
	// What every run reads comes first, to share a line of the cache.
	run        func()
	access     *ecs.Access
	failure    *SystemError
	predicates []func() bool // its conditions, once set up
	phase      Phase
	awake      bool // see dormant.go
	ready      bool // set up
	planned    bool // its ordering rules have been checked
	exclusive  bool // it asked for the whole world, and runs alone
	disabled   bool
	retired    bool   // removed, or a Startup system that has run; it stays to keep the order of others
	inlined    string // the function whose inlining made it slow, until that is logged: see inlined.go
	took       time.Duration

	name  string
	setup System
	rules
	reads   []string
	writes  []string
	callers []string // of App.Add, until it is set up
}

// Option orders a system or a set, or says when it runs.
type Option struct{ apply func(*rules) }

type rules struct {
	after, before, sets []string
	needs               []reflect.Type
	conditions          []func(*Setup) func() bool
}

// After puts a system after the systems or sets with these names. They must exist,
// in its phase or an earlier one.
func After(names ...string) Option {
	return Option{func(r *rules) { r.after = append(r.after, names...) }}
}

// Before puts a system before the systems or sets with these names. They must
// exist, in its phase or a later one.
func Before(names ...string) Option {
	return Option{func(r *rules) { r.before = append(r.before, names...) }}
}

// In puts a system in sets, which can be ordered, disabled and removed as one.
func In(sets ...string) Option {
	return Option{func(r *rules) { r.sets = append(r.sets, sets...) }}
}

// All makes one option of several.
func All(options ...Option) Option {
	return Option{func(r *rules) {
		for _, o := range options {
			o.apply(r)
		}
	}}
}

// If runs a system only when a condition holds. The condition is set up like a
// system, and its access is added to the system's.
func If(condition func(s *Setup) (holds func() bool)) Option {
	return Option{func(r *rules) { r.conditions = append(r.conditions, condition) }}
}

// Add adds a system under a name such as "game.steer". Added while the app runs, it
// joins when the next phase begins. Add panics if the name is empty or in use.
//
// Which systems exist and are enabled is not part of the world. If that must be
// saved or rewound, keep it in a resource, and use [If].
func (a *App) Add(phase Phase, name string, setup System, options ...Option) {
	a.mustBeExclusive("Add")
	if name == "" || setup == nil || phase >= phaseCount {
		panic(fmt.Sprintf("app: Add(%v, %q) needs a phase, a name and a set-up function", phase, name))
	}
	s := &system{name: name, phase: phase, setup: setup, callers: callerNames()}
	for _, o := range options {
		o.apply(&s.rules)
	}
	switch i := slices.IndexFunc(a.systems, func(s *system) bool { return s.name == name }); {
	case i < 0:
		a.systems = append(a.systems, s)
	case a.systems[i].retired:
		a.systems[i] = s
	default:
		panic(fmt.Sprintf("app: two systems are named %q: rename one, or Remove the first", name))
	}
	a.stale = true
}

// Configure gives options to the system of a name, or to those of a set, which it
// makes known even if it is empty. It panics if one of them has already been set up.
func (a *App) Configure(name string, options ...Option) {
	a.mustBeExclusive("Configure")
	if slices.ContainsFunc(a.named(name), func(s *system) bool { return s.ready && !s.retired }) {
		panic(fmt.Sprintf("app: %q is already running: Configure it before its systems first run", name))
	}
	a.sets[name] = append(a.sets[name], options...)
	a.stale = true
}

// Has reports whether a system or a set of that name is there. A plugin can use it
// to apply itself only once.
func (a *App) Has(name string) bool {
	return slices.ContainsFunc(a.named(name), func(s *system) bool { return s.setup != nil })
}

// Remove removes a system, or those of a set, at once. Systems that were ordered
// against it keep their order. It fails if the name is unknown.
func (a *App) Remove(name string) error {
	return a.change("Remove", name, func(s *system) {
		s.setup = nil
		a.stale = true
		if !s.planned { // its rules may be the fault that it is removed for
			s.rules = rules{sets: s.sets}
		}
		s.retire()
	})
}

// SetEnabled says whether a system, or those of a set, run. It fails if the name is
// unknown.
func (a *App) SetEnabled(name string, enabled bool) error {
	return a.change("SetEnabled", name, func(s *system) { s.disabled = !enabled })
}

func (a *App) change(call, name string, change func(*system)) error {
	a.mustBeExclusive(call)
	if !a.knows(name) {
		return fmt.Errorf("no system or set is named %q%s", name, suggest.Hint(name, a.names()))
	}
	for _, s := range a.named(name) {
		change(s)
	}
	return nil
}

func (s *system) retire() {
	if s.access != nil {
		s.access.Close()
	}
	s.retired = true
	s.run = nil
	s.predicates = nil
	s.conditions = nil
}

// mustBeExclusive panics if the caller is a system that may be running beside others.
func (a *App) mustBeExclusive(call string) {
	if a.guarded {
		panic("app: a system called App." + call + " without declaring it: take the app from Setup.App")
	}
}

// named returns the system of a name, and the systems in the set of that name.
func (a *App) named(name string) (systems []*system) {
	for _, s := range a.systems {
		if s.isNamed(name) {
			systems = append(systems, s)
		}
	}
	return systems
}

// isNamed reports whether name is that of s, or of a set that s is in.
func (s *system) isNamed(name string) bool { return s.name == name || slices.Contains(s.sets, name) }

func (a *App) knows(name string) bool {
	_, configured := a.sets[name]
	return configured || a.named(name) != nil
}

func (a *App) names() (names []string) {
	for _, s := range a.systems {
		names = append(names, s.name)
		names = append(names, s.sets...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
