package script

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) declareCommand(name string, run bind.LuaFunction) error {
	if p.commands[name] != nil {
		return fmt.Errorf("command %q is defined twice", name)
	}
	p.commands[name] = p.Hold("command "+name, run.Value)
	return nil
}

func (p *program) send(name string, data *bind.Data) error {
	if p.commands[name] == nil {
		return unknown("command", name, slices.Collect(maps.Keys(p.commands)))
	}
	if p.network != nil {
		return input.SenderOf[request](p.world).Send(request{name, data.AppendParts(nil)})
	}
	return input.SenderOf[command](p.world).Send(command{name, data})
}

// runCommands skips those that it does not know, which may come from the network.
func (p *program) runCommands() {
	p.tools.runConsole(p)
	for player, c := range p.orders.All() {
		if run := p.commands[c.Name]; run != nil {
			p.invoke(run.Value(), p.Import(c.Data), vm.Int(player+1))
		}
	}
}
