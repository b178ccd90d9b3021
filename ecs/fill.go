package ecs

import "unsafe"

// The loops that fill many new rows. Each starts with a SIMD kernel, which returns how
// many rows it did. The Go loop that follows is its portable twin, and does the rest.

// copyStrided fills n values at dst from ones that lie stride bytes apart.
func (c *component) copyStrided(dst, src unsafe.Pointer, stride uintptr, n int) {
	switch flat := !c.HasPointers(); {
	case flat && c.Size == 16:
		copyStridedAs(unsafe.Slice((*[16]byte)(dst), n), src, stride, copyStridedSIMD(dst, src, stride, n))
	case flat && c.Size == 8:
		copyStridedAs(unsafe.Slice((*[8]byte)(dst), n), src, stride, 0)
	default:
		for i := range n {
			c.Assign(c.At(dst, i), unsafe.Add(src, uintptr(i)*stride))
		}
	}
}

func copyStridedAs[T any](values []T, src unsafe.Pointer, stride uintptr, done int) {
	for i := done; i < len(values); i++ {
		values[i] = *(*T)(unsafe.Add(src, uintptr(i)*stride))
	}
}

// reuseIDs fills consecutive rows, from a location on, with ids from the end of the free list.
func reuseIDs(entities, free []Entity, records []record, location uint64) {
	for i := reuseIDsSIMD(entities, free, records, location); i < len(entities); i++ {
		e := free[len(free)-1-i]
		entities[i] = e
		records[e.Index()] = recordOf(e, location+uint64(i))
	}
}
