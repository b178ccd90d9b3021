package vm

// tableCost is what making a table or a closure takes from the budget.
const tableCost = 8

// NewTable returns an empty table, with room for some items in its list.
func (vm *VM) NewTable(items int) Value {
	vm.CheckSize(items * word)
	return vm.newTable(vm.emptyShape, 0, uint32(items))
}

// newTable returns a table of a shared shape, whose slots are nil.
func (vm *VM) newTable(s ref, keys, items uint32) Value {
	vm.fuel -= tableCost
	var class uint8
	if keys > 0 {
		class = sizeClass(keys)
	}
	slotBytes := ref(1<<(class&31)&^1) * word
	r := vm.alloc(sizeofTable + slotBytes + ref(items)*word)
	t := (*table)(vm.at(r))
	t.kind = kindTable
	t.flags = 0
	t.slotClass = class
	t.serial = vm.born()
	t.shape = s
	t.meta = 0
	t.slots = r + sizeofTable
	t.items = t.slots + slotBytes
	t.length = 0
	t.capacity = items
	for i := range keys {
		*vm.nth(t.slots, i) = Nil
	}
	return tagged(tagTable, r)
}

// Len returns the length of a table's list, whose last item is not nil.
func (vm *VM) Len(t Value) int { return int(vm.table(vm.must(t, tagTable)).length) }

// position returns the place in a list, from 0, that a key names. It is huge if there is none.
func position(key Value) uint64 {
	i := int64(key.Float())
	if float64(i) != key.Float() {
		return 1 << 63
	}
	return uint64(i - 1)
}

// normal makes -0 the same key as 0.
func normal(key Value) Value {
	if key == 1<<63 {
		return 0
	}
	return key
}

func (m memory) slotValue(r ref, key Value) Value {
	t := m.table(r)
	slot := m.shape(t.shape).find(key)
	if slot == noSlot {
		return Nil
	}
	return *m.nth(t.slots, slot)
}

// Get returns t[key] for a table, without metamethods.
func (vm *VM) Get(t, key Value) Value {
	if i, list := position(key), vm.table(vm.must(t, tagTable)); i < uint64(list.length) {
		return *vm.nth(list.items, uint32(i))
	}
	return vm.slotValue(t.ref(), normal(key))
}

// NewLibrary returns an empty table for many names that no other table will have, such as a
// module's. It makes no shared shapes, which would never be freed.
func (vm *VM) NewLibrary() Value {
	t := vm.NewTable(0)
	shape := vm.newShape(0)
	vm.table(t.ref()).shape = shape
	return t
}

// GetField is [VM.Get] for a name.
func (vm *VM) GetField(t Value, name string) Value { return vm.Get(t, vm.String(name)) }

// Set sets t[key] for a table, without metamethods. It raises an error for nil and NaN.
func (vm *VM) Set(t, key, v Value) { vm.set(vm.must(t, tagTable), key, v, false) }

// SetField is [VM.Set] for a name that is fixed in code. Tables that are given the same
// names in the same order share a shape.
func (vm *VM) SetField(t Value, name string, v Value) {
	vm.set(vm.must(t, tagTable), vm.String(name), v, true)
}

// Append adds an item to a table's list.
func (vm *VM) Append(t, v Value) { vm.Set(t, Int(vm.Len(t)+1), v) }

func (vm *VM) set(r ref, key, v Value, named bool) {
	vm.touch(r)
	t := vm.table(r)
	switch i := position(key); {
	case i < uint64(t.length):
		*vm.nth(t.items, uint32(i)) = v
		vm.trim(t)
		return
	case i == uint64(t.length) && v != Nil && !vm.spill(r):
		vm.addItem(r, v)
		vm.absorb(r)
		return
	case key == Nil:
		vm.Raise("table index is nil")
	case key == canonicalNaN:
		vm.Raise("table index is NaN")
	}
	vm.setSlot(r, normal(key), v, named)
}

func (vm *VM) setSlot(r ref, key, v Value, named bool) {
	t := vm.table(r)
	slot := vm.shape(t.shape).find(key)
	if slot == noSlot {
		if v != Nil {
			vm.reshaped(t)
			vm.addSlot(r, key, v, named)
		}
		return
	}
	old := vm.nth(t.slots, slot)
	if *old == Nil && v != Nil || key == vm.names[nameIndex] {
		vm.reshaped(t)
	}
	*old = v
}

// reshaped drops the inline caches that rely on a table's keys or metatable.
func (vm *VM) reshaped(t *table) {
	if t.flags&watched != 0 {
		t.flags &^= watched
		vm.epoch++
	}
}

func (m memory) trim(t *table) {
	for t.length > 0 && *m.nth(t.items, t.length-1) == Nil {
		t.length--
	}
}

// tryAppend lengthens a list by a value that is not nil, if that takes only a store.
func (m memory) tryAppend(t *table, v Value) bool {
	if t.length == t.capacity || t.flags&numbered != 0 {
		return false
	}
	*m.nth(t.items, t.length) = v
	t.length++
	return true
}

// addItem lengthens a list by one, and takes that key from the shape.
func (vm *VM) addItem(r ref, v Value) {
	t := vm.table(r)
	if t.length == t.capacity {
		capacity := max(2*t.capacity, 4)
		items := vm.allocArray(0, int(capacity), word)
		t = vm.table(r)
		copy(vm.values(items, t.length), vm.values(t.items, t.length))
		t.items = items
		t.capacity = capacity
	}
	*vm.nth(t.items, t.length) = v
	t.length++
	if t.flags&numbered != 0 {
		if slot := vm.shape(t.shape).find(Int(int(t.length))); slot != noSlot {
			vm.strike(t, slot)
		}
	}
}

// absorb moves to a list the keys that follow it.
func (vm *VM) absorb(r ref) {
	for vm.table(r).flags&numbered != 0 {
		v := vm.slotValue(r, Int(int(vm.table(r).length)+1))
		if v == Nil {
			return
		}
		vm.addItem(r, v)
	}
}

// minSpill is the shortest list that spill looks at.
const minSpill = 1024

// spill moves a full list that has lost its head and most of its items into slots, and says
// whether it did. So a queue does not grow with all that has passed through it.
func (vm *VM) spill(r ref) bool {
	t := vm.table(r)
	if t.length < t.capacity || t.length < minSpill || *vm.nth(t.items, 0) != Nil {
		return false
	}
	items := vm.values(t.items, t.length)
	live := 0
	for _, v := range items {
		if v != Nil {
			live++
		}
	}
	if live > len(items)/8 {
		return false
	}
	t.length = 0
	t.capacity = 0
	for i, v := range items {
		vm.setSlot(r, Int(i+1), v, false)
	}
	return true
}

// setList stores a batch of a constructor's items, nils too, after the first few.
func (vm *VM) setList(r ref, after uint32, items []Value) {
	vm.touch(r)
	t := vm.table(r)
	if t.length == after && int(t.capacity-after) >= len(items) && t.flags&numbered == 0 {
		for i, v := range items {
			*vm.nth(t.items, after+uint32(i)) = v
		}
		t.length += uint32(len(items))
		vm.trim(t)
		return
	}
	for vm.table(r).length < after {
		vm.addItem(r, Nil)
	}
	for i, v := range items {
		if at := after + uint32(i); at < vm.table(r).length {
			*vm.nth(vm.table(r).items, at) = v
		} else {
			vm.addItem(r, v)
		}
	}
	vm.trim(vm.table(r))
	vm.absorb(r)
}

// Items returns a table's list, to read or to rearrange; its last item must not be left
// nil. The slice lasts until the next allocation.
func (vm *VM) Items(t Value) []Value {
	vm.touch(vm.must(t, tagTable))
	list := vm.table(t.ref())
	return vm.values(list.items, list.length)
}

// Cursor is a place in a traversal of a table. Zero is the start.
type Cursor uint32

// inSlots is set in a cursor that has passed the list.
const inSlots Cursor = 1 << 31

// Next returns the entry at or after a cursor, and the cursor after it. At the end the key is
// nil. The list comes first, and then the other keys in the order that they were first set.
func (vm *VM) Next(from Value, at Cursor) (key, v Value, next Cursor) {
	t := vm.table(vm.must(from, tagTable))
	for ; uint32(at) < t.length; at++ {
		if v := *vm.nth(t.items, uint32(at)); v != Nil {
			return Int(int(at) + 1), v, at + 1
		}
	}
	for at = max(at, inSlots); uint32(at-inSlots) < vm.shape(t.shape).count; at++ {
		if v := *vm.nth(t.slots, uint32(at-inSlots)); v != Nil {
			return *vm.nth(t.shape+sizeofShape, uint32(at-inSlots)), v, at + 1
		}
	}
	return Nil, Nil, at
}

// Skipped returns how many places lie between two cursors, less that of the key which
// [VM.Next] found, if any. Whatever traverses for a script charges them to the budget.
func (vm *VM) Skipped(t Value, from, to Cursor, key Value) int {
	n := int(to) - int(from)
	if from < inSlots && to >= inSlots {
		n = int(to-inSlots) + max(vm.Len(t)-int(from), 0)
	}
	if key != Nil {
		n--
	}
	return n
}

// After returns the cursor that follows a key, or raises an error.
func (vm *VM) After(from, key Value) Cursor {
	if key == Nil {
		return 0
	}
	t := vm.table(vm.must(from, tagTable))
	if slot := vm.shape(t.shape).find(normal(key)); slot != noSlot {
		return inSlots + Cursor(slot) + 1
	}
	// The list may have become shorter since it gave this key.
	i := position(key)
	if i >= uint64(t.capacity) {
		vm.Raise("invalid key to 'next'")
	}
	return Cursor(i) + 1
}
