package ecs

import "unsafe"

// slab is the one allocation that holds a chunk's values that have no pointers.
//
// Arrays of 4,096 rows would all start at the same offset in a page, so that one
// entity's values would all compete for one set of the cache. A gap after each
// staggers them. Small chunks have no gaps.
type slab struct {
	free  []uint64
	align int // of each array, in words
	gap   int
}

func newSlab(k *chunk, rows int) slab {
	const line = 8 // a cache line, in words
	s := slab{align: 1}
	skip := 0
	if rows >= 256 {
		// 3 and 7 are odd, so their multiples visit every cache set before repeating.
		s.align = line
		s.gap = 3 * line
		skip = int(k.number()*7%16) * line
	}
	words := skip
	for _, c := range k.archetype.sized {
		if !c.HasPointers() {
			words += s.words(uintptr(rows) * c.Size)
		}
	}
	s.free = make([]uint64, words)[skip:]
	return s
}

// words returns the room that an array takes, with its alignment and gap.
func (s *slab) words(bytes uintptr) int {
	words := int(bytes+7) / 8
	return (words+s.align-1)/s.align*s.align + s.gap
}

// take returns the next array of the slab.
func (s *slab) take(bytes uintptr) unsafe.Pointer {
	p := unsafe.Pointer(unsafe.SliceData(s.free))
	s.free = s.free[s.words(bytes):]
	return p
}
