package collision

import (
	"cmp"
	"math/bits"
	"slices"
)

// contactSorter puts contacts in the order of Contacts.All. It sorts small keys, and
// copies each contact once.
type contactSorter struct {
	keys, spare []sortKey
	sorted      []Contact
}

// sortKey stands for scratches[scratch].contacts[index].
type sortKey struct {
	key     uint64 // its pairKey
	scratch uint32
	index   uint32
}

// collect takes the contacts that the jobs found, and returns one for each pair, in
// order. The result is good until the next call.
func (s *contactSorter) collect(scratches []*scratch) []Contact {
	s.keys = s.keys[:0]
	var usedBits uint64
	for i, mem := range scratches {
		for j := range mem.contacts {
			key := pairKey(mem.contacts[j].A, mem.contacts[j].B)
			s.keys = append(s.keys, sortKey{key, uint32(i), uint32(j)})
			usedBits |= key
		}
	}
	s.sort(usedBits)

	// The contacts of one pair are now together: keep the preferred one.
	s.sorted = s.sorted[:0]
	for i, k := range s.keys {
		c := &scratches[k.scratch].contacts[k.index]
		if i == 0 || k.key != s.keys[i-1].key {
			s.sorted = append(s.sorted, *c)
		} else if last := &s.sorted[len(s.sorted)-1]; preferred(c, last) {
			*last = *c
		}
	}
	for _, mem := range scratches {
		mem.contacts = mem.contacts[:0]
	}
	return s.sorted
}

// preferred reports whether c should replace another contact of the same pair. The
// choice does not depend on which was found first.
func preferred(c, other *Contact) bool {
	return cmp.Or(
		cmp.Compare(c.Depth, other.Depth),                                 // the deeper
		cmp.Compare(c.Normal.Y*c.Normal.Y, other.Normal.Y*other.Normal.Y), // the more vertical
		byPoint(c.Normal, other.Normal),
		cmp.Compare(c.LayerA, other.LayerA),
		cmp.Compare(c.LayerB, other.LayerB),
	) > 0
}

// sort is a radix sort, from the lowest digit up, that skips the bits no key has.
func (s *contactSorter) sort(usedBits uint64) {
	const digitBits = 9
	const digits = 1 << digitBits
	if len(s.keys) < 128 { // too few to repay the counters
		slices.SortStableFunc(s.keys, func(a, b sortKey) int { return cmp.Compare(a.key, b.key) })
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(s.keys))[:len(s.keys)]
	for usedBits != 0 {
		shift := bits.TrailingZeros64(usedBits)
		usedBits &^= (digits - 1) << shift

		// Count each digit, and turn the counts into where each starts.
		var starts [digits]uint32
		for _, k := range s.keys {
			starts[k.key>>shift%digits]++
		}
		var sum uint32
		for i, n := range starts {
			starts[i] = sum
			sum += n
		}

		for _, k := range s.keys {
			next := &starts[k.key>>shift%digits]
			s.spare[*next] = k
			*next++
		}
		s.keys, s.spare = s.spare, s.keys
	}
}
