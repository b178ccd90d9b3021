package schema

import "math/bits"

// identities numbers the things that a walk meets, from 0, in the order that it meets them.
// It is a hash table with linear probing. A Go map would hash all of each key, and would
// take as long to empty after one small value as after a whole world.
//
// The zero value is empty.
type identities struct {
	met   []metIdentity
	slots []int32 // 1 + a place in met, or 0; a power of two of them, at most half in use
}

type metIdentity struct {
	identity
	slot uint
}

// add returns the number of id, and whether it has only now been given that.
func (s *identities) add(id identity) (number int, isNew bool) {
	if 2*len(s.met) >= len(s.slots) {
		s.grow()
	}
	slot := s.slotOf(id)
	if s.slots[slot] != 0 {
		return int(s.slots[slot]) - 1, false
	}
	s.met = append(s.met, metIdentity{id, slot})
	s.slots[slot] = int32(len(s.met))
	return len(s.met) - 1, true
}

// slotOf returns the slot that has id, or else the free one that it would take. What is on
// Go's heap never moves, so an address can be hashed.
func (s *identities) slotOf(id identity) uint {
	const golden = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio: Fibonacci hashing
	mask := uint(len(s.slots) - 1)
	key := uint64(uintptr(id.at)) + uint64(id.len)<<32
	slot := uint(key * golden >> bits.LeadingZeros64(uint64(mask)))
	for s.slots[slot] != 0 && s.met[s.slots[slot]-1].identity != id {
		slot = (slot + 1) & mask
	}
	return slot
}

func (s *identities) grow() {
	s.slots = make([]int32, max(2*len(s.slots), 16))
	for i := range s.met {
		m := &s.met[i]
		m.slot = s.slotOf(m.identity)
		s.slots[m.slot] = int32(i + 1)
	}
}

// truncate forgets all but the first n. No probe for one of those passes the slot of a later one.
func (s *identities) truncate(n int) {
	for i := range s.met[n:] {
		s.slots[s.met[n+i].slot] = 0
	}
	clear(s.met[n:]) // so that the collector can take them
	s.met = s.met[:n]
}
