package nav

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// Field is a flow field: a direction for each node of an [Index], which leads to one goal.
// It is plain data, so it can be saved at any point of its work. The zero value is empty.
//
// A wave sets the directions. It spreads from the goal as a front would (by fast marching),
// so they run at any angle, and it takes as many calls of [Field.Spread] as it needs. Ahead
// of the wave the last one's directions remain. They lead to where the goal was, and so
// into the new wave: a field can be followed at all times.
type Field struct {
	// Both are laid out as Index.framed.
	flow  []uint16  // a direction as two int8, or 0 for none, or source
	times []float32 // when the wave reaches each node; empty between waves

	front []int32 // the nodes that have a time, and wait for their direction
	now   float32 // those with a time up to this have theirs
}

const (
	source = 0x8080 // the flow at a node where a wave starts
	never  = math.MaxFloat32
	// bandWidth is how far the wave moves in one pass over its front. No node is reached
	// sooner than 1/√2 after both those that it depends on, so a pass needs no order.
	bandWidth = 0.7
	// maxSources is the most regions that one wave spreads in.
	maxSources = 32
)

// Fits reports whether the field was begun on an index of this size. Only then may the
// methods other than [Field.Begin] be given that index.
func (f *Field) Fits(ix *Index) bool {
	return len(f.flow) == len(ix.framed) && (len(f.times) == 0 || len(f.times) == len(f.flow))
}

// Spreading reports whether a wave is under way.
func (f *Field) Spreading() bool { return len(f.times) > 0 }

// Begin starts a wave towards a goal, for bodies at some points. In each region of theirs
// it starts from the node that is nearest to the goal. It returns its work, as Spread does.
func (f *Field) Begin(ix *Index, goal geom.Vec2, bodies []geom.Vec2) (work int) {
	nodes := len(ix.framed)
	if len(f.flow) != nodes {
		f.flow = make([]uint16, nodes)
	}
	f.times = slices.Grow(f.times[:0], nodes)[:nodes]
	f.times[0] = never
	for filled := 1; filled < nodes; filled *= 2 {
		copy(f.times[filled:], f.times[:filled])
	}
	f.front = slices.Grow(f.front[:0], min(nodes, 8*int(ix.nodes.width+ix.nodes.height))) // seldom outgrown
	f.now = 0

	// A sample of the bodies finds each region that holds a fair share of them.
	regions := make([]patchID, 0, maxSources)
	for i := 0; i < len(bodies) && len(regions) < maxSources; i += 1 + len(bodies)/1024 {
		node := ix.nodes.CellAt(bodies[i])
		if region := ix.regionAt(node); region >= 0 && !slices.Contains(regions, region) {
			regions = append(regions, region)
			end, _, spent := ix.approach(node, goal)
			f.times[ix.inFrame(end)] = 0
			f.front = append(f.front, int32(ix.inFrame(end)))
			work += spent
		}
	}
	return work + nodes/256
}

// Spread moves the wave on by about a budget of nodes, and returns how many it took. The
// wave ends once it has passed all the bodies, or can go no further.
func (f *Field) Spread(ix *Index, bodies []geom.Vec2, budget int) (work int) {
	for f.Spreading() && work < budget {
		work += f.pass(ix)
		for len(bodies) > 0 && f.passed(ix, bodies[0]) {
			bodies = bodies[1:]
		}
		if len(f.front) == 0 || len(bodies) == 0 {
			f.times = f.times[:0]
			f.front = f.front[:0]
		}
	}
	return work
}

// passed reports whether the wave is well beyond a point, or will never come there.
func (f *Field) passed(ix *Index, p geom.Vec2) bool {
	const beyond = 16 // leaves room for a crowd to spread out
	node := ix.nodes.CellAt(p)
	return ix.nodes.Cost(node) == Wall || f.times[ix.inFrame(node)] < f.now-beyond
}

// pass settles the earliest nodes of the front, and returns its work.
func (f *Field) pass(ix *Index) (work int) {
	row := int(ix.nodes.width) + 2
	earliest := float32(never)
	for _, i := range f.front {
		if int(i) < row || int(i) >= len(f.times)-row || !(f.times[i] >= 0) {
			f.front = f.front[:0] // the field comes from a damaged file
			return 1
		}
		if f.times[i] < earliest {
			earliest = f.times[i]
		}
	}
	f.now = earliest + bandWidth

	// Those that wait move to the start of the front. Those that are new join at its end.
	old := len(f.front)
	waiting := 0
	for _, i := range f.front[:old] {
		if f.times[i] > f.now {
			f.front[waiting] = i
			waiting++
		} else {
			f.settle(ix, int(i), row)
		}
	}
	f.front = append(f.front[:waiting], f.front[old:]...)
	return 1 + old - waiting + old/8
}

// settle gives a node its direction, and its later neighbours their times.
func (f *Field) settle(ix *Index, i, row int) {
	times := f.times
	t := times[i]
	x := downhill(t, times[i-1], times[i+1])
	y := downhill(t, times[i-row], times[i+row])
	switch steepest := later(geom.Abs(x), geom.Abs(y)); {
	case t == 0:
		f.flow[i] = source
	case steepest > 0:
		scale := 127 / steepest
		f.flow[i] = uint16(uint8(int32(x*scale))) | uint16(uint8(int32(y*scale)))<<8
	}

	for _, n := range [...]int{i - 1, i + 1, i - row, i + row} {
		if times[n] <= f.now || ix.framed[n] == Wall {
			continue
		}
		// The front crosses the node from its earliest neighbour on each axis, or from one alone.
		cost := float32(float32(int(ix.framed[n])*(jamUnit+int(ix.jam[n]))) / jamUnit)
		a, b := earlier(times[n-1], times[n+1]), earlier(times[n-row], times[n+row])
		first := earlier(a, b)
		gap := earlier(later(a, b)-first, cost)
		arrival := first + float32(0.5*(gap+geom.Sqrt(float32(2*cost*cost)-float32(gap*gap))))
		if times[n] == never {
			f.front = append(f.front, int32(n))
		}
		times[n] = earlier(times[n], arrival)
	}
}

// earlier is min for floats that are not negative. Those order as their bits do, which
// needs no branch.
func earlier(a, b float32) float32 {
	return math.Float32frombits(min(math.Float32bits(a), math.Float32bits(b)))
}

// later is the same for max.
func later(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

// downhill returns how much earlier than t the earlier of two neighbours is: below zero if
// that is the first.
func downhill(t, first, second float32) float32 {
	drop := t - earlier(t, earlier(first, second))
	sign := (math.Float32bits(first) - math.Float32bits(second)) & (1 << 31)
	return math.Float32frombits(math.Float32bits(drop) | sign)
}

// Direction returns the way to go from a point, 1 long. It reports false where no wave has
// come, and where the last one began.
func (f *Field) Direction(ix *Index, p geom.Vec2) (direction geom.Vec2, ok bool) {
	node := ix.nodes.CellAt(p)
	if !ix.open(node) {
		node, ok = ix.entry(p)
		return ix.nodes.Center(node).Sub(p).Unit(), ok // the way out
	}
	flow := f.flow[ix.inFrame(node)]
	if flow == 0 || flow == source {
		return geom.Vec2{}, false
	}
	return geom.XY(float32(int8(flow)), float32(int8(flow>>8))).Mul(ix.nodes.cell).Unit(), true
}

// jamUnit is the jam that doubles the cost of a node.
const jamUnit = 32

// AddJam makes the node at a point dearer for the waves of fields, which then lead round it.
// An area of one cell doubles its cost, and the most is nine times.
func (ix *Index) AddJam(p geom.Vec2, area float32) {
	node := ix.nodes.CellAt(p)
	if !ix.nodes.contains(node) || !(area > 0) {
		return
	}
	i := ix.inFrame(node)
	if ix.jam[i] == 0 {
		ix.jammed = append(ix.jammed, int32(i))
	}
	amount := floor(area * jamUnit / (ix.nodes.cell.X * ix.nodes.cell.Y))
	ix.jam[i] = uint8(min(int(ix.jam[i])+amount, math.MaxUint8))
}

// ClearJams undoes every [Index.AddJam].
func (ix *Index) ClearJams() {
	for _, i := range ix.jammed {
		ix.jam[i] = 0
	}
	ix.jammed = ix.jammed[:0]
}
