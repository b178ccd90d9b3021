package layout

import (
	"reflect"
	"unsafe"
)

// identity tells apart the things that references lead to.
type identity struct {
	at  unsafe.Pointer
	len int
	typ reflect.Type
}

// Cloner makes deep copies. Between calls of Reset, a thing that two pointers or
// maps share is copied once, and circles are kept. Strings, funcs and channels
// are not copied. The zero value is ready.
type Cloner struct {
	copies map[identity]unsafe.Pointer
	bytes  uintptr
}

// Reset forgets what has been copied.
func (c *Cloner) Reset() {
	clear(c.copies)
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
		if r.typ.Kind() == reflect.String {
			continue
		}
		for i := range n {
			c.detach(t.registry, r.typ, unsafe.Add(t.At(p, i), r.offset))
		}
	}
}

func (c *Cloner) detach(types *Registry, typ reflect.Type, p unsafe.Pointer) {
	first := (*unsafe.Pointer)(p)
	if *first == nil {
		return
	}
	switch typ.Kind() {
	case reflect.Pointer:
		*first = c.array(types.Of(typ.Elem()), *first, 1, true)
	case reflect.Slice:
		s, elem := (*Slice)(p), types.Of(typ.Elem())
		s.Data, s.Cap = c.array(elem, s.Data, s.Len, len(elem.refs) > 0), s.Len
	case reflect.Map:
		c.detachMap(types, reflect.NewAt(typ, p).Elem())
	case reflect.Interface:
		v := reflect.NewAt(typ, p).Elem()
		v.Set(c.value(types, v.Elem()))
	}
}

func (c *Cloner) array(t *Type, src unsafe.Pointer, n int, remember bool) unsafe.Pointer {
	id := identity{src, n, t.Go}
	if remember {
		if dst, ok := c.copies[id]; ok {
			return dst
		}
	}
	dst := t.Alloc(n)
	c.bytes += uintptr(n) * t.Size
	if remember {
		c.remember(id, dst)
	}
	c.Clone(t, dst, src, n)
	return dst
}

func (c *Cloner) detachMap(types *Registry, m reflect.Value) {
	id := identity{m.UnsafePointer(), -1, m.Type()}
	if dst, ok := c.copies[id]; ok {
		*(*unsafe.Pointer)(m.Addr().UnsafePointer()) = dst
		return
	}
	dst := reflect.MakeMapWithSize(m.Type(), m.Len())
	c.remember(id, dst.UnsafePointer())
	for key, value := range m.Seq2() {
		dst.SetMapIndex(c.value(types, key), c.value(types, value))
	}
	m.Set(dst)
}

func (c *Cloner) value(types *Registry, v reflect.Value) reflect.Value {
	t := types.Of(v.Type())
	p := boxed(v)
	c.bytes += 2 * t.Size // a map is about half empty
	c.Detach(t, p, 1)
	return t.Value(p)
}

func (c *Cloner) remember(id identity, dst unsafe.Pointer) {
	if c.copies == nil {
		c.copies = map[identity]unsafe.Pointer{}
	}
	c.copies[id] = dst
}

// boxed returns the address of a shallow copy of v.
func boxed(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
