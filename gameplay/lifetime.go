package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/online"
)

// Lifetime is the component that despawns an entity when its time is up, at the end
// of a tick.
type Lifetime struct {
	// Seconds is the time that is left.
	Seconds float32
}

// LifetimePlugin adds the system of [Lifetime].
func LifetimePlugin(a *app.App) error {
	add[Lifetime](a, app.PostTick, "gameplay.lifetimes", expire)
	return nil
}

func expire(s *app.Setup) func() {
	all := ecs.QueryOf[struct {
		Entities  []ecs.Entity
		Lifetimes []Lifetime
	}](s)
	step := stepOf(s)
	authority := online.AuthorityOf[Lifetime](s)
	return func() {
		for c := range all.Chunks() {
			for i := range c.Lifetimes {
				left := &c.Lifetimes[i].Seconds
				ticks.Down(left, step)
				if *left == 0 && authority.Decides(c.Entities[i]) {
					s.Despawn(c.Entities[i])
				}
			}
		}
	}
}
