package ecs

import "github.com/shoal/shoal/internal/cpu"

// reuseIDsAVX2 takes a count that is a multiple of 8, and above zero.
//
//go:noescape
func reuseIDsAVX2(entities, lastFree *Entity, records *record, location uint64, n int)

// reuseIDsSIMD places free entities as placeNewIDs does, eight at a time, and returns how
// many. It checks no bounds: each free entity has a record, and the caller has checked that
// there are enough of them.
func reuseIDsSIMD(entities, free []Entity, records []record, location uint64) int {
	n := len(entities) &^ 7
	if n == 0 || !cpu.AVX2() {
		return 0
	}
	reuseIDsAVX2(&entities[0], &free[len(free)-1], &records[0], location, n)
	return n
}
