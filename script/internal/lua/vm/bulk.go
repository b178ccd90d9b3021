package vm

import "slices"

// This file has what a host does to whole tables and lists, with no search for each key.

// Item is [VM.Get] for a place in a list, counted from 1.
func (vm *VM) Item(t Value, i int) Value {
	if t.IsTable() {
		if list := vm.table(t.ref()); uint(i-1) < uint(list.length) {
			return *vm.nth(list.items, uint32(i-1))
		}
	}
	return vm.Get(t, Int(i))
}

// SetItem is [VM.Set] for a place in a list, counted from 1.
func (vm *VM) SetItem(t Value, i int, v Value) {
	vm.touch(vm.must(t, tagTable))
	list := vm.table(t.ref())
	switch {
	case v != Nil && uint(i-1) < uint(list.length):
		*vm.nth(list.items, uint32(i-1)) = v
	case v == Nil || i != int(list.length)+1 || !vm.tryAppend(list, v):
		vm.Set(t, Int(i), v)
	}
}

// Lengthen makes a table's list at least n long, with false, and returns its [VM.Items].
func (vm *VM) Lengthen(t Value, n int) []Value {
	for length := vm.Len(t); length < n; length++ {
		vm.SetItem(t, length+1, False)
	}
	return vm.Items(t)
}

// Truncate empties a table's list, which keeps its room.
func (vm *VM) Truncate(t Value) {
	vm.touch(vm.must(t, tagTable))
	vm.table(t.ref()).length = 0
}

// Entries returns a table's list, and its other keys with their values, in the order of
// [VM.Next]. Some values may be nil. The slices are for reading, until the table changes or
// Lua next runs.
func (vm *VM) Entries(t Value) (items, keys, values []Value) {
	from := vm.table(vm.must(t, tagTable))
	keys = vm.keys(from.shape)
	return vm.values(from.items, from.length), keys, vm.values(from.slots, uint32(len(keys)))
}

// Duplicate returns a new table with the entries of another, and no metatable.
func (vm *VM) Duplicate(t Value) Value {
	items, keys, values := vm.Entries(t)
	s := vm.table(t.ref()).shape
	if vm.shape(s).shared && !hasNil(values) && !hasNil(items) {
		twin := vm.newTable(s, uint32(len(keys)), uint32(len(items)))
		to := vm.table(twin.ref())
		for i, v := range values {
			*vm.nth(to.slots, uint32(i)) = v
		}
		copy(vm.values(to.items, to.capacity), items)
		to.length = to.capacity
		return twin
	}
	twin := vm.NewTable(len(items))
	for key, v, at := vm.Next(t, 0); key != Nil; key, v, at = vm.Next(t, at) {
		vm.set(twin.ref(), key, v, false)
	}
	return twin
}

func hasNil(list []Value) bool { return slices.Contains(list, Nil) }
