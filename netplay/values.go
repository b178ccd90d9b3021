package netplay

import "github.com/shoal/shoal/netplay/internal/delta"

// values is the cells of a set of kinds, one kind after another.
type values struct {
	has   kindSet
	cells []delta.Cell
}

// reshape changes the set of kinds. Those in keep keep their cells; the rest are zero.
func (v *values) reshape(kinds []*kind, has, keep kindSet) {
	size := 0
	for i := range has.all() {
		size += kinds[i].layout.Len()
	}
	cells := make([]delta.Cell, size)

	// Walk the old cells and the new side by side.
	from, to := v.cells, cells
	for i := range v.has.union(has).all() {
		n := kinds[i].layout.Len()
		bit := setOf(i)
		if v.has.intersect(has).intersect(keep).overlaps(bit) {
			copy(to, from[:n])
		}
		if v.has.overlaps(bit) {
			from = from[n:]
		}
		if has.overlaps(bit) {
			to = to[n:]
		}
	}
	v.has = has
	v.cells = cells
}

// keptKinds returns the kinds whose cells outlast a change of shape: none if the entity
// becomes the client's avatar or stops being it, since its floats change their form.
func (s *declarations) keptKinds(before, after kindSet) kindSet {
	if before.overlaps(s.avatarBit) != after.overlaps(s.avatarBit) {
		return kindSet{}
	}
	return before.intersect(after)
}
