package collision

import (
	"cmp"
	"math/bits"
	"slices"
)

// sorter puts contacts in the order of Contacts.All.
type sorter struct {
	keys, spare []sortKey
	sorted      []Contact
}

type sortKey struct {
	key     uint64
	scratch uint32
	place   uint32
}

// collect takes the contacts that the jobs found, and returns one for each pair.
func (s *sorter) collect(scratches []*scratch) []Contact {
	s.keys = s.keys[:0]
	var used uint64
	for i, w := range scratches {
		for j := range w.found {
			key := pairKey(w.found[j].A, w.found[j].B)
			s.keys, used = append(s.keys, sortKey{key, uint32(i), uint32(j)}), used|key
		}
	}
	s.sort(used)
	s.sorted = s.sorted[:0]
	for i, k := range s.keys {
		c := &scratches[k.scratch].found[k.place]
		if i == 0 || k.key != s.keys[i-1].key {
			s.sorted = append(s.sorted, *c)
		} else if last := &s.sorted[len(s.sorted)-1]; outranks(c, last) {
			*last = *c
		}
	}
	for _, w := range scratches {
		w.found = w.found[:0]
	}
	return s.sorted
}

// outranks chooses between contacts of one pair, whichever was found first: the
// deeper, and then the one whose normal is nearer to vertical.
func outranks(c, other *Contact) bool {
	return cmp.Or(cmp.Compare(c.Depth, other.Depth), cmp.Compare(c.Normal.Y*c.Normal.Y, other.Normal.Y*other.Normal.Y),
		byPoint(c.Normal, other.Normal), cmp.Compare(c.LayerA, other.LayerA), cmp.Compare(c.LayerB, other.LayerB)) > 0
}

// sort is a radix sort over the bits that are used.
func (s *sorter) sort(used uint64) {
	const digit = 9
	if len(s.keys) < 128 {
		slices.SortStableFunc(s.keys, func(a, b sortKey) int { return cmp.Compare(a.key, b.key) })
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(s.keys))[:len(s.keys)]
	for used != 0 {
		shift := bits.TrailingZeros64(used)
		used &^= (1<<digit - 1) << shift
		var starts [1 << digit]uint32
		for _, k := range s.keys {
			starts[k.key>>shift%(1<<digit)]++
		}
		var sum uint32
		for i, n := range starts {
			starts[i], sum = sum, sum+n
		}
		for _, k := range s.keys {
			next := &starts[k.key>>shift%(1<<digit)]
			s.spare[*next] = k
			*next++
		}
		s.keys, s.spare = s.spare, s.keys
	}
}
