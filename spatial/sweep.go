package spatial

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// sweeper finds the pairs in one strip, by sweep and prune. It counting-sorts the
// boxes into slots by where they begin on one axis. Each box is then tested, on
// all four edges, against those that follow it up to the end of the slot in which
// it ends. So the order within a slot does not matter, and no exact sort is needed.
type sweeper struct {
	entries []sweepEntry
	ends    []int32 // by slot: where it ends in the sorted order
	cuts    []float32
	sorted  sweepColumns
	pairs   []Pair
}

type sweepEntry struct {
	box         geom.Rect
	member      uint32
	first, last int32 // the slots in which it begins and ends
}

// sweepColumns holds a strip's boxes in sorted order, and after them
// sweepLanes boxes that overlap nothing.
type sweepColumns struct {
	minX, minY, maxX, maxY []float32
	members                []uint32
	ends                   []int32 // box i overlaps none from ends[i] on; not padded
}

// sweepLanes is how many boxes the vector kernel tests at once.
const sweepLanes = 8

// slotting is a way to put the entries into slots: along x or y, and in slots of
// equal width or at quantiles.
type slotting struct{ alongY, quantiles bool }

// Thresholds on the mean number of tests for each box.
const (
	fewTests       = 24  // at or below this, try no other slotting
	tolerableTests = 160 // at or below this, try no quantiles, which cost a sort and two searches a box
)

// arrange fills w.sorted with the members. Equal slots along x nearly
// always do; the other slottings keep columns, far-flung clusters and heaps of
// flat boxes from costing a test for every pair.
func (w *sweeper) arrange(boxes []geom.Rect, members []uint32, xRange interval) {
	n := len(members)
	w.entries = resized(w.entries, n)
	w.ends = resized(w.ends, min(n, maxSlots))
	r := xRange.divide(len(w.ends))
	entries := w.entries

	// The gather has a loop to itself, so that its cache misses overlap.
	for i, member := range members {
		e := &entries[i]
		e.box = boxes[member&^ghost]
		e.member = member
	}
	for i := range entries {
		e := &entries[i]
		e.first, e.last = r.slot(e.box.Min.X), r.slot(e.box.Max.X)
	}
	tests := w.countSlots()
	if tests > fewTests {
		w.slotBest()
	}
	w.place()
}

// slotBest leaves the entries in the first slotting that is good enough, or
// failing that in the best.
func (w *sweeper) slotBest() {
	var best, current slotting
	fewest := int64(math.MaxInt64)
	for _, s := range [...]slotting{{alongY: true}, {}, {quantiles: true}, {alongY: true, quantiles: true}} {
		if fewest <= fewTests || s.quantiles && fewest <= tolerableTests {
			break
		}
		current = s
		tests := w.slot(s)
		if tests < fewest {
			best = s
			fewest = tests
		}
	}
	if best != current {
		w.slot(best)
	}
}

// slot applies a slotting, and returns what countSlots does.
func (w *sweeper) slot(s slotting) int64 {
	if s.quantiles {
		w.slotByQuantiles(s)
	} else {
		w.slotEvenly(s)
	}
	return w.countSlots()
}

func (s slotting) edges(e *sweepEntry) (lo, hi float32) {
	if s.alongY {
		return e.box.Min.Y, e.box.Max.Y
	}
	return e.box.Min.X, e.box.Max.X
}

// slotEvenly spreads equal slots over the range in which the entries begin.
func (w *sweeper) slotEvenly(s slotting) {
	all := interval{math.MaxFloat32, -math.MaxFloat32}
	for i := range w.entries {
		lo, _ := s.edges(&w.entries[i])
		if lo < all.lo {
			all.lo = lo
		}
		if lo > all.hi {
			all.hi = lo
		}
	}
	r := all.divide(len(w.ends))
	for i := range w.entries {
		e := &w.entries[i]
		lo, hi := s.edges(e)
		e.first, e.last = r.slot(lo), r.slot(hi)
	}
}

// slotByQuantiles starts a slot at about every sixteenth box.
func (w *sweeper) slotByQuantiles(s slotting) {
	w.cuts = resized(w.cuts, len(w.ends)/16)
	var r geom.Rand
	for i := range w.cuts {
		w.cuts[i], _ = s.edges(&w.entries[r.IntN(len(w.entries))])
	}
	slices.Sort(w.cuts)
	for i := range w.entries {
		e := &w.entries[i]
		lo, hi := s.edges(e)
		e.first, e.last = cutsUpTo(w.cuts, lo), cutsBelow(w.cuts, hi)
	}
}

// countSlots finds where each slot ends, and estimates the mean number of tests a box.
func (w *sweeper) countSlots() int64 {
	ends := w.ends
	entries := w.entries

	// A histogram and its prefix sum.
	clear(ends)
	for i := range entries {
		ends[entries[i].first]++
	}
	var sum int32
	for slot, n := range ends {
		sum += n
		ends[slot] = sum
	}

	// A box meets at most the entries of the slots that it spans.
	var tests int64
	for i := range entries {
		e := &entries[i]
		if e.last < e.first {
			continue
		}
		start := int32(0)
		if e.first > 0 {
			start = ends[e.first-1]
		}
		tests += int64(ends[e.last] - start)
	}
	return tests / int64(len(entries))
}

// place sorts the entries into w.sorted.
func (w *sweeper) place() {
	entries := w.entries
	ends := w.ends
	c := &w.sorted
	c.resize(len(entries))

	// Turn each last slot into the end of the box's tests, while ends is intact.
	for i := range entries {
		entries[i].last = ends[entries[i].last]
	}

	// Fill each slot from its end. Columns of one length need one bounds check.
	n := len(c.ends)
	minX, minY, maxX, maxY := c.minX[:n], c.minY[:n], c.maxX[:n], c.maxY[:n]
	members := c.members[:n]
	testEnds := c.ends
	for i := range entries {
		e := &entries[i]
		at := ends[e.first] - 1
		ends[e.first] = at
		minX[at], minY[at], maxX[at], maxY[at] = e.box.Min.X, e.box.Min.Y, e.box.Max.X, e.box.Max.Y
		members[at] = e.member
		testEnds[at] = e.last
	}
}

func (c *sweepColumns) resize(n int) {
	padded := n + sweepLanes
	c.minX, c.minY = resized(c.minX, padded), resized(c.minY, padded)
	c.maxX, c.maxY = resized(c.maxX, padded), resized(c.maxY, padded)
	c.members = resized(c.members, padded)
	c.ends = resized(c.ends, n)
	for i := n; i < padded; i++ {
		c.minX[i] = float32(math.Inf(1))
	}
}

// sweep appends the pairs of w.sorted to w.pairs.
func (w *sweeper) sweep(avx2 bool, limit int) {
	if avx2 {
		w.pairs = w.sorted.appendPairsAVX2(w.pairs, limit)
	} else {
		w.pairs = w.sorted.appendPairs(w.pairs, limit)
	}
}

// appendPairs is the portable kernel. It may stop once dst is longer than limit.
func (c *sweepColumns) appendPairs(dst []Pair, limit int) []Pair {
	n := len(c.ends)
	minX, minY, maxX, maxY := c.minX[:n], c.minY[:n], c.maxX[:n], c.maxY[:n]
	members := c.members[:n]
	for i, end := range c.ends {
		if len(dst) > limit {
			break
		}
		left, top, right, bottom := minX[i], minY[i], maxX[i], maxY[i]
		for j := i + 1; j < int(end); j++ {
			// Either test alone is unpredictable, but both seldom pass.
			if oneIf(top < maxY[j])&oneIf(minY[j] < bottom) == 0 {
				continue
			}
			if left < maxX[j] && minX[j] < right && members[i]&members[j]&ghost == 0 {
				a, b := members[i]&^ghost, members[j]&^ghost
				dst = append(dst, Pair{min(a, b), max(a, b)})
			}
		}
	}
	return dst
}
