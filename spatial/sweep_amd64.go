package spatial

import "slices"

// appendPairsAVX2 gives what appendPairs does. It overwrites dst's spare capacity.
func (c *sweepColumns) appendPairsAVX2(dst []Pair, limit int) []Pair {
	for next := 0; next < len(c.ends) && len(dst) <= limit; {
		// Make room for all tests of the next box, so that the kernel gets past it.
		tests := max(int(c.ends[next])-next, 0)
		dst = slices.Grow(dst, tests+len(dst)/4+2*sweepLanes)
		var found int
		next, found = sweepAVX2(c, next, dst[len(dst):cap(dst)], &setBits)
		dst = dst[:len(dst)+found]
	}
	return dst
}

// sweepAVX2 writes to out the pairs of the boxes from the given one on. It
// stops before a box whose tests might not fit there.
//
// It reads up to sweepLanes elements past a box's end, which the columns'
// padding covers; those that are real boxes fail the test, as they begin after
// the box ends.
//
//go:noescape
func sweepAVX2(c *sweepColumns, from int, out []Pair, setBits *[256][8]uint8) (next, found int)

// setBits lists the bits that are set in each byte, lowest first.
var setBits = func() (table [256][8]uint8) {
	for mask := range table {
		list := table[mask][:0]
		for bit := range uint8(8) {
			if mask>>bit&1 != 0 {
				list = append(list, bit)
			}
		}
	}
	return table
}()
