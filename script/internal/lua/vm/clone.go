package vm

import "slices"

// This file copies, compares and exchanges the contents of objects, for forks (fork.go).

func (m memory) items(r ref) []Value { return m.values(m.table(r).items, m.table(r).length) }

func (m memory) slots(r ref) []Value {
	t := m.table(r)
	return m.values(t.slots, m.shape(t.shape).count)
}

// stack returns a parked thread's values and links.
func (m memory) stack(r ref) []Value {
	t := m.thread(r)
	return m.between(t.stack, t.stack+t.top)
}

func (m memory) data(r ref) []byte { return m.bytes(r+sizeofUserdata, m.userdata(r).size) }

// duplicate returns new memory of some size, which begins with the used bytes of a block.
func (vm *VM) duplicate(block, used, size ref) ref {
	r := vm.alloc(size)
	copy(vm.bytes(r, uint32(used)), vm.bytes(block, uint32(used)))
	return r
}

// clone returns a twin of an object, which behaves just as that would.
func (vm *VM) clone(from ref) ref {
	var size ref
	switch vm.object(from).kind {
	case kindCell:
		size = sizeofCell
	case kindTable:
		size = sizeofTable
	case kindClosure:
		size = sizeofClosure + ref(vm.closure(from).upvalues)*4
	case kindThread:
		size = sizeofThread
	case kindUserdata:
		size = sizeofUserdata + ref(vm.userdata(from).size)
	}
	r := vm.duplicate(from, size, size)
	vm.object(r).serial = twinSerial

	switch vm.object(r).kind {
	case kindTable:
		t := *vm.table(r)
		s := *vm.shape(t.shape)
		t.flags &^= watched
		t.items = vm.duplicate(t.items, ref(t.length)*word, ref(t.capacity)*word)
		t.slots = vm.duplicate(t.slots, ref(s.count)*word, ref(t.slotRoom())*word)
		if !s.shared {
			t.shape = vm.duplicate(t.shape, shapeSize(s.room), shapeSize(s.room))
		}
		*vm.table(r) = t
	case kindThread:
		t := *vm.thread(r)
		t.stack = vm.duplicate(t.stack, t.top, ref(t.size))
		*vm.thread(r) = t
	}
	return r
}

// cloneOver is clone for a table, which reuses an earlier twin if only values differ.
func (vm *VM) cloneOver(twin, from ref) ref {
	if vm.table(twin).length != vm.table(from).length || !vm.sameKeys(twin, from) {
		return vm.clone(from)
	}
	vm.table(twin).meta = vm.table(from).meta
	copy(vm.items(twin), vm.items(from))
	copy(vm.slots(twin), vm.slots(from))
	return twin
}

func (m memory) sameKeys(a, b ref) bool {
	s, t := m.table(a).shape, m.table(b).shape
	return s == t || slices.Equal(m.keys(s), m.keys(t))
}

// sameContent compares two objects of one kind.
func (m memory) sameContent(a, b ref) bool {
	switch m.object(a).kind {
	case kindCell:
		return m.cell(a).value == m.cell(b).value
	case kindTable:
		return m.table(a).meta == m.table(b).meta && m.sameKeys(a, b) &&
			slices.Equal(m.slots(a), m.slots(b)) && slices.Equal(m.items(a), m.items(b))
	case kindClosure:
		return m.closure(a).env == m.closure(b).env
	case kindThread:
		s, t := m.thread(a), m.thread(b)
		return s.status == t.status && (s.status == Dead || s.pc == t.pc && slices.Equal(m.stack(a), m.stack(b)))
	}
	s, t := m.userdata(a), m.userdata(b)
	return s.meta == t.meta && s.value == t.value && slices.Equal(m.data(a), m.data(b))
}

func exchange[T any](a, b *T) { *a, *b = *b, *a }

// swap exchanges the contents of an object and its twin.
func (vm *VM) swap(a, b ref) {
	switch vm.object(a).kind {
	case kindCell:
		exchange(&vm.cell(a).value, &vm.cell(b).value)
	case kindTable:
		vm.reshaped(vm.table(a))
		exchange(vm.table(a), vm.table(b))
		exchange(&vm.table(a).serial, &vm.table(b).serial)
	case kindClosure:
		exchange(&vm.closure(a).env, &vm.closure(b).env)
	case kindThread:
		exchange(vm.thread(a), vm.thread(b))
		exchange(&vm.thread(a).serial, &vm.thread(b).serial)
	case kindUserdata:
		exchange(&vm.userdata(a).meta, &vm.userdata(b).meta)
		exchange(&vm.userdata(a).value, &vm.userdata(b).value)
		for i := range vm.data(a) {
			exchange(&vm.data(a)[i], &vm.data(b)[i])
		}
	}
}
