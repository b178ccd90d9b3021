package script

import (
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// This file keeps the tables in the heap in step with the components that hold them.

// The slots of the tables that are no entity's.
const (
	stateSlot = iota + 1
	matchSlot
	firstPlayerSlot
)

// holder is a type of component with tables in it.
type holder struct {
	store   *ecs.Dynamic
	offsets []uintptr
	nodes   *ecs.Nodes[entityRow]
}

// watchTables sees that each copy of a component, whoever makes it, gets tables of its own,
// and that those go with it.
func (h *host) watchTables(store *ecs.Dynamic) {
	offsets := bind.TableOffsets(store.Info().Type)
	if len(offsets) == 0 {
		return
	}
	h.holders = append(h.holders, holder{store, offsets, ecs.NodesOf[entityRow](h.world, store.Info().With())})
	var owner ecs.Entity
	var value unsafe.Pointer
	own := func(p *program) { p.OwnAll(value, offsets, owner) }
	store.OnAdd(func(e ecs.Entity, at unsafe.Pointer) {
		if !bind.OwnsAll(at, offsets, e) {
			owner = e
			value = at
			h.editHeap(own)
		}
	})
	store.OnRemove(func(e ecs.Entity, at unsafe.Pointer) {
		if p := h.heap.program; p != nil {
			p.ReleaseAll(at, offsets, e) // which cannot fail
		}
	})

	// A captured prefab has tables of its own, so it does not depend on its model.
	inHeap := func(edit func(*bind.Codec, unsafe.Pointer, []uintptr)) func(unsafe.Pointer) {
		return func(at unsafe.Pointer) {
			h.editHeap(func(p *program) { edit(p.Codec, at, offsets) })
		}
	}
	store.OnCapture(inHeap((*bind.Codec).KeepAll), inHeap((*bind.Codec).DropAll))
}

// editHeap changes the heap as a tick would, for a caller that cannot return an error.
func (h *host) editHeap(body func(*program)) {
	if p := h.heap.program; p != nil {
		if err := p.do(bind.Ticking, body); h.unreported == nil {
			h.unreported = err
		}
	}
}

// ownAllTables brings into the heap what the world has as plain data, or as a default.
func (p *program) ownAllTables() { p.editHeap((*program).ownTables) }

func (p *program) ownTables() {
	p.Fixed(&p.memory.State, stateSlot)
	p.Fixed(&p.match.Table, matchSlot)
	for i := range p.memory.Mail {
		p.Own(&p.memory.Mail[i].Data, ecs.Entity{})
	}
	for _, h := range p.holders {
		for row := range h.nodes.All() {
			p.OwnAll(h.store.Address(row.Entity), h.offsets, row.Entity)
		}
	}
	if p.network == nil {
		return
	}
	for player := range ecs.ReadResource[netplay.Roster](p.world).Seats {
		if own := ecs.ResourceOf[playerStates](p.world).Get(player); own != nil && own.Table != nil {
			p.Fixed(own.Table, firstPlayerSlot+int64(player))
		}
	}
}

// state is e.state. It makes the table on first use, but only a tick may keep that.
func (p *program) state(e ecs.Entity) vm.Value {
	if own := p.states.Get(e); own != nil && own.Table != nil {
		return p.Live(&own.Table, e)
	}
	table := p.VM.NewTable(0)
	if p.Mode != bind.Ticking {
		return table
	}
	p.setState(e, table)
	return p.Live(&p.states.Get(e).Table, e)
}

func (p *program) setState(e ecs.Entity, table vm.Value) {
	own := ownState{p.Give(table)}
	p.Own(&own.Table, e)
	if old := p.states.Get(e); old != nil {
		p.Release(old.Table, e)
	}
	p.VM.Unbind()
	p.states.Set(e, own)
}

// addState adds a table's entries to e.state. An object, which is a table with a metatable,
// becomes e.state itself, and takes the entries that it lacks.
func (p *program) addState(e ecs.Entity, v vm.Value) error {
	l := p.VM
	switch {
	case !bind.IsTable(v):
		return bind.Wanted("table", v)
	case !v.IsTable():
		v = p.Shallow(v)
	case p.Building:
		v = p.Copy(v, ecs.Entity{}, ecs.Entity{})
	}
	state := p.state(e)
	if l.Metatable(v) == vm.Nil {
		for key, value := range p.Pairs(v) {
			if value.Type() == vm.TypeView { // as in {state = {home = e.Position}}
				value = p.Shallow(value)
			}
			l.Set(state, key, value)
		}
		return nil
	}
	for key, value := range p.Pairs(state) {
		if l.Get(v, key) == vm.Nil {
			l.Set(v, key, value)
		}
	}
	p.setState(e, v)
	return nil
}
