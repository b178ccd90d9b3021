package vm

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"
)

// Hash returns a hash of all that scripts can reach. It depends on no address, garbage, shape
// or cache, so it is the same in any machine that will behave the same. No call may be under way.
func (vm *VM) Hash() uint64 {
	vm.mustBeIdle()
	vm.EnterTick()
	h := vm.beginWalk()
	sum := mix(uint64(vm.serial), uint64(vm.gone)<<32|uint64(vm.weakDue))
	for _, r := range vm.roots() {
		sum = mix(sum, h.identity(r))
	}
	// Each object has its serial number, so their order does not matter.
	for len(h.pending) > 0 {
		r := h.next()
		if h.object(r).kind == kindTable {
			sum += h.hashTable(h.table(r))
		} else {
			sum += mix(vm.hashObject(r), 0)
		}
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

// isIndirect says whether a value may have bits that mean something in this machine alone.
func (v Value) isIndirect() bool { return v>>48-tagView <= tagTable-tagView }

// list folds values into a hash, with no address in any.
func (h *walker) list(sum uint64, values ...Value) uint64 {
	m := h.memory
	for _, v := range values {
		w := uint64(v)
		switch {
		case !v.isIndirect():
		case v.isObject():
			h.reach(v.ref())
			w = w>>32<<32 | uint64(m.object(v.ref()).serial)
		case v.IsString():
			s := m.str(v.ref())
			w = (w>>32^uint64(s.length))<<32 | uint64(s.hash)
		case v.isView():
			w = h.view(v)
		}
		sum = mix(sum, w)
	}
	return sum
}

func (h *walker) view(v Value) uint64 {
	kind, bits := v.View()
	if h.viewNames[kind] == 0 {
		h.viewNames[kind] = xxh3.HashString(h.views.ViewName(kind))
	}
	return h.viewNames[kind] ^ bits
}

// withName folds a key that is a string into the hash of a shape's keys.
func (m memory) withName(keys uint32, key Value) uint32 {
	return uint32(mix(uint64(keys), uint64(m.str(key.ref()).hash)))
}

// longList is the length from which a list of numbers, such as a grid's row, is quicker to hash as bytes.
const longList = 32

func (h *walker) hashTable(t *table) uint64 {
	s := h.shape(t.shape)
	keys := s.keysHash
	if !s.shared {
		keys = h.hashKeys(t)
	}
	sum := mix(uint64(keys)<<32|uint64(t.serial), h.identity(t.meta)<<32|uint64(t.length))
	if items := h.values(t.items, t.length); len(items) >= longList && !slices.ContainsFunc(items, Value.isIndirect) {
		sum = mix(sum, xxh3.Hash(h.bytes(t.items, t.length*word))) // every CPU that runs Shoal is little-endian
	} else if len(items) > 0 {
		sum = h.list(sum, items...)
	}
	if s.count > 0 {
		sum = h.list(sum, h.values(t.slots, s.count)...)
	}
	return mix(sum, 0)
}

// hashKeys returns what a shared shape with the keys of a table would have as its keysHash.
func (h *walker) hashKeys(t *table) (sum uint32) {
	for i, key := range h.keys(t.shape) {
		switch {
		case key.IsString():
			sum = h.withName(sum, key)
		case *h.nth(t.slots, uint32(i)) != Nil: // else a collection may have struck it
			sum = uint32(h.list(uint64(sum), key))
		}
	}
	return sum
}

func (vm *VM) hashObject(r ref) uint64 {
	h := &vm.walker
	sum := mix(0, uint64(vm.object(r).serial))
	switch vm.object(r).kind {
	case kindCell:
		return h.list(sum, vm.cell(r).value)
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
		sum = h.list(mix(sum, h.identity(u.meta)<<32|uint64(u.class)), u.value)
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
		sum = h.list(sum, vm.between(f.base, top)...)
		if vm.callee(f) == 0 {
			return sum
		}
		// A link is hashed as its function, and the place within that.
		sum = mix(sum, h.identity(vm.callee(f))<<32|uint64(f.pc-vm.closure(vm.callee(f)).entry))

		// Below it are any varargs, and any counter, which holds an address.
		tails, first := vm.tails(f.base)
		sum = h.list(sum+tails, vm.between(first, f.base-word)...)
		top, _ = vm.origin(f.base)
	}
}
