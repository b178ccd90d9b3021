// Package layout copies and hashes values whose type is known only at run time.
//
// A [Type] is a Go type flattened, once, into offsets: which bytes hold data,
// which are floats, and which words the collector must know of. Every function
// that takes a pointer needs it to address that many values of that Type, in
// memory that the collector sees as that type: from [Type.Alloc] or from Go.
package layout

import (
	"reflect"
	"unsafe"
)

const word = unsafe.Sizeof(uintptr(0))

// Type describes the memory of one Go type.
type Type struct {
	Go   reflect.Type
	Size uintptr

	pointers []bool    // for each word, whether it is a pointer; nil if none is
	data     []span    // bytes that count towards a hash
	floats   []span    // each float32 and float64 among them
	refs     []ref     // what the value leads to
	pattern  *pattern  // made on first hash
	registry *Registry // finds the types of what refs lead to
}

type span struct{ offset, size uintptr }

// ref is a string, slice, pointer, map, interface, func or channel.
type ref struct {
	offset uintptr
	typ    reflect.Type
}

// Registry holds the Types made so far. The zero value is ready. Neither it nor
// the hashing and cloning of its Types is safe for use by several goroutines.
type Registry struct{ types map[reflect.Type]*Type }

// Of returns the layout of a Go type.
func (r *Registry) Of(typ reflect.Type) *Type {
	if t := r.types[typ]; t != nil {
		return t
	}
	if r.types == nil {
		r.types = map[reflect.Type]*Type{}
	}
	t := &Type{Go: typ, Size: typ.Size(), registry: r}
	t.flatten(typ, 0, true)
	r.types[typ] = t
	return t
}

// HasPointers reports whether copies of the type need the collector's barriers.
func (t *Type) HasPointers() bool { return t.pointers != nil }

// flatten records the value of type typ at offset. What is not state, a field
// that is blank or tagged `ecs:"-"`, is only ever copied shallowly.
func (t *Type) flatten(typ reflect.Type, offset uintptr, state bool) {
	switch kind := typ.Kind(); kind {
	case reflect.Struct:
		for f := range typ.Fields() {
			t.flatten(f.Type, offset+f.Offset, state && f.Name != "_" && f.Tag.Get("ecs") != "-")
		}
	case reflect.Array:
		for i := range uintptr(typ.Len()) {
			t.flatten(typ.Elem(), offset+i*typ.Elem().Size(), state)
		}
	case reflect.String, reflect.Slice, reflect.Pointer, reflect.Map, reflect.Interface,
		reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if t.pointers == nil {
			t.pointers = make([]bool, t.Size/word)
		}
		t.pointers[offset/word] = true
		if kind == reflect.Interface {
			t.pointers[offset/word+1] = true
		}
		if state {
			t.refs = append(t.refs, ref{offset, typ})
		}
	default:
		if state {
			t.addScalar(kind, span{offset, typ.Size()})
		}
	}
}

func (t *Type) addScalar(kind reflect.Kind, s span) {
	switch half := s.size / 2; kind {
	case reflect.Float32, reflect.Float64:
		t.floats = append(t.floats, s)
	case reflect.Complex64, reflect.Complex128:
		t.floats = append(t.floats, span{s.offset, half}, span{s.offset + half, half})
	}
	if n := len(t.data) - 1; n >= 0 && t.data[n].offset+t.data[n].size == s.offset {
		t.data[n].size += s.size
	} else {
		t.data = append(t.data, s)
	}
}
