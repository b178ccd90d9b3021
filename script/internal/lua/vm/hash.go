package vm

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Hash returns a hash of all that scripts can reach. It depends on no address, garbage, shape
// or cache, so it is the same in any machine that will behave the same. No call may be under way.
func (vm *VM) Hash() uint64 {
	vm.mustBeIdle()
	vm.EnterTick()
	h := vm.beginWalk()
	sum := mix(uint64(vm.serial), uint64(vm.weakDue))
	for _, r := range vm.roots() {
		sum = mix(sum, h.identity(r))
	}
	for len(h.pending) > 0 {
		sum += mix(vm.hashObject(h.next()), 0) // each has its serial number, so order does not matter
	}
	return sum
}

// mix folds a word into a hash. For a given word it loses nothing of the hash, and the
// other way round.
func mix(sum, w uint64) uint64 { return bits.RotateLeft64((sum^w)*0x9E3779B97F4A7C15, 29) }

// identity returns an object's serial number, and has the object hashed once.
func (h *walker) identity(r ref) uint64 {
	if r == 0 {
		return 0
	}
	h.reach(r)
	return uint64(h.object(r).serial)
}

// word returns a value with no address in it.
func (h *walker) word(v Value) uint64 {
	if v.isIndirect() {
		v = Value(h.reference(v))
	}
	return uint64(v)
}

func (h *walker) reference(v Value) uint64 {
	tag := uint64(v) >> 48 << 48
	if v.IsString() {
		s := h.str(v.ref())
		return tag ^ uint64(s.length)<<32 ^ uint64(s.hash)
	}
	if v.isObject() {
		return tag | h.identity(v.ref())
	}
	if !v.isView() {
		return uint64(v)
	}
	kind, bits := v.View()
	if h.viewNames[kind] == 0 {
		h.viewNames[kind] = xxh3.HashString(h.views.ViewName(kind))
	}
	return h.viewNames[kind] ^ bits
}

// isIndirect says whether a value may have bits that mean something in this machine alone.
func (v Value) isIndirect() bool { return v>>48-tagView <= tagTable-tagView }

func (h *walker) list(sum uint64, values []Value) uint64 {
	for _, v := range values {
		if v.isIndirect() {
			v = Value(h.reference(v))
		}
		sum = mix(sum, uint64(v))
	}
	return sum
}

func (h *walker) hashTable(sum uint64, t *table) uint64 {
	m := h.memory
	sum = mix(sum, h.identity(t.meta)<<32|uint64(t.length))
	if t.length > 0 {
		sum = h.list(sum, m.values(t.items, t.length))
	}
	// The keys have a sum of their own, so that the CPU can work on both at once.
	var keys uint64
	for i := range m.shape(t.shape).count {
		key := *m.nth(t.shape+sizeofShape, i)
		v := *m.nth(t.slots, i)
		if v == Nil {
			continue
		}
		if key.IsString() {
			keys = mix(keys, uint64(m.str(key.ref()).hash))
		} else {
			keys = mix(keys, h.word(key))
		}
		if v.isIndirect() {
			v = Value(h.reference(v))
		}
		sum = mix(sum, uint64(v))
	}
	return mix(mix(sum, 0), keys)
}

func (vm *VM) hashObject(r ref) uint64 {
	h := &vm.walker
	sum := mix(0, uint64(vm.object(r).serial))
	switch vm.object(r).kind {
	case kindCell:
		return mix(sum, h.word(vm.cell(r).value))
	case kindTable:
		return h.hashTable(sum, vm.table(r))
	case kindClosure:
		f := vm.closure(r)
		if f.entry == 0 {
			sum = mix(sum, vm.natives[f.code].hash)
		} else {
			sum = mix(sum, vm.functions[f.entry/stride].Hash)
		}
		sum = mix(sum, h.identity(f.env))
		for i := range f.upvalues {
			sum = mix(sum, h.identity(*vm.upvalue(r, i)))
		}
	case kindUserdata:
		u := vm.userdata(r)
		sum = mix(mix(sum, h.identity(u.meta)<<32|uint64(u.class)), h.word(u.value))
		return mix(sum, xxh3.Hash(vm.bytes(r+sizeofUserdata, u.size)))
	case kindThread:
		return vm.hashThread(sum, r)
	}
	return sum
}

func (vm *VM) hashThread(sum uint64, r ref) uint64 {
	h := &vm.walker
	t := vm.thread(r)
	sum = mix(sum, uint64(t.status))
	if t.status == Dead {
		return sum // its frames are only for tracebacks
	}
	top := t.stack + t.top
	for f := vm.parkedFrame(r); ; f = vm.caller(f) {
		sum = h.list(sum, vm.between(f.base, top))
		if vm.callee(f) == 0 {
			return sum
		}
		// A link is hashed as its function, and the place within that.
		sum = mix(sum, h.identity(vm.callee(f))<<32|uint64(f.pc-vm.closure(vm.callee(f)).entry))
		top = f.base - word
	}
}
