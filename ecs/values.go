package ecs

import "unsafe"

// The loops that copy the values of a batch. A call to memmove costs more than copying a
// small value does. So one of 4 to 32 bytes, with no pointers, is copied as two pieces of
// a fixed size: its first bytes and its last, which may overlap.

type piece interface{ [4]byte | [8]byte | [16]byte }

// pieceSize returns the size of the component's pieces, or 0 if it is not copied that way.
func (c *component) pieceSize() int {
	switch {
	case c.HasPointers() || c.Size < 4 || c.Size > 32:
		return 0
	case c.Size < 8:
		return 4
	case c.Size < 16:
		return 8
	}
	return 16
}

// copyPieces copies a value whose last piece is at an offset. The two are the same or apart.
func copyPieces[P piece](dst, src unsafe.Pointer, last uintptr) {
	*(*P)(dst) = *(*P)(src)
	*(*P)(unsafe.Add(dst, last)) = *(*P)(unsafe.Add(src, last))
}

// copyStrided fills n values at dst from ones that lie stride bytes apart, which may be 0.
func (c *component) copyStrided(dst, src unsafe.Pointer, stride uintptr, n int) {
	switch size := c.pieceSize(); {
	case n > 1 && stride == 0:
		c.Fill(dst, src, n)
	case n > 1 && stride == c.Size:
		c.Copy(dst, src, n)
	case size == 4:
		copyStrided[[4]byte](dst, src, c.Size, stride, n)
	case size == 8:
		copyStrided[[8]byte](dst, src, c.Size, stride, n)
	case size == 16:
		copyStrided[[16]byte](dst, src, c.Size, stride, n)
	default:
		for i := range n {
			c.Copy(c.At(dst, i), unsafe.Add(src, uintptr(i)*stride), 1)
		}
	}
}

func copyStrided[P piece](dst, src unsafe.Pointer, size, stride uintptr, n int) {
	last := size - unsafe.Sizeof(*new(P))
	for i := range uintptr(n) {
		copyPieces[P](unsafe.Add(dst, i*size), unsafe.Add(src, i*stride), last)
	}
}

// in returns the address of a hole's value, among the columns of a component that it had.
func (h hole) in(columns []column, size uintptr) unsafe.Pointer {
	return unsafe.Add(uncheckedAt(columns, h.chunk).base, uintptr(h.row)*size)
}

// fillHoles moves a value into each hole in turn, from the end of an array of some rows,
// and releases that end. What was in the holes goes to the array at saved, unless that is nil.
func (c *component) fillHoles(columns []column, holes []hole, array unsafe.Pointer, rows int, saved unsafe.Pointer) {
	switch c.pieceSize() {
	case 4:
		fillHoles[[4]byte](columns, holes, array, rows, saved, c.Size)
	case 8:
		fillHoles[[8]byte](columns, holes, array, rows, saved, c.Size)
	case 16:
		fillHoles[[16]byte](columns, holes, array, rows, saved, c.Size)
	default:
		for i, h := range holes {
			value := h.in(columns, c.Size)
			if saved != nil {
				c.Copy(c.At(saved, i), value, 1)
			}
			c.Copy(value, c.At(array, rows-1-i), 1)
		}
		c.Release(c.At(array, rows-len(holes)), len(holes))
	}
}

func fillHoles[P piece](columns []column, holes []hole, array unsafe.Pointer, rows int, saved unsafe.Pointer, size uintptr) {
	last := size - unsafe.Sizeof(*new(P))
	filler := uintptr(rows) * size
	for i, h := range holes {
		value := h.in(columns, size)
		if saved != nil {
			copyPieces[P](unsafe.Add(saved, uintptr(i)*size), value, last)
		}
		filler -= size
		copyPieces[P](value, unsafe.Add(array, filler), last)
	}
}
