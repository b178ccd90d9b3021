package ecs

import (
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Copying the values of a row or a batch. A call to memmove costs more than copying a
// small value does, so those of one to four 32-bit words, with no pointers, are copied inline.

type smallValue interface {
	[4]byte | [8]byte | [12]byte | [16]byte
}

// smallSizeOf returns the size of a type that is a small value, or else 0.
func smallSizeOf(t *schema.Type) uintptr {
	if t.HasPointers() || t.Size > 16 || t.Size%4 != 0 {
		return 0
	}
	return t.Size
}

// copySmall copies one small value. From 8 bytes up, that is its first 8 and its last 8.
func copySmall(dst, src unsafe.Pointer, size uintptr) {
	if size < 8 {
		*(*[4]byte)(dst) = *(*[4]byte)(src)
		return
	}
	*(*[8]byte)(dst) = *(*[8]byte)(src)
	*(*[8]byte)(unsafe.Add(dst, size-8)) = *(*[8]byte)(unsafe.Add(src, size-8))
}

// take moves a value of any size, and releases the place that it came from.
func (c *component) take(dst, src unsafe.Pointer) {
	c.Copy(dst, src, 1)
	c.Release(src, 1)
}

// copyStrided fills n values at dst from ones that lie stride bytes apart, which may be 0.
func (c *component) copyStrided(dst, src unsafe.Pointer, stride uintptr, n int) {
	switch size := c.smallSize; {
	case n > 1 && stride == 0:
		c.Fill(dst, src, n)
	case n > 1 && stride == c.Size:
		c.Copy(dst, src, n)
	case size == 4:
		copyStrided[[4]byte](dst, src, stride, n)
	case size == 8:
		copyStrided[[8]byte](dst, src, stride, n)
	case size == 12:
		copyStrided[[12]byte](dst, src, stride, n)
	case size == 16:
		copyStrided[[16]byte](dst, src, stride, n)
	default:
		for i := range n {
			c.Copy(c.At(dst, i), unsafe.Add(src, uintptr(i)*stride), 1)
		}
	}
}

func copyStrided[T smallValue](dst, src unsafe.Pointer, stride uintptr, n int) {
	// Two at a time, since the loop's own steps cost as much as a copy.
	i := uintptr(0)
	for ; i+1 < uintptr(n); i += 2 {
		pair := (*[2]T)(unsafe.Pointer(valueAt[T](dst, i)))
		first := unsafe.Add(src, i*stride)
		pair[0] = *(*T)(first)
		pair[1] = *(*T)(unsafe.Add(first, stride))
	}
	if i < uintptr(n) {
		*valueAt[T](dst, i) = *(*T)(unsafe.Add(src, i*stride))
	}
}

func valueAt[T any](array unsafe.Pointer, i uintptr) *T {
	return (*T)(unsafe.Add(array, i*unsafe.Sizeof(*new(T))))
}

// fillHoles moves a value into each hole in turn, from the end of an array of some rows,
// and releases that end. What was in the holes goes to the array at saved, unless that is
// nil. The holes' chunks index columns.
func (c *component) fillHoles(columns []column, holes []hole, array unsafe.Pointer, rows int, saved unsafe.Pointer) {
	switch c.smallSize {
	case 4:
		fillHoles[[4]byte](columns, holes, array, rows, saved)
	case 8:
		fillHoles[[8]byte](columns, holes, array, rows, saved)
	case 12:
		fillHoles[[12]byte](columns, holes, array, rows, saved)
	case 16:
		fillHoles[[16]byte](columns, holes, array, rows, saved)
	default:
		for i, h := range holes {
			value := c.At(columns[h.chunk].base, int(h.row))
			if saved != nil {
				c.Copy(c.At(saved, i), value, 1)
			}
			c.Copy(value, c.At(array, rows-1-i), 1)
		}
		c.Release(c.At(array, rows-len(holes)), len(holes))
	}
}

func fillHoles[T smallValue](columns []column, holes []hole, array unsafe.Pointer, rows int, saved unsafe.Pointer) {
	for i, h := range holes {
		value := valueAt[T](uncheckedAt(columns, h.chunk).base, uintptr(h.row))
		if saved != nil {
			*valueAt[T](saved, uintptr(i)) = *value
		}
		rows--
		*value = *valueAt[T](array, uintptr(rows))
	}
}
