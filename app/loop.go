package app

import "time"

// Start sets up the systems and runs [Startup]. Each method that runs the app does
// so first; call it yourself to get errors early, or before [ecs.World.Restore].
//
// The error of any of these methods is an [*OrderError] or a [*SystemError]. After
// the latter, the rest of that tick or frame is skipped, and the app may be run again.
func (a *App) Start() error { return a.driveOnceReady(0, func() error { return nil }) }

// Step runs n ticks, or until [App.Quit], and no per-frame system. It ignores
// [Pace].
func (a *App) Step(n int) error {
	return a.driveOnceReady(time.Duration(n)*a.tickLength(), func() error {
		for ; n > 0 && !a.Done(); n-- {
			if err := a.step(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Frame runs one frame, delta after the last: as many ticks as are due, and every
// per-frame phase.
func (a *App) Frame(delta time.Duration) error {
	return a.driveOnceReady(max(delta, 0), func() error {
		a.frame.Delta = max(delta, 0)
		a.frame.Ticks = 0
		if err := a.run(Poll); err != nil {
			return err
		}
		due, err := a.frameTicks()
		if err != nil {
			return err
		}
		for ; due > 0 && !a.Done() && !a.pace.Hold; due-- {
			// Drawing interpolates across the frame's last tick only.
			if due == 1 {
				if err := a.run(Sample); err != nil {
					return err
				}
			}
			if err := a.tick(); err != nil {
				return err
			}
			if a.pace.Paused { // perhaps by that very tick
				break
			}
		}
		if a.pace.Hold || a.pace.Paused {
			a.frame.Alpha = 1
		}
		return a.endFrame(Frame, Draw, Compose)
	})
}

// Play runs one frame that nobody sees, as a headless run does: one tick, unless
// paused, between [Poll] and [Frame]. Its delta is the length of a tick.
func (a *App) Play() error { return a.play(a.tickLength()) }

// PlayUnwatched is [App.Play] for a server that has hundreds of apps to run. It runs a frame only
// with every nth tick, and while the app is paused or held, and times systems only then. A frame's
// delta is the time since the last.
func (a *App) PlayUnwatched(n int) error {
	a.unframed++
	if a.unframed < n && a.frame.Frame > 0 && a.pace == (Pace{Speed: 1}) {
		a.untimed = true
		defer func() { a.untimed = false }()
		return a.Step(1)
	}
	delta := time.Duration(a.unframed) * a.tickLength()
	a.unframed = 0
	return a.play(delta)
}

func (a *App) play(delta time.Duration) error {
	return a.driveOnceReady(a.tickLength(), func() error {
		a.frame.Delta = delta
		a.frame.Ticks = 0
		a.frame.Alpha = 1
		if err := a.run(Poll); err != nil {
			return err
		}
		if !a.Done() && (a.pacer != nil || !a.pace.Paused || a.pace.takeStep()) {
			if err := a.step(); err != nil {
				return err
			}
		}
		return a.endFrame(Frame)
	})
}

// Draw runs only the phases [Draw] and [Compose], with an alpha of 1: it shows
// the last tick as it is.
func (a *App) Draw() error {
	return a.driveOnceReady(0, func() error {
		a.frame.Alpha = 1
		return a.run(Draw, Compose)
	})
}

// drive is the entry of every method that runs the app. It refuses re-entry, and
// sets up new systems first.
func (a *App) drive(run func() error) error {
	if a.running {
		panic("app: the app was run from inside one of its own systems or listeners: run it from one place")
	}
	a.running = true
	defer func() { a.running = false }()
	if err := a.prepare(); err != nil {
		return err
	}
	return run()
}

func (a *App) endFrame(phases ...Phase) error {
	err := a.run(phases...)
	a.frame.Frame++
	a.framed = a.clock.Tick
	a.world.TrimEvents()
	return err
}

func (a *App) now() time.Duration { return a.epoch.Elapsed() }
