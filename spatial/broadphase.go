package spatial

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/jobs"
)

// Pair holds the indexes of two boxes that overlap. A is less than B.
type Pair struct{ A, B uint32 }

// Broadphase finds every overlap in a set of boxes. It starts afresh on each
// call, so it suits crowds in which most things move, and needs neither bounds
// nor a cell size. The zero value is ready. It keeps its scratch memory between
// calls, and one goroutine may use it at a time.
type Broadphase struct {
	// Jobs shares out the work on large sets. If it is nil, the work stays on
	// the caller's goroutine.
	Jobs *jobs.Pool

	search *pairSearch
}

// AppendPairs appends to dst each pair of boxes for which [geom.Rect.Overlaps]
// is true, once, and returns the extended slice. Touching is not overlapping,
// and a box with a NaN overlaps nothing.
//
// The pairs are not sorted, but their order depends on boxes alone: it is the
// same on every CPU and for any number of workers. Once dst and the scratch
// memory have grown to fit, a call does not allocate. There must be fewer than
// 2³¹ boxes.
func (b *Broadphase) AppendPairs(dst []Pair, boxes []geom.Rect) []Pair {
	dst, _ = b.AppendPairsUpTo(dst, boxes, math.MaxInt)
	return dst
}

// AppendPairsUpTo is [Broadphase.AppendPairs] for boxes that may lie in a heap. If
// there are more than limit pairs it gives up early, appends none, and reports false.
func (b *Broadphase) AppendPairsUpTo(dst []Pair, boxes []geom.Rect, limit int) (pairs []Pair, ok bool) {
	if len(boxes) < 2 {
		return dst, true
	}
	if b.search == nil {
		b.search = newPairSearch(cpu.AVX2())
	}
	return b.search.appendPairs(dst, boxes, limit, b.Jobs)
}

// pairSearch cuts the plane into horizontal strips, lists each box in every
// strip that it reaches, and runs sweep and prune on each strip.
//
// A box's home is the strip of its top edge; in those below it is a ghost. Two
// boxes that overlap meet in the home strip of the lower one, and are both ghosts
// in any other that they have in common. So a sweep that skips pairs of ghosts
// reports each pair once.
type pairSearch struct {
	boxes   []geom.Rect
	plan    stripPlan
	reach   []stripRange // by box
	members []uint32     // box indexes with their ghost bits: strip by strip, rising within each
	starts  []int        // strip s is members[starts[s]:starts[s+1]]
	shards  []pairShard
	limit   int // a shard stops once it has more pairs
	avx2    bool

	prepare, count, list, sweep func(shard int) // bound once, so that a call does not allocate
}

// ghost marks a member of a strip whose top edge is in an earlier strip.
const ghost = 1 << 31

// stripRange is the strips from first up to, but not including, end.
type stripRange struct{ first, end uint16 }

// pairShard is the state of one step of each parallel loop: a run of boxes
// while they are listed, and then a run of strips.
type pairShard struct {
	next    [maxStrips + 1]int // by strip: how many of its boxes, then where the next one goes
	sweeper sweeper
}

// boxesPerShard is the smallest job that is worth handing to another thread.
const boxesPerShard = 2048

func newPairSearch(avx2 bool) *pairSearch {
	s := &pairSearch{avx2: avx2}
	s.prepare = s.prepareShard
	s.count = s.countShard
	s.list = s.listShard
	s.sweep = s.sweepShard
	return s
}

func (s *pairSearch) appendPairs(dst []Pair, boxes []geom.Rect, limit int, pool *jobs.Pool) ([]Pair, bool) {
	s.limit = limit
	s.boxes = boxes
	s.reach = resized(s.reach, len(boxes))
	s.shards = resized(s.shards, shardCount(pool, len(boxes)/boxesPerShard))

	// Choose the strips, and count their members. Halve the number of strips
	// until the mean box is in at most three, which bounds the memory.
	pool.Run(min(len(s.shards), 2), s.prepare)
	for {
		pool.Run(len(s.shards), s.count)
		total := s.placeStrips()
		if total <= 3*len(boxes) {
			s.members = resized(s.members, total)
			break
		}
		s.plan.coarsen() // many tall boxes escaped the plan's sample
	}

	// List the members of each strip, and sweep it.
	pool.Run(len(s.shards), s.list)
	pool.Run(len(s.shards), s.sweep)
	s.boxes = nil

	found := 0
	for i := range s.shards {
		found += len(s.shards[i].sweeper.pairs)
	}
	if found > limit {
		return dst, false
	}

	// Shards are runs of strips, so their number does not change this order.
	for i := range s.shards {
		dst = append(dst, s.shards[i].sweeper.pairs...)
	}
	return dst, true
}

// prepareShard chooses the strips. The second shard does nothing: it only wakes
// a sleeping worker, which takes about as long, in time for the next loop.
func (s *pairSearch) prepareShard(shard int) {
	if shard == 0 {
		s.plan.choose(s.boxes)
	}
}

// countShard finds the strips that each box of a shard reaches, and counts the
// shard's boxes in each strip.
func (s *pairSearch) countShard(shard int) {
	from, to := shardRange(len(s.boxes), shard, len(s.shards))
	counts := s.shards[shard].next[:s.plan.strips()+1]
	clear(counts)
	reach := s.reach[from:to]
	s.plan.locate(reach, s.boxes[from:to])

	// Mark where each range begins and ends; a prefix sum then gives the counts.
	for _, r := range reach {
		counts[r.first]++
		counts[r.end]--
	}
	for strip := 1; strip < len(counts); strip++ {
		counts[strip] += counts[strip-1]
	}
}

// placeStrips turns the shards' counts into places in members, and returns how
// many members there are.
func (s *pairSearch) placeStrips() int {
	s.starts = s.starts[:0]
	total := 0
	for strip := range s.plan.strips() {
		s.starts = append(s.starts, total)
		for i := range s.shards {
			next := &s.shards[i].next[strip]
			count := *next
			*next = total
			total += count
		}
	}
	s.starts = append(s.starts, total)
	return total
}

// listShard writes each box of a shard into the strips that it reaches.
func (s *pairSearch) listShard(shard int) {
	from, to := shardRange(len(s.boxes), shard, len(s.shards))
	next := &s.shards[shard].next
	members := s.members
	for i, r := range s.reach[from:to] {
		member := uint32(from + i)
		for strip := r.first; strip < r.end; strip++ {
			members[next[strip]] = member
			next[strip]++
			member |= ghost
		}
	}
}

// sweepShard sweeps the strips that start in a shard of members.
func (s *pairSearch) sweepShard(shard int) {
	from, to := shardRange(len(s.members), shard, len(s.shards))
	w := &s.shards[shard].sweeper
	w.pairs = w.pairs[:0]
	first, _ := slices.BinarySearch(s.starts, from)
	for strip := first; s.starts[strip] < to; strip++ {
		if members := s.members[s.starts[strip]:s.starts[strip+1]]; len(members) > 1 {
			w.arrange(s.boxes, members, s.plan.xRange)
			w.sweep(s.avx2, s.limit)
		}
	}
}
