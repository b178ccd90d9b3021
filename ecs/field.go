package ecs

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/suggest"
)

// Field reads and writes one field of a component, found once by its name.
type Field struct {
	c      *component
	world  *World
	path   string
	typ    reflect.Type
	offset uintptr
}

// FieldNames returns the names of the component's exported fields, in order.
func (d *Dynamic) FieldNames() []string { return fieldNames(d.c.Go) }

func fieldNames(typ reflect.Type) (names []string) {
	if typ.Kind() == reflect.Struct {
		for f := range typ.Fields() {
			if f.IsExported() {
				names = append(names, cmp.Or(f.Tag.Get("name"), f.Name))
			}
		}
	}
	return names
}

// Field finds an exported field. Dots lead into structs and arrays, as in
// "Box.Min.X" or "Slots.2", and the empty path is the whole component.
func (d *Dynamic) Field(path string) (*Field, error) {
	f := &Field{c: d.c, world: d.scope.world, path: d.c.name, typ: d.c.Go}
	if path == "" {
		return f, nil
	}
	for name := range strings.SplitSeq(path, ".") {
		if !f.descend(name) {
			return nil, fmt.Errorf("%s has no field %q%s", f.path, name, suggest.Hint(name, fieldNames(f.typ)))
		}
		f.path += "." + name
	}
	return f, nil
}

func (f *Field) descend(name string) bool {
	switch f.typ.Kind() {
	case reflect.Array:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < f.typ.Len() {
			f.typ = f.typ.Elem()
			f.offset += uintptr(i) * f.typ.Size()
			return true
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(f.typ) {
			if field.IsExported() && (field.Name == name || name != "" && field.Tag.Get("name") == name) {
				return f.follow(field.Index)
			}
		}
	}
	return false
}

// follow goes through embedded structs, but not through a pointer to one.
func (f *Field) follow(index []int) bool {
	typ, offset := f.typ, f.offset
	for _, i := range index {
		if typ.Kind() != reflect.Struct {
			return false
		}
		typ, offset = typ.Field(i).Type, offset+typ.Field(i).Offset
	}
	f.typ, f.offset = typ, offset
	return true
}

// Type returns the Go type of the field.
func (f *Field) Type() reflect.Type { return f.typ }

// Get returns the field of e, which is good until the next structural change, or
// the zero Value if e lacks the component. A field that refers to a dead entity
// reads as the zero Entity. To change a field, use Set.
func (f *Field) Get(e Entity) reflect.Value {
	v := f.value(e, false)
	if v.IsValid() && f.typ == reflect.TypeFor[Entity]() && !f.world.Alive(*(*Entity)(v.Addr().UnsafePointer())) {
		return reflect.Zero(f.typ)
	}
	return v
}

// Set changes the field of e at once. A number of any type is converted, if it
// fits. It fails if the value does not suit the field, or e lacks the component.
func (f *Field) Set(e Entity, value reflect.Value) error {
	dst := f.value(e, true)
	switch {
	case !dst.IsValid():
		return fmt.Errorf("entity %v has no %s", e, f.c.name)
	case !value.IsValid():
		return fmt.Errorf("%s needs a value of type %v", f.path, f.typ)
	case value.Type().AssignableTo(f.typ):
		dst.Set(value)
	case isNumber(dst) && isNumber(value):
		if !fits(dst, value) {
			return fmt.Errorf("%s is of type %v, which cannot hold %v", f.path, f.typ, value)
		}
		dst.Set(value.Convert(f.typ))
	case value.Kind() == dst.Kind() && value.CanConvert(f.typ):
		dst.Set(value.Convert(f.typ))
	default:
		return fmt.Errorf("%s is of type %v, not %v", f.path, f.typ, value.Type())
	}
	return nil
}

func (f *Field) value(e Entity, write bool) reflect.Value {
	if p := f.c.find(e, write); p != nil {
		return reflect.NewAt(f.typ, unsafe.Add(p, f.offset)).Elem()
	}
	return reflect.Value{}
}

func isNumber(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }

// fits reports whether the type of dst can hold a number, rounding apart if it is
// a float.
func fits(dst, v reflect.Value) bool {
	switch {
	case dst.CanFloat():
		return !v.CanFloat() || !dst.OverflowFloat(v.Float())
	case v.CanFloat():
		least, beyond := 0.0, math.Ldexp(1, dst.Type().Bits())
		if dst.CanInt() {
			least, beyond = -beyond/2, beyond/2
		}
		x := v.Float()
		return x == math.Trunc(x) && x >= least && x < beyond
	case v.CanInt() && dst.CanInt():
		return !dst.OverflowInt(v.Int())
	case v.CanInt():
		return v.Int() >= 0 && !dst.OverflowUint(uint64(v.Int()))
	case dst.CanUint():
		return !dst.OverflowUint(v.Uint())
	}
	return v.Uint() <= math.MaxInt64 && !dst.OverflowInt(int64(v.Uint()))
}
