package app

import (
	"math"
	"time"
)

// Clock is the resource that tells the time to a tick.
type Clock struct {
	// Tick counts the ticks that have ended, so it is 0 during the first.
	Tick uint64
	// Step is the length of every tick, in seconds.
	Step float32
}

// FrameClock is the resource that tells the time to per-frame systems.
type FrameClock struct {
	// Frame counts the frames that have ended.
	Frame uint64
	// Delta is the real time since the last frame, whatever the pause or speed.
	Delta time.Duration
	// Ticks is how many ticks this frame has run.
	Ticks int
	// Alpha says where to draw between the state before the last tick, at 0, and
	// the state now, at 1.
	Alpha float32
}

// Pace is the resource that decides how many ticks a frame runs. It is outside
// the simulation.
type Pace struct {
	// Paused stops ticks. Frames go on.
	Paused bool
	// Speed scales time: at 0.5, ticks come half as often. It starts at 1.
	Speed float64
	// Steps is how many ticks to run although paused, one a frame.
	Steps int
	// Hold keeps [App.Frame] from starting another tick, as while a scene loads. It
	// is apart from Paused, which is the player's. [App.Play] ignores it.
	Hold bool
}

// Ticked is published on the app's bus after each tick, with the world at rest.
type Ticked struct {
	// Ticks is the new value of [Clock.Tick].
	Ticks uint64
	// Took is how long the tick took to run.
	Took time.Duration
}

// Start sets up the systems and runs [Startup]. Each method that runs the app does
// so first; call it yourself to get errors early, or before [ecs.World.Restore].
//
// The error of any of these methods is a fault in the order of the systems, or a
// [*SystemError]. After the latter, the rest of that tick or frame is skipped, and
// the app may be run again.
func (a *App) Start() error { return a.drive(func() error { return nil }) }

// Step runs n ticks, or until [App.Quit], and no per-frame system. It ignores
// [Pace].
func (a *App) Step(n int) error {
	return a.drive(func() error {
		for ; n > 0 && !a.Done(); n-- {
			if err := a.tick(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Frame runs one frame, delta after the last: as many ticks as are due, and every
// per-frame phase.
func (a *App) Frame(delta time.Duration) error {
	return a.drive(func() error {
		a.frame.Delta, a.frame.Ticks = max(delta, 0), 0
		if err := a.run(Poll); err != nil {
			return err
		}
		for due := a.ticksDue(); due > 0 && !a.Done() && !a.pace.Hold; due-- {
			if due == 1 {
				if err := a.run(Sample); err != nil {
					return err
				}
			}
			if err := a.tick(); err != nil {
				return err
			}
			if a.pace.Paused {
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
func (a *App) Play() error {
	return a.drive(func() error {
		a.frame.Delta, a.frame.Ticks, a.frame.Alpha = time.Second/time.Duration(a.config.TickRate), 0, 1
		if err := a.run(Poll); err != nil {
			return err
		}
		if !a.Done() && (!a.pace.Paused || a.pace.step()) {
			if err := a.tick(); err != nil {
				return err
			}
		}
		return a.endFrame(Frame)
	})
}

// Draw runs only the phases [Draw] and [Compose], with an alpha of 1: it shows
// the last tick as it is.
func (a *App) Draw() error {
	return a.drive(func() error {
		a.frame.Alpha = 1
		return a.run(Draw, Compose)
	})
}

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

// ticksDue adds the frame's time to what is owed, and takes out whole ticks. In
// these units a tick is a whole number, so no time is lost to rounding.
func (a *App) ticksDue() int {
	const tick = float64(time.Second)
	c := &a.pace
	if c.Hold {
		return 0
	}
	if c.Paused {
		if a.frame.Alpha = 1; c.step() {
			return 1
		}
		return 0
	}
	speed := 0.0
	if c.Speed > 0 {
		speed = min(c.Speed, 1e6)
	}
	a.owed += float64(float64(a.frame.Delta) * float64(a.config.TickRate) * speed)
	rest := math.Mod(a.owed, tick)
	due := math.Round((a.owed - rest) / tick)
	a.owed, a.frame.Alpha = rest, float32(rest/tick)
	return int(min(due, math.Ceil(float64(a.config.MaxCatchUp)*max(speed, 1))))
}

func (c *Pace) step() bool {
	if c.Steps <= 0 {
		return false
	}
	c.Steps--
	return true
}

func (a *App) tick() error {
	if err := announce(&a.bus, "listener of app.Ticking", Ticking{}); err != nil {
		return err
	}
	start := a.now()
	if err := a.simulate(); err != nil {
		return err
	}
	a.clock.Tick++
	a.frame.Ticks++
	a.world.TrimEvents()
	return announce(&a.bus, "listener of app.Ticked", Ticked{a.clock.Tick, a.now() - start})
}

func (a *App) endFrame(phases ...Phase) error {
	err := a.run(phases...)
	a.frame.Frame++
	a.world.TrimEvents()
	return err
}

func (a *App) now() time.Duration { return time.Since(a.epoch) }
