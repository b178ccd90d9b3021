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
	scratches   []*scratch // which hold the contacts
}

// sortKey stands for scratches[scratch].contacts[index].
type sortKey struct {
	key     uint64 // its pairKey
	scratch uint32
	index   uint32
}

func (s *contactSorter) contact(k sortKey) *Contact { return &s.scratches[k.scratch].contacts[k.index] }

// collect sets s.keys to one of the contacts that the jobs found for each pair, in order.
func (s *contactSorter) collect(scratches []*scratch) {
	s.scratches = scratches
	total := 0
	for _, mem := range scratches {
		total += len(mem.contacts)
	}
	s.keys = slices.Grow(s.keys[:0], total)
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
	kept := s.keys[:0]
	for _, k := range s.keys {
		if len(kept) == 0 || k.key != kept[len(kept)-1].key {
			kept = append(kept, k)
		} else if last := &kept[len(kept)-1]; preferred(s.contact(k), s.contact(*last)) {
			*last = k
		}
	}
	s.keys = kept
}

// drain appends the collected contacts to dst, and empties the scratches.
func (s *contactSorter) drain(dst []Contact) []Contact {
	dst = slices.Grow(dst, len(s.keys))
	for _, k := range s.keys {
		dst = append(dst, *s.contact(k))
	}
	for _, mem := range s.scratches {
		mem.contacts = mem.contacts[:0]
	}
	return dst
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
