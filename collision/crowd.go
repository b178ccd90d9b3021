package collision

import (
	"math"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/spatial"
)

// Crowd is the component that keeps an entity out of others that have it: members
// push each other softly apart, and wait behind those in their way. Each counts as
// a circle, and the cost for each is bounded however many press together. Members
// make no contacts with each other, so a player whom they should touch must not be
// one. Add a [Body] to keep a member out of walls too.
type Crowd struct {
	// Mass shares out a push: the lighter gives way more.
	Mass float32 `default:"1"`
	// Group says whom it pushes: those of the same group, whatever their layers.
	Group uint8
	// Squeeze is the share of its radius, from 0 to 1, that it gives up to slip between
	// others. A behavior.Walker sets it, to get through a crowd that comes the other way.
	Squeeze float32

	filled bool `default:"filled"`
}

// crowdSolver works out a separation for each member of a crowd: an offset that is
// added to its motion in this tick. Two things go into it. Members that overlap push
// each other apart. And a member that overlaps one in its way holds back its own step:
// that keeps pressure from building up, which no soft push could withstand.
//
// It reads only where the members are at the start of the move, so its jobs are
// independent. This file finds the neighbours; the forces are in crowdforce.go.
type crowdSolver struct {
	query       *ecs.Query[crowdChunk]
	buckets     []*sizeBucket // those past the length are spare
	separations []geom.Vec2   // by entity index
	jobs        parallelFor[*sizeBucket]
	tick        uint64
	useAVX2     bool
}

type crowdChunk struct {
	Entities []ecs.Entity
	Crowd    []Crowd           `ecs:"read"`
	Position []motion.Position `ecs:"read"`
	Velocity []motion.Velocity `ecs:"read"`
	Collider []Collider        `ecs:"read"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// sizeBucket is the members of one group whose radii are within a factor of two. Each
// has a grid of its own, so that a few large members do not coarsen that of many small.
type sizeBucket struct {
	group, size uint8       // size is the exponent of the radii
	centers     []geom.Vec2 // in the order of the query
	members     []member    // likewise
	sorted      []member    // in the order of the grid's points
	bounds      geom.Rect   // of the centres
	maxRadius   float32
	grid        spatial.Grid
	rows        []spatial.Run // of the grid
}

// member is one of a crowd. crowdforce_amd64.s reads its fields by name.
type member struct {
	radius, mass float32
	step         geom.Vec2 // the motion that its velocity gives in this tick
	index        uint32    // of its entity
}

// batch is a few members that are side by side in a row of a bucket's grid, and so
// have much the same neighbours.
type batch struct {
	centers  []geom.Vec2
	members  []member
	pressure [batchSize]pressure
}

const (
	// batchSize members share a search: one for each lane of the AVX2 kernel.
	batchSize = 8
	// If that search finds no more than maxBatchNeighbors in a bucket, each member is
	// pushed by all that it touches.
	maxBatchNeighbors = 128
	// Otherwise each searches for itself and takes an even sample of sampleSize, and
	// another in the next tick.
	sampleSize = 32
	// denseNeighbors is so many that all push much alike, and half a sample will do.
	denseNeighbors = 1024
)

// gather sorts the members into buckets, builds the grids, and adds the jobs.
func (cs *crowdSolver) gather(step float32) {
	cs.buckets = cs.buckets[:0]
	for c := range cs.query.Chunks() {
		cs.read(&c, step)
	}
	for _, b := range cs.buckets {
		buildGrid(&b.grid, b.centers, b.bounds, 2*b.maxRadius)
		b.sorted = slices.Grow(b.sorted[:0], len(b.members))[:len(b.members)]
		for place, i := range b.grid.Order() {
			b.sorted[place] = b.members[i]
		}
		b.rows = b.grid.AppendRuns(b.rows[:0], b.bounds)
		cs.jobs.add(b, len(b.members))
	}
}

// read adds the members of a chunk to their buckets.
func (cs *crowdSolver) read(c *crowdChunk, step float32) {
	var b *sizeBucket // that of the last member, which is usually that of the next
	for i, e := range c.Entities {
		for len(cs.separations) <= int(e.Index()) {
			cs.separations = append(cs.separations, geom.Vec2{})
		}
		offset, half, radius := c.Collider[i].measure(scaleAt(c.Scale, i))
		at := geom.Vec2(c.Position[i]).Add(offset)
		m := member{
			radius: radius + float32((half.X+half.Y)*0.5), // a box counts as a circle of its mean size
			mass:   c.Crowd[i].Mass,
			step:   geom.Vec2(c.Velocity[i]).Scale(step),
			index:  e.Index(),
		}
		if squeeze := c.Crowd[i].Squeeze; squeeze > 0 {
			m.radius = float32(m.radius * (1 - min(squeeze, 1)))
		}

		// Keep NaNs and infinities away from the neighbours. Within 1e±15, the product
		// of two values is still a normal float32.
		if !(m.radius > 1e-15 && m.radius < 1e15) || !toVec(at).finite() {
			cs.separations[m.index] = geom.Vec2{}
			continue
		}
		if !toVec(m.step).finite() {
			m.step = geom.Vec2{}
		}
		if m.mass == 0 && !c.Crowd[i].filled { // a literal that was assigned through a pointer
			m.mass = ecs.WithDefaults(Crowd{}).Mass
		} else if !(m.mass > 1e-15) {
			m.mass = 1e-15
		} else if m.mass > 1e15 {
			m.mass = 1e15
		}

		group := c.Crowd[i].Group
		size := uint8(math.Float32bits(m.radius) >> 23)
		if b == nil || b.group != group || b.size != size {
			b = cs.bucketOf(group, size)
		}
		b.centers = append(b.centers, at)
		b.members = append(b.members, m)
		if m.radius > b.maxRadius {
			b.maxRadius = m.radius
		}
		if point := (geom.Rect{Min: at, Max: at}); !contains(b.bounds, point) {
			b.bounds = b.bounds.Union(point)
		}
	}
}

// bucketOf finds a bucket, or adds it.
func (cs *crowdSolver) bucketOf(group, size uint8) *sizeBucket {
	for _, b := range cs.buckets {
		if b.group == group && b.size == size {
			return b
		}
	}
	b := extend(&cs.buckets)
	b.group, b.size = group, size
	b.centers = b.centers[:0]
	b.members = b.members[:0]
	b.bounds = emptyRect
	b.maxRadius = 0
	return b
}

// solve is the job that sets the separations of a range of a bucket's sorted members.
func (cs *crowdSolver) solve(mem *scratch, b *sizeBucket, from, to int) {
	// A batch stays within a row, or its box would span the grid.
	for _, row := range b.rows {
		end := min(row.End, to)
		for first := max(row.Start, from); first < end; first += batchSize {
			last := min(first+batchSize, end)
			bt := batch{centers: b.grid.Points()[first:last], members: b.sorted[first:last]}
			cs.sumPressure(mem, &bt, b)
			for i := range bt.members {
				cs.separations[bt.members[i].index] = bt.pressure[i].separation(bt.members[i].step)
			}
		}
	}
}

// sumPressure adds up the pressure on each member of a batch from the bucket own.
func (cs *crowdSolver) sumPressure(mem *scratch, bt *batch, own *sizeBucket) {
	box := geom.Rect{Min: bt.centers[0], Max: bt.centers[0]}
	for _, at := range bt.centers[1:] {
		box = box.Union(geom.Rect{Min: at, Max: at})
	}
	for _, other := range cs.buckets {
		near := box.Grow(own.maxRadius + other.maxRadius)
		if other.group != own.group || !near.Overlaps(other.bounds.Grow(other.maxRadius)) {
			continue
		}

		// One search for the whole batch. If it finds few, the kernel takes them all.
		mem.runs = other.grid.AppendRuns(mem.runs[:0], near)
		limit := sampleSize
		if total := countRuns(mem.runs); total <= maxBatchNeighbors {
			if total == 0 || cs.useAVX2 && bt.addPressureAVX2(other, mem.runs) {
				continue
			}
			limit = maxBatchNeighbors // no sampling, so that the bits are the kernel's
		}

		// Otherwise, one search for each member.
		var buffer [maxBatchNeighbors + 1]int32
		for i, at := range bt.centers {
			m := &bt.members[i]
			reach := m.radius + other.maxRadius
			mem.runs = other.grid.AppendRuns(mem.runs[:0], geom.Rect{Min: at, Max: at}.Grow(reach))
			neighbors := other.sample(buffer[:], mem.runs, limit, at, reach, uint32(cs.tick)+m.index)
			other.addPressure(&bt.pressure[i], neighbors, at, m)
		}
	}
}

func countRuns(runs []spatial.Run) (total int) {
	for _, run := range runs {
		total += run.End - run.Start
	}
	return total
}

// sample looks at no more than limit members in the runs, evenly spaced, and returns
// the places in b.sorted of those within reach of a point. The phase chooses where the
// spacing starts. The result lies in buffer, which must be longer than limit.
func (b *sizeBucket) sample(buffer []int32, runs []spatial.Run, limit int, at geom.Vec2, reach float32, phase uint32) []int32 {
	stride := 1
	next := 0
	if total := countRuns(runs); total > limit {
		if total > denseNeighbors {
			limit /= 2
		}
		stride = (total + limit - 1) / limit
		next = int(phase % uint32(stride))
	}

	// Each place is written, and kept by counting it. Floats that are not negative
	// order as their bits do, so the sign of the difference compares without a branch.
	centers := b.grid.Points()
	reachSq := math.Float32bits(reach * reach)
	n := 0
	for _, run := range runs {
		for next += run.Start; next < run.End; next += stride {
			d := at.Sub(centers[next])
			buffer[n] = int32(next)
			n += int((math.Float32bits(d.Dot(d)) - reachSq) >> 31)
		}
		next -= run.End // carry what is left of the stride into the next run
	}
	return buffer[:n]
}

// separationOf returns the result for an entity that was in the query.
func (cs *crowdSolver) separationOf(e ecs.Entity) geom.Vec2 { return cs.separations[e.Index()] }
