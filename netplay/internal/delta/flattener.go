package delta

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
)

// Flattener is a value with no fixed layout, which is sent as a list of parts.
type Flattener interface {
	AppendParts(dst []Part) []Part
	SetParts(parts []Part)
}

// Part is one piece of a [Flattener].
type Part struct {
	Kind   uint8      `json:"k,omitzero"`
	Number float64    `json:"n,omitzero"`
	Text   string     `json:"t,omitzero"`
	Entity ecs.Entity `json:"e,omitzero"`
}

// flattenerField is a field that is a [Flattener], or a pointer to one.
type flattenerField struct {
	typ   *schema.Type
	parts []Part // scratch
}

func isFlattener(t *schema.Type) bool {
	want := reflect.TypeFor[Flattener]()
	return t.Kind == schema.Pointer && t.Go.Implements(want) || reflect.PointerTo(t.Go).Implements(want)
}

// pointer returns the pointer that has the methods, for the field at p.
func (f *flattenerField) pointer(p unsafe.Pointer) reflect.Value {
	field := reflect.NewAt(f.typ.Go, p)
	if f.typ.Kind == schema.Pointer {
		return field.Elem()
	}
	return field
}

// flatten returns the address of the parts of the field at p. A nil pointer has none.
func (f *flattenerField) flatten(p unsafe.Pointer, refs Mapper) unsafe.Pointer {
	f.parts = f.parts[:0]
	if v := f.pointer(p); !v.IsNil() {
		f.parts = v.Interface().(Flattener).AppendParts(f.parts)
		if refs != nil {
			// With other entities the parts may have another order, so they go through a copy.
			for i := range f.parts {
				f.parts[i].Entity = refs.of(f.parts[i].Entity)
			}
			mapped := reflect.New(v.Type().Elem()).Interface().(Flattener)
			mapped.SetParts(f.parts)
			f.parts = mapped.AppendParts(f.parts[:0])
		}
	}
	return unsafe.Pointer(&f.parts)
}

// rebuild fills the field at p from the parts.
func (f *flattenerField) rebuild(p unsafe.Pointer) {
	v := f.pointer(p)
	if len(f.parts) == 0 && v.CanSet() {
		v.SetZero()
		return
	}
	if v.IsNil() {
		v.Set(reflect.New(f.typ.Elem.Go))
	}
	v.Interface().(Flattener).SetParts(f.parts)
}
