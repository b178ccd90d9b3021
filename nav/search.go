package nav

import (
	"math"
	"math/bits"
	"slices"
)

// The lengths of a step. Their ratio is √2 to five figures.
const straight, diagonal = 70, 99

// Steps are numbered clockwise from the east, the four straight ones first. Diagonal 4+i
// lies between steps i and (i+1)%4. These hold 1 + each step's X and Y, two bits a step.
const (
	stepXs = 2<<0 | 1<<2 | 0<<4 | 1<<6 | 2<<8 | 0<<10 | 0<<12 | 2<<14
	stepYs = 1<<0 | 2<<2 | 1<<4 | 0<<6 | 2<<8 | 2<<10 | 0<<12 | 0<<14
)

func (c Cell) step(i uint) Cell {
	return Cell{c.X + int(uint(stepXs)>>(2*i&15)&3) - 1, c.Y + int(uint(stepYs)>>(2*i&15)&3) - 1}
}

// octile is the cost from a to b over open ground, which no path beats. slant is what a
// diagonal step costs more than a straight one.
func octile(a, b Cell, slant int64) int64 {
	dx, dy := abs(int64(a.X-b.X)), abs(int64(a.Y-b.Y))
	shorter := (dx + dy - abs(dx-dy)) >> 1
	return straight*(dx+dy) + (slant-straight)*shorter
}

// abs has no branch, where max would be compiled to one that cannot be predicted.
func abs(n int64) int64 { return (n ^ n>>63) - n>>63 }

// search is an A* over cells, which can be run a part at a time.
type search struct {
	from, to Cell
	min, max Cell  // cells outside this window are not examined
	steps    uint  // a bit for each step that is allowed
	slant    int64 // for octile
	best     Cell  // the nearest to the goal so far
	bestLeft int64 // its estimate
	examined int

	// marks holds, by cell, the cost of the cheapest way there, times 8, plus its last step.
	// A row and a cell of padding at each end let every cell read eight neighbours.
	marks []int64
	width int
	open  bucketQueue
}

const unreached = math.MaxInt64

func (s *search) mark(c Cell) *int64 { return &s.marks[(c.Y+1)*s.width+c.X+1] }

// begin starts a search between two cells of a grid.
func (s *search) begin(g *Grid, from, to Cell, fourWay bool) {
	for _, e := range s.open.entries {
		*s.mark(Cell{int(e.x), int(e.y)}) = unreached
	}
	s.width = int(g.width)
	if need := len(g.costs) + 2*s.width + 2; len(s.marks) < need {
		s.marks = slices.Repeat([]int64{unreached}, need)
	}
	s.from, s.to = from, to
	s.min, s.max = Cell{}, Cell{int(g.width) - 1, int(g.height) - 1}
	s.steps = 0xff
	s.slant = diagonal - straight
	if fourWay {
		s.steps = 0x0f
		s.slant = straight
	}
	s.best = from
	s.bestLeft = octile(from, to, s.slant)
	s.examined = 0
	*s.mark(from) = 0
	s.open.reset(s.bestLeft)
	s.open.push(from, s.bestLeft)
}

// run examines up to limit more cells, and reports whether the search has ended.
func (s *search) run(g *Grid, limit int) (ended bool) {
	for limit > 0 && s.bestLeft > 0 {
		at, ok := s.open.pop()
		if !ok {
			return true
		}
		left := octile(at, s.to, s.slant)
		spent := *s.mark(at) >> 3
		if spent+left != s.open.least {
			continue // a cheaper way here has been found since
		}
		if left < s.bestLeft {
			s.best = at
			s.bestLeft = left
		}
		s.expand(g, at, spent)
		s.examined++
		limit--
	}
	return s.bestLeft == 0
}

// expand offers each neighbour of a cell the way through it. Which of them gain is as good
// as random, so it works that out as a mask, without branches.
func (s *search) expand(g *Grid, at Cell, spent int64) {
	w := s.width
	i := at.Y*w + at.X

	// Read the costs of the neighbours: a byte for each step.
	var costs uint64
	if at.X > s.min.X && at.X < s.max.X && at.Y > s.min.Y && at.Y < s.max.Y {
		c := g.costs
		costs = uint64(c[i+1]) | uint64(c[i+w])<<8 | uint64(c[i-1])<<16 | uint64(c[i-w])<<24 |
			uint64(c[i+w+1])<<32 | uint64(c[i+w-1])<<40 | uint64(c[i-w-1])<<48 | uint64(c[i-w+1])<<56
	} else {
		costs = s.costsAtEdge(g, at)
	}

	// A step is open if it costs anything. A diagonal needs the two beside it as well.
	open := nonzeroBytes(costs)
	sides := open & 15
	corners := sides & (sides>>1 | sides<<3)
	open &= corners<<4 | 15

	// It may gain if, on the cheapest ground, it would beat the mark there.
	m := s.marks
	across := (spent+straight)<<3 | 7
	aslant := (spent+diagonal)<<3 | 7
	mayGain := negative(across-m[i+w+2]) | negative(across-m[i+2*w+1])<<1 | negative(across-m[i+w])<<2 | negative(across-m[i+1])<<3 |
		negative(aslant-m[i+2*w+2])<<4 | negative(aslant-m[i+2*w])<<5 | negative(aslant-m[i])<<6 | negative(aslant-m[i+2])<<7

	for todo := mayGain & open & s.steps; todo != 0; todo &= todo - 1 {
		step := uint(bits.TrailingZeros(todo)) & 7
		next := at.step(step)
		length := int64(straight + (step/4)*(diagonal-straight))
		total := spent + length*int64(uint8(costs>>(8*step)))
		if mark := s.mark(next); total < *mark>>3 {
			*mark = total<<3 | int64(step)
			s.open.push(next, total+octile(next, s.to, s.slant))
		}
	}
}

// nonzeroBytes returns a bit for each byte of n that is not zero.
func nonzeroBytes(n uint64) uint {
	const low, high = 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	tops := ((n&low + low) | n) & high
	return uint(tops * 0x0002040810204081 >> 56) // gathers the top bits of the bytes
}

// negative returns 1 if n is, and else 0.
func negative(n int64) uint { return uint(uint64(n) >> 63) }

// costsAtEdge reads the costs of the neighbours, with walls for those outside the window.
func (s *search) costsAtEdge(g *Grid, at Cell) (costs uint64) {
	for step := range uint(8) {
		if c := at.step(step); c.X >= s.min.X && c.X <= s.max.X && c.Y >= s.min.Y && c.Y <= s.max.Y {
			costs |= uint64(g.Cost(c)) << (8 * step)
		}
	}
	return costs
}

// appendPath appends the cells from the start to the best so far.
func (s *search) appendPath(dst []Cell) []Cell {
	first := len(dst)
	for at := s.best; at != s.from; at = at.step(uint(*s.mark(at)&7) ^ 2) { // ^2 is the opposite step
		dst = append(dst, at)
	}
	dst = append(dst, s.from)
	slices.Reverse(dst[first:])
	return dst
}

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

func (q *bucketQueue) push(c Cell, total int64) {
	b := uint(total) % buckets
	ifEmpty := int32(q.used[b/64]>>(b%64)&1) - 1
	q.entries = append(q.entries, queued{int32(c.X), int32(c.Y), q.tops[b] | ifEmpty})
	q.tops[b] = int32(len(q.entries) - 1)
	q.used[b/64] |= 1 << (b % 64)
	q.waiting++
}

func (q *bucketQueue) pop() (c Cell, ok bool) {
	if q.waiting == 0 {
		return Cell{}, false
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

	e := q.entries[q.tops[b]]
	q.tops[b] = e.below
	q.used[b/64] &^= uint64(uint32(e.below)>>31) << (b % 64)
	return Cell{int(e.x), int(e.y)}, true
}
