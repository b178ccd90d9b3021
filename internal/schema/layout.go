package schema

import (
	"sync/atomic"
	"unsafe"
)

const word = unsafe.Sizeof(uintptr(0))

// layout is a type flattened into offsets, so that copying and hashing a column never
// descend into its structs and arrays.
type layout struct {
	pointers []bool // for each word, whether it is a pointer; nil if none is
	data     []span // the bytes that count towards a hash
	floats   []span // each float32 and float64 among them
	refs     []ref  // the state that the value leads to

	pattern atomic.Pointer[pattern] // made for the first hash
}

type span struct{ offset, size uintptr }

// ref is a string, slice, pointer, map, interface, func or channel within a value.
type ref struct {
	offset uintptr
	*Type
}

// HasPointers reports whether copies of the type need the collector's barriers.
func (t *Type) HasPointers() bool { return t.pointers != nil }

// IsFlat reports whether all of the type's state lies in its own bytes.
func (t *Type) IsFlat() bool { return len(t.refs) == 0 }

// flatten adds the part that lies at offset to the layout of t. Of a part that is not
// state only the pointers are noted, for the collector's sake.
func (t *Type) flatten(part *Type, offset uintptr, state bool) {
	switch part.Kind {
	case Struct:
		for _, f := range part.Fields {
			t.flatten(f.Type, offset+f.Offset, state && !f.Transient)
		}
	case Array:
		for i := range uintptr(part.Len) {
			t.flatten(part.Elem, offset+i*part.Elem.Size, state)
		}
	case String, Slice, Pointer, Map, Interface, Opaque:
		if t.pointers == nil {
			t.pointers = make([]bool, t.Size/word)
		}
		t.pointers[offset/word] = true
		if part.Kind == Interface {
			t.pointers[offset/word+1] = true
		}
		if state {
			t.refs = append(t.refs, ref{offset, part})
		}
	default:
		if state {
			t.addData(part.Kind, span{offset, part.Size})
		}
	}
}

// addData adds a number to the hashed bytes, and joins it to the span before if they touch.
func (t *Type) addData(kind Kind, s span) {
	if kind.IsFloat() {
		t.floats = append(t.floats, s)
	}
	last := len(t.data) - 1
	if last >= 0 && t.data[last].offset+t.data[last].size == s.offset {
		t.data[last].size += s.size
	} else {
		t.data = append(t.data, s)
	}
}
