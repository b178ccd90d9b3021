package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// boxQuery is a search, prepared for testing eight boxes at once. A test gives
// the lanes that pass, and for each a key that must not be above limit. It makes
// the same roundings as the method of package geom that defines the query. Those
// are monotone: a box passes, with a key no higher, whenever a box inside it does.
type boxQuery struct {
	axis  [3]queryAxis
	limit float32 // nothing passes unless it is 0 or more; a search may lower it as it goes
	kind  queryKind
}

// queryAxis is a query's numbers for one axis.
type queryAxis struct {
	// from and to are the ends of the query's box. A sweep has the leading end in
	// from; a distance has the point in both.
	from, to float32
	// A sweep's 1/speed, and the same with the slack of geom.Ray.HitRect.
	enter, leave float32
	// near is the row of the face that a sweep meets first: 0 for min, 1 for max.
	near uint32
}

type queryKind uint8

const (
	overlapQuery  queryKind = iota // keys are 0
	distanceQuery                  // keys are squared distances
	sweepQuery                     // keys are distances of entry
)

func isFinite(v geom.Vec3) bool { return v.Sub(v) == geom.Vec3{} }

func (q *boxQuery) setEnds(box geom.Box) {
	q.axis[0].from, q.axis[1].from, q.axis[2].from = box.Min.X, box.Min.Y, box.Min.Z
	q.axis[0].to, q.axis[1].to, q.axis[2].to = box.Max.X, box.Max.Y, box.Max.Z
}

// setOverlap makes q pass the boxes that overlap box.
func (q *boxQuery) setOverlap(box geom.Box) {
	q.kind = overlapQuery
	q.limit = 0
	q.setEnds(box)
}

// setWithin makes q pass the boxes that are nearer than radius to center.
func (q *boxQuery) setWithin(center geom.Vec3, radius float32) {
	q.kind = distanceQuery
	q.limit = -1
	q.setEnds(geom.Box{Min: center, Max: center})

	// The kernels test key <= limit, and the query is key < radius².
	square := radius * radius
	if radius > 0 && square > 0 && isFinite(center) {
		q.limit = math.Float32frombits(math.Float32bits(square) - 1) // the next float down
	}
}

// setSweep makes q pass the boxes that box touches as it moves up to limit times dir.
func (q *boxQuery) setSweep(box geom.Rect, dir geom.Vec2, limit float32) {
	x := q.axis[0].sweep(box.Min.X, box.Max.X, dir.X)
	y := q.axis[1].sweep(box.Min.Y, box.Max.Y, dir.Y)
	q.setSweepLimit(limit + (x + y))
}

// setRay makes q pass the boxes that ray touches within limit.
func (q *boxQuery) setRay(ray geom.Ray3, limit float32) {
	x := q.axis[0].sweep(ray.Origin.X, ray.Origin.X, ray.Dir.X)
	y := q.axis[1].sweep(ray.Origin.Y, ray.Origin.Y, ray.Dir.Y)
	z := q.axis[2].sweep(ray.Origin.Z, ray.Origin.Z, ray.Dir.Z)
	q.setSweepLimit(limit + (x + y + z))
}

// setSweepLimit makes q a sweep. With a limit of NaN, nothing passes.
func (q *boxQuery) setSweepLimit(limit float32) {
	q.kind = sweepQuery
	q.limit = limit
	if q.limit > math.MaxFloat32 {
		q.limit = math.MaxFloat32
	}
}

// sweep prepares the slab test of one axis. It returns 0, or NaN if an argument is
// not finite: added to the limit, that makes the query miss without a branch.
func (a *queryAxis) sweep(lo, hi, speed float32) (zeroOrNaN float32) {
	ends := [2]float32{lo, hi}
	near := math.Float32bits(speed) >> 31 // the sign bit
	a.from, a.to = ends[near^1], ends[near]
	a.near = near
	a.enter = 1 / speed
	a.leave = a.enter * (1 + 0x1p-21) // as derived at exitSlack in package geom
	return float32(lo*0) + float32(hi*0) + float32(speed*0)
}
