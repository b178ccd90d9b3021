package script

import (
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/script/internal/bind"
)

// kitPlugins are those that [Options.NoKit] leaves out.
func kitPlugins() []app.Plugin { return []app.Plugin{behavior.Plugin, gameplay.Plugin} }

// kitBindings lists their components and events.
func kitBindings() []Binding {
	return []Binding{
		Component[behavior.Agent](), Component[behavior.Sight](), Component[behavior.Findable](),
		Component[behavior.Walker](), Component[behavior.Navigable](),

		Component[gameplay.Health](), Component[gameplay.Team](), Component[gameplay.Respawn](),
		Component[gameplay.Hazard](), Component[gameplay.HealthBar](), Component[gameplay.Weapon](),
		Component[gameplay.Projectile](), Component[gameplay.Lifetime](), Component[gameplay.Bounded](),
		Component[gameplay.Timer](), Component[gameplay.Tween](), Component[gameplay.TopDown](),
		Component[gameplay.Facing](), Component[gameplay.Platformer](), Component[gameplay.Patrol](),
		Component[gameplay.Pacer](), Resource[gameplay.FriendlyFire](),

		Event[gameplay.TimerFired](), Event[gameplay.TweenFinished](), Event[gameplay.Jumped](),
		Event[gameplay.Fired](), Event[gameplay.Landed](), Event[gameplay.Impact](),
		Event[gameplay.Damage](), Event[gameplay.Damaged](), Event[gameplay.Heal](),
		Event[gameplay.Healed](), Event[gameplay.Died](), Event[gameplay.Respawned](),
	}
}

// readTween lets a script name the field as it would reach it: "Sprite.tint".
func (p *program) readTween(l *lua.LState, v lua.LValue, dst *gameplay.Tween) error {
	before := dst.Field
	if err := p.SetStruct(l, v, reflect.ValueOf(dst).Elem()); err != nil || dst.Field == before {
		return err
	}
	path := strings.Split(dst.Field, ".")
	component, err := p.Component(path[0])
	if err == nil {
		dst.Field, err = p.GoPath(component, path[1:])
	}
	return bind.Within("field", err)
}
