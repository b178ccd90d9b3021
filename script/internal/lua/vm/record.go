package vm

import "slices"

// This file spares a host the hashing of the names that it uses again and again. What it
// keeps is a cache, which lasts for one [VM.Generation] and takes nothing from the budget.

// Name is a string that is fixed in the host's code. It belongs to one machine.
type Name struct {
	Text string

	value Value
	stamp uint64 // the generation of value, plus one
}

// Key returns a name as a value.
func (vm *VM) Key(n *Name) Value {
	if n.stamp != vm.generation+1 {
		vm.renewName(n)
	}
	return n.value
}

func (vm *VM) renewName(n *Name) {
	n.value = vm.uncharged(n.Text)
	n.stamp = vm.generation + 1
}

func (vm *VM) uncharged(text string) Value {
	vm.fuel += int64(len(text) / bytesPerUnit)
	return vm.String(text)
}

// SetNamed is [VM.SetField] for a name that is a value already.
func (vm *VM) SetNamed(t, name, v Value) { vm.set(vm.must(t, tagTable), name, v, true) }

// Record is the names of a struct's fields, in order. It belongs to one machine.
type Record struct {
	Names []string

	keys  []Value
	stamp uint64 // the generation of keys and shape, plus one
	// shape has all the keys. It is 0 until a table is made, and if none can be shared.
	shape ref
}

// Keys returns a record's names as values.
func (vm *VM) Keys(r *Record) []Value {
	if r.stamp != vm.generation+1 {
		vm.renewRecord(r)
	}
	return r.keys
}

func (vm *VM) renewRecord(r *Record) {
	r.keys = r.keys[:0]
	for _, name := range r.Names {
		r.keys = append(r.keys, vm.uncharged(name))
	}
	r.shape = 0
	r.stamp = vm.generation + 1
}

// NewRecord returns a table with a value for each of a record's names.
func (vm *VM) NewRecord(r *Record, values []Value) Value {
	keys := vm.Keys(r)
	if r.shape == 0 {
		r.shape = vm.sharedShape(keys)
	}
	if r.shape == 0 {
		t := vm.NewTable(0)
		for i, key := range keys {
			vm.SetNamed(t, key, values[i])
		}
		return t
	}
	t := vm.newTable(r.shape, uint32(len(keys)), 0)
	slots := vm.table(t.ref()).slots
	for i := range keys {
		*vm.nth(slots, uint32(i)) = values[i]
	}
	return t
}

// sharedShape returns the shape with some keys, or 0 if they are too many or not distinct.
func (vm *VM) sharedShape(keys []Value) ref {
	if len(keys) > maxSharedKeys {
		return 0
	}
	s := vm.emptyShape
	for i, key := range keys {
		if slices.Contains(keys[:i], key) {
			return 0
		}
		s = vm.transition(s, key, true)
	}
	return s
}
