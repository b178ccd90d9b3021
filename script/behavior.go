package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

func (p *program) behaviorAPI() []bind.Func {
	return []bind.Func{
		def("shoal.behavior.tree(name, root)", bind.Loading,
			"Declares a behaviour tree for an Agent. A node is a list of its kind, its number if it takes one, and its\n"+
				`children, as in {"selector", {"if", {"sees", 200}, "chase"}, {"wander", 80}}.`, p.defineTree),
		def("shoal.behavior.action(name, run: fun(self: shoal.Entity, value: number, time: number): boolean|\"running\"|nil)", bind.Loading,
			"Declares a leaf, which gets the node's number and the seconds that it has run. It returns \"running\" to\n"+
				"go on in the next tick, false to fail, or anything else or nothing to succeed.",
			func(name string, run *lua.LFunction) error { return p.defineLeaf(name, leaf{run, true}) }),
		def("shoal.behavior.condition(name, holds: fun(self: shoal.Entity, value: number): any)", bind.Loading,
			"Declares a leaf that fails if it returns false or nil.",
			func(name string, run *lua.LFunction) error { return p.defineLeaf(name, leaf{run, false}) }),
		def("shoal.map.route(map, x1, y1, x2, y2, radius?)", bind.Always,
			"Returns the points to head for in turn, round the walls of a Navigable map, and whether they reach the goal.", p.route),
	}
}

type leaf struct {
	run      *lua.LFunction
	isAction bool
}

func (p *program) readNode(l *lua.LState, v lua.LValue, dst *behavior.Node) error {
	return p.readBranch(l, v, dst, 0)
}

func (p *program) readBranch(l *lua.LState, v lua.LValue, dst *behavior.Node, depth int) error {
	t, ok := v.(*lua.LTable)
	switch {
	case v.Type() == lua.LTString:
		dst.Kind = v.String()
		return nil
	case !ok || t.RawGetInt(1).Type() != lua.LTString:
		return errors.New(`a node is a name, or a list that begins with one, as in {"wait", 2}`)
	case depth > maxDepth:
		return errors.New("the tree holds itself, or is nested too deeply")
	}
	dst.Kind = t.RawGetInt(1).String()
	for i := 2; i <= t.Len(); i++ {
		if n, ok := t.RawGetInt(i).(lua.LNumber); ok {
			dst.Value = float32(n)
			continue
		}
		var child behavior.Node
		if err := p.readBranch(l, t.RawGetInt(i), &child, depth+1); err != nil {
			return err
		}
		dst.Children = append(dst.Children, child)
	}
	return nil
}

func (p *program) defineTree(l *lua.LState, name string, root behavior.Node) {
	p.rehearsals = append(p.rehearsals, check{placeOf(l), func() error { return p.tryTree(name, root) }})
	p.plugins = append(p.plugins, placeOf(l).plugin(behavior.Define(name, root)))
}

// tryTree finds a tree's faults on an app that is thrown away, so that they have a
// line and cannot stop a game that is being reloaded. A Go game that exposes
// anything may have leaves of its own, so there a missing one is left to the app.
func (p *program) tryTree(name string, root behavior.Node) error {
	trial := app.New(app.Config{Workers: 1})
	defer trial.Close()
	idle := func(*app.Setup) func(*behavior.Call) behavior.Status {
		return func(*behavior.Call) behavior.Status { return behavior.Failure }
	}
	plugins := []app.Plugin{behavior.Plugin, behavior.Define(name, root)}
	for _, leaf := range slices.Sorted(maps.Keys(p.leaves)) {
		plugins = append(plugins, behavior.Action(leaf, idle))
	}
	if err := trial.Use(plugins...); err != nil || len(p.options.Expose) > 0 {
		return err
	}
	err := trial.Start()
	return cmp.Or(errors.Unwrap(err), err)
}

func (p *program) defineLeaf(name string, code leaf) error {
	if _, taken := p.leaves[name]; taken {
		return fmt.Errorf("leaf %q is defined twice", name)
	}
	p.leaves[name] = code
	p.plugins = append(p.plugins, behavior.Action(name, p.leafSetup(name)))
	return nil
}

func (h *host) leafSetup(name string) func(*app.Setup) func(*behavior.Call) behavior.Status {
	return func(s *app.Setup) func(*behavior.Call) behavior.Status {
		s.World()
		return func(call *behavior.Call) (status behavior.Status) {
			s.Fail(h.run(bind.Ticking, func(p *program, l *lua.LState) {
				code, ok := p.leaves[name]
				if !ok || !h.world.Alive(call.Entity) {
					return
				}
				result := lua51.Call(l, code.run, p.Entity(call.Entity), p.VM.Number(float64(call.Value)), p.VM.Number(float64(call.Time)))
				if code.isAction && result == lua.LString("running") {
					status = behavior.Running
				} else if lua.LVAsBool(result) || code.isAction && result == lua.LNil {
					status = behavior.Success
				}
			}))
			return status
		}
	}
}

func (p *program) route(m bind.Living, x1, y1, x2, y2, radius float32) ([]geom.Vec2, bool, error) {
	grid := ecs.ReaderOf[nav.Grid](p.world).Get(m.Entity)
	if grid == nil {
		return nil, false, errors.New("the map has no grid: give it Navigable, and ask from the next tick on")
	}
	p.VM.Charge(10_000)
	points, reached := p.finder.AppendRoute(nil, grid, geom.XY(x1, y1), geom.XY(x2, y2), radius)
	return points, reached, nil
}
