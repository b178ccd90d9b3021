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

	survey *flockSurvey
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
	if f.survey == nil {
		f.survey = newFlockSurvey(cpu.AVX2())
	}
	s, start := f.survey, len(dst)
	dst = resized(dst, start+len(boids))
	s.boids, s.out = boids, dst[start:]
	s.senses = flockSenses{f.Sight, f.Sight * f.Sight, f.Space, 1 / f.Space / f.Space}
	s.shares = shareCount(f.Jobs, len(boids)/boidsPerShare)
	// Narrow cells cost no more runs, and trim each closer to what a boid sees.
	s.cells.reset(len(boids), f.Bounds, geom.Vec2{X: max(f.Sight/2, math.SmallestNonzeroFloat32), Y: f.Sight})
	s.sorted = resized(s.sorted, len(boids))
	f.Jobs.Run(s.shares, s.locate)
	s.cells.sort()
	f.Jobs.Run(s.shares, s.gather)
	f.Jobs.Run(s.shares, s.look)
	s.boids, s.out = nil, nil
	return dst
}

// boidsPerShare is the least work that repays a hand-over to another thread.
const boidsPerShare = 1024

// flockSurvey sorts the boids by cell, and adds up each one's neighbours in that
// order. Looking at more cells than it must changes no sum, which leaves the
// two kernels and the shares free to divide the work as suits them.
type flockSurvey struct {
	boids, sorted []Boid
	out           []Neighborhood
	cells         cellSort
	senses        flockSenses
	shares        int
	avx2          bool

	locate, gather, look func(share int) // bound once, so that a call does not allocate
}

type flockSenses struct{ sight, sightSq, space, perSpaceSq float32 }

// flockSoftening keeps the push between very near boids finite.
const flockSoftening = 1.0 / 1024

func newFlockSurvey(avx2 bool) *flockSurvey {
	s := &flockSurvey{avx2: avx2}
	s.locate, s.gather, s.look = s.locateShare, s.gatherShare, s.lookShare
	return s
}

func (s *flockSurvey) locateShare(share int) {
	from, to := shareOf(len(s.boids), share, s.shares)
	keys, boids := s.cells.keys[from:to], s.boids[from:to]
	for i := range boids {
		keys[i] = s.cells.cellOf(boids[i].Position)
	}
}

func (s *flockSurvey) gatherShare(share int) {
	from, to := shareOf(len(s.boids), share, s.shares)
	sorted, boids := s.sorted[from:to], s.boids
	for place, i := range s.cells.order[from:to] {
		sorted[place] = boids[i]
	}
}

func (s *flockSurvey) lookShare(share int) {
	from, to := shareOf(len(s.boids), share, s.shares)
	for firstNaN := int(s.cells.starts[s.cells.cells]); to > max(from, firstNaN); to-- {
		s.out[s.cells.order[to-1]] = Neighborhood{}
	}
	if s.avx2 {
		s.lookAVX2(from, to)
	} else {
		s.lookOneByOne(from, to)
	}
}

// lookOneByOne is the portable kernel, for the boids at the given sorted places.
// Whether a boid is in sight is a coin toss, so it first lists those that are,
// without a branch, and then adds them up.
func (s *flockSurvey) lookOneByOne(from, to int) {
	var list [256]int32
	for place := from; place < to; place++ {
		var n Neighborhood
		me, listed := &s.sorted[place], uint8(0)
		at, sightSq := me.Position, s.senses.sightSq
		b := s.cells.reach(geom.Rect{Min: at, Max: at}.Grow(s.senses.sight))
		for cell := b.first; cell <= b.last; cell += s.cells.columns {
			run := s.cells.row(b, cell)
			others := s.sorted[:run.End]
			for i := run.Start; i < len(others); i++ {
				d := others[i].Position.Sub(at)
				list[listed] = int32(i)
				if listed += oneIf(d.Dot(d) < sightSq) & oneIf(i != place); listed == math.MaxUint8 {
					s.add(&n, me, list[:listed])
					listed = 0
				}
			}
		}
		s.add(&n, me, list[:listed])
		n.Push = n.Push.Scale(-1 / s.senses.space)
		s.out[s.cells.order[place]] = n
	}
}

// add adds the boids at the given places to n, with Push yet to be scaled.
func (s *flockSurvey) add(n *Neighborhood, me *Boid, places []int32) {
	sorted, perSpaceSq := s.sorted, s.senses.perSpaceSq
	mates, offsets, velocities, push := n.Mates, n.Offsets, n.Velocities, n.Push
	for _, place := range places {
		other := &sorted[place]
		d := other.Position.Sub(me.Position)
		weight := 1/(float32(d.Dot(d)*perSpaceSq)+flockSoftening) - 1
		weight = math.Float32frombits(math.Float32bits(weight) & -uint32(oneIf(weight > 0)))
		push = push.Add(d.Scale(weight))
		if other.Group == me.Group {
			mates, offsets, velocities = mates+1, offsets.Add(d), velocities.Add(other.Velocity)
		} else {
			n.Strangers = n.Strangers.Add(d)
		}
	}
	n.Count += int32(len(places))
	n.Mates, n.Offsets, n.Velocities, n.Push = mates, offsets, velocities, push
}
