package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// The names of the systems that a game may need to order its own against.
const (
	// Steer is the set of those that steer entities, in phase [app.Tick].
	Steer = "gameplay.steer"
	// Players is the set of those among them that go by a player's input: the systems of
	// [TopDown] and [Platformer]. In a match, a client predicts them.
	Players = "gameplay.players"
	// Fire fires each [Weapon], at the start of phase [app.Physics].
	Fire = "gameplay.fire"
	// Harm applies each [Damage] and [Heal], in phase [app.PostTick].
	Harm = "gameplay.harm"
)

// Plugin uses every plugin of this package.
func Plugin(a *app.App) error {
	return a.Use(TimerPlugin, TopDownPlugin, PlatformerPlugin, PatrolPlugin, FacingPlugin, TweenPlugin,
		HealthPlugin, HealthBarPlugin, HazardPlugin, WeaponPlugin, LifetimePlugin, BoundsPlugin)
}

// add adds a system, unless it is there. It also registers the component C, so that
// a save that has one loads whole.
func add[C any](a *app.App, phase app.Phase, name string, system app.System, options ...app.Option) {
	if !a.Has(name) {
		ecs.Register[C](a.World())
		a.Add(phase, name, system, append(options, app.Needs[C]())...)
	}
}

// fill gives its defaults to a literal that was assigned through a pointer, which the
// world does not see. filled is the component's mark.
func fill[C any](c *C, filled bool) {
	if !filled {
		*c = ecs.WithDefaults(*c)
	}
}

func stepOf(s *app.Setup) float32 { return ecs.ReadResource[app.Clock](s).Step }

// copyIfPresent copies an optional component, if the entity has it.
func copyIfPresent[T any](dst, src *T) {
	if src != nil {
		*dst = *src
	}
}
