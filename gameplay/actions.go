package gameplay

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/suggest"
)

// actions reads the actions that components name. Unlike input.ActionOf, it needs
// no name until the tick.
type actions struct {
	system   *app.Setup
	state    *input.State
	declared *input.Map
	names    []string
}

func actionsOf(s *app.Setup) *actions {
	return &actions{system: s, state: ecs.ReadResource[input.State](s), declared: ecs.ReadResource[input.Map](s)}
}

// value returns an action on one tick, and fails the system if there is none. The
// empty name is never pressed.
func (a *actions) value(in *input.Tick, player int, name string) geom.Vec2 {
	if name == "" {
		return geom.Vec2{}
	}
	i := slices.Index(a.names, name)
	if i < 0 {
		a.names = a.declared.TickActions()
		i = slices.Index(a.names, name)
		if i < 0 {
			a.system.Fail(fmt.Errorf("no action is named %q%s", name, suggest.Hint(name, a.names)))
		}
	}
	if i < 0 || player < 0 || player >= len(in.Players) || i >= len(in.Players[player].Actions) {
		return geom.Vec2{}
	}
	return in.Players[player].Actions[i]
}

func (a *actions) axis(player int, name string) geom.Vec2 {
	return a.value(&a.state.Now, player, name).Limit(1)
}

func (a *actions) button(player int, name string) (down, pressed bool) {
	down = a.value(&a.state.Now, player, name).X >= 0.5
	return down, down && a.value(&a.state.Before, player, name).X < 0.5
}
