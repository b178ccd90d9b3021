package lua51

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// Most tables of a game are small records that are made, handed to the engine and
// dropped. This file has short ways for them, which leave a table as gopher-lua's own would.

// NewRecord returns an empty table with room for some fields, for [SetField].
func (vm *VM) NewRecord(fields int) *lua.LTable { return newTable(vm.root, 0, fields) }

func newTable(l *lua.LState, list, fields int) *lua.LTable {
	t := l.CreateTable(list, fields)
	if fields > 0 {
		in := insideOf(t)
		in.keys, in.k2i = make([]lua.LValue, 0, fields), make(map[lua.LValue]int, fields)
	}
	return t
}

// SetField is RawSet. For a key that is a string it does not allocate the key again.
func SetField(t *lua.LTable, key, value lua.LValue) {
	in := insideOf(t)
	name, ok := key.(lua.LString)
	if !ok || value == lua.LNil || in.k2i == nil || in.strdict == nil {
		t.RawSet(key, value)
		return
	}
	before := len(in.strdict)
	if in.strdict[string(name)] = value; len(in.strdict) == before {
		return
	}
	if len(in.keys) > before+len(in.dict) { // some key has been removed, and keeps its place
		if _, had := in.k2i[key]; had {
			return
		}
	}
	in.k2i[key], in.keys = len(in.keys), append(in.keys, key)
}

// Pairs yields the entries of a table, in the order of Lua's pairs.
func Pairs(l *lua.LState, t Table) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		if p, ok := t.(plain); ok {
			p.each(threadOf(l).vm, yield)
			return
		}
		for key, value := t.Next(l, lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = t.Next(l, key)
		}
	}
}

func (p plain) each(vm *VM, yield func(key, value lua.LValue) bool) {
	in := insideOf(p.t)
	for i, value := range in.array {
		if value != lua.LNil && !yield(vm.Number(float64(i+1)), value) {
			return
		}
	}
	for _, key := range in.keys {
		if value := p.t.RawGetH(key); value != lua.LNil && !yield(key, value) {
			return
		}
	}
}
