package vm

import (
	"math/bits"
	"unsafe"
)

const (
	// maxSharedKeys is the most keys that a shared shape has.
	maxSharedKeys = 32
	// maxSharedShapes bounds the shapes that assignments make, since none is ever freed.
	maxSharedShapes   = 8192
	transitionBuckets = 1024

	noSlot = ^uint32(0)
)

func shapeSize(room uint32) ref { return sizeofShape + ref(room)*(word+2*4) }

// scatter hashes a key by its bits. No script can see the result.
func scatter(key Value) uint32 { return uint32((key ^ key>>32) * 0x9E3779B97F4A7C15 >> 32) }

// sizeClass returns the least power of two, above 0, whose result is n or more.
func sizeClass(n uint32) uint8 { return uint8(bits.Len32(max(n, 2) - 1)) }

// find returns the slot of a key, or noSlot. It must stay small enough to be inlined, or
// the interpreter keeps its registers in memory. The index is never more than half full.
func (s *shape) find(key Value) uint32 {
	for i := scatter(key); ; i++ {
		slot := *(*uint32)(unsafe.Add(unsafe.Pointer(s), s.index+i&s.mask*4)) - 1
		if slot == noSlot || *(*Value)(unsafe.Add(unsafe.Pointer(s), uint32(sizeofShape)+slot*word)) == key {
			return slot
		}
	}
}

// addKey appends a key to a shape that has room.
func (m memory) addKey(r ref, key Value) {
	s := m.shape(r)
	*m.nth(r+sizeofShape, s.count) = key
	s.count++
	if key == absent {
		return
	}
	index := m.refs(r+ref(s.index), 2*s.room)
	i := scatter(key) & s.mask
	for index[i] != 0 {
		i = (i + 1) & s.mask
	}
	index[i] = ref(s.count)
}

// newShape returns an empty shape that is not shared.
func (vm *VM) newShape(keys uint32) ref {
	room := uint32(1) << sizeClass(keys)
	r := vm.allocArray(sizeofShape, int(room), word+2*4)
	*(*shape)(vm.at(r)) = shape{kind: kindShape, room: room, index: uint32(sizeofShape) + room*word, mask: 2*room - 1}
	clear(vm.refs(r+sizeofShape+ref(room)*word, 2*room))
	return r
}

// extended returns a copy of a shape, with one more key.
func (vm *VM) extended(s ref, key Value) ref {
	r := vm.newShape(vm.shape(s).count + 1)
	for _, k := range vm.keys(s) {
		vm.addKey(r, k)
	}
	vm.addKey(r, key)
	return r
}

// transition returns the shared shape that follows another by one key. If there is none it
// makes one, or returns 0.
func (vm *VM) transition(from ref, key Value, create bool) ref {
	bucket := vm.transitions + ref(scatter(key+Value(from)<<20)%transitionBuckets)*4
	for r := *vm.link(bucket); r != 0; r = vm.shape(r).next {
		if s := vm.shape(r); s.parent == from && *vm.nth(r+sizeofShape, s.count-1) == key {
			return r
		}
	}
	if !create {
		return 0
	}
	r := vm.extended(from, key)
	s := vm.shape(r)
	s.shared = true
	s.parent = from
	s.keysHash = vm.withName(vm.shape(from).keysHash, key)
	s.next = *vm.link(bucket)
	*vm.link(bucket) = r
	vm.sharedShapes++
	return r
}

// addSlot gives a table a key that it lacks. A key that is named in code may make a new
// shared shape; others only follow those that exist.
func (vm *VM) addSlot(r ref, key, v Value, named bool) {
	count := vm.shape(vm.table(r).shape).count
	if count >= maxSharedKeys && count&(count-1) == 0 {
		count = vm.compact(r)
	}
	if t := vm.table(r); count == t.slotRoom() {
		least := uint32(4)
		if t.meta != 0 {
			least = 8 // an object that is being built
		}
		class := sizeClass(max(count+1, least))
		slots := vm.allocArray(0, 1<<class, word)
		t = vm.table(r)
		copy(vm.values(slots, count), vm.values(t.slots, count))
		t.slots = slots
		t.slotClass = class
	}

	from := vm.table(r).shape
	var to ref
	if s := vm.shape(from); s.shared && key.IsString() && count < maxSharedKeys {
		to = vm.transition(from, key, named && vm.sharedShapes < maxSharedShapes)
	} else if !s.shared && count < s.room {
		vm.addKey(from, key)
		to = from
	}
	if to == 0 {
		to = vm.extended(from, key)
	}
	t := vm.table(r)
	t.shape = to
	*vm.nth(t.slots, count) = v
	if key.IsNumber() {
		t.flags |= numbered
	}
}

// compact drops the keys that have no value, if they are half or more, and returns how many
// keys are left. When it runs depends only on what the script has done.
func (vm *VM) compact(r ref) uint32 {
	t := vm.table(r)
	count := vm.shape(t.shape).count
	var live uint32
	for _, v := range vm.values(t.slots, count) {
		if v != Nil {
			live++
		}
	}
	if live > count/2 {
		return count
	}
	s := vm.newShape(live + 1)
	t = vm.table(r)
	slots := vm.values(t.slots, count)
	for i, key := range vm.keys(t.shape) {
		if slots[i] != Nil {
			slots[vm.shape(s).count] = slots[i]
			vm.addKey(s, key)
		}
	}
	t.shape = s
	t.slotClass = sizeClass(live + 1) // the collector frees the rest
	return live
}

// strike removes a key from a shape that is not shared. Its slot is not used again.
func (m memory) strike(t *table, slot uint32) {
	*m.nth(t.shape+sizeofShape, slot) = absent
	*m.nth(t.slots, slot) = Nil
}
