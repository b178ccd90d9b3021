package vm

import (
	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// bytesPerUnit is how many bytes of a string cost one unit of the budget.
const bytesPerUnit = 16

// String returns a string as a value. Equal strings are one value.
func (vm *VM) String(s string) Value {
	vm.fuel -= int64(len(s) / bytesPerUnit) // whether or not it is there already
	hash := uint32(xxh3.HashString(s))
	for r := *vm.bucket(hash); r != 0; r = vm.str(r).next {
		if vm.str(r).hash == hash && vm.text(r) == s {
			return tagged(tagString, r)
		}
	}
	if vm.stringCount >= vm.stringBuckets {
		vm.rehashStrings(2 * vm.stringBuckets)
	}
	r := vm.allocArray(sizeofString, len(s), 1)
	*(*str)(vm.at(r)) = str{kind: kindString, hash: hash, length: uint32(len(s)), next: *vm.bucket(hash)}
	copy(vm.bytes(r+sizeofString, uint32(len(s))), s)
	*vm.bucket(hash) = r
	vm.stringCount++
	return tagged(tagString, r)
}

// Bytes is [VM.String] for bytes, which it does not keep.
func (vm *VM) Bytes(b []byte) Value { return vm.String(view(b)) }

// Text returns the bytes of a value that is a string, without copying them. They last as
// long as the value: clone what must last longer.
func (vm *VM) Text(v Value) string { return vm.text(vm.must(v, tagString)) }

// ToNumber returns a number, or what a string spells.
func (vm *VM) ToNumber(v Value) (float64, bool) {
	if v.IsString() {
		vm.fuel -= int64(len(vm.Text(v)) / 4)
		return syntax.ParseNumber(vm.Text(v))
	}
	return v.Float(), v.IsNumber()
}

// AppendText appends a string or a number. It says whether the value is one.
func (vm *VM) AppendText(dst []byte, v Value) ([]byte, bool) {
	switch {
	case v.IsString():
		vm.CheckSize(len(dst) + len(vm.Text(v)))
		return append(dst, vm.Text(v)...), true
	case v.IsNumber():
		return AppendNumber(dst, v.Float()), true
	}
	return dst, false
}

// CheckSize raises an error if a string of this size would not fit in the heap.
func (vm *VM) CheckSize(bytes int) {
	if bytes > vm.config.MaxHeap {
		vm.outOfMemory()
	}
}

func (vm *VM) bucket(hash uint32) *ref {
	return vm.link(vm.strings + ref(hash&(vm.stringBuckets-1))*4)
}

func (vm *VM) rehashStrings(buckets uint32) {
	fresh := vm.alloc(ref(buckets) * 4)
	clear(vm.refs(fresh, buckets))
	old := vm.refs(vm.strings, vm.stringBuckets)
	vm.strings = fresh
	vm.stringBuckets = buckets
	for _, r := range old {
		for r != 0 {
			s := vm.str(r)
			next := s.next
			s.next = *vm.bucket(s.hash)
			*vm.bucket(s.hash) = r
			r = next
		}
	}
}

func (vm *VM) sweepStrings() {
	for i := range vm.stringBuckets {
		for link := vm.bucket(i); *link != 0; {
			if vm.used.has(*link) {
				link = &vm.str(*link).next
			} else {
				*link = vm.str(*link).next
				vm.stringCount--
			}
		}
	}
}
