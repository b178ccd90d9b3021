package script

import (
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
		p.listeners = append(p.listeners, listener{p.here(), event})
		p.heard[event] = true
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
		if p.scripted.Has(e) {
			p.strikeAll()
		}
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

// tickBatch is the ticks that Lua is calling in a loop of its own, since a call from Go
// would cost more than most of them. Its list is in the heap, and is empty between ticks.
type tickBatch struct {
	// entities are those in the list, and ends has for each the number of rows up to and with it.
	entities []ecs.Entity
	ends     []int
}

// tickScripts calls the tick of each entity's script.
func (p *program) tickScripts(nodes *ecs.Nodes[entityRow]) {
	if len(p.ticks) == 0 {
		return
	}
	l := p.VM
	b := &p.batch
	rows := p.rows(nodes)
	list := p.RootAt(&p.keys.batch)
	defer func() {
		b.entities = b.entities[:0]
		l.Truncate(list)
		p.spare = append(p.spare, rows)
	}()
	for next, size := 0, maxBatch; next < len(rows); {
		count := p.fillBatch(list, rows, next, size)
		if count == 0 {
			break
		}
		ran := l.Call(l.Get(l.Registry(), l.Key(&p.keys.callEach)), list, vm.Int(2*count), vm.Number(p.step()))
		l.Unbind()

		// The loop stops early at an entity that has changed. Batches then shrink, so that a
		// game in which this always happens does not fill them in vain.
		done := int(ran.Float()) / 2
		next = b.ends[done-1]
		size = min(2*done, maxBatch)
	}
}

// fillBatch lists up to size entities that have a tick, from a row on, and returns how many.
func (p *program) fillBatch(list vm.Value, rows []entityRow, next, size int) int {
	b := &p.batch
	b.entities = b.entities[:0]
	b.ends = b.ends[:0]
	items := p.VM.Lengthen(list, 2*min(size, len(rows)-next))
	name := "" // of the last script, which is most often the next one too
	tick := vm.Nil
	for ; next < len(rows) && len(b.entities) < size; next++ {
		e := rows[next].Entity
		if own := p.scriptName(e); own != name {
			name = own
			tick = vm.Nil
			if held := p.ticks[name]; held != nil {
				tick = held.Value()
				items = p.VM.Items(list) // which that may have moved
			}
		}
		if tick != vm.Nil {
			items[2*len(b.entities)] = bind.Entity(e)
			items[2*len(b.entities)+1] = tick
			b.entities = append(b.entities, e)
			b.ends = append(b.ends, next+1)
		}
	}
	return len(b.entities)
}

// strike stops the batch before an entity that is losing its script.
func (p *program) strike(e ecs.Entity) {
	if i := slices.Index(p.batch.entities, e); i >= 0 {
		p.VM.SetItem(p.RootAt(&p.keys.batch), 2*i+1, vm.False)
	}
}

// strikeAll stops the batch at once. An entity that is getting another script may not be in
// it, if the old one has no tick.
func (p *program) strikeAll() {
	for i := range p.batch.entities {
		p.VM.SetItem(p.RootAt(&p.keys.batch), 2*i+1, vm.False)
	}
}

// watchScripts tells the batch of each entity that is despawned or loses its script.
func (h *host) watchScripts() {
	ecs.OnRemove(h.world, func(e ecs.Entity, _ *scripted) {
		if p := h.heap.program; p != nil {
			p.strike(e)
		}
	})
}
