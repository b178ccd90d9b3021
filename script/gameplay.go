package script

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/online"
)

// kitPlugins are those of the kit: packages behavior and gameplay, which a Lua game
// has unless it sets [Options.NoKit].
func kitPlugins() []app.Plugin { return []app.Plugin{behavior.Plugin, gameplay.Plugin} }

// kitBindings lists the kit's components, resources and events. Lua and its annotations
// know only those that are listed here or in engineBindings.
func kitBindings() []Binding {
	return []Binding{
		Component[behavior.Agent](), Component[behavior.Sight](), Component[behavior.Findable](),
		Component[behavior.Walker](), Component[behavior.Navigable](),

		Component[gameplay.Health](), Component[gameplay.Team](), Component[gameplay.Respawn](),
		Component[gameplay.Hazard](), Component[gameplay.HealthBar](), Component[gameplay.Weapon](),
		Component[gameplay.Projectile](), Component[gameplay.Lifetime](), Component[gameplay.Bounded](),
		Component[gameplay.Timer](), Component[gameplay.Tween](), Component[gameplay.TopDown](),
		Component[gameplay.Facing](), Component[gameplay.Platformer](), Component[gameplay.Patrol](),
		Component[gameplay.Pacer](), Component[gameplay.Tweens](), Component[online.Private](),
		Resource[gameplay.FriendlyFire](),

		Event[gameplay.TimerFired](), Event[gameplay.TweenFinished](), Event[gameplay.Jumped](),
		Event[gameplay.Fired](), Event[gameplay.Landed](), Event[gameplay.Impact](),
		Event[gameplay.Damage](), Event[gameplay.Damaged](), Event[gameplay.Heal](),
		Event[gameplay.Healed](), Event[gameplay.Died](), Event[gameplay.Respawned](),
	}
}
