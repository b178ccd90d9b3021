package schema

import (
	"reflect"
	"strconv"
	"unsafe"
)

// Member takes one step of a path such as "Slots.2.Count". It finds an array's element
// by its index, or a struct's exported field by its stable name or its Go name. Fields
// of embedded structs count, with their offsets from the start of t.
func (t *Type) Member(name string) (Field, bool) {
	if t.Kind == Array {
		i, err := strconv.Atoi(name)
		element := Field{Name: name, GoName: name, Type: t.Elem, Offset: uintptr(i) * t.Elem.Size, Exported: true}
		return element, err == nil && i >= 0 && i < t.Len
	}
	for _, f := range t.Fields {
		if f.Exported && (f.Name == name || f.GoName == name) {
			return f, true
		}
	}
	for _, outer := range t.Fields {
		if !outer.Embedded || outer.Type.Kind != Struct {
			continue
		}
		if f, ok := outer.Type.Member(name); ok {
			f.Offset += outer.Offset
			f.Transient = f.Transient || outer.Transient
			return f, true
		}
	}
	return Field{}, false
}

// In returns the field of an addressable value of the type that the field came from.
func (f Field) In(v reflect.Value) reflect.Value {
	return f.Type.Value(unsafe.Add(v.Addr().UnsafePointer(), f.Offset))
}

// MemberNames returns the stable names of a struct's exported fields, in order.
func (t *Type) MemberNames() (names []string) {
	for _, f := range t.Fields {
		if f.Exported {
			names = append(names, f.Name)
		}
	}
	return names
}

// Inspect calls visit for t and for every part of it, with dotted paths that begin with
// path. It does not go into a part for which visit returns false, nor into one type twice.
// What is not a struct's field, such as a slice's element, is given as an exported one.
func (t *Type) Inspect(path string, visit func(path string, part Field) bool) {
	entered := map[*Type]bool{}
	var inspect func(path string, part Field)
	inspect = func(path string, part Field) {
		t := part.Type
		if t == nil || !visit(path, part) || entered[t] || t.Kind == Entity {
			return
		}
		entered[t] = true
		for _, f := range t.Fields {
			inspect(path+"."+f.Name, f)
		}
		inspect(path, Field{Type: t.Key, Exported: true})
		inspect(path, Field{Type: t.Elem, Exported: true})
	}
	inspect(path, Field{Type: t, Exported: true})
}
