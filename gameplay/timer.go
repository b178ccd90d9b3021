package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/online"
)

// Timer is the component that sends [TimerFired] after a time, once or over and
// over. For several timers, give each an entity.
type Timer struct {
	// Name is passed on to the event.
	Name string
	// After is the time that is left. At 0 the timer has stopped, unless it repeats.
	After float32
	// Every, unless zero, is the time between repeats. Their mean rate is exact, even
	// if that takes several in a tick, up to 100.
	Every  float32
	Paused bool
	// Despawn despawns the entity as the timer fires.
	Despawn bool

	remainder ticks.Remainder
}

// TimerFired is the event for a [Timer] whose time is up. It is sent in phase
// [app.PreTick], so the game's rules read it on the same tick.
type TimerFired struct {
	Entity ecs.Entity
	Name   string
}

// TimerPlugin adds the system of [Timer].
func TimerPlugin(a *app.App) error {
	add[Timer](a, app.PreTick, "gameplay.timers", countDown)
	online.ShareEvent[TimerFired](a.World(), online.Witnesses)
	return nil
}

func countDown(s *app.Setup) func() {
	all := ecs.NodesOf[struct {
		Entity ecs.Entity
		Timer  *Timer
	}](s)
	fired := ecs.SenderOf[TimerFired](s)
	step := stepOf(s)
	authority := online.AuthorityOf[Timer](s)
	return func() {
		for n := range all.All() {
			if !authority.Decides(n.Entity) {
				continue
			}
			t := n.Timer
			if !(t.After > 0) {
				t.After = float32(t.remainder.Start(t.Every, step)) * step
			}
			if !t.Paused && ticks.Down(&t.After, step) {
				times, wait := t.remainder.Repeat(t.Every, step)
				t.After = float32(wait) * step
				if t.Despawn {
					times = 1
					s.Despawn(n.Entity)
				}
				for range times {
					fired.Send(TimerFired{n.Entity, t.Name})
				}
			}
		}
	}
}
