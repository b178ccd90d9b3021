package vm

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/jit"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file makes a function's generated code, and drops it.

func (t *tier) compile(vm *VM, p *profile) {
	t.dropCode(vm, p)
	reached := 0
	for _, site := range p.Sites {
		if site.Seen.Has(jit.Reached) {
			reached++
		}
	}
	if reached > maxReached || len(p.Sites) > maxFunction {
		p.stage = refused
		t.hook(vm, p)
		return
	}

	err := t.prepare(vm)
	unit := jit.Compile(t.layout, &p.Function)
	if err != nil || t.install(vm, unit) != nil {
		vm.SetTier(Interpreted) // the system refuses generated code
		return
	}
	t.compilations++
	p.compilations++
	p.stage = compiled
	p.uses = unit.Uses
	p.compiledFor = t.knowledge(p)
	p.misses = make([]missCount, len(p.Sites))
	p.staleMisses = 0
	t.hook(vm, p)
}

// prepare makes room for more code, and the gate to it.
func (t *tier) prepare(vm *VM) error {
	if t.space == nil {
		t.space = new(asm.Space)
		t.layout = layout()
	}
	if t.space.Size() > maxSpace {
		for _, p := range t.owners {
			if p != nil && p.stage == compiled {
				t.dropCode(vm, p)
			}
		}
		t.space.Clear()
	}
	vm.growTargets()
	if t.space.Size() > 0 {
		return nil
	}
	gate := jit.Gate(t.layout)
	targets, err := t.space.Add(&gate.Program, gate.Labels)
	if err == nil {
		t.gate = targets[0]
	}
	return err
}

// growTargets gives each instruction its targets, which generated code reads unchecked.
func (vm *VM) growTargets() {
	targets := vm.exchange.Targets
	vm.exchange.Targets = append(targets, make([]jit.Targets, len(vm.code)-len(targets))...)
}

func (t *tier) install(vm *VM, unit *jit.Unit) error {
	targets, err := t.space.Add(&unit.Program, unit.Labels)
	for i, target := range targets {
		e := unit.Entries[i]
		if slot := &vm.exchange.Targets[address(e.Address)/stride]; e.After {
			slot.After = target
		} else {
			slot.Before = target
		}
	}
	return err
}

// dropCode takes away a function's entries. It is compiled again when it next runs for long.
func (t *tier) dropCode(vm *VM, p *profile) {
	if p.stage == compiled {
		clear(vm.exchange.Targets[p.first():][:len(p.Sites)])
		p.stage = profiled
		p.uses = nil
		t.hook(vm, p)
	}
}

// installed is called when a chunk's instructions have been written, at a load or a restore.
func (t *tier) installed(vm *VM, c loaded) {
	if vm.exchange.Targets != nil {
		vm.growTargets()
	}
	var last *profile
	for i := int(c.start / stride); i < min(int(c.end()/stride), len(t.owners)); i++ {
		p := t.owners[i]
		if p == nil || p == last {
			continue
		}
		last = p
		if p.Chunk == c.source && p.first() == int(c.start/stride)+p.Source.Start {
			t.hook(vm, p)
		} else {
			t.forget(vm, p)
		}
	}
}

// forget drops a function whose place other code has taken, and whatever relies on it.
func (t *tier) forget(vm *VM, gone *profile) {
	for i, p := range t.owners {
		if p == nil || p == gone || i != p.first() {
			continue
		}
		if slices.Contains(p.uses, &gone.Function) {
			t.dropCode(vm, p)
		}
		for j := range p.Sites {
			if p.Sites[j].Callee == &gone.Function {
				p.Sites[j].Callee = nil
			}
		}
	}
	t.dropCode(vm, gone)
	for i := range gone.Source.End - gone.Source.Start {
		t.owners[gone.first()+i] = nil
		in := &vm.code[gone.first()+i]
		in.action = in.op
	}
}
