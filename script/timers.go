package script

import (
	"cmp"
	"errors"
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) timerAPI() []bind.Func {
	const (
		forAll = "(seconds, action: string|function, data?)"
		forOne = "(seconds, action: string|fun(self: shoal.Entity): any, data?)"
		cancel = " It returns the timer: despawn that to cancel it."
		stop   = " A function can also return false to stop it."
	)
	start := func(repeat bool) bind.Direct {
		return in3out2(func(seconds float64, action vm.Value, data bind.LuaTable) (ecs.Entity, error) {
			return p.startTimer(seconds, repeat, ecs.Entity{}, action, data)
		})
	}
	startOwn := func(repeat bool) bind.Direct {
		return in4out2(func(e bind.Living, seconds float64, action vm.Value, data bind.LuaTable) (ecs.Entity, error) {
			return p.startTimer(seconds, repeat, e.Entity, action, data)
		})
	}
	return []bind.Func{
		def("shoal.after"+forAll, bind.Ticking, "Calls a function later, or sends the event of a name."+cancel, start(false)),
		def("shoal.every"+forAll, bind.Ticking, "Calls a function or sends an event again and again."+cancel+stop, start(true)),
		def("Entity:after"+forOne, bind.Ticking, "Calls a function with this entity later, or sends an event about it, if it still lives."+cancel, startOwn(false)),
		def("Entity:every"+forOne, bind.Ticking, "Calls a function with this entity, or sends an event about it, again and again."+cancel+stop, startOwn(true)),
	}
}

// startTimer spawns a timer. One that calls a function has a message with no name, whose
// data is a list of the function.
func (p *program) startTimer(seconds float64, repeat bool, to ecs.Entity, action vm.Value, data bind.LuaTable) (ecs.Entity, error) {
	var name string
	var err error
	switch {
	case !(seconds >= 0):
		err = errors.New("the time must be 0 or more")
	case action.IsString():
		name = p.Text(action)
		err = p.checkSendable(name)
	case !action.IsFunction():
		err = bind.Within("action", bind.Wanted("function or the name of an event", action))
	case data.Given():
		err = errors.New("only an event has data: a function can use the variables round it")
	default:
		data.Value = p.VM.NewTable(1)
		p.VM.Append(data.Value, action)
	}
	if err != nil {
		return ecs.Entity{}, err
	}
	p.VM.Charge(spawnCost)
	t := timer{Left: max(1, int(geom.Int32(math.Round(seconds/p.step()))))}
	if repeat {
		t.Period = float32(seconds)
		t.Left = max(1, int(t.Remainder.Start(t.Period, float32(p.step()))))
		t.Every = t.Left
	}
	e := p.newTimers.Spawn(struct{ Timer timer }{t})
	p.timers.Get(e).Message = p.message(to, name, data.Value, e)
	p.tree.Attach(e, to)
	return e, nil
}

func (p *program) advanceTimer(e ecs.Entity) {
	t := p.timers.Get(e)
	if t == nil { // the function of another has despawned it
		return
	}
	t.Left--
	if t.Left > 0 {
		return
	}
	times, wait := t.Remainder.Repeat(t.Period, float32(p.step()))
	t.Left = cmp.Or(int(wait), t.Every)
	last := t.Every == 0
	for range times {
		if !p.fireTimer(e) {
			last = true
			break
		}
	}
	if last {
		p.world.Despawn(e)
	}
}

// fireTimer sends a timer's event or calls its function, and reports whether it may go on.
func (p *program) fireTimer(e ecs.Entity) bool {
	l := p.VM
	m := &p.timers.Get(e).Message
	data := p.Live(&m.Data, e)
	if m.Name != "" {
		p.post(m.To, m.Name, data)
		return true
	}
	if !data.IsTable() {
		return false
	}
	var result vm.Value
	if m.To == (ecs.Entity{}) {
		result = l.Call(l.Get(data, vm.Int(1)))
	} else {
		result = l.Call(l.Get(data, vm.Int(1)), bind.Entity(m.To))
	}
	l.Unbind()
	return result != vm.False && p.world.Alive(e)
}
