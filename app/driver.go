package app

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// This file is the tick driver. Every run of a tick, the first or a later one, goes
// through runTick. Its callers differ only in the pass that they set:
//
//	play and replays   tick          LivePass
//	the Verifier       Resimulate    FullPass, one tick, with the same input
//	rollback           Resimulate    FullPass, several ticks, with corrected input
//	prediction         Resimulate    PartialPass
//
// Package input feeds each pass from its sources, and the [Outlet] decides by the pass
// which effects leave.

// Pass says how a tick is being run.
type Pass uint8

// The passes.
const (
	LivePass    Pass = iota // for the first time; also between ticks
	FullPass                // again, by every system, from a snapshot
	PartialPass             // again, by some systems, whose events are dropped
)

// Pass returns how the tick under way is being run. The simulation must give the same
// result in a live pass and a full one: for effects, use the [Outlet].
func (a *App) Pass() Pass { return a.pass }

// Pass is [App.Pass].
func (s *Setup) Pass() Pass { return s.app.pass }

// Resimulation says which ticks [App.Resimulate] runs again. Set either From or Only.
type Resimulation struct {
	// Ticks is how many to run.
	Ticks int
	// From asks for a [FullPass]: this snapshot, taken between ticks, is restored, and
	// the ticks go on from there.
	From *ecs.Snapshot
	// Only asks for a [PartialPass] by the systems and sets with these names. They repeat
	// the last Ticks ticks on the world as it is, and the clock ends where it began.
	Only []string
	// After, if it is not nil, is called after each tick, with the world at rest.
	After func()
}

// Resimulate runs ticks again, as rollback and prediction do. The bus hears nothing of
// them, and no effect happens twice: see [Outlet]. Each has the input of the latest live
// tick, unless input.Resimulate is called instead.
//
// Call it between ticks: from outside the app, a listener of [Ticking] or [Ticked], or
// a per-frame system that asked for [Setup.App]. It panics inside a tick, or unless
// exactly one of From and Only is set. It stops at the first tick that fails.
func (a *App) Resimulate(r Resimulation) error {
	a.mustBeExclusive("Resimulate")
	switch {
	case a.ticking || a.pass != LivePass:
		panic("app: Resimulate was called inside a tick: call it from a listener of app.Ticking")
	case r.Ticks < 0 || (r.From == nil) == (len(r.Only) == 0):
		panic(fmt.Sprintf("app: Resimulate of %d ticks needs 0 or more, and either From or Only", r.Ticks))
	case !a.running:
		return a.drive(func() error { return a.Resimulate(r) })
	}
	a.outlet.collect()
	defer func() { a.pass = LivePass }()

	// Go back to the first of the ticks.
	if r.From != nil {
		a.pass = FullPass
		a.world.Restore(r.From)
		a.outlet.dropFrom(a.clock.Tick)
	} else {
		a.pass = PartialPass
		a.only = r.Only
		a.world.MuteEvents(true)
		now := a.clock.Tick
		a.clock.Tick -= uint64(r.Ticks)
		defer func() {
			a.world.MuteEvents(false)
			a.clock.Tick = now
		}()
	}

	for range r.Ticks {
		if err := a.runTick(); err != nil {
			return err
		}
		if r.After != nil {
			r.After()
		}
	}
	return nil
}

// Restore replaces the world's state for good, as a load or a rewind does. It calls
// replace, which must change nothing if it fails. Then it drops the effects that the
// [Outlet] holds, and publishes [Restored]. Call it where [App.Resimulate] may be called.
func (a *App) Restore(replace func(*ecs.World) error) error {
	a.mustBeExclusive("Restore")
	if err := replace(a.world); err != nil {
		return err
	}
	a.outlet.reset()
	a.frame.Alpha = 1 // there is no earlier state to interpolate from
	event.Publish(&a.bus, Restored{})
	return nil
}

// tick runs the next tick, live.
func (a *App) tick() error {
	if err := publish(&a.bus, "listener of app.Ticking", Ticking{}); err != nil {
		return err
	}
	a.framed = min(a.framed, a.clock.Tick) // the world may have been rewound
	start := a.now()
	run := a.runTick
	if a.verifier.On {
		run = a.verifyTick
	}
	if err := run(); err != nil {
		return err
	}
	a.frame.Ticks++
	return publish(&a.bus, "listener of app.Ticked", Ticked{a.clock.Tick, a.now() - start})
}

// runTick runs the phases of one tick in the current pass, and advances the clock.
func (a *App) runTick() error {
	a.ticking = true
	a.world.SetTicking(true)
	defer func() {
		a.ticking = false
		a.world.SetTicking(false)
	}()
	if err := a.run(PreTick, Tick, Physics, PostTick); err != nil {
		return err
	}
	a.outlet.collect()
	if a.pass == FullPass && a.clock.Tick < a.framed {
		a.skipFrameEvents()
	}
	a.clock.Tick++
	if a.pass != PartialPass { // which leaves the event queues as it found them
		a.world.TrimEvents()
	}
	return nil
}

// skipFrameEvents keeps per-frame systems from reading a tick's events a second time.
func (a *App) skipFrameEvents() {
	for _, s := range a.systems {
		if s.ready && !s.retired && !s.phase.simulates() {
			s.access.SkipEvents()
		}
	}
}

// filteredOut reports whether a partial pass leaves a system out.
func (a *App) filteredOut(s *system) bool {
	return a.pass == PartialPass && s.phase != Startup && !slices.ContainsFunc(a.only, s.isNamed)
}
