package spatial

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// wideProbe is a query, prepared for testing eight boxes at once. A test gives
// the lanes that pass, and for each a key that must not be above limit. It makes
// the same roundings as the method of package geom that defines the query. Those
// are monotone: a box passes, with a key no higher, whenever a box inside it does.
type wideProbe struct {
	axis  [3]wideAxis
	limit float32 // nothing passes unless it is 0 or more; a search may lower it as it goes
	kind  wideKind
}

// wideAxis is a probe's numbers for one axis.
type wideAxis struct {
	// from and to are the ends of the query's box. A sweep has the leading end in
	// from; a distance has the point in both.
	from, to float32
	// A sweep's 1/speed, and the same with the slack of geom.Ray.HitRect.
	enter, leave float32
	// near is the row of the face that a sweep meets first: 0 for min, 1 for max.
	near uint32
}

type wideKind uint8

const (
	wideOverlap  wideKind = iota // keys are 0
	wideDistance                 // keys are squared distances
	wideSweep                    // keys are distances of entry
)

func wideFinite(v geom.Vec3) bool { return v.Sub(v) == geom.Vec3{} }

func (p *wideProbe) setEnds(box geom.Box) {
	p.axis[0].from, p.axis[1].from, p.axis[2].from = box.Min.X, box.Min.Y, box.Min.Z
	p.axis[0].to, p.axis[1].to, p.axis[2].to = box.Max.X, box.Max.Y, box.Max.Z
}

// overlap makes p pass the boxes that overlap box.
func (p *wideProbe) overlap(box geom.Box) {
	p.kind, p.limit = wideOverlap, 0
	p.setEnds(box)
}

// within makes p pass the boxes that are nearer than radius to center.
func (p *wideProbe) within(center geom.Vec3, radius float32) {
	p.kind, p.limit = wideDistance, -1
	p.setEnds(geom.Box{Min: center, Max: center})
	if square := radius * radius; radius > 0 && square > 0 && wideFinite(center) {
		p.limit = math.Float32frombits(math.Float32bits(square) - 1) // the next float down
	}
}

// sweep makes p pass the boxes that box touches as it moves up to limit times dir.
func (p *wideProbe) sweep(box geom.Rect, dir geom.Vec2, limit float32) {
	p.aim(limit, p.axis[0].sweep(box.Min.X, box.Max.X, dir.X)+p.axis[1].sweep(box.Min.Y, box.Max.Y, dir.Y))
}

// cast makes p pass the boxes that ray touches within limit.
func (p *wideProbe) cast(ray geom.Ray3, limit float32) {
	at, dir := ray.Origin, ray.Dir
	p.aim(limit, p.axis[0].sweep(at.X, at.X, dir.X)+p.axis[1].sweep(at.Y, at.Y, dir.Y)+p.axis[2].sweep(at.Z, at.Z, dir.Z))
}

func (p *wideProbe) aim(limit, fault float32) {
	p.kind, p.limit = wideSweep, limit+fault
	if p.limit > math.MaxFloat32 {
		p.limit = math.MaxFloat32
	}
}

// sweep returns 0, or NaN if one of its arguments is not finite.
func (a *wideAxis) sweep(lo, hi, speed float32) (fault float32) {
	ends, near := [2]float32{lo, hi}, math.Float32bits(speed)>>31
	a.from, a.to, a.near = ends[near^1], ends[near], near
	a.enter = 1 / speed
	a.leave = a.enter * (1 + 0x1p-21)
	return float32(lo*0) + float32(hi*0) + float32(speed*0)
}

// wideTestGo tests the boxes of a node, and returns a bit for each that passes.
func wideTestGo(rows []wideRow, p *wideProbe, keys *wideRow) (mask uint32) {
	*keys = wideRow{}
	switch p.kind {
	case wideOverlap:
		return wideOverlapGo(rows, p)
	case wideDistance:
		return wideDistanceGo(rows, p, keys)
	}
	return wideSweepGo(rows, p, keys)
}

func wideBit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func wideOverlapGo(rows []wideRow, p *wideProbe) uint32 {
	mask := uint32(0xff)
	for i := range len(rows) / 2 {
		lo, hi, from, to := &rows[2*i], &rows[2*i+1], p.axis[i].from, p.axis[i].to
		pass := uint32(0)
		for lane := 7; lane >= 0; lane-- {
			pass = pass<<1 | wideBit(lo[lane] < to)&wideBit(from < hi[lane])
		}
		mask &= pass
	}
	return mask
}

func wideDistanceGo(rows []wideRow, p *wideProbe, keys *wideRow) (mask uint32) {
	for i := range len(rows) / 2 {
		lo, hi, x := &rows[2*i], &rows[2*i+1], p.axis[i].from
		for lane := range 8 {
			gap := min(x-lo[lane], hi[lane]-x, 0)
			keys[lane] += float32(gap * gap)
		}
	}
	for lane := 7; lane >= 0; lane-- {
		mask = mask<<1 | wideBit(keys[lane] <= p.limit)
	}
	return mask
}

func wideSweepGo(rows []wideRow, p *wideProbe, keys *wideRow) (mask uint32) {
	leave := wideRow{p.limit, p.limit, p.limit, p.limit, p.limit, p.limit, p.limit, p.limit}
	for i := range len(rows) / 2 {
		a := p.axis[i]
		near, far := &rows[2*i+int(a.near)], &rows[2*i+int(a.near^1)]
		for lane := range 8 {
			t, u := (near[lane]-a.from)*a.enter, (far[lane]-a.to)*a.leave
			keys[lane] = widePick(t > keys[lane], t, keys[lane])
			leave[lane] = widePick(u < leave[lane], u, leave[lane])
		}
	}
	for lane := 7; lane >= 0; lane-- {
		mask = mask<<1 | wideBit(keys[lane] <= leave[lane])
	}
	return mask
}

// widePick chooses between integers, which Go does without a branch.
func widePick(first bool, a, b float32) float32 {
	x, y := math.Float32bits(a), math.Float32bits(b)
	if first {
		y = x
	}
	return math.Float32frombits(y)
}

// wideUnion finds the union of a node's lanes. It leaves z alone in 2D.
func wideUnion(rows []wideRow, union *geom.Box) {
	union.Min.X, union.Max.X = rows[0].least(), rows[1].greatest()
	union.Min.Y, union.Max.Y = rows[2].least(), rows[3].greatest()
	if len(rows) == 6 {
		union.Min.Z, union.Max.Z = rows[4].least(), rows[5].greatest()
	}
}

func (r *wideRow) least() float32 {
	return min(min(r[0], r[1]), min(r[2], r[3]), min(min(r[4], r[5]), min(r[6], r[7])))
}

func (r *wideRow) greatest() float32 {
	return -min(min(-r[0], -r[1]), min(-r[2], -r[3]), min(min(-r[4], -r[5]), min(-r[6], -r[7])))
}
