package ecs

import "unsafe"

// The loops that fill many new rows. Each kernel does what it can, and returns how
// many rows that was; the Go that follows is its twin, and does the rest.

// collect fills n values at dst from ones that lie stride bytes apart.
func (c *component) collect(dst, src unsafe.Pointer, stride uintptr, n int) {
	switch flat := !c.HasPointers(); {
	case flat && c.Size == 16:
		collectAs(unsafe.Slice((*[16]byte)(dst), n), src, stride, collectWide(dst, src, stride, n))
	case flat && c.Size == 8:
		collectAs(unsafe.Slice((*[8]byte)(dst), n), src, stride, 0)
	default:
		for i := range n {
			c.Assign(c.At(dst, i), unsafe.Add(src, uintptr(i)*stride))
		}
	}
}

func collectAs[T any](values []T, src unsafe.Pointer, stride uintptr, done int) {
	for i := done; i < len(values); i++ {
		values[i] = *(*T)(unsafe.Add(src, uintptr(i)*stride))
	}
}

// reuseIDs fills consecutive places from the end of the free list.
func reuseIDs(entities, free []Entity, records []record, place uint64) {
	for i := reuseMany(entities, free, records, place); i < len(entities); i++ {
		e := free[len(free)-1-i]
		entities[i], records[e.Index()] = e, recordOf(e, place+uint64(i))
	}
}
