package vm

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Snapshot is a copy of a machine's state, which shares its compiled code. The zero
// Snapshot is that of a new machine.
type Snapshot struct {
	state  state
	arena  []Value
	used   bitmap
	chunks []loaded
}

// Bytes returns about how much memory the copy holds.
func (s *Snapshot) Bytes() int { return (cap(s.arena) + cap(s.used)) * word }

func (vm *VM) mustBeIdle() {
	if vm.depth != 0 {
		panic("vm: the state was copied, restored or hashed while Lua runs: wait until the call has returned")
	}
}

// Snapshot copies the state into dst, and reuses its memory. No call may be under way.
func (vm *VM) Snapshot(dst *Snapshot) {
	vm.mustBeIdle()
	vm.park()
	dst.state = vm.state
	dst.arena = append(dst.arena[:0], vm.arena[:vm.end/word]...)
	dst.used = append(dst.used[:0], vm.used[:(vm.end/granule+63)/64]...)
	dst.chunks = append(dst.chunks[:0], vm.chunks...)
}

// Restore replaces the state with a copy of src. No call may be under way.
func (vm *VM) Restore(src *Snapshot) {
	vm.mustBeIdle()
	vm.Unbind()
	vm.flushCaches()
	if src.arena == nil {
		vm.reset()
		return
	}
	if len(src.arena) >= len(vm.arena) {
		vm.resize(len(src.arena)*word + granule)
	}
	vm.state = src.state
	copy(vm.arena[1:], src.arena[1:]) // the first word is the arena's own size
	clear(vm.used[copy(vm.used, src.used):])
	vm.chunks = append(vm.chunks[:0], src.chunks...)
	for _, c := range vm.chunks {
		vm.install(c)
	}
	vm.switchTo(vm.main)
	vm.interrupt()
}

// hasher walks what scripts can reach.
type hasher struct {
	memory
	seen    bitmap
	pending []ref
}

// Hash returns a hash of all that scripts can reach. It depends on no address, garbage, shape
// or cache, so it is the same in any machine that will behave the same. No call may be under way.
func (vm *VM) Hash() uint64 {
	vm.mustBeIdle()
	vm.park()
	h := &vm.hasher
	h.memory = vm.memory
	h.seen = append(h.seen[:0], make(bitmap, len(vm.used))...)
	sum := mix(uint64(vm.serial), uint64(vm.weakDue))
	for _, r := range vm.roots() {
		sum = mix(sum, h.identity(r))
	}
	for len(h.pending) > 0 {
		r := h.pending[len(h.pending)-1]
		h.pending = h.pending[:len(h.pending)-1]
		sum += mix(vm.hashObject(r), 0) // each has its serial number, so order does not matter
	}
	return sum
}

// mix folds a word into a hash. For a given word it loses nothing of the hash, and the
// other way round.
func mix(sum, w uint64) uint64 { return bits.RotateLeft64((sum^w)*0x9E3779B97F4A7C15, 29) }

// identity returns an object's serial number, and has the object hashed once.
func (h *hasher) identity(r ref) uint64 {
	if r == 0 {
		return 0
	}
	if !h.seen.has(r) {
		h.seen.set(r)
		h.pending = append(h.pending, r)
	}
	return uint64(h.object(r).serial)
}

// word returns a value with no address in it.
func (h *hasher) word(v Value) uint64 {
	if v.inArena() {
		v = Value(h.reference(v))
	}
	return uint64(v)
}

func (h *hasher) reference(v Value) uint64 {
	tag := uint64(v) >> 48 << 48
	if v.IsString() {
		s := h.str(v.ref())
		return tag ^ uint64(s.length)<<32 ^ uint64(s.hash)
	}
	return tag | h.identity(v.ref())
}

func (h *hasher) list(sum uint64, values []Value) uint64 {
	for _, v := range values {
		if v.inArena() {
			v = Value(h.reference(v))
		}
		sum = mix(sum, uint64(v))
	}
	return sum
}

func (h *hasher) hashTable(sum uint64, t *table) uint64 {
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
		if v.inArena() {
			v = Value(h.reference(v))
		}
		sum = mix(sum, uint64(v))
	}
	return mix(mix(sum, 0), keys)
}

func (vm *VM) hashObject(r ref) uint64 {
	h := &vm.hasher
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
	h := &vm.hasher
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
