package schema

import (
	"cmp"
	"reflect"
	"strings"
	"sync"
)

// Kind is what a value is, as far as storing it goes. Saves hold these numbers.
type Kind byte

// The kinds.
const (
	Opaque Kind = iota // a func, a channel or an unsafe.Pointer
	Bool
	Byte
	Int
	Uint
	Float32
	Float64
	String
	Entity
	Array // or a complex number, which is an array of two floats
	Struct
	Pointer
	Slice
	Map
	Interface
)

// IsNumber reports whether k is an integer or a float.
func (k Kind) IsNumber() bool { return k >= Byte && k <= Float64 }

// IsFloat reports whether k is [Float32] or [Float64].
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IsScalar reports whether k is a bool, a number or a string.
func (k Kind) IsScalar() bool { return k >= Bool && k <= String }

// Type describes one Go type. It never changes, so any goroutine may use it.
type Type struct {
	Go   reflect.Type
	Kind Kind
	Size uintptr

	Len    int     // of an array
	Key    *Type   // of a map
	Elem   *Type   // of an array, a pointer, a slice or a map
	Fields []Field // of a struct, in the order of [reflect.Type.Field]

	// Role is what a value of the type is to a [Visitor], or zero.
	Role Role
	// Reaches has the roles of the type, and of all the state that it holds or leads to.
	Reaches Role

	layout
	defaults *defaults // nil if it declares none
}

// Field describes one field of a struct.
type Field struct {
	// Name is the stable name: the tag name, or else GoName.
	Name   string
	GoName string
	Type   *Type
	Offset uintptr

	Exported bool
	Embedded bool
	// Named says that the field has the tag name.
	Named bool
	// Transient says that the field is not state: it is blank, or tagged `ecs:"-"`.
	Transient bool
	// Local says that the field is not sent: it is transient, or tagged `net:"-"`.
	Local bool
	// Options are the words of the tag ecs.
	Options []string
	// LuaType is the tag lua.
	LuaType string
	// Default is the tag default.
	Default string
}

// described holds each finished *Type by its reflect.Type. Like reflect's own caches
// it is shared by the process, and holds nothing that one game could tell from another.
var (
	described  sync.Map
	describing sync.Mutex
)

// For returns the description of T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// Of returns the description of a Go type, which is the same pointer each time. It is
// safe for use by several goroutines.
func Of(typ reflect.Type) *Type {
	if t, ok := described.Load(typ); ok {
		return t.(*Type)
	}
	describing.Lock()
	defer describing.Unlock()

	// Types can lead to one another in a cycle, so all the new ones are linked first,
	// then measured, and only then published.
	drafts := draftSet{}
	root := drafts.describe(typ)
	drafts.publish()
	return root
}

// FieldOf names a field of a struct, by its index.
type FieldOf struct {
	Struct reflect.Type
	Index  int
}

// Retype describes structs with some fields taken to be of other types, which must have
// the same size and pointers as those that they replace. Package reflect cannot make a
// type that leads to itself, and this ties the knot. A struct that is described already
// stays as it is.
func Retype(fields map[FieldOf]reflect.Type) {
	describing.Lock()
	defer describing.Unlock()
	drafts := draftSet{}
	for f, typ := range fields {
		if t := drafts.describe(f.Struct); drafts[f.Struct] != nil {
			t.Fields[f.Index].Type = drafts.describe(typ)
		}
	}
	drafts.publish()
}

func (d draftSet) publish() {
	d.spreadRoles()
	for _, t := range d {
		t.flatten(t, 0, true)
	}
	for _, t := range d {
		d.readDefaults(t)
	}
	for typ, t := range d {
		described.Store(typ, t)
	}
}

// draftSet holds the types that one call of [Of] is describing.
type draftSet map[reflect.Type]*Type

func (d draftSet) describe(typ reflect.Type) *Type {
	if t, ok := described.Load(typ); ok {
		return t.(*Type)
	}
	if t := d[typ]; t != nil {
		return t
	}
	t := &Type{Go: typ, Kind: kindOf(typ), Size: typ.Size()}
	t.Role = roleOf(t)
	d[typ] = t
	switch typ.Kind() {
	case reflect.Complex64:
		t.Len = 2
		t.Elem = d.describe(reflect.TypeFor[float32]())
	case reflect.Complex128:
		t.Len = 2
		t.Elem = d.describe(reflect.TypeFor[float64]())
	case reflect.Array:
		t.Len = typ.Len()
		t.Elem = d.describe(typ.Elem())
	case reflect.Pointer, reflect.Slice:
		t.Elem = d.describe(typ.Elem())
	case reflect.Map:
		t.Key = d.describe(typ.Key())
		t.Elem = d.describe(typ.Elem())
	case reflect.Struct:
		for f := range typ.Fields() {
			t.Fields = append(t.Fields, d.field(f))
		}
	}
	return t
}

func (d draftSet) field(f reflect.StructField) Field {
	name, options := f.Tag.Get("name"), f.Tag.Get("ecs")
	transient := f.Name == "_" || options == "-"
	return Field{
		Name:      cmp.Or(name, f.Name),
		GoName:    f.Name,
		Type:      d.describe(f.Type),
		Offset:    f.Offset,
		Exported:  f.IsExported(),
		Embedded:  f.Anonymous,
		Named:     name != "",
		Transient: transient,
		Local:     transient || f.Tag.Get("net") == "-",
		Options:   strings.Fields(strings.ReplaceAll(options, ",", " ")),
		LuaType:   f.Tag.Get("lua"),
		Default:   f.Tag.Get("default"),
	}
}

func kindOf(typ reflect.Type) Kind {
	switch k := typ.Kind(); {
	case k == reflect.Struct && typ.NumField() == 1 && typ.Field(0).Tag.Get("schema") == "entity":
		return Entity
	case k == reflect.Uint8:
		return Byte
	case k >= reflect.Int && k <= reflect.Int64:
		return Int
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return Uint
	}
	return [reflect.UnsafePointer + 1]Kind{
		reflect.Bool:       Bool,
		reflect.Float32:    Float32,
		reflect.Float64:    Float64,
		reflect.String:     String,
		reflect.Array:      Array,
		reflect.Complex64:  Array,
		reflect.Complex128: Array,
		reflect.Struct:     Struct,
		reflect.Pointer:    Pointer,
		reflect.Slice:      Slice,
		reflect.Map:        Map,
		reflect.Interface:  Interface,
	}[typ.Kind()]
}
