package vm

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
)

// The interpreter trusts a frame to hold what the compiler put there. A thread from a save
// is checked here against the code that it will run, so that none can break that trust.

func isPlainCall(op compile.Op) bool {
	return op == compile.Call || op == compile.TailCall || op == compile.Iterate
}

// callsMetamethod says whether an operation may wait for one.
func callsMetamethod(op compile.Op) bool {
	switch {
	case op >= compile.GetGlobal && op <= compile.GetItem, op >= compile.Add && op <= compile.Concat:
		return op != compile.Not
	case op >= compile.Equal && op <= compile.GreaterEqK:
		return op != compile.EqualK
	}
	return false
}

// demand is what the code needs of a register.
type demand struct {
	cell bool
	// cursor is the place of a loop over next.
	cursor bool
	// table is one that is being constructed, and has at least so many keys.
	table bool
	keys  int
}

type site struct {
	function *compile.Function
	at       int
}

// verifier checks the threads of an image whose closures have been linked.
type verifier struct {
	*image
	demands map[site][]demand
	uses    []uint32 // how many of the world's values refer to each node, once that is needed
}

func (v *verifier) isSound(thread *node) bool {
	left := len(thread.calls)
	for c, values := range thread.frames() {
		left--
		f := v.node(values[0])
		varargs := values[1 : 1+c.varargs]
		registers := values[1+c.varargs:]
		switch pc := address(c.at) * stride; {
		case !allPlain(varargs):
			return false
		case f.isScript():
			if left == 0 || !v.fits(v.files[f.file].chunk, f.function, c, registers) {
				return false
			}
		case len(varargs) > 0 || c.tails > 0 || !allPlain(registers):
			return false
		case left == 0: // the native that yielded
			return pc == 0
		case pc != toPCall && pc != toXPCall || len(registers) != int(ownCode()[c.at].top):
			return false
		}
	}
	return true
}

// fits says whether a frame could be waiting at its instruction.
func (v *verifier) fits(chunk *compile.Chunk, function uint32, c call, registers []Value) bool {
	f := chunk.Functions[function]
	code := chunk.Code[f.Start:f.End]
	if int(c.at) >= len(code) || c.varargs > 0 && code[0].C == 0 {
		return false
	}
	in := code[c.at]
	if !isPlainCall(in.Op) && !callsMetamethod(in.Op) || len(registers) != int(in.Top) {
		return false
	}
	here := site{f, int(c.at)}
	if v.demands[here] == nil {
		v.demands[here] = demandsAt(f, code, int(c.at))
	}
	for i, d := range v.demands[here] {
		r := registers[i]
		spent := r == absent && in.Op == compile.Concat && i > int(in.B)+1 && i <= int(in.C)
		switch {
		case d.cell != (r>>48 == tagCell), r == absent && !spent:
			return false
		case d.cursor && r >= 1<<32:
			return false
		case d.table && (!r.IsTable() || !v.beginsWithNames(v.node(r), d.keys) || v.usesOf(r) > 1):
			return false
		}
	}
	return true
}

// beginsWithNames says whether a table's first keys are different strings, as a template's are.
func (v *verifier) beginsWithNames(table *node, count int) bool {
	names := map[string]bool{}
	for _, f := range table.fields[:min(count, len(table.fields))] {
		if f.key.IsString() {
			names[v.strings[f.key.ref()]] = true
		}
	}
	return len(names) == count
}

// demandsAt returns a demand for each register that is live at an instruction.
func demandsAt(f *compile.Function, code []compile.Instruction, at int) []demand {
	list := make([]demand, 256)
	for _, local := range f.Locals {
		if local.InCell && local.From <= at && at < local.To {
			list[local.Register].cell = true
		}
	}
	// A constructor or a loop that is under way ends further on, with no start before that.
	var begun [256]bool
	for i := at; i < len(code); i++ {
		switch in := code[i]; {
		case in.Op == compile.NewTable:
			begun[in.A] = true
		case in.Op == compile.SetList && !begun[in.A]:
			list[in.A].table = true
		case in.Op == compile.InitField && !begun[in.B]:
			list[in.B].table = true
			list[in.B].keys = int(in.C) + 1
		case in.Op == compile.IterLoop && i+int(in.J)-1 <= at: // from the jump before its body
			list[in.A+3].cursor = true
		}
	}
	return slices.Clone(list[:code[at].Top])
}

func (v *verifier) usesOf(object Value) uint32 {
	if v.uses == nil {
		v.uses = make([]uint32, len(v.nodes))
		count := func(x Value) Value {
			if x.isObject() {
				v.uses[x.ref()]++
			}
			return x
		}
		for _, root := range v.roots {
			count(root)
		}
		for i := range v.nodes {
			if v.nodes[i].serial <= maxSerial {
				v.nodes[i].rewrite(count)
			}
		}
	}
	return v.uses[object.ref()]
}

// must returns the ref of a value that Go code takes to be of some type. What natives keep in
// their upvalues and the registry may have come from a save, which can put anything there.
func (vm *VM) must(v, tag Value) ref {
	if v>>48 != tag {
		vm.damaged()
	}
	return v.ref()
}

//go:noinline
func (vm *VM) damaged() {
	vm.Raise("a value that the engine keeps is not what it should be: was a save damaged?")
}
