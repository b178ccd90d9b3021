package vm

import "github.com/shoal/shoal/script/internal/lua/compile"

// cacheMode says what an instruction's inline cache has found, and so what its j is.
type cacheMode uint8

const (
	ownSlot      cacheMode = iota // the offset of a slot in the table
	inherited                     // the ref of a slot in a table along the chain of __index
	missing                       // no table along that chain has the key
	newSlot                       // the shape that the table has once the key is added
	cleared                       // as ownSlot, where the chain of __index lacks the key
	entityMethod                  // the ref of a function
	entityPart                    // the kind of a component's views
	viewField                     // plus a FieldType: the offset of a field in a view's row
)

// lookup is an inline cache that all instructions share. One that meets several shapes
// refills its own from here.
type lookup struct {
	key   Value
	guard uint64
	j     int32
	epoch uint32
	mode  cacheMode
}

type lookups [512]lookup

func (l *lookups) entry(guard uint64, key Value) *lookup {
	return &l[(guard^uint64(key)<<16)*0x9E3779B97F4A7C15>>55]
}

// refill fills an instruction's cache, if the answer is here.
func (l *lookups) refill(in *instruction, guard uint64, epoch uint32) bool {
	e := l.entry(guard, in.k)
	if e.guard != guard || e.key != in.k || e.epoch != epoch {
		return false
	}
	in.guard = guard
	in.j = e.j
	in.epoch = epoch
	in.mode = e.mode
	return true
}

func (vm *VM) remember(l *lookups, in *instruction, guard uint64, mode cacheMode, j ref) {
	*l.entry(guard, in.k) = lookup{in.k, guard, int32(j), vm.epoch, mode}
	l.refill(in, guard, vm.epoch)
}

// flushCaches forgets all shapes that may have been freed.
func (vm *VM) flushCaches() {
	vm.epoch++
	vm.generation++
	for i := range vm.code {
		if in := &vm.code[i]; in.op != compile.NewTable {
			in.guard = 0
		}
	}
}

// cacheGet fills the cache of an instruction that reads a field, if tables alone decide it.
func (vm *VM) cacheGet(in *instruction, r ref) {
	t := vm.table(r)
	guard := t.guard()
	own := vm.shape(t.shape).find(in.k)
	if own != noSlot {
		vm.remember(&vm.gets, in, guard, ownSlot, ref(own)*word)
		if t.meta == 0 || *vm.nth(t.slots, own) != Nil {
			return
		}
	} else if !vm.shape(t.shape).shared {
		t.flags |= watched // it can gain the key and keep its shape
	}
	for range maxChain {
		next := Nil
		if t.meta != 0 {
			vm.table(t.meta).flags |= watched
			next = vm.slotValue(t.meta, vm.names[nameIndex])
		}
		if next == Nil && own != noSlot {
			vm.remember(&vm.gets, in, guard, cleared, ref(own)*word)
		} else if next == Nil {
			vm.remember(&vm.gets, in, guard, missing, 0)
		}
		if !next.IsTable() {
			return
		}
		t = vm.table(next.ref())
		t.flags |= watched
		if slot := vm.shape(t.shape).find(in.k); slot != noSlot && *vm.nth(t.slots, slot) != Nil {
			if own == noSlot {
				vm.remember(&vm.gets, in, guard, inherited, t.slots+ref(slot)*word)
			}
			return
		}
	}
}

// setAndCache writes a field of a table, where no metamethod applies, and fills the
// instruction's cache.
func (vm *VM) setAndCache(in *instruction, r ref, v Value) {
	t := vm.table(r)
	guard := t.guard()
	before := t.shape
	slot := vm.shape(before).find(in.k)
	vm.set(r, in.k, v, true)
	if in.k == vm.names[nameIndex] {
		return // other caches rely on its value
	}
	t = vm.table(r)
	if t.meta != 0 {
		if vm.slotValue(t.meta, vm.names[nameNewIndex]) != Nil {
			if slot != noSlot {
				// With no epoch, the cache serves only while the field has a value.
				in.guard = guard
				in.mode = ownSlot
				in.j = int32(slot) * word
				in.epoch = 0
			}
			return
		}
		vm.table(t.meta).flags |= watched
	}
	if slot != noSlot {
		vm.remember(&vm.sets, in, guard, ownSlot, ref(slot)*word)
	} else if t.shape != before && vm.shape(t.shape).shared {
		vm.remember(&vm.sets, in, guard, newSlot, t.shape)
	}
}
