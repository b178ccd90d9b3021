package schema

import (
	"reflect"
	"unsafe"
)

// Cloner makes deep copies. Between calls of Reset, a thing that two pointers or
// maps share is copied once, and cycles are kept. Strings, funcs and channels
// are not copied. The zero value is ready.
type Cloner struct {
	originals identities
	copies    []unsafe.Pointer // by the numbers of the originals
	bytes     uintptr
}

// Reset forgets what has been copied.
func (c *Cloner) Reset() {
	c.originals.truncate(0)
	clear(c.copies)
	c.copies = c.copies[:0]
	c.bytes = 0
}

// Bytes returns about how much memory the copies made since Reset take.
func (c *Cloner) Bytes() int { return int(c.bytes) }

// Clone assigns deep copies of the n values at src to dst.
func (c *Cloner) Clone(t *Type, dst, src unsafe.Pointer, n int) {
	t.Copy(dst, src, n)
	c.Detach(t, dst, n)
}

// Detach replaces all that the n values at p lead to with copies.
func (c *Cloner) Detach(t *Type, p unsafe.Pointer, n int) {
	for _, r := range t.refs {
		if r.Kind == String {
			continue
		}
		for i := range n {
			c.detach(r.Type, unsafe.Add(t.At(p, i), r.offset))
		}
	}
}

// detach points the one reference at p to a copy of its target.
func (c *Cloner) detach(t *Type, p unsafe.Pointer) {
	first := (*unsafe.Pointer)(p)
	if *first == nil {
		return
	}
	switch t.Kind {
	case Pointer:
		*first = c.cloneArray(t.target(p), true)
	case Slice:
		// A slice of flat values cannot be part of a cycle, so it is not worth remembering.
		s := (*SliceHeader)(p)
		s.Data = c.cloneArray(t.target(p), !t.Elem.IsFlat())
		s.Cap = s.Len
	case Map:
		*first = c.cloneMap(t, p)
	case Interface:
		v := t.Value(p)
		v.Set(c.cloneValue(Of(v.Elem().Type()), v.Elem()))
	}
}

func (c *Cloner) cloneArray(src identity, shared bool) unsafe.Pointer {
	if shared {
		if number, isNew := c.originals.add(src); !isNew {
			return c.copies[number]
		}
	}
	dst := src.typ.Alloc(src.len)
	c.bytes += uintptr(src.len) * src.typ.Size
	if shared {
		c.copies = append(c.copies, dst)
	}
	c.Clone(src.typ, dst, src.at, src.len)
	return dst
}

func (c *Cloner) cloneMap(t *Type, p unsafe.Pointer) unsafe.Pointer {
	if number, isNew := c.originals.add(t.target(p)); !isNew {
		return c.copies[number]
	}
	src := t.Value(p)
	dst := reflect.MakeMapWithSize(t.Go, src.Len())
	c.copies = append(c.copies, dst.UnsafePointer())
	for key, value := range src.Seq2() {
		dst.SetMapIndex(c.cloneValue(t.Key, key), c.cloneValue(t.Elem, value))
	}
	return dst.UnsafePointer()
}

func (c *Cloner) cloneValue(t *Type, v reflect.Value) reflect.Value {
	p := AddressOfCopy(v)
	c.bytes += 2 * t.Size // a map is about half empty
	c.Detach(t, p, 1)
	return t.Value(p)
}
