package ecs

import (
	"unsafe"

	"github.com/shoal/shoal/internal/cpu"
)

// The kernels take a count that is a multiple of 8, and above zero.

//go:noescape
func collect16(dst, src unsafe.Pointer, stride uintptr, n int)

//go:noescape
func reuse(entities, lastFree *Entity, records *record, place uint64, n int)

func collectWide(dst, src unsafe.Pointer, stride uintptr, n int) int {
	if n &^= 7; n == 0 || !cpu.AVX2() {
		return 0
	}
	collect16(dst, src, stride, n)
	return n
}

// reuseMany rests on each free entity having a record, and there being enough of them.
func reuseMany(entities, free []Entity, records []record, place uint64) int {
	n := len(entities) &^ 7
	if n == 0 || !cpu.AVX2() {
		return 0
	}
	reuse(&entities[0], &free[len(free)-1], &records[0], place, n)
	return n
}
