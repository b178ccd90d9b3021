package collision

import (
	"fmt"
	"sync/atomic"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// A tick may have basePairs pairs of colliders that overlap, and pairsPerCollider more
// for each one that moves. So a large world is never refused, but a heap is: its pairs
// grow with the square of its size. 2,900 colliders on one spot reach the limit.
const (
	basePairs        = 1 << 22
	pairsPerCollider = 16
)

// pairBudget counts the pairs of one system's run, so that its jobs can give up before
// they fill the memory. Whether it is spent does not depend on their order.
type pairBudget struct {
	limit int
	used  atomic.Int64
}

func (b *pairBudget) reset(s *Space) {
	b.limit = basePairs
	for _, index := range s.dynamicIndexes() {
		b.limit += pairsPerCollider * index.count
	}
	b.used.Store(0)
}

func (b *pairBudget) spend(pairs int) {
	if pairs > 0 {
		b.used.Add(int64(pairs))
	}
}

func (b *pairBudget) isSpent() bool { return b.used.Load() > int64(b.limit) }

// appendPairs runs a broad phase. It appends nothing if that spends the budget.
func (b *pairBudget) appendPairs(broad *spatial.Broadphase, dst []spatial.Pair, boxes []geom.Rect) []spatial.Pair {
	pairs, ok := broad.AppendPairsUpTo(dst, boxes, b.limit)
	b.spend(len(pairs) - len(dst))
	if !ok {
		b.spend(b.limit + 1)
	}
	return pairs
}

// err returns the error of a budget that is spent, or nil.
func (b *pairBudget) err() error {
	if !b.isSpent() {
		return nil
	}
	return fmt.Errorf("more than %d pairs of colliders overlap, as when thousands are on one spot: "+
		"spread them out, leave their own layer out of their mask, or make them a Crowd", b.limit)
}
