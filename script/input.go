package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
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
	bind.ByName
	// It keeps the action out of ticks and recordings, as for a key that opens a panel.
	PerFrame bool
	// The travel of a stick that counts as none. The default is 0.2.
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
	axis := ask(p, action.Axis)
	state := ecs.ReadResource[input.State](p.world)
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
		def("shoal.input.set_players(count)", bind.Loading|bind.Framing, "Sets how many people play on this machine.", p.setPlayers),
		def("shoal.input.down(action, player?)", playing, "Reports whether an action is held. Players count from 1.", in2out2(ask(p, action.Down))),
		def("shoal.input.pressed(action, player?)", playing, "Reports whether an action went down in this tick, or this frame.", in2out2(ask(p, action.Pressed))),
		def("shoal.input.released(action, player?)", playing, "Reports whether an action came up in this tick, or this frame.", in2out2(ask(p, action.Released))),
		def("shoal.input.value(action, player?)", playing, "Returns how far a button is pressed, from 0 to 1.", in2out2(ask(p, action.Value))),
		def("shoal.input.axis(action, player?)", playing, "Returns the x and y of a direction. Up is negative y.",
			in2out3(func(name string, player seat) (x, y float32, err error) {
				v, err := axis(name, player)
				return v.X, v.Y, err
			})),
		def("shoal.input.pointer(player?)", playing, "Returns the x and y in the world of the mouse or the finger.",
			in1out2(func(player seat) (x, y float32) {
				return xy(state.Pointer(int(player)))
			})),
		def("shoal.input.push(context)", bind.Ticking, "Puts a context's bindings over the others.", p.pushContext),
		def("shoal.input.remove(context)", bind.Ticking, "Undoes shoal.input.push.",
			func(name string) { ecs.ResourceOf[input.Stack](p.world).Remove(input.Layer{Context: name}) }),
		def("shoal.input.save()", outside, "Returns every binding as text, for shoal.storage.",
			func() string { return string(ecs.ReadResource[input.Map](p.world).Encode()) }),
		def("shoal.input.load(text): string?", bind.Framing,
			"Takes the bindings from shoal.input.save. If the text has a fault, it changes nothing and returns what that is.", p.loadBindings),
		def("shoal.input.reset()", bind.Framing, "Goes back to the bindings that the game declared.",
			func() { ecs.ResourceOf[input.Map](p.world).Reset() }),
	}
}

// seat is a player as an argument. It counts from 0 here, and from 1 in Lua.
type seat int

func (p *program) readSeat(v vm.Value, dst *seat) error {
	if err := bind.Read(p.Codec, v, (*int)(dst)); err != nil {
		return err
	}
	*dst--
	if *dst < 0 {
		return fmt.Errorf("players count from 1, so there is no player %d", *dst+1)
	}
	return nil
}

// pushContext finds the contexts by their headings in the bindings, since Go may have declared some.
func (p *program) pushContext(name string) error {
	p.VM.Charge(layoutCost)
	var known []string
	for line := range strings.Lines(string(ecs.ReadResource[input.Map](p.world).Encode())) {
		if heading, ok := strings.CutPrefix(line, "["); ok {
			known = append(known, strings.TrimSuffix(heading, "]\n"))
		}
	}
	if name != "" && !slices.Contains(known, name) {
		return unknown("context", name, known)
	}
	ecs.ResourceOf[input.Stack](p.world).Push(input.Layer{Context: name})
	return nil
}

// loadBindings raises no error, as a player's file may be older than the game.
func (p *program) loadBindings(text string) vm.Value {
	if err := ecs.ResourceOf[input.Map](p.world).Decode("bindings", []byte(text)); err != nil {
		return p.VM.String(err.Error())
	}
	return vm.Nil
}

func ask[T any](p *program, question func(action) T) func(name string, player seat) (T, error) {
	return func(name string, player seat) (answer T, err error) {
		a, err := p.action(name, int(player))
		if err != nil {
			return answer, err
		}
		return question(a), nil
	}
}

// knownActions are those of one name that have been asked for, by player.
type knownActions struct{ ofTicks, ofFrames []action }

func (p *program) action(name string, player int) (action, error) {
	known := p.actions[name]
	if known == nil {
		known = new(knownActions)
	}
	list := &known.ofFrames
	if p.ReadsAsTick() {
		list = &known.ofTicks
	}
	if player < len(*list) && (*list)[player] != nil {
		return (*list)[player], nil
	}
	a, err := p.findAction(name, player)
	if err == nil && player < input.MaxPlayers {
		*list = append(*list, make([]action, max(player+1-len(*list), 0))...)
		(*list)[player] = a
		p.actions[name] = known
	}
	return a, err
}

func (p *program) findAction(name string, player int) (action, error) {
	m := ecs.ReadResource[input.Map](p.world)
	switch {
	case p.ReadsAsTick() && slices.Contains(m.TickActions(), name):
		return input.ActionOf(p.world, name).For(player), nil
	case !slices.Contains(m.Actions(), name):
		return nil, unknown("action", name, m.Actions())
	case p.ReadsAsTick():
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
