package spatial

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/jobs"
)

// Boid is a member of a flock, herd or crowd.
type Boid struct {
	Position, Velocity geom.Vec2
	// Group says whom it follows. It keeps its distance from everybody.
	Group uint32
}

// Neighborhood sums up the other boids that one boid sees.
type Neighborhood struct {
	// Count is how many it sees, and Mates how many of those are in its group.
	Count, Mates int32
	// Offsets is the sum of the vectors from it to those mates. Divided by
	// Mates, it leads to their centre: the rule of cohesion.
	Offsets geom.Vec2
	// Velocities is the sum of those mates' velocities: the rule of alignment.
	Velocities geom.Vec2
	// Strangers is the sum of the vectors to those that are not its mates.
	// Steering against it keeps groups apart.
	Strangers geom.Vec2
	// Push points away from those it sees within Flock.Space: the rule of
	// separation. One at the distance d·Space adds a length of about 1/d - d.
	// That peaks at 16, and is 0 for one on the very same spot.
	Push geom.Vec2
}

// Flock gives every member of a crowd the sums from which separation, alignment
// and cohesion are made. It misses no neighbour, so its time grows with their
// number. It keeps scratch memory, and one goroutine may use it at a time.
type Flock struct {
	// Sight is the distance below which a boid sees another.
	Sight float32
	// Space is the distance below which boids push each other away.
	Space float32
	// Bounds should hold most of the boids, as for [Grid.Build].
	Bounds geom.Rect
	// Jobs shares out the work on large flocks. It may be nil.
	Jobs *jobs.Pool

	search *neighborSearch
}

// AppendNeighborhoods appends what each of the boids sees, in their order. A
// boid with a NaN in its position sees none, and is seen by none.
//
// The sums have the same bits on every CPU and for any number of workers. Once
// dst and the scratch memory have grown to fit, a call does not allocate. It
// panics unless Sight and Space are above 0, and Bounds is finite and not inverted.
func (f *Flock) AppendNeighborhoods(dst []Neighborhood, boids []Boid) []Neighborhood {
	if !(f.Sight > 0 && f.Space > 0) {
		panic(fmt.Sprintf("spatial: a Flock needs a Sight and a Space above 0, not %v and %v", f.Sight, f.Space))
	}
	if f.search == nil {
		f.search = newNeighborSearch(cpu.AVX2())
	}
	s := f.search
	start := len(dst)
	dst = resized(dst, start+len(boids))
	s.boids = boids
	s.out = dst[start:]
	s.params = flockParams{f.Sight, f.Sight * f.Sight, f.Space, 1 / f.Space / f.Space}
	s.shards = shardCount(f.Jobs, len(boids)/boidsPerShard)
	// Narrow cells cost no more runs, and trim each closer to what a boid sees.
	s.cells.reset(len(boids), f.Bounds, geom.Vec2{X: max(f.Sight/2, math.SmallestNonzeroFloat32), Y: f.Sight})
	s.sorted = resized(s.sorted, len(boids))

	// Sort the boids by cell, copy them into that order, and sum their neighbours.
	f.Jobs.Run(s.shards, s.locate)
	s.cells.sort()
	f.Jobs.Run(s.shards, s.gather)
	f.Jobs.Run(s.shards, s.sum)
	s.boids = nil
	s.out = nil
	return dst
}

// boidsPerShard is the smallest job that is worth handing to another thread.
const boidsPerShard = 1024
