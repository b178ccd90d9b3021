package script

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/script/internal/bind"
)

// action is what an [input.Action] and an [input.FrameAction] share.
type action interface {
	Axis() geom.Vec2
	Value() float32
	Down() bool
	Pressed() bool
	Released() bool
}

type actionOptions struct {
	PerFrame bool
	DeadZone *float32
}

func (o actionOptions) list() []input.Option {
	var options []input.Option
	if o.PerFrame {
		options = append(options, input.PerFrame())
	}
	if o.DeadZone != nil {
		options = append(options, input.DeadZone(*o.DeadZone))
	}
	return options
}

func (p *program) inputAPI() []bind.Func {
	const playing = bind.Ticking | outside
	return []bind.Func{
		def("shoal.input.button(action, bindings, options?)", bind.Loading, `Declares a button, with bindings such as "Space MouseLeft PadSouth".`,
			func(name, bindings string, o actionOptions) error {
				return input.Button(name, bindings, o.list()...)(p.app)
			}),
		def("shoal.input.stick(action, bindings, options?)", bind.Loading,
			`Declares a direction, with bindings such as "IJKL RightStick" or "Q/E". The action "move" is built in.`,
			func(name, bindings string, o actionOptions) error {
				return input.Axis(name, bindings, o.list()...)(p.app)
			}),
		def("shoal.input.context(name, bindings)", bind.Loading, `Declares other bindings for shoal.input.push, as lines of "ACTION BINDING...".`,
			func(name, bindings string) error { return input.Context(name, bindings)(p.app) }),
		def("shoal.input.players(count)", bind.Loading|bind.Framing, "Sets how many people play on this machine.", p.setPlayers),
		def("shoal.input.down(action, player?)", playing, "Reports whether an action is held. Players count from 1.", ask(p, action.Down)),
		def("shoal.input.pressed(action, player?)", playing, "Reports whether an action went down in this tick, or this frame.", ask(p, action.Pressed)),
		def("shoal.input.released(action, player?)", playing, "Reports whether an action came up in this tick, or this frame.", ask(p, action.Released)),
		def("shoal.input.value(action, player?)", playing, "Returns how far a button is pressed, from 0 to 1.", ask(p, action.Value)),
		def("shoal.input.axis(action, player?)", playing, "Returns the x and y of a direction. Up is negative y.",
			func(name string, player int) (x, y float32, err error) {
				v, err := ask(p, action.Axis)(name, player)
				return v.X, v.Y, err
			}),
		def("shoal.input.pointer(player?)", playing, "Returns the x and y in the world of the mouse or the finger.",
			func(player int) (x, y float32) {
				return xy(ecs.ReadResource[input.State](p.world).Pointer(max(player, 1) - 1))
			}),
		def("shoal.input.push(context)", bind.Ticking, "Puts a context's bindings over the others.",
			func(name string) { ecs.ResourceOf[input.Stack](p.world).Push(input.Layer{Context: name}) }),
		def("shoal.input.remove(context)", bind.Ticking, "Undoes shoal.input.push.",
			func(name string) { ecs.ResourceOf[input.Stack](p.world).Remove(input.Layer{Context: name}) }),
	}
}

func ask[T any](p *program, question func(action) T) func(name string, player int) (T, error) {
	return func(name string, player int) (answer T, err error) {
		a, err := p.action(name, max(player, 1)-1)
		if err != nil {
			return answer, err
		}
		return question(a), nil
	}
}

func (p *program) action(name string, player int) (action, error) {
	m := ecs.ReadResource[input.Map](p.world)
	switch {
	case p.Mode == bind.Ticking && slices.Contains(m.TickActions(), name):
		return input.ActionOf(p.world, name).For(player), nil
	case !slices.Contains(m.Actions(), name):
		return nil, unknown("action", name, m.Actions())
	case p.Mode == bind.Ticking:
		return nil, fmt.Errorf("action %q is per_frame, so ticks cannot see it", name)
	}
	return input.FrameActionOf(p.world, name).For(player), nil
}

func (p *program) setPlayers(n int) error {
	if n < 1 || n > input.MaxPlayers {
		return fmt.Errorf("there can be from 1 to %d players", input.MaxPlayers)
	}
	ecs.ResourceOf[input.Map](p.world).SetPlayers(n)
	return nil
}
