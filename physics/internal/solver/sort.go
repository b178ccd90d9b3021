package solver

import (
	"cmp"
	"math/bits"
	"slices"
)

// keyedRow is a row of some table, with what to sort it by.
type keyedRow struct {
	key uint64
	row int32
}

// rowSorter is a radix sort that keeps its memory.
type rowSorter struct{ spare []keyedRow }

// sort orders rows by their keys, and those with one key by tie.
func (r *rowSorter) sort(rows []keyedRow, tie func(a, b int32) int) {
	const fewest = 48 // to repay the counters
	compare := func(a, b keyedRow) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return tie(a.row, b.row)
	}
	if len(rows) < fewest {
		slices.SortFunc(rows, compare)
		return
	}
	r.byKey(rows)
	for from, to := 0, 1; from < len(rows); to++ {
		if to == len(rows) || rows[to].key != rows[from].key {
			if to-from > 1 {
				slices.SortFunc(rows[from:to], compare)
			}
			from = to
		}
	}
}

// byKey sorts a byte at a time from the lowest, and skips the bits that no key has.
func (r *rowSorter) byKey(rows []keyedRow) {
	var used uint64
	for _, k := range rows {
		used |= k.key
	}
	r.spare = resize(r.spare, len(rows))
	from, to := rows, r.spare
	for used != 0 {
		shift := bits.TrailingZeros64(used) & 63
		used &^= 0xff << shift
		var starts [256]int32
		for _, k := range from {
			starts[uint8(k.key>>shift)]++
		}
		var sum int32
		for digit, n := range &starts {
			starts[digit] = sum
			sum += n
		}
		for _, k := range from {
			next := &starts[uint8(k.key>>shift)]
			to[*next] = k
			*next++
		}
		from, to = to, from
	}
	copy(rows, from)
}
