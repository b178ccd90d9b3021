package schema

import (
	"reflect"
	"unsafe"
)

// SliceHeader has the memory of any Go slice.
type SliceHeader struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// identity tells apart the things that references lead to: len values of a type at an
// address, or with a len of -1 a map.
type identity struct {
	at  unsafe.Pointer
	len int
	typ *Type
}

// target returns what the pointer, slice or map at p leads to.
func (t *Type) target(p unsafe.Pointer) identity {
	at := *(*unsafe.Pointer)(p) // the first word of all three
	switch t.Kind {
	case Slice:
		return identity{at, (*SliceHeader)(p).Len, t.Elem}
	case Map:
		return identity{at, -1, t}
	}
	return identity{at, 1, t.Elem}
}

// unbox returns the type and a shallow copy of what the interface at p holds, or two nils.
func (t *Type) unbox(p unsafe.Pointer) (*Type, unsafe.Pointer) {
	held := t.Value(p).Elem()
	if !held.IsValid() {
		return nil, nil
	}
	return Of(held.Type()), AddressOfCopy(held)
}

// AddressOfCopy returns the address of a shallow copy of v, for a value that has none of
// its own: one in a map or an interface.
func AddressOfCopy(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
