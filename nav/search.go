package nav

import (
	"math"
	"math/bits"
	"slices"
)

// The lengths of a step. Their ratio is within 0.01% of √2.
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
	enough   int64 // no cell has a lower estimate than this, so the search ends there
	examined int

	// marks holds, by cell, the cost of the cheapest way there, times 8, plus its last step.
	// A row and a cell of padding at each end let every cell read eight neighbours.
	marks []int64
	width int
	moves [8]move // by step
	open  bucketQueue
}

// move is what a step adds to a cell, to its place in the marks, and to the length of a way.
type move struct {
	Cell
	mark   int
	length int64
}

const unreached = math.MaxInt64

func (s *search) markOf(c Cell) int { return (c.Y+1)*s.width + c.X + 1 }

// begin starts a search between two cells of a grid.
func (s *search) begin(g *Grid, from, to Cell, fourWay bool) {
	for _, e := range s.open.entries {
		s.marks[e.mark] = unreached
	}
	s.width = int(g.width)
	if need := len(g.costs) + 2*s.width + 2; len(s.marks) < need {
		s.marks = slices.Repeat([]int64{unreached}, need)
	}
	for step := range uint(8) {
		c := Cell{}.step(step)
		s.moves[step] = move{c, c.Y*s.width + c.X, octile(Cell{}, c, diagonal-straight)}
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
	s.enough = 0
	s.examined = 0
	s.marks[s.markOf(from)] = 0
	s.open.reset(s.bestLeft)
	s.open.push(from, s.markOf(from), 0, s.bestLeft)
}

// settleForRim has a search whose goal is in a wall end at the nearest open cell, and not
// flood all else to learn that none is nearer.
func (s *search) settleForRim(g *Grid) {
	const maxRing = 16 // around the goal; one that lies deeper costs a flood
	s.enough = maxRing * straight
	for ring := 0; int64(ring)*straight < s.enough; ring++ {
		for y := -ring; y <= ring; y++ {
			stride := 2 * ring // between the ring's two sides
			if y == -ring || y == ring {
				stride = 1
			}
			for x := -ring; x <= ring; x += stride {
				if c := (Cell{s.to.X + x, s.to.Y + y}); g.Cost(c) != Wall {
					s.enough = min(s.enough, octile(c, s.to, s.slant))
				}
			}
		}
	}
}

// run examines up to limit more cells, and reports whether the search has ended.
func (s *search) run(g *Grid, limit int) (ended bool) {
	for limit > 0 && s.bestLeft > s.enough {
		e := s.open.pop()
		if e == nil {
			return true
		}
		if s.marks[e.mark] != e.way {
			continue // a cheaper way here has been found since
		}
		at := Cell{int(e.x), int(e.y)}
		spent := e.way >> 3
		if left := s.open.least - spent; left < s.bestLeft {
			s.best = at
			s.bestLeft = left
		}
		s.expand(g, at, int(e.mark), spent)
		s.examined++
		limit--
	}
	return s.bestLeft <= s.enough
}

// expand offers each neighbour of a cell, whose mark is at i, the way through it. Which of
// them gain is as good as random, so it works that out as a mask, without branches.
func (s *search) expand(g *Grid, at Cell, i int, spent int64) {
	w := s.width

	// Read the costs of the neighbours: a byte for each step.
	var costs uint64
	if at.X > s.min.X && at.X < s.max.X && at.Y > s.min.Y && at.Y < s.max.Y {
		c := g.costs
		j := i - w - 1
		costs = uint64(c[j+1]) | uint64(c[j+w])<<8 | uint64(c[j-1])<<16 | uint64(c[j-w])<<24 |
			uint64(c[j+w+1])<<32 | uint64(c[j+w-1])<<40 | uint64(c[j-w-1])<<48 | uint64(c[j-w+1])<<56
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
	mayGain := negative(across-m[i+1]) | negative(across-m[i+w])<<1 | negative(across-m[i-1])<<2 | negative(across-m[i-w])<<3 |
		negative(aslant-m[i+w+1])<<4 | negative(aslant-m[i+w-1])<<5 | negative(aslant-m[i-w-1])<<6 | negative(aslant-m[i-w+1])<<7

	for todo := mayGain & open & s.steps; todo != 0; todo &= todo - 1 {
		step := uint(bits.TrailingZeros(todo)) & 7
		move := &s.moves[step]
		total := spent + move.length*int64(uint8(costs>>(8*step)))
		if next := i + move.mark; total < m[next]>>3 {
			m[next] = total<<3 | int64(step)
			c := Cell{at.X + move.X, at.Y + move.Y}
			s.open.push(c, next, m[next], total+octile(c, s.to, s.slant))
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
	for at := s.best; at != s.from; at = at.step(uint(s.marks[s.markOf(at)]&7) ^ 2) { // ^2 is the opposite step
		dst = append(dst, at)
	}
	dst = append(dst, s.from)
	slices.Reverse(dst[first:])
	return dst
}
