package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) behaviorAPI() []bind.Func {
	return []bind.Func{
		def("shoal.behavior.tree(name, root)", bind.Loading,
			"Declares a behaviour tree for an Agent. A node is a list of its kind, its number if it takes one, and its\n"+
				`children, as in {"selector", {"if", {"sees", 200}, "chase"}, {"wander", 80}}.`, p.defineTree),
		def("shoal.behavior.action(name, run: fun(self: shoal.Entity, value: number, time: number): boolean|\"running\"|nil)", bind.Loading,
			"Declares a leaf, which gets the node's number and the seconds that it has run. It returns \"running\" to\n"+
				"go on in the next tick, false to fail, or anything else or nothing to succeed.",
			func(name string, run bind.LuaFunction) error { return p.defineLeaf(name, run, true) }),
		def("shoal.behavior.condition(name, holds: fun(self: shoal.Entity, value: number): any)", bind.Loading,
			"Declares a leaf that fails if it returns false or nil.",
			func(name string, run bind.LuaFunction) error { return p.defineLeaf(name, run, false) }),
	}
}

type leaf struct {
	run      *bind.Held
	isAction bool
}

func (p *program) readNode(v vm.Value, dst *behavior.Node) error {
	return p.readBranch(v, dst, 0)
}

func (p *program) readBranch(v vm.Value, dst *behavior.Node, depth int) error {
	item := func(i int) vm.Value { return p.VM.Get(v, vm.Int(i)) }
	switch {
	case v.IsString():
		dst.Kind = p.Text(v)
		return nil
	case !v.IsTable() || !item(1).IsString():
		return errors.New(`a node is a name, or a list that begins with one, as in {"wait", 2}`)
	case depth > maxDepth:
		return errors.New("the tree holds itself, or is nested too deeply")
	}
	dst.Kind = p.Text(item(1))
	for i := 2; i <= p.Len(v); i++ {
		if item(i).IsNumber() {
			dst.Value = float32(item(i).Float())
			continue
		}
		var child behavior.Node
		if err := p.readBranch(item(i), &child, depth+1); err != nil {
			return err
		}
		dst.Children = append(dst.Children, child)
	}
	return nil
}

func (p *program) defineTree(name string, root behavior.Node) {
	p.rehearsals = append(p.rehearsals, check{p.here(), func() error { return p.tryTree(name, root) }})
	p.plugins = append(p.plugins, p.here().plugin(behavior.Define(name, root)))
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

func (p *program) defineLeaf(name string, run bind.LuaFunction, isAction bool) error {
	if _, taken := p.leaves[name]; taken {
		return fmt.Errorf("leaf %q is defined twice", name)
	}
	p.leaves[name] = leaf{p.Hold("leaf "+name, run.Value), isAction}
	p.plugins = append(p.plugins, behavior.Action(name, p.leafSetup(name)))
	return nil
}

func (h *host) leafSetup(name string) func(*app.Setup) func(*behavior.Call) behavior.Status {
	return func(s *app.Setup) func(*behavior.Call) behavior.Status {
		s.World()
		var call *behavior.Call
		var status behavior.Status
		body := func(p *program) {
			code, ok := p.leaves[name]
			if !ok || !h.world.Alive(call.Entity) {
				return
			}
			result := p.VM.Call(code.run.Value(), bind.Entity(call.Entity), vm.Number(float64(call.Value)), vm.Number(float64(call.Time)))
			if code.isAction && result.IsString() && p.VM.Text(result) == "running" {
				status = behavior.Running
			} else if result.Truth() || code.isAction && result == vm.Nil {
				status = behavior.Success
			}
		}
		return func(c *behavior.Call) behavior.Status {
			call = c
			status = behavior.Failure
			s.Fail(h.run(bind.Ticking, body))
			return status
		}
	}
}
