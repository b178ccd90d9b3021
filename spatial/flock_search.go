package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// neighborSearch sorts the boids by cell, and adds up each one's neighbours in that
// order. Looking at more cells than it must changes no sum, which leaves the
// two kernels and the shards free to divide the work as suits them.
type neighborSearch struct {
	boids, sorted []Boid
	out           []Neighborhood
	cells         cellSort
	params        flockParams
	shards        int
	avx2          bool

	locate, gather, sum func(shard int) // bound once, so that a call does not allocate
}

// flockParams holds Flock.Sight, its square, Flock.Space, and 1 over its square.
type flockParams struct{ sight, sightSq, space, invSpaceSq float32 }

// flockSoftening keeps the push between very near boids finite: d/(d² + 1/1024)
// peaks at 16. The assembly has its own copy of this number.
const flockSoftening = 1.0 / 1024

func newNeighborSearch(avx2 bool) *neighborSearch {
	s := &neighborSearch{avx2: avx2}
	s.locate = s.locateShard
	s.gather = s.gatherShard
	s.sum = s.sumShard
	return s
}

func (s *neighborSearch) locateShard(shard int) {
	from, to := shardRange(len(s.boids), shard, s.shards)
	keys := s.cells.keys[from:to]
	boids := s.boids[from:to]
	for i := range boids {
		keys[i] = s.cells.cellOf(boids[i].Position)
	}
}

func (s *neighborSearch) gatherShard(shard int) {
	from, to := shardRange(len(s.boids), shard, s.shards)
	sorted := s.sorted[from:to]
	boids := s.boids
	for place, i := range s.cells.order[from:to] {
		sorted[place] = boids[i]
	}
}

func (s *neighborSearch) sumShard(shard int) {
	from, to := shardRange(len(s.boids), shard, s.shards)

	// Boids with a NaN are sorted last, and see nothing.
	firstNaN := int(s.cells.starts[s.cells.cells])
	for ; to > max(from, firstNaN); to-- {
		s.out[s.cells.order[to-1]] = Neighborhood{}
	}
	if s.avx2 {
		s.sumAVX2(from, to)
	} else {
		s.sumGo(from, to)
	}
}

// sumGo is the portable kernel, for the boids at the given sorted places.
// Whether a boid is in sight is unpredictable, so it first lists those that are,
// without a branch, and then adds them up.
func (s *neighborSearch) sumGo(from, to int) {
	var list [256]int32
	for place := from; place < to; place++ {
		var n Neighborhood
		var listed uint8 // a byte, so that indexing list needs no bounds check
		me := &s.sorted[place]
		at := me.Position
		sightSq := s.params.sightSq
		b := s.cells.cellsIn(geom.Rect{Min: at, Max: at}.Grow(s.params.sight))
		for cell := b.first; cell <= b.last; cell += s.cells.columns {
			run := s.cells.row(b, cell)
			others := s.sorted[:run.End]
			for i := run.Start; i < len(others); i++ {
				d := others[i].Position.Sub(at)
				list[listed] = int32(i)
				listed += oneIf(d.Dot(d) < sightSq) & oneIf(i != place)
				if listed == math.MaxUint8 {
					s.add(&n, me, list[:listed])
					listed = 0
				}
			}
		}
		s.add(&n, me, list[:listed])
		n.Push = n.Push.Scale(-1 / s.params.space)
		s.out[s.cells.order[place]] = n
	}
}

// add adds the boids at the given places to n, with Push yet to be scaled.
func (s *neighborSearch) add(n *Neighborhood, me *Boid, places []int32) {
	// Locals stay in registers.
	sorted := s.sorted
	invSpaceSq := s.params.invSpaceSq
	mates := n.Mates
	offsets := n.Offsets
	velocities := n.Velocities
	push := n.Push
	for _, place := range places {
		other := &sorted[place]
		d := other.Position.Sub(me.Position)
		weight := 1/(float32(d.Dot(d)*invSpaceSq)+flockSoftening) - 1
		// This is max(weight, 0) without a branch, and gives 0 for NaN.
		weight = math.Float32frombits(math.Float32bits(weight) & -uint32(oneIf(weight > 0)))
		push = push.Add(d.Scale(weight))
		if other.Group == me.Group {
			mates++
			offsets = offsets.Add(d)
			velocities = velocities.Add(other.Velocity)
		} else {
			n.Strangers = n.Strangers.Add(d)
		}
	}
	n.Count += int32(len(places))
	n.Mates = mates
	n.Offsets = offsets
	n.Velocities = velocities
	n.Push = push
}
