package nav

import "math/bits"

// buckets is more than one step can add to a cell's total: its cost, and as much again as
// its length for leading away from the goal.
const buckets = 1 << 15

// bucketQueue is a priority queue for totals that never fall: a ring with a stack for each
// total. Among equals the newest is first, which crosses open ground in a line, not a flood.
type bucketQueue struct {
	entries []queued // all that were pushed since the reset
	tops    *[buckets]int32
	used    [buckets / 64]uint64 // a bit for each stack that is not empty
	least   int64                // the total of the last that was popped
	waiting int
}

type queued struct {
	way   int64 // its mark when it was pushed
	mark  int32 // where that is
	x, y  int32
	below int32 // in its stack, or -1
}

func (q *bucketQueue) reset(least int64) {
	if q.tops == nil {
		q.tops = new([buckets]int32)
	}
	q.entries = q.entries[:0]
	clear(q.used[:])
	q.least = least
	q.waiting = 0
}

func (q *bucketQueue) push(c Cell, mark int, way, total int64) {
	b := uint(total) % buckets
	ifEmpty := int32(q.used[b/64]>>(b%64)&1) - 1
	q.entries = append(q.entries, queued{way, int32(mark), int32(c.X), int32(c.Y), q.tops[b] | ifEmpty})
	q.tops[b] = int32(len(q.entries) - 1)
	q.used[b/64] |= 1 << (b % 64)
	q.waiting++
}

// pop returns nil if none waits.
func (q *bucketQueue) pop() *queued {
	if q.waiting == 0 {
		return nil
	}
	q.waiting--

	// Go round the ring to the first stack that is in use.
	b := uint(q.least) % buckets
	ahead := q.used[b/64] >> (b % 64)
	for ahead == 0 {
		q.least += int64(64 - b%64)
		b = uint(q.least) % buckets
		ahead = q.used[b/64]
	}
	q.least += int64(bits.TrailingZeros64(ahead))
	b = uint(q.least) % buckets

	e := &q.entries[q.tops[b]]
	q.tops[b] = e.below
	q.used[b/64] &^= uint64(uint32(e.below)>>31) << (b % 64)
	return e
}
