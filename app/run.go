package app

import (
	"fmt"
	"slices"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cpu"
)

// run runs phases in order. Systems that one phase adds are set up before the next.
func (a *App) run(phases ...Phase) error {
	for _, phase := range phases {
		if err := a.prepare(); err != nil {
			return err
		}
		if err := a.runPlan(a.plans[phase]); err != nil {
			return err
		}
	}
	return nil
}

// runPlan runs a phase block by block, and stops after a block in which a system failed.
func (a *App) runPlan(p plan) error {
	for _, b := range p.blocks {
		a.wake()
		if len(b.awake) == 0 {
			continue
		}
		if first := b.awake[0]; first.exclusive {
			a.runExclusive(first)
		} else {
			a.guarded = true
			a.world.Guard(b.run)
			a.guarded = false
		}

		// A panic may have left a query open, which would block structural changes.
		for _, s := range b.awake {
			if s.failure != nil {
				s.protect(a.world.Recover)
			}
		}

		// The sync point: apply structural changes in serial order.
		for _, s := range b.awake {
			a.sync(s)
			a.check(s)
			a.warnIfSlow(s)
			if s.retired {
				s.retire()
			}
		}
		if err := takeFailure(b.awake); err != nil {
			return err
		}
	}
	return nil
}

// sync applies all of a system's structural changes, even if some of them panic.
func (a *App) sync(s *system) {
	if s.phase.draws() && s.access.Pending() && !s.failed() {
		s.failure = &SystemError{System: s.name, Err: fmt.Errorf("it despawned, linked or labelled an entity, "+
			"but phase %v only reads the simulation: do that in a phase of the tick", s.phase)}
	}
	for s.access.Pending() {
		s.protect(s.access.Sync)
		if s.access.Pending() { // a change panicked: go on with the rest
			s.protect(a.world.Recover)
		}
	}
}

// runBlock runs a block in parallel waves if its last timings say that this is
// faster, and else serially on this thread. The result is the same.
func (a *App) runBlock(b *block) {
	pool := a.world.Jobs()
	if len(b.awake) < 2 || a.config.Audit || a.verifier.checking || pool.Workers() < 2 || !b.worthParallel() {
		a.runAwake(b)
		return
	}
	for _, w := range b.waves {
		a.wake()
		if w.worthParallel() {
			pool.Run(len(w.systems), w.step)
		} else {
			a.runSerially(w.systems)
		}
		if slices.ContainsFunc(w.systems, (*system).failed) {
			return
		}
	}
}

func (b *block) worthParallel() bool {
	var total time.Duration
	for _, s := range b.awake {
		total += s.took
	}
	return total > cpu.WorthSharing && slices.ContainsFunc(b.waves, (*wave).worthParallel)
}

// runAwake runs a block serially. An event that one of its systems sends may wake a later one.
func (a *App) runAwake(b *block) {
	now := a.stopwatch()
	for i := 0; i < len(b.awake); i++ {
		s := b.awake[i]
		now = a.runAndCheck(s, now)
		if s.failed() {
			return
		}
		if a.wake() {
			i = slices.Index(b.awake, s)
		}
	}
}

// worthParallel reports whether enough of the wave could run beside its slowest system.
func (w *wave) worthParallel() bool {
	var total, slowest time.Duration
	for _, s := range w.systems {
		total += s.took
		slowest = max(slowest, s.took)
	}
	return total-slowest > cpu.WorthSharing
}

func (a *App) runSerially(systems []*system) {
	now := a.stopwatch()
	for _, s := range systems {
		now = a.runAndCheck(s, now)
		if s.failed() {
			return
		}
	}
}

func (a *App) runAndCheck(s *system, now time.Duration) time.Duration {
	if a.config.Audit {
		a.audit(s)
	} else {
		now = a.runSystem(s, now)
	}
	a.check(s)
	return now
}

// stopwatch returns the time for timing systems, unless they are not timed.
func (a *App) stopwatch() time.Duration {
	if a.untimed {
		return 0
	}
	return a.now()
}

// runSystem returns the time at which the system ended.
func (a *App) runSystem(s *system, start time.Duration) time.Duration {
	if !s.awake || s.disabled || s.retired || a.filteredOut(s) {
		s.took = 0
		return start
	}
	s.protect(func() {
		for _, holds := range s.predicates {
			if !holds() {
				return
			}
		}
		s.run()
	})
	if s.phase == Startup {
		s.retired = true
	}
	if a.untimed {
		return 0
	}
	end := a.now()
	s.took = end - start
	return end
}

// audit runs a system, and fails it if it changed what it did not ask to write.
func (a *App) audit(s *system) {
	before := a.world.AppendHashParts(nil)
	a.runSystem(s, a.now())
	after := a.world.AppendHashParts(nil)
	for _, p := range slices.Concat(before, after) {
		changed := slices.Contains(before, p) != slices.Contains(after, p)
		if changed && undeclared(p, s) && s.failure == nil {
			s.failure = &SystemError{System: s.name, Err: fmt.Errorf("it changed %s %s without asking to write it: "+
				`use StoreOf or ResourceOf in its set-up, or drop the tag ecs:"read"`, p.Kind, p.Name)}
		}
	}
}

func undeclared(p ecs.HashPart, s *system) bool {
	return (p.Kind == "component" || p.Kind == "resource") && !slices.Contains(s.writes, p.Name)
}

func (s *system) failed() bool { return s.failure != nil }

// takeFailure clears the failures of systems, and returns the first.
func takeFailure(systems []*system) error {
	var first error
	for _, s := range systems {
		if s.failure != nil && first == nil {
			first = s.failure
		}
		s.failure = nil
	}
	return first
}
