package script

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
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
		Component[gameplay.Pacer](), Component[online.Private](), Resource[gameplay.FriendlyFire](),

		Event[gameplay.TimerFired](), Event[gameplay.TweenFinished](), Event[gameplay.Jumped](),
		Event[gameplay.Fired](), Event[gameplay.Landed](), Event[gameplay.Impact](),
		Event[gameplay.Damage](), Event[gameplay.Damaged](), Event[gameplay.Heal](),
		Event[gameplay.Healed](), Event[gameplay.Died](), Event[gameplay.Respawned](),
	}
}

// readTween lets a script name the field as it would reach it: "Sprite.tint".
func (p *program) readTween(v vm.Value, dst *gameplay.Tween) error {
	before := dst.Field
	err := p.SetStruct(v, reflect.ValueOf(dst).Elem())
	if dst.Field == before {
		return err
	}
	field := dst.Field
	path := strings.Split(field, ".")
	component, fault := p.Component(path[0])
	var typ reflect.Type
	if fault == nil {
		dst.Field, typ, fault = p.GoPath(component, path[1:])
	}
	if fault != nil {
		return bind.Within("field", fault)
	}
	// A goal under the wrong name would be ignored, and the tween would go to zero.
	if v.IsTable() && p.Field(v, goalOf(typ)) == vm.Nil {
		for _, goal := range []string{"to", "to_point", "to_color"} {
			if p.Field(v, goal) != vm.Nil {
				return fmt.Errorf("the goal of %s is %s, not %s", field, goalOf(typ), goal)
			}
		}
	}
	return err
}

func (p *program) readEase(v vm.Value, dst *gameplay.Ease) error {
	var name string
	if err := bind.Read(p.Codec, v, &name); err != nil {
		return err
	}
	if _, ok := gameplay.Ease(name).At(0); !ok {
		return unknown("ease", name, []string{"linear", "in", "out", "smooth", "back", "elastic", "bounce"})
	}
	*dst = gameplay.Ease(name)
	return nil
}

// goalOf returns the field of a tween that says where a value of a type is to go.
func goalOf(typ reflect.Type) string {
	switch {
	case typ == reflect.TypeFor[draw.Color]():
		return "to_color"
	case typ.ConvertibleTo(reflect.TypeFor[geom.Vec2]()):
		return "to_point"
	}
	return "to"
}
