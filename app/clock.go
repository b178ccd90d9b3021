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

// ticksDue adds the frame's time to the accumulator, and takes out whole ticks. In
// the accumulator's unit a tick is a whole number, so no time is lost to rounding.
func (a *App) ticksDue() int {
	const tick = float64(time.Second)
	pace := &a.pace
	if pace.Hold {
		return 0
	}
	if pace.Paused {
		a.frame.Alpha = 1
		if pace.takeStep() {
			return 1
		}
		return 0
	}

	// A negative or NaN speed stops time. The cap keeps the accumulator finite.
	speed := 0.0
	if pace.Speed > 0 {
		speed = min(pace.Speed, 1e6)
	}
	a.accumulator += float64(float64(a.frame.Delta) * float64(a.config.TickRate) * speed)
	rest := math.Mod(a.accumulator, tick)
	due := math.Round((a.accumulator - rest) / tick)
	a.accumulator = rest
	a.frame.Alpha = float32(rest / tick)

	// Ticks beyond the limit are dropped, or a slow game would fall ever further behind.
	limit := math.Ceil(float64(a.config.MaxCatchUp) * max(speed, 1))
	return int(min(due, limit))
}

// takeStep uses up one of Steps, and reports whether there was one.
func (p *Pace) takeStep() bool {
	if p.Steps <= 0 {
		return false
	}
	p.Steps--
	return true
}
