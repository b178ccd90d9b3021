package delta

// This file, list.go and flattener.go read and write values in place. It is safe because
// a Value is only made from a pointer to the layout's own type, each leaf's offset and
// type come from that type's schema, and memory that holds pointers is written as the
// string or slice that it is.

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
)

// Value is the address of a value of a layout's type, or of none.
type Value struct{ p unsafe.Pointer }

// At returns the Value that p, which may be nil, points to.
func At[T any](p *T) Value { return Value{unsafe.Pointer(p)} }

// ValueOf is [At] for a value that can be addressed, or the zero [reflect.Value].
func ValueOf(v reflect.Value) Value {
	if !v.IsValid() {
		return Value{}
	}
	return Value{unsafe.Pointer(v.UnsafeAddr())}
}

// Exists reports whether there is a value.
func (v Value) Exists() bool { return v.p != nil }

// Mapper gives the entity of the other world for one of this. Nil changes nothing.
type Mapper func(ecs.Entity) ecs.Entity

func (m Mapper) of(e ecs.Entity) ecs.Entity {
	if m == nil || e == (ecs.Entity{}) {
		return e
	}
	return m(e)
}

// Load fills cells from a value, and reports whether any of them changed.
func (l *Layout) Load(cells []Cell, v Value, refs Mapper) (changed bool) {
	for i := range l.leaves {
		f := &l.leaves[i]
		p := unsafe.Add(v.p, f.offset)
		var c Cell
		switch f.kind {
		case schema.String:
			c.S = *(*string)(p)
		case schema.Slice:
			c.S = f.list.load(p, cells[i].S, refs)
		case schema.Entity:
			c.N = refs.of(*(*ecs.Entity)(p)).Bits()
		default:
			c.N = f.typ.LoadBits(p)
		}
		if cells[i] != c {
			cells[i] = c
			changed = true
		}
	}
	return changed
}

// Store writes cells that were quantized by step into a value. It fails if the
// bytes of a slice are malformed.
func (l *Layout) Store(v Value, cells []Cell, step float64, refs Mapper) error {
	for i := range l.leaves {
		f := &l.leaves[i]
		p := unsafe.Add(v.p, f.offset)
		switch c := cells[i]; {
		case f.kind == schema.String:
			*(*string)(p) = c.S
		case f.kind == schema.Slice:
			if err := f.list.store(p, c.S, refs); err != nil {
				return err
			}
		case f.kind == schema.Entity:
			*(*ecs.Entity)(p) = refs.of(ecs.EntityFromBits(c.N))
		case f.kind == schema.Bool:
			*(*bool)(p) = c.N != 0
		case f.kind.IsFloat() && step != 0:
			f.setFloat(p, f.float(c.N, step))
		default:
			f.typ.StoreBits(p, c.N)
		}
	}
	return nil
}

func (f *leaf) setFloat(p unsafe.Pointer, x float64) {
	if f.kind == schema.Float32 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

// HasFloats reports whether a value holds these floats, in the order of [Layout.AppendFloats].
func (l *Layout) HasFloats(v Value, floats []float64) bool {
	for i := range l.leaves {
		if f := &l.leaves[i]; f.kind.IsFloat() {
			if f.float(f.typ.LoadBits(unsafe.Add(v.p, f.offset)), 0) != floats[0] {
				return false
			}
			floats = floats[1:]
		}
	}
	return true
}

// StoreFloats writes only the floats of a value.
func (l *Layout) StoreFloats(v Value, floats []float64) {
	for i := range l.leaves {
		if f := &l.leaves[i]; f.kind.IsFloat() {
			f.setFloat(unsafe.Add(v.p, f.offset), floats[0])
			floats = floats[1:]
		}
	}
}

// Rewrite maps the entities of a value of any type, and passes its strings through a
// function, also behind pointers and in maps.
func Rewrite[T any](value *T, refs Mapper, text func(string) string) {
	visitor := schema.Visitor{Roles: schema.Entities | schema.Strings, Visit: func(role schema.Role, p unsafe.Pointer) {
		if role == schema.Entities {
			e := (*ecs.Entity)(p)
			*e = refs.of(*e)
			return
		}
		// A decoder may have led to memory that goroutines share, such as a time's zone.
		// So a string is written only if it changes.
		s := (*string)(p)
		if rewritten := text(*s); rewritten != *s {
			*s = rewritten
		}
	}}
	visitor.Walk(schema.For[T](), unsafe.Pointer(value), 1)
}
