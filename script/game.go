package script

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// outside is when a script runs outside the simulation, and may use the screen.
const outside = bind.Framing | bind.Drawing

func def[F any](signature string, when bind.Mode, doc string, fn F) bind.Func {
	return bind.Func{Signature: signature, When: when, Doc: doc, Go: fn}
}

// found returns a result that is nil in Lua unless ok.
func found[T any](value T, ok bool) bind.Optional[T] {
	return bind.Optional[T]{Value: value, Given: ok}
}

func unlessEmpty(text string) bind.Optional[string] { return found(text, text != "") }

// What slow work takes from the budget, so that an endless loop of it also ends in seconds.
const (
	layoutCost = 1000    // of a text or a widget
	fileCost   = 100_000 // of reaching the disk
)

// costing gives functions a cost.
func costing(cost int, functions []bind.Func) []bind.Func {
	for i := range functions {
		functions[i].Cost = cost
	}
	return functions
}

func (p *program) gameAPI() []bind.Func {
	return []bind.Func{
		def("shoal.window(display: shoal.Display)", bind.Loading, "Sets the title, the logical resolution and the rest of shoal.display.", p.window),
		def("shoal.set_tick_rate(rate)", bind.Loading, "Sets how many ticks there are in a second, in place of 60. A reload cannot change it.", p.app.SetTickRate),
		def("shoal.set_budget(instructions)", bind.Loading,
			"Sets how much work one run of a system, or the rest of the top level, may do before it is stopped as endless.", p.setBudget),
		def("shoal.quit()", bind.Always, "Ends the game, once the tick under way is over.", func() { p.app.Outlet().Do(p.app.Quit) }),
		def("shoal.tick()", bind.Always, "Returns how many ticks have ended.", in0out1(func() uint64 { return p.clock.Tick })),
		def("shoal.time()", bind.Always, "Returns the seconds of the ticks that have ended.",
			in0out1(func() float64 { return float64(p.clock.Tick) * p.step() })),
		def("shoal.resource(name): any", bind.Always, "Returns a resource that the engine or the game's program has exposed.", in1out2(p.resource)),
	}
}

// value is a global that is not a function.
type value struct {
	path, luaType, doc string
	value              vm.Value
}

func (p *program) values() []value {
	display := reflect.ValueOf(ecs.ResourceOf[render.Display](p.world))
	return append(append(p.uiValues(), p.networkValues()...),
		value{"shoal.state", "table", "A table for the game's own use, which dumps and the inspector show.", p.Slot(stateSlot)},
		value{"shoal.nobody", "shoal.Entity", "The default of a component's field that holds an entity.", bind.Nobody()},
		value{"shoal.display", "shoal.Display", "How the game is shown. A frame system may change it; a tick must not read it.",
			p.ViewResource("shoal.display", display, outside)},
		value{"shoal.pace", "shoal.Pace", "Pauses ticks or sets their speed, from a frame system.",
			p.ViewResource("shoal.pace", reflect.ValueOf(p.app.Pace()), outside)},
	)
}

// step returns the length of a tick, without the error of its float32.
func (h *host) step() float64 { return 1 / float64(h.app.TickRate()) }

func (p *program) window(settings bind.LuaTable) error {
	const maxPixels = 16384
	display := ecs.ResourceOf[render.Display](p.world)
	wanted := *display
	if err := bind.Read(p.Codec, settings.Value, &wanted); err != nil {
		return err
	}
	if min(wanted.Width, wanted.Height) < 1 || max(wanted.Width, wanted.Height) > maxPixels {
		return fmt.Errorf("the size is %d by %d, but each must be from 1 to %d", wanted.Width, wanted.Height, maxPixels)
	}
	if err := cmp.Or(checkUTF8("title", wanted.Title), checkUTF8("version", wanted.Version)); err != nil {
		return err
	}
	if p.started { // a reload leaves what the player or a flag chose
		wanted.Mode = display.Mode
		wanted.Monitor = display.Monitor
		wanted.NoVSync = display.NoVSync
		wanted.Renderer = display.Renderer
	}
	p.plugins = append(p.plugins, func(*app.App) error {
		if !p.started && !p.hasID && wanted.Title != display.Title && cmp.Or(p.saves.Game, display.Title) == display.Title {
			p.saves.Game = wanted.Title // the game's saves go by its title, unless Go has named them
		}
		*display = wanted
		return nil
	})
	return nil
}

func (p *program) resource(name string) (vm.Value, error) {
	if view, ok := p.resources[name]; ok {
		return view, nil
	}
	var names []string
	for _, b := range p.bindings {
		if b.resource == nil {
			continue
		}
		names = append(names, b.resource.name)
		if b.resource.name != name {
			continue
		}
		pointer := b.resource.pointer(p.world)
		if pointer.Elem().Kind() != reflect.Struct {
			return vm.Nil, fmt.Errorf("resource %s is not a struct", name)
		}
		p.resources[name] = p.ViewResource(name, pointer, bind.Ticking)
		return p.resources[name], nil
	}
	return vm.Nil, unknown("resource", name, names)
}

// unknown is the error for a name that is not among the known ones.
func unknown(what, name string, known []string) error {
	return &unknownError{what, name, suggest.Hint(name, known)}
}

// unknownError is a name that leads nowhere.
type unknownError struct{ what, name, hint string }

func (e *unknownError) Error() string {
	return fmt.Sprintf("there is no %s %q%s", e.what, e.name, e.hint)
}

// missingFile returns the name of the file or asset whose absence is the cause of err, or "".
func missingFile(err error) string {
	if e, ok := errors.AsType[*unknownError](err); ok && (e.what == "file" || e.what == "asset") {
		return e.name
	}
	return ""
}

func (p *program) setBudget(instructions float64) error {
	if !(instructions >= 1) {
		return errors.New("the budget must be 1 or more")
	}
	p.budget = int64(min(instructions, 1<<60))
	p.VM.SetBudget(p.budget)
	return nil
}

// randomSeed is math.randomseed. At the top level it seeds the whole game.
func (p *program) randomSeed(l *vm.VM) int {
	seed := math.Float64bits(l.NumberArg(1))
	if x := l.NumberArg(1); math.Abs(x) < 1<<63 {
		seed = uint64(int64(x))
	}
	*p.currentRand() = geom.NewRand(seed)
	if p.Mode == bind.Loading {
		p.plugins = append(p.plugins, func(*app.App) error {
			if !p.started {
				p.world.Reseed(seed)
			}
			return nil
		})
	}
	return 0
}
