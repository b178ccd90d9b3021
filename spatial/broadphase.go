package spatial

import (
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
	if len(boxes) < 2 {
		return dst
	}
	if b.search == nil {
		b.search = newPairSearch(cpu.AVX2())
	}
	return b.search.appendPairs(dst, boxes, b.Jobs)
}

// pairSearch cuts the plane into horizontal strips, lists each box in every
// strip that it reaches, and sweeps the strips one by one. A box is at home in
// the strip of its top edge, and a guest in those below. Two boxes that overlap
// meet in the home strip of the lower one, and are both guests in any other
// that they share: so a sweep reports no pair of guests.
type pairSearch struct {
	boxes   []geom.Rect
	plan    stripPlan
	reach   []stripRange // by box
	members []uint32     // box indexes with their guest bits: strip by strip, rising within each
	starts  []int        // strip s is members[starts[s]:starts[s+1]]
	shares  []pairShare
	avx2    bool

	prepare, count, list, sweep func(share int) // bound once, so that a call does not allocate
}

// guest marks a member of a strip whose top edge is in an earlier strip.
const guest = 1 << 31

// stripRange is the strips from first up to, but not including, end.
type stripRange struct{ first, end uint16 }

// pairShare is the state of one step of each parallel loop: a run of boxes
// while they are listed, and then a run of strips.
type pairShare struct {
	next    [maxStrips + 1]int // by strip: how many of its boxes, then where the next one goes
	sweeper sweeper
}

// boxesPerShare is the least work that repays a hand-over to another thread.
const boxesPerShare = 2048

func newPairSearch(avx2 bool) *pairSearch {
	s := &pairSearch{avx2: avx2}
	s.prepare, s.count, s.list, s.sweep = s.prepareShare, s.countShare, s.listShare, s.sweepShare
	return s
}

func (s *pairSearch) appendPairs(dst []Pair, boxes []geom.Rect, pool *jobs.Pool) []Pair {
	s.boxes = boxes
	s.reach = resized(s.reach, len(boxes))
	s.shares = resized(s.shares, shareCount(pool, len(boxes)/boxesPerShare))
	pool.Run(min(len(s.shares), 2), s.prepare)
	for {
		pool.Run(len(s.shares), s.count)
		if total := s.placeStrips(); total <= 3*len(boxes) {
			s.members = resized(s.members, total)
			break
		}
		s.plan.coarsen() // many tall boxes escaped the plan's sample
	}
	pool.Run(len(s.shares), s.list)
	pool.Run(len(s.shares), s.sweep)
	s.boxes = nil
	for i := range s.shares {
		dst = append(dst, s.shares[i].sweeper.pairs...)
	}
	return dst
}

// prepareShare draws up the plan. The other share is empty: it has a sleeping
// worker wake meanwhile, which takes about as long.
func (s *pairSearch) prepareShare(share int) {
	if share == 0 {
		s.plan.choose(s.boxes)
	}
}

// countShare finds the strips that each box of a share reaches.
func (s *pairSearch) countShare(share int) {
	from, to := shareOf(len(s.boxes), share, len(s.shares))
	counts := s.shares[share].next[:s.plan.strips()+1]
	clear(counts)
	reach := s.reach[from:to]
	s.plan.locate(reach, s.boxes[from:to])
	for _, r := range reach {
		counts[r.first]++
		counts[r.end]--
	}
	for strip := 1; strip < len(counts); strip++ {
		counts[strip] += counts[strip-1]
	}
}

// placeStrips turns the shares' counts into places in members, and returns how
// many members there are.
func (s *pairSearch) placeStrips() int {
	s.starts = s.starts[:0]
	total := 0
	for strip := range s.plan.strips() {
		s.starts = append(s.starts, total)
		for i := range s.shares {
			next := &s.shares[i].next[strip]
			*next, total = total, total+*next
		}
	}
	s.starts = append(s.starts, total)
	return total
}

func (s *pairSearch) listShare(share int) {
	from, to := shareOf(len(s.boxes), share, len(s.shares))
	next, members := &s.shares[share].next, s.members
	for i, r := range s.reach[from:to] {
		member := uint32(from + i)
		for strip := r.first; strip < r.end; strip++ {
			members[next[strip]] = member
			next[strip]++
			member |= guest
		}
	}
}

// sweepShare sweeps the strips that start in a share of members.
func (s *pairSearch) sweepShare(share int) {
	from, to := shareOf(len(s.members), share, len(s.shares))
	w := &s.shares[share].sweeper
	w.pairs = w.pairs[:0]
	first, _ := slices.BinarySearch(s.starts, from)
	for strip := first; s.starts[strip] < to; strip++ {
		if members := s.members[s.starts[strip]:s.starts[strip+1]]; len(members) > 1 {
			w.arrange(s.boxes, members, s.plan.across)
			w.sweep(s.avx2)
		}
	}
}
