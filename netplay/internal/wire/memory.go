package wire

// This file and list.go read and write values in place. It is safe because a Value
// is only made from a pointer to the layout's own type, each leaf's offset and size come
// from that type by reflection, and memory that holds pointers is written as the
// string or slice that it is.

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/ecs"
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
		p, c := unsafe.Add(v.p, f.offset), Cell{}
		switch f.kind {
		case reflect.String:
			c.S = *(*string)(p)
		case reflect.Slice:
			c.S = f.list.load(p, cells[i].S, refs)
		case reflect.Struct:
			c.N = refs.of(*(*ecs.Entity)(p)).Bits()
		default:
			c.N = f.number(p)
		}
		if cells[i] != c {
			cells[i], changed = c, true
		}
	}
	return changed
}

func (f *leaf) number(p unsafe.Pointer) (n uint64) {
	switch f.size {
	case 1:
		n = uint64(*(*uint8)(p))
	case 2:
		n = uint64(*(*uint16)(p))
	case 4:
		n = uint64(*(*uint32)(p))
	default:
		n = *(*uint64)(p)
	}
	if spare := 64 - 8*f.size; f.kind >= reflect.Int && f.kind <= reflect.Int64 {
		n = uint64(int64(n<<spare) >> spare)
	}
	return n
}

// Store writes cells that were quantized by step into a value. It fails if the
// bytes of a slice are malformed.
func (l *Layout) Store(v Value, cells []Cell, step float64, refs Mapper) error {
	for i := range l.leaves {
		f := &l.leaves[i]
		switch p, c := unsafe.Add(v.p, f.offset), cells[i]; {
		case f.kind == reflect.String:
			*(*string)(p) = c.S
		case f.kind == reflect.Slice:
			if err := f.list.store(p, c.S, refs); err != nil {
				return err
			}
		case f.kind == reflect.Struct:
			*(*ecs.Entity)(p) = refs.of(ecs.EntityFromBits(c.N))
		case f.kind == reflect.Bool:
			*(*bool)(p) = c.N != 0
		case f.isFloat() && step != 0:
			f.setFloat(p, f.float(c.N, step))
		default:
			f.setNumber(p, c.N)
		}
	}
	return nil
}

func (f *leaf) setNumber(p unsafe.Pointer, n uint64) {
	switch f.size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
}

func (f *leaf) setFloat(p unsafe.Pointer, x float64) {
	if f.kind == reflect.Float32 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

// HasFloats reports whether a value holds these floats, in the order of [Layout.AppendFloats].
func (l *Layout) HasFloats(v Value, floats []float64) bool {
	for i := range l.leaves {
		if f := &l.leaves[i]; f.isFloat() {
			if f.float(f.number(unsafe.Add(v.p, f.offset)), 0) != floats[0] {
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
		if f := &l.leaves[i]; f.isFloat() {
			f.setFloat(unsafe.Add(v.p, f.offset), floats[0])
			floats = floats[1:]
		}
	}
}

// Rewrite maps the entities of a value, and passes its strings through a function.
// It leaves trees as they are.
func (l *Layout) Rewrite(v Value, refs Mapper, text func(string) string) {
	for i := range l.leaves {
		f := &l.leaves[i]
		switch p := unsafe.Add(v.p, f.offset); {
		case f.kind == reflect.String:
			*(*string)(p) = text(*(*string)(p))
		case f.kind == reflect.Struct:
			*(*ecs.Entity)(p) = refs.of(*(*ecs.Entity)(p))
		case f.kind == reflect.Slice && f.list.tree == nil:
			slice := reflect.NewAt(f.list.typ, p).Elem()
			for j := range slice.Len() {
				f.list.elem.Rewrite(ValueOf(slice.Index(j)), refs, text)
			}
		}
	}
}
