package ecs

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
)

// Field reads and writes one field of a component, found once by its name.
type Field struct {
	c      *component
	world  *World
	path   string
	typ    *schema.Type
	offset uintptr
}

// FieldNames returns the names of the component's exported fields, in order.
func (d *Dynamic) FieldNames() []string { return d.c.MemberNames() }

// Field finds an exported field. Dots lead into structs and arrays, as in
// "Box.Min.X" or "Slots.2", and the empty path is the whole component.
func (d *Dynamic) Field(path string) (*Field, error) {
	f := &Field{c: d.c, world: d.scope.world, path: d.c.name, typ: d.c.Type}
	if path == "" {
		return f, nil
	}
	for name := range strings.SplitSeq(path, ".") {
		member, ok := f.typ.Member(name)
		if !ok {
			return nil, fmt.Errorf("%s has no field %q%s", f.path, name, suggest.Hint(name, f.typ.MemberNames()))
		}
		f.path += "." + name
		f.typ = member.Type
		f.offset += member.Offset
	}
	return f, nil
}

// Type returns the Go type of the field.
func (f *Field) Type() reflect.Type { return f.typ.Go }

// Get returns the field of e, which is good until the next structural change, or
// the zero Value if e lacks the component. A field that refers to a dead entity
// reads as the zero Entity. To change a field, use Set.
func (f *Field) Get(e Entity) reflect.Value {
	v := f.value(e, false)
	if v.IsValid() && f.typ.Kind == schema.Entity && !f.world.Alive(*(*Entity)(v.Addr().UnsafePointer())) {
		return reflect.Zero(f.typ.Go)
	}
	return v
}

// Set changes the field of e at once. A number of any type is converted, if it
// fits. It fails if the value does not suit the field, or e lacks the component.
func (f *Field) Set(e Entity, value reflect.Value) error {
	dst := f.value(e, true)
	typ := f.typ.Go
	switch {
	case !dst.IsValid():
		return fmt.Errorf("entity %v has no %s", e, f.c.name)
	case !value.IsValid():
		return fmt.Errorf("%s needs a value of type %v", f.path, typ)
	case value.Type().AssignableTo(typ):
		dst.Set(value)
	case f.typ.Kind.IsNumber() && schema.Of(value.Type()).Kind.IsNumber():
		if !schema.ConvertNumber(dst, value) {
			return fmt.Errorf("%s is of type %v, which cannot hold %v", f.path, typ, value)
		}
	case value.Kind() == dst.Kind() && value.CanConvert(typ):
		dst.Set(value.Convert(typ))
	default:
		return fmt.Errorf("%s is of type %v, not %v", f.path, typ, value.Type())
	}
	return nil
}

func (f *Field) value(e Entity, write bool) reflect.Value {
	if p := f.c.find(e, write); p != nil {
		return f.typ.Value(unsafe.Add(p, f.offset))
	}
	return reflect.Value{}
}
