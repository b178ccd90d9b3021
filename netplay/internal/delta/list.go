package delta

import (
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
)

// list is how a slice is sent. Its cell holds each element in turn, as a delta from zero.
type list struct {
	typ    *schema.Type // of the slice
	elem   *Layout
	source *flattenerField // nil, unless the slice is the parts of one

	zero, cells []Cell // of one element
	bytes       wire.Writer
}

// load returns the bytes of the field at p: old itself, if they are the same.
func (s *list) load(p unsafe.Pointer, old string, refs Mapper) string {
	if s.source != nil {
		p = s.source.flatten(p, refs)
		refs = nil
	}
	slice := (*schema.SliceHeader)(p)
	s.bytes = s.bytes[:0]
	for i := range slice.Len {
		s.elem.Load(s.cells, Value{s.typ.Elem.At(slice.Data, i)}, refs)
		s.elem.WriteDelta(&s.bytes, s.zero, s.cells)
	}
	if string(s.bytes) == old {
		return old
	}
	return string(s.bytes)
}

// store gives the field at p a slice with new memory, since the game may have kept the old.
func (s *list) store(p unsafe.Pointer, data string, refs Mapper) error {
	if s.source != nil {
		defer s.source.rebuild(p)
		p = unsafe.Pointer(&s.source.parts)
	}
	slice := s.typ.Value(p)
	slice.SetZero()
	s.bytes = append(s.bytes[:0], data...)
	r := wire.Reader{Data: s.bytes}
	for i := 0; len(r.Data) > 0; i++ {
		clear(s.cells)
		s.elem.ReadDelta(&r, s.cells)
		slice.Grow(1)
		slice.SetLen(i + 1)
		if err := s.elem.Store(ValueOf(slice.Index(i)), s.cells, 0, refs); err != nil {
			return err
		}
	}
	return r.Err
}
