package netplay

import (
	"iter"
	"math/bits"

	"github.com/shoal/shoal/internal/wire"
)

// kindSet is a set of indexes in declarations.kinds, from 0 to maxKinds-1. It is a bit set:
// low has the first 64, and high the rest. An entry's mask of changes is one too, but its indexes
// count only the kinds that the entity has.
type kindSet struct{ low, high uint64 }

// setOf returns the set of one index. A shift of 64 or more gives zero.
func setOf(i int) kindSet { return kindSet{1 << uint(i), 1 << uint(i-64)} }

func (s kindSet) union(t kindSet) kindSet     { return kindSet{s.low | t.low, s.high | t.high} }
func (s kindSet) intersect(t kindSet) kindSet { return kindSet{s.low & t.low, s.high & t.high} }
func (s kindSet) without(t kindSet) kindSet   { return kindSet{s.low &^ t.low, s.high &^ t.high} }

func (s kindSet) overlaps(t kindSet) bool { return s.low&t.low|s.high&t.high != 0 }
func (s kindSet) contains(i int) bool     { return s.overlaps(setOf(i)) }
func (s kindSet) count() int              { return bits.OnesCount64(s.low) + bits.OnesCount64(s.high) }

func (s *kindSet) add(t kindSet) { *s = s.union(t) }

// all yields the indexes, from the lowest.
func (s kindSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for word, first := s.low, 0; first < maxKinds; word, first = s.high, first+64 {
			for ; word != 0; word &= word - 1 {
				if !yield(first + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// write writes a set whose indexes are below a limit that the reader knows.
func (s kindSet) write(w *wire.Writer, limit int) {
	w.Uint(s.low)
	if limit > 64 {
		w.Uint(s.high)
	}
}

// readKindSet fails, and returns the empty set, for one with an index that is not below the limit.
func readKindSet(r *wire.Reader, limit int) kindSet {
	s := kindSet{low: r.Uint()}
	if limit > 64 {
		s.high = r.Uint()
	}
	if !r.Check(bits.Len64(s.low) <= limit && bits.Len64(s.high) <= max(limit-64, 0)) {
		return kindSet{}
	}
	return s
}
