package spatial

import (
	"slices"

	"github.com/shoal/shoal/jobs"
)

// shardCount returns into how many shards, at most limit, to split a parallel
// loop. A few shards for each worker even out their loads.
func shardCount(pool *jobs.Pool, limit int) int {
	if pool.Workers() == 1 {
		return 1
	}
	return max(1, min(8*pool.Workers(), limit))
}

// shardRange returns the bounds of one of several equal shards of n things.
func shardRange(n, shard, shards int) (from, to int) {
	from = int(int64(n) * int64(shard) / int64(shards))
	to = int(int64(n) * int64(shard+1) / int64(shards))
	return from, to
}

// resized returns s with length n. It grows with room to spare, so that a size
// which wavers from tick to tick soon stops allocating.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s[:cap(s)], n+n/2-cap(s))
	}
	return s[:n]
}
