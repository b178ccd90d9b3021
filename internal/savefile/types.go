package savefile

import (
	"cmp"
	"fmt"
	"math"
	"reflect"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/wire"
)

// kind is how a value is stored. The numbers are the format's.
type kind byte

const (
	boolKind kind = iota + 1
	byteKind
	intKind
	uintKind
	float32Kind
	float64Kind
	stringKind
	entityKind
	arrayKind
	structKind
	pointerKind
	sliceKind
	mapKind
	anyKind
)

func (k kind) isNumber() bool { return k >= byteKind && k <= float64Kind }

func (k kind) String() string {
	if k.isNumber() {
		return "a number"
	}
	return [...]string{
		0: "something that cannot be saved", boolKind: "a bool", stringKind: "a string", entityKind: "an entity", arrayKind: "an array",
		structKind: "a struct", pointerKind: "a pointer", sliceKind: "a slice", mapKind: "a map", anyKind: "an interface",
	}[k]
}

// mostDepth bounds how deeply values lie inside one another, apart from those
// that a pointer, slice or map leads to.
const mostDepth = 100

// shape is a type as a file describes it.
type shape struct {
	kind      kind
	name      string // of a struct
	length    int    // of an array
	key, elem *shape
	fields    []field
	index     int // in the file's table
	least     int // the fewest bytes that a value takes
	depth     int // 0 until measured
	// renames are those made since the shape joined its body, each from and to.
	renames [][2]string

	// These are set if it was made from a Go type.
	typ  reflect.Type
	size uintptr
	flat bool // it holds no string, pointer, slice, map or interface
}

type field struct {
	name   string
	shape  *shape
	offset uintptr
}

// catalog holds the shapes of Go types. A type that cannot be saved has kind 0.
type catalog struct {
	byType map[reflect.Type]*shape
	table  *[]*shape // which each new shape joins
}

func newCatalog(table *[]*shape) catalog { return catalog{map[reflect.Type]*shape{}, table} }

func (c catalog) of(typ reflect.Type) *shape {
	if s := c.byType[typ]; s != nil {
		return s
	}
	s := &shape{kind: kindOf(typ), typ: typ, size: typ.Size(), index: len(*c.table)}
	s.flat = s.kind != stringKind && s.kind < pointerKind
	c.byType[typ], *c.table = s, append(*c.table, s)
	switch typ.Kind() {
	case reflect.Complex64:
		s.length, s.elem = 2, c.of(reflect.TypeFor[float32]())
	case reflect.Complex128:
		s.length, s.elem = 2, c.of(reflect.TypeFor[float64]())
	case reflect.Array:
		s.length, s.elem = typ.Len(), c.of(typ.Elem())
		s.flat = s.elem.flat
	case reflect.Pointer, reflect.Slice:
		s.elem = c.of(typ.Elem())
	case reflect.Map:
		s.key, s.elem = c.of(typ.Key()), c.of(typ.Elem())
	}
	if s.kind == structKind {
		c.addFields(s)
	}
	return s
}

func (c catalog) addFields(s *shape) {
	if s.typ.Name() != "" {
		s.name = layout.Name(s.typ)
	}
	for f := range s.typ.Fields() {
		if name := FieldName(f); name != "" {
			inner := c.of(f.Type)
			s.fields, s.flat = append(s.fields, field{name, inner, f.Offset}), s.flat && inner.flat
		}
	}
}

// FieldName returns the name by which a field is saved, or "" if it is not.
func FieldName(f reflect.StructField) string {
	if f.Name == "_" || f.Tag.Get("ecs") == "-" {
		return ""
	}
	return cmp.Or(f.Tag.Get("name"), f.Name)
}

func kindOf(typ reflect.Type) kind {
	if typ == reflect.TypeFor[ecs.Entity]() {
		return entityKind
	}
	switch k := typ.Kind(); {
	case k == reflect.Uint8:
		return byteKind
	case k >= reflect.Int && k <= reflect.Int64:
		return intKind
	case k >= reflect.Uint && k <= reflect.Uintptr:
		return uintKind
	}
	return [reflect.UnsafePointer + 1]kind{
		reflect.Bool: boolKind, reflect.Float32: float32Kind, reflect.Float64: float64Kind, reflect.String: stringKind,
		reflect.Array: arrayKind, reflect.Complex64: arrayKind, reflect.Complex128: arrayKind, reflect.Struct: structKind,
		reflect.Pointer: pointerKind, reflect.Slice: sliceKind, reflect.Map: mapKind, reflect.Interface: anyKind,
	}[typ.Kind()]
}

// unsavable names a part of s that cannot be saved, if there is one.
func (s *shape) unsavable(path string, seen map[*shape]bool) error {
	if s == nil || seen[s] {
		return nil
	}
	if seen[s] = true; s.kind == 0 {
		return fmt.Errorf(`%s is a %v, which cannot be saved: tag the field ecs:"-", or name the whole type in Saves.Transient`, path, s.typ.Kind())
	}
	for _, f := range s.fields {
		if err := f.shape.unsavable(path+"."+f.name, seen); err != nil {
			return err
		}
	}
	return cmp.Or(s.key.unsavable(path, seen), s.elem.unsavable(path, seen))
}

// measure sets least and depth, and drops the fields that take no bytes, so that
// reading is never work for nothing. It reports whether s is of a sane size.
func (s *shape) measure(above int) bool {
	if s.depth > 0 || above > mostDepth { // as it is for a struct inside itself
		return above+s.depth <= mostDepth
	}
	least, depth := 1, 0
	switch s.kind {
	case float32Kind:
		least = 4
	case float64Kind:
		least = 8
	case arrayKind:
		if !s.elem.measure(above + 1) {
			return false
		}
		least, depth = s.length*s.elem.least, s.elem.depth
	case structKind:
		var kept []field
		least = 0
		for _, f := range s.fields {
			if !f.shape.measure(above + 1) {
				return false
			}
			if least, depth = least+f.shape.least, max(depth, f.shape.depth); f.shape.least > 0 {
				kept = append(kept, f)
			}
		}
		s.fields = kept
	}
	s.least, s.depth = least, depth+1
	return least < math.MaxInt32 && above+s.depth <= mostDepth
}

func writeShapes(w *wire.Writer, table []*shape) {
	w.Len(len(table))
	for _, s := range table {
		switch w.Byte(byte(s.kind)); s.kind {
		case arrayKind:
			w.Len(s.length)
		case mapKind:
			w.Len(s.key.index)
		case structKind:
			w.Text(s.name)
			w.Len(len(s.fields))
			for _, f := range s.fields {
				w.Text(f.name)
				w.Len(f.shape.index)
			}
		}
		if s.elem != nil {
			w.Len(s.elem.index)
		}
	}
}

func readShapes(r *reader) []*shape {
	table := make([]*shape, r.count(1, 192))
	for i := range table {
		table[i] = &shape{index: i}
	}
	for _, s := range table {
		switch s.kind = kind(r.Byte()); s.kind {
		case arrayKind:
			s.length = r.Below(math.MaxInt32)
			s.elem = table[r.Below(len(table))]
		case pointerKind, sliceKind:
			s.elem = table[r.Below(len(table))]
		case mapKind:
			s.key = table[r.Below(len(table))]
			s.elem = table[r.Below(len(table))]
		case structKind:
			s.name = r.Text()
			for range r.count(2, 96) {
				s.fields = append(s.fields, field{name: r.Text(), shape: table[r.Below(len(table))]})
			}
		}
		if !r.Check(s.kind >= boolKind && s.kind <= anyKind) {
			return nil
		}
	}
	for _, s := range table {
		if !r.Check(s.measure(0)) {
			return nil
		}
	}
	return table
}
