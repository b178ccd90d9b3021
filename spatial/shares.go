package spatial

import (
	"slices"

	"github.com/shoal/shoal/jobs"
)

// shareCount returns into how many steps to split a loop that is worth at most
// the given number. A few steps a worker even out their loads.
func shareCount(pool *jobs.Pool, most int) int {
	if pool.Workers() == 1 {
		return 1
	}
	return max(1, min(8*pool.Workers(), most))
}

// shareOf returns the bounds of one of several equal shares of n things.
func shareOf(n, share, shares int) (from, to int) {
	return int(int64(n) * int64(share) / int64(shares)), int(int64(n) * int64(share+1) / int64(shares))
}

// resized returns s with length n. It grows with room to spare, so that a size
// which wavers from tick to tick soon stops allocating.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:cap(s)], n+n/2-cap(s))
	}
	return s[:n]
}
