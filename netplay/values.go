package netplay

import (
	"iter"
	"math/bits"

	"github.com/shoal/shoal/netplay/internal/delta"
)

// values is the cells of a set of kinds, one kind after another.
type values struct {
	has   uint64
	cells []delta.Cell
}

// reshape changes the set of kinds. Those in keep keep their cells; the rest are zero.
func (v *values) reshape(kinds []*kind, has, keep uint64) {
	size := 0
	for i := range bitsOf(has) {
		size += kinds[i].layout.Len()
	}
	cells := make([]delta.Cell, size)

	// Walk the old cells and the new side by side.
	from, to := v.cells, cells
	for i := range bitsOf(v.has | has) {
		n := kinds[i].layout.Len()
		bit := uint64(1) << i
		if v.has&has&keep&bit != 0 {
			copy(to, from[:n])
		}
		if v.has&bit != 0 {
			from = from[n:]
		}
		if has&bit != 0 {
			to = to[n:]
		}
	}
	v.has = has
	v.cells = cells
}

// bitsOf yields the numbers of the bits that are set.
func bitsOf(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := set; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// keptKinds returns the kinds whose cells outlast a change of shape: none if the entity
// becomes the client's avatar or stops being it, since its floats change their form.
func (s *declarations) keptKinds(before, after uint64) uint64 {
	if (before^after)&s.avatarBit != 0 {
		return 0
	}
	return before & after
}
