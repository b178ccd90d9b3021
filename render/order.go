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
	bits := math.Float32bits(y + 0) // adding 0 makes -0 and 0 one
	return max(bits^(uint32(int32(bits)>>31)|1<<31), 1)
}

// spread is the range of some ranks. Its shallowest depth is 1 less than the
// least one above zero.
type spread struct {
	shallow, deep uint32
	low, high     int16
}

func emptySpread() spread { return spread{math.MaxUint32, 0, math.MaxInt16, math.MinInt16} }

func (s spread) with(r rank) spread { return s.union(spread{r.depth - 1, r.depth, r.layer, r.layer}) }

func (s spread) union(t spread) spread {
	return spread{min(s.shallow, t.shallow), max(s.deep, t.deep), min(s.low, t.low), max(s.high, t.high)}
}

// order sorts quads by layer and then by depth, and keeps equal ones as they are.
//
// A key is a quad's index with its rank in the bits above, squeezed to the spread
// of all the ranks. A radix sort takes 3 passes for a screenful of y-sorted
// sprites on a few layers, and none for one plain layer.
type order struct {
	ranks       []rank // by quad
	keys, spare []uint64
	quadMask    uint64
}

const digitBits = 11

// sort puts in order the keys, which come in as bare indexes of quads.
func (o *order) sort(s spread) {
	quadBits := uint(bits.Len(uint(len(o.ranks))))
	o.quadMask = 1<<quadBits - 1
	s.shallow = min(s.shallow, s.deep)
	depthBits := uint(bits.Len32(s.deep - s.shallow))
	rankBits := depthBits + uint(bits.Len16(uint16(s.high-s.low)))
	switch {
	case len(o.keys) < 2 || rankBits == 0:
	case len(o.keys) < 32 || quadBits+rankBits > 64:
		slices.SortStableFunc(o.keys, func(a, b uint64) int {
			return cmp.Or(cmp.Compare(o.ranks[a].layer, o.ranks[b].layer), cmp.Compare(o.ranks[a].depth, o.ranks[b].depth))
		})
	default:
		o.squeeze(s, quadBits, depthBits)
		passes := (rankBits + digitBits - 1) / digitBits
		width := (rankBits + passes - 1) / passes
		for pass := range passes {
			o.byDigit(quadBits+pass*width, 1<<width-1)
		}
	}
}

// squeeze puts each quad's rank into its key.
func (o *order) squeeze(s spread, quadBits, depthBits uint) {
	keys, ranks := o.keys, o.ranks
	perDepth, perLayer := uint64(1)<<quadBits, uint64(1)<<(quadBits+depthBits)
	for i, quad := range keys {
		r := ranks[quad]
		keys[i] = quad + uint64(max(r.depth, s.shallow)-s.shallow)*perDepth + uint64(uint16(r.layer-s.low))*perLayer
	}
}

func (o *order) byDigit(shift uint, mask uint64) {
	var starts [1 << digitBits]uint32
	shift, mask = shift&63, mask&(1<<digitBits-1)
	from, to := o.keys, slices.Grow(o.spare[:0], len(o.keys))[:len(o.keys)]
	for _, key := range from {
		starts[key>>shift&mask]++
	}
	var sum uint32
	for i, n := range starts[:mask+1] {
		starts[i], sum = sum, sum+n
	}
	for _, key := range from {
		start := &starts[key>>shift&mask]
		to[*start] = key
		*start++
	}
	o.keys, o.spare = to, from
}

// below returns how many of the sorted keys are in layers under the given one.
func (o *order) below(layer int) int {
	return sort.Search(len(o.keys), func(i int) bool { return int(o.ranks[o.keys[i]&o.quadMask].layer) >= layer })
}
