package collision_test

import (
	"math"
	"slices"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// The model knows one kind of shape: the convex hull of some points, grown by a
// radius. It has no index, and finds hits by searching along the way.

type point = complex128

func pt(v geom.Vec2) point { return complex(float64(v.X), float64(v.Y)) }

func dot(a, b point) float64 { return real(a)*real(b) + imag(a)*imag(b) }
func norm(a point) float64   { return math.Hypot(real(a), imag(a)) }

type blob struct {
	points []point
	radius float64
}

func blobOf(c collision.Collider, at, scale geom.Vec2) blob {
	center := at.Add(c.Offset.Mul(scale))
	if c.Radius > 0 {
		return blob{[]point{pt(center)}, float64(c.Radius * max(geom.Abs(scale.X), geom.Abs(scale.Y)))}
	}
	return boxBlob(geom.RectAround(center, c.Size.Mul(scale)))
}

func boxBlob(r geom.Rect) blob {
	return blob{points: []point{pt(r.Min), pt(r.Max), pt(xy(r.Min.X, r.Max.Y)), pt(xy(r.Max.X, r.Min.Y))}}
}

func (b blob) moved(d point) blob {
	b.points = slices.Clone(b.points)
	for i := range b.points {
		b.points[i] += d
	}
	return b
}

// apartAlong returns how far a lies beyond b along a unit vector.
func apartAlong(a, b blob, dir point) float64 {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, p := range a.points {
		lo = min(lo, dot(p, dir))
	}
	for _, p := range b.points {
		hi = max(hi, dot(p, dir))
	}
	return lo - hi - a.radius - b.radius
}

// gap returns the distance of two blobs, or minus their depth. The best direction is
// from a point of one to a point of the other, or across a line within one.
func gap(a, b blob) float64 {
	best := apartAlong(a, b, 1)
	try := func(from, to []point, turn point) {
		for _, p := range from {
			for _, q := range to {
				if p != q {
					best = max(best, apartAlong(a, b, (p-q)*turn/complex(norm(p-q), 0)))
				}
			}
		}
	}
	try(a.points, b.points, 1)
	if best > 30 {
		return best // far enough for any test, and an estimate from below
	}
	try(a.points, a.points, 1i)
	try(b.points, b.points, 1i)
	return best
}

// firstWithin returns when a, moving along d, first comes within a distance of b.
// It advances by the gap, which can never be too far.
func firstWithin(a, b blob, d point, limit, distance float64) float64 {
	for t := 0.0; t <= limit; {
		left := gap(a.moved(d*complex(t, 0)), b) - distance
		if left <= 0 {
			return t
		}
		t += max(left, 0.002) / norm(d)
	}
	return math.Inf(1)
}

// thing is an entity with a collider or a terrain, as the model reads it.
type thing struct {
	entity         ecs.Entity
	blobs          []blob
	layer, mask    collision.Layers
	static, sensor bool
	crowd          bool
}

func (t thing) gap(b blob) float64 {
	minDist := math.Inf(1)
	for _, own := range t.blobs {
		minDist = min(minDist, gap(b, own))
	}
	return minDist
}

// things reads the world, by rising index. The pieces of each mesh must be given.
func (s *stage) things(meshes map[*collision.Mesh][]collision.Piece) (things []thing) {
	for n := range ecs.NodesOf[struct {
		Entity   ecs.Entity
		Position *motion.Position    `ecs:"read,optional"`
		Collider *collision.Collider `ecs:"read,optional"`
		Scale    *motion.Scale       `ecs:"read,optional"`
		Velocity *motion.Velocity    `ecs:"read,optional"`
		Polygon  *collision.Polygon  `ecs:"read,optional"`
		Terrain  *collision.Terrain  `ecs:"read,optional"`
		Crowd    *collision.Crowd    `ecs:"read,optional"`
	}](s.w).All() {
		t, scale := thing{entity: n.Entity, static: n.Polygon != nil || n.Velocity == nil && n.Crowd == nil, crowd: n.Crowd != nil && n.Polygon == nil}, xy(1, 1)
		if n.Scale != nil {
			scale = geom.Vec2(*n.Scale)
		}
		switch {
		case n.Terrain != nil:
			t.layer, t.mask, t.sensor, t.static = n.Terrain.Layer, n.Terrain.Mask, n.Terrain.Sensor, true
			t.blobs = pieceBlobs(meshes[n.Terrain.Mesh])
		case n.Collider == nil:
			continue
		default:
			t.layer, t.mask, t.sensor = n.Collider.Layer, n.Collider.Mask, n.Collider.Sensor
			t.blobs = []blob{blobOf(*n.Collider, geom.Vec2(*n.Position), scale)}
			if n.Polygon != nil {
				t.blobs[0] = blob{}
				for _, p := range n.Polygon.Corners[:n.Polygon.Count] {
					t.blobs[0].points = append(t.blobs[0].points, pt(*(*geom.Vec2)(n.Position))+pt(p.Add(n.Collider.Offset).Mul(scale)))
				}
			}
		}
		if t.layer = max(t.layer, 1); t.mask == 0 {
			t.mask = collision.All
		}
		things = append(things, t)
	}
	slices.SortFunc(things, func(a, b thing) int { return int(a.entity.Index()) - int(b.entity.Index()) })
	return things
}

func pieceBlobs(pieces []collision.Piece) (blobs []blob) {
	for _, p := range pieces {
		b := boxBlob(p.Box)
		if len(p.Corners) > 0 {
			b.points = nil
			for _, c := range p.Corners {
				b.points = append(b.points, pt(c))
			}
		}
		blobs = append(blobs, b)
	}
	return blobs
}
