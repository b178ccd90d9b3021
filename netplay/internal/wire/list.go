package wire

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/netbind"
)

// list is how a slice is sent: each element in turn, as a delta from zero.
type list struct {
	typ        reflect.Type
	elem       *Layout
	zero, cell []Cell
	bytes      []byte
	tree       *tree // if the slice is the parts of one
}

// load returns the bytes of a slice: old itself, if they are the same.
func (s *list) load(p unsafe.Pointer, old string, refs Mapper) string {
	if s.tree != nil {
		p, refs = s.tree.flatten(p, refs), nil
	}
	slice := reflect.NewAt(s.typ, p).Elem()
	s.bytes = s.bytes[:0]
	for i := range slice.Len() {
		s.elem.Load(s.cell, ValueOf(slice.Index(i)), refs)
		s.bytes = s.elem.AppendDelta(s.bytes, s.zero, s.cell)
	}
	if string(s.bytes) == old {
		return old
	}
	return string(s.bytes)
}

// store gives the slice new memory, since the game may have kept the old.
func (s *list) store(p unsafe.Pointer, data string, refs Mapper) error {
	if s.tree != nil {
		defer s.tree.rebuild(p)
		p = unsafe.Pointer(&s.tree.parts)
	}
	slice := reflect.NewAt(s.typ, p).Elem()
	slice.SetZero()
	s.bytes = append(s.bytes[:0], data...)
	r := Reader{Data: s.bytes}
	for i := 0; len(r.Data) > 0; i++ {
		clear(s.cell)
		s.elem.ReadDelta(&r, s.cell)
		slice.Grow(1)
		slice.SetLen(i + 1)
		if err := s.elem.Store(ValueOf(slice.Index(i)), s.cell, 0, refs); err != nil {
			return err
		}
	}
	return r.Err
}

// tree is a field that is a [netbind.Tree], or a pointer to one.
type tree struct {
	typ   reflect.Type
	parts []netbind.Part
}

func isTree(typ reflect.Type) bool {
	want := reflect.TypeFor[netbind.Tree]()
	return typ.Kind() == reflect.Pointer && typ.Implements(want) || reflect.PointerTo(typ).Implements(want)
}

// at returns the pointer to the tree in a field.
func (t *tree) at(p unsafe.Pointer) reflect.Value {
	field := reflect.NewAt(t.typ, p)
	if t.typ.Kind() == reflect.Pointer {
		return field.Elem()
	}
	return field
}

// flatten returns the address of the field's parts, of which nil has none.
func (t *tree) flatten(p unsafe.Pointer, refs Mapper) unsafe.Pointer {
	t.parts = t.parts[:0]
	if v := t.at(p); !v.IsNil() {
		t.parts = v.Interface().(netbind.Tree).AppendParts(t.parts)
		if refs != nil { // a tree with other entities may have another order
			for i := range t.parts {
				t.parts[i].Entity = refs.of(t.parts[i].Entity)
			}
			mapped := reflect.New(v.Type().Elem()).Interface().(netbind.Tree)
			mapped.SetParts(t.parts)
			t.parts = mapped.AppendParts(t.parts[:0])
		}
	}
	return unsafe.Pointer(&t.parts)
}

// rebuild fills the field from the parts.
func (t *tree) rebuild(p unsafe.Pointer) {
	v := t.at(p)
	if len(t.parts) == 0 && v.CanSet() {
		v.SetZero()
		return
	} else if v.IsNil() {
		v.Set(reflect.New(t.typ.Elem()))
	}
	v.Interface().(netbind.Tree).SetParts(t.parts)
}
