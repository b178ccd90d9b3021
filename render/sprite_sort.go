package render

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// rank is where a quad goes in the drawing order.
type rank struct {
	depth uint32 // in its layer: 0 unless it is y-sorted
	layer int16
}

// depthOf returns a depth above zero that grows with y.
func depthOf(y float32) uint32 {
	// A float's bits sort as an unsigned number once a negative one has all of them
	// flipped, and a positive one its sign. Adding 0 turns -0 into 0.
	bits := math.Float32bits(y + 0)
	flip := uint32(int32(bits)>>31) | 1<<31
	return max(bits^flip, 1)
}

// rankRange bounds some ranks.
type rankRange struct {
	// baseDepth is the minimum of depth - 1. Depth 0 wraps round and so does not count:
	// sprites that are not y-sorted share the one value just below those that are,
	// and do not widen the range.
	baseDepth          uint32
	maxDepth           uint32
	minLayer, maxLayer int16
}

func emptyRankRange() rankRange { return rankRange{math.MaxUint32, 0, math.MaxInt16, math.MinInt16} }

func (s rankRange) with(r rank) rankRange {
	return s.union(rankRange{r.depth - 1, r.depth, r.layer, r.layer})
}

func (s rankRange) union(t rankRange) rankRange {
	return rankRange{
		baseDepth: min(s.baseDepth, t.baseDepth),
		maxDepth:  max(s.maxDepth, t.maxDepth),
		minLayer:  min(s.minLayer, t.minLayer),
		maxLayer:  max(s.maxLayer, t.maxLayer),
	}
}

// quadSorter is a stable sort of quads by layer and then by depth.
//
// From its high bits to its low, a key holds
//
//	layer - minLayer | depth - baseDepth | the quad's index
//
// each in as few bits as this view needs. So a radix sort of the first two fields
// takes 3 passes for a screenful of y-sorted sprites on a few layers, and none for
// one plain layer.
type quadSorter struct {
	ranks         []rank // by quad
	keys, scratch []uint64
	quadMask      uint64 // takes the quad's index from a key
}

const (
	digitBits    = 11 // the most that one pass sorts by; its counters take 8 KB
	minRadixKeys = 32 // for fewer, clearing the counters costs more than comparing
)

// sort puts in order the keys, which come in as bare indexes of quads.
func (q *quadSorter) sort(r rankRange) {
	// Find the width of each field of a key.
	quadBits := uint(bits.Len(uint(len(q.ranks))))
	q.quadMask = 1<<quadBits - 1
	r.baseDepth = min(r.baseDepth, r.maxDepth) // zero if nothing is y-sorted
	depthBits := uint(bits.Len32(r.maxDepth - r.baseDepth))
	layerBits := uint(bits.Len16(uint16(r.maxLayer - r.minLayer)))
	rankBits := depthBits + layerBits

	switch {
	case len(q.keys) < 2 || rankBits == 0:
		// They are in order already.
	case len(q.keys) < minRadixKeys || quadBits+rankBits > 64:
		slices.SortStableFunc(q.keys, func(a, b uint64) int {
			return cmp.Or(cmp.Compare(q.ranks[a].layer, q.ranks[b].layer), cmp.Compare(q.ranks[a].depth, q.ranks[b].depth))
		})
	default:
		// Least significant digit first, in as few passes as can be, of equal width.
		q.packKeys(r, quadBits, depthBits)
		passes := (rankBits + digitBits - 1) / digitBits
		width := (rankBits + passes - 1) / passes
		for pass := range passes {
			q.radixPass(quadBits+pass*width, 1<<width-1)
		}
	}
}

// packKeys puts each quad's rank into its key.
func (q *quadSorter) packKeys(bounds rankRange, quadBits, depthBits uint) {
	keys, ranks := q.keys, q.ranks
	perDepth := uint64(1) << quadBits
	perLayer := uint64(1) << (quadBits + depthBits)
	for i, quad := range keys {
		r := ranks[quad]
		depth := uint64(max(r.depth, bounds.baseDepth) - bounds.baseDepth)
		layer := uint64(uint16(r.layer - bounds.minLayer))
		keys[i] = quad + depth*perDepth + layer*perLayer
	}
}

// radixPass is a stable counting sort of the keys by the digit key>>shift&mask.
func (q *quadSorter) radixPass(shift uint, mask uint64) {
	// These change no value, but let the compiler drop its checks in the loops.
	shift &= 63
	mask &= 1<<digitBits - 1
	from := q.keys
	to := slices.Grow(q.scratch[:0], len(from))[:len(from)]

	// Count each digit, and turn the counts into the places where each one starts.
	var starts [1 << digitBits]uint32
	for _, key := range from {
		starts[key>>shift&mask]++
	}
	var sum uint32
	for i, n := range starts[:mask+1] {
		starts[i] = sum
		sum += n
	}

	// Scatter the keys.
	for _, key := range from {
		start := &starts[key>>shift&mask]
		to[*start] = key
		*start++
	}
	q.keys, q.scratch = to, from
}

// countBelow returns how many of the sorted keys are in layers under the given one.
func (q *quadSorter) countBelow(layer int) int {
	return sort.Search(len(q.keys), func(i int) bool {
		quad := q.keys[i] & q.quadMask
		return int(q.ranks[quad].layer) >= layer
	})
}
