package app

import "time"

// Pacer decides how many ticks a frame runs, as for a game that keeps in step with another
// machine. It is called once a frame, after [Poll] and with the world at rest, so it may
// call [App.Resimulate] and [App.Restore]. Elapsed is the real time that the frame stands
// for, and alpha becomes [FrameClock.Alpha]. An error ends the frame.
type Pacer func(elapsed time.Duration) (ticks int, alpha float32, err error)

// SetPacer has a pacer count the ticks of [App.Frame] and [App.Play], in place of [Pace],
// which it should heed itself. Each of [App.Step]'s ticks becomes a call of it. Nil ends that.
func (a *App) SetPacer(p Pacer) { a.pacer = p }

// pacedTicks asks the pacer, and reports its panic as that of a system.
func (a *App) pacedTicks(elapsed time.Duration) (ticks int, alpha float32, err error) {
	pacer := system{name: "pacer"}
	pacer.protect(func() { ticks, alpha, err = a.pacer(elapsed) })
	if pacer.failed() {
		return 0, 1, pacer.failure
	}
	return ticks, alpha, err
}

// step runs the ticks that one tick's length of time stands for: one, unless there is a pacer.
func (a *App) step() error {
	if a.pacer == nil {
		return a.tick()
	}
	ticks, _, err := a.pacedTicks(a.tickLength())
	for ; ticks > 0 && err == nil && !a.Done(); ticks-- {
		err = a.tick()
	}
	return err
}

// frameTicks returns how many ticks the frame under way runs, and sets its alpha.
func (a *App) frameTicks() (ticks int, err error) {
	if a.pacer == nil {
		return a.ticksDue(), nil
	}
	ticks, a.frame.Alpha, err = a.pacedTicks(a.frame.Delta)
	return ticks, err
}
