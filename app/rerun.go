package app

import "slices"

// Rerun runs the phases of one tick for the systems of one set alone, and drops
// the events that they send. The clock stands still, and the bus hears nothing. It
// is how a client predicts again after a correction. Call it between ticks, as from
// a listener of [Ticking], and never from a system.
func (a *App) Rerun(set string) error {
	a.mustBeExclusive("Rerun")
	a.only = set
	a.world.MuteEvents(true)
	defer func() {
		a.only = ""
		a.world.MuteEvents(false)
	}()
	return a.run(PreTick, Tick, Physics, PostTick)
}

func (a *App) filteredOut(s *system) bool {
	return a.only != "" && s.phase != Startup && !slices.Contains(s.sets, a.only)
}
