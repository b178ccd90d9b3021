package script

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) declareScript(name string, handlers map[string]bind.LuaFunction) error {
	if p.scripts[name] != nil {
		return errors.New("script " + name + " is defined twice")
	}
	held := map[string]*bind.Held{}
	for _, event := range slices.Sorted(maps.Keys(handlers)) {
		if err := p.checkEventName(event); err != nil {
			return err
		}
		p.hear(event)
		held[event] = p.Hold("script "+name+" "+event, handlers[event].Value)
	}
	p.scripts[name] = held
	if tick := held["tick"]; tick != nil {
		p.ticks[name] = tick
	}
	return nil
}

func (p *program) scriptName(e ecs.Entity) string {
	if s := p.scriptNames.Get(e); s != nil {
		return s.Name
	}
	return ""
}

func (p *program) setScript(e ecs.Entity, name string) error {
	switch {
	case name == "":
		p.scripted.Remove(e)
	case p.scripts[name] == nil:
		return unknown("script", name, slices.Collect(maps.Keys(p.scripts)))
	case name != p.scriptName(e):
		p.replaceTick(e, p.ticks[name])
		p.scripted.Set(e, scripted{name})
		p.pending(e)
	}
	return nil
}

// handlerOf returns a handler of an entity's script, or nil.
func (p *program) handlerOf(e ecs.Entity, event string) *bind.Held {
	if s := p.scriptNames.Get(e); s != nil {
		return p.scripts[s.Name][event]
	}
	return nil
}

// tell calls a handler of an entity's script, if it has one.
func (p *program) tell(e ecs.Entity, handler string, args ...vm.Value) {
	if fn := p.handlerOf(e, handler); fn != nil {
		var all [2]vm.Value
		p.invoke(fn.Value(), append(append(all[:0], bind.Entity(e)), args...)...)
	}
}

// maxBatch is how many entities' ticks are handed to Lua at once.
const maxBatch = 128

// scriptRow is an entity that has a script.
type scriptRow struct {
	Entity ecs.Entity
	Script *scripted `ecs:"read"`
}

// dueTick is an entity, and the tick of its script.
type dueTick struct {
	entity ecs.Entity
	tick   *bind.Held
}

// tickPass is a run over the ticks of all entities. Lua calls each batch of them in a loop of its
// own, since a call from Go would cost more than most ticks. The batch is two lists in the heap,
// of functions and of entities, which are empty between passes.
type tickPass struct {
	due   []dueTick // as they were when the pass began
	batch []dueTick // the part of due that is in the heap
	// stale says that an entity has since lost its script or got another.
	stale bool
	// nothing is the function for those.
	nothing *bind.Held
}

// tickScripts calls the tick of each entity's script.
func (p *program) tickScripts(nodes *ecs.Nodes[scriptRow]) {
	if len(p.ticks) == 0 {
		return
	}
	l := p.VM
	p.listTicks(nodes)
	functions := p.RootAt(&p.keys.ticks)
	subjects := p.RootAt(&p.keys.ticked)
	defer func() {
		p.pass.batch = nil
		l.Truncate(functions)
		l.Truncate(subjects)
	}()
	for batch := range slices.Chunk(p.pass.due, maxBatch) {
		p.pass.batch = batch
		p.fillBatch(functions, subjects)
		p.invoke(l.Get(l.Registry(), l.Key(&p.keys.callEach)), functions, subjects, vm.Int(len(batch)), vm.Number(p.step()))
	}
}

func (p *program) listTicks(nodes *ecs.Nodes[scriptRow]) {
	due := p.pass.due[:0]
	name := "" // of the last script, which is most often the next one too
	var tick *bind.Held
	for row := range nodes.All() {
		if row.Script.Name != name {
			name = row.Script.Name
			tick = p.ticks[name]
		}
		if tick != nil {
			due = append(due, dueTick{row.Entity, tick})
		}
	}
	p.pass.due = due
	p.pass.stale = false
	p.VM.Charge(len(due) / 8)
}

func (p *program) fillBatch(functions, subjects vm.Value) {
	batch := p.pass.batch
	entities := p.VM.Lengthen(subjects, len(batch))
	for i, due := range batch {
		entities[i] = bind.Entity(due.entity)
	}
	ticks := p.VM.Lengthen(functions, len(batch))
	var last *bind.Held
	var function vm.Value
	for i, due := range batch {
		if p.pass.stale {
			due.tick = cmp.Or(p.ticks[p.scriptName(due.entity)], p.pass.nothing)
		}
		if due.tick != last {
			last = due.tick
			function = last.Value()
			ticks = p.VM.Items(functions) // which that may have moved
		}
		ticks[i] = function
	}
}

// replaceTick tells a pass that is under way that an entity has another tick, or with nil none.
func (p *program) replaceTick(e ecs.Entity, tick *bind.Held) {
	if p.pass.batch == nil {
		return
	}
	p.pass.stale = true
	if i := slices.IndexFunc(p.pass.batch, func(due dueTick) bool { return due.entity == e }); i >= 0 {
		p.VM.SetItem(p.RootAt(&p.keys.ticks), i+1, cmp.Or(tick, p.pass.nothing).Value())
	}
}

// watchScripts tells the pass of each entity that is despawned or loses its script.
func (h *host) watchScripts() {
	ecs.OnRemove(h.world, func(e ecs.Entity, _ *scripted) {
		if p := h.heap.program; p != nil {
			p.replaceTick(e, nil)
		}
	})
}
