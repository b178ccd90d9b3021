package collision

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
)

// shape is a box, a circle or a convex polygon, placed in the world.
type shape struct {
	core   geom.Rect // the box, the centre of a circle, or the bounds of a hull
	radius float32   // of a circle, and otherwise 0
	hull   *hull     // nil for a box or a circle
}

// hull is a convex polygon, clockwise on the screen, or a segment, which has an edge
// each way.
type hull struct {
	edges   []edge  // edge i leads from corner i to the next
	inline  [4]edge // backs edges if they are few, so that they are near in memory
	corners []geom.Vec2
}

type edge struct {
	from, normal vec // the normal points outwards
	length       float64
}

// along returns the unit vector from the start of e to its end.
func (e *edge) along() vec { return vec{-e.normal.y, e.normal.x} }

// emptyRect is the box that adds nothing to a union.
var emptyRect = geom.Rect{
	Min: geom.Vec2{X: float32(math.Inf(1)), Y: float32(math.Inf(1))},
	Max: geom.Vec2{X: float32(math.Inf(-1)), Y: float32(math.Inf(-1))},
}

// finite reports whether r is a real box: not inside out, with no NaN or infinity.
func finite(r geom.Rect) bool {
	const limit = math.MaxFloat32
	return r.Min.X >= -limit && r.Min.Y >= -limit && r.Max.X <= limit && r.Max.Y <= limit &&
		r.Min.X <= r.Max.X && r.Min.Y <= r.Max.Y
}

func contains(outer, inner geom.Rect) bool {
	return outer.Min.X <= inner.Min.X && outer.Min.Y <= inner.Min.Y && outer.Max.X >= inner.Max.X && outer.Max.Y >= inner.Max.Y
}

func (s *shape) bounds() geom.Rect { return s.core.Grow(s.radius) }

func (s *shape) corners() []geom.Vec2 {
	if s.hull == nil {
		return nil
	}
	return s.hull.corners
}

// hullOf returns the convex hull of points, by Andrew's monotone chain. If they are
// all one point, or not finite, the shape is only their bounds.
func hullOf(points []geom.Vec2) shape {
	s := shape{core: emptyRect}
	for _, p := range points {
		s.core = s.core.Union(geom.Rect{Min: p, Max: p})
	}
	if !finite(s.core) || s.core.Min == s.core.Max {
		return s
	}

	// The upper half goes from left to right, and the lower half back.
	sorted := slices.Clone(points)
	slices.SortFunc(sorted, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	sorted = slices.Compact(sorted)
	corners := appendChain(make([]geom.Vec2, 0, len(sorted)+1), sorted)
	slices.Reverse(sorted)
	corners = appendChain(corners, sorted)

	s.hull = &hull{corners: corners}
	s.hull.edges = s.hull.inline[:0]
	for i, p := range corners {
		next := corners[(i+1)%len(corners)]
		d := toVec(next).sub(toVec(p))
		length := d.len()
		s.hull.edges = append(s.hull.edges, edge{toVec(p), vec{d.y / length, -d.x / length}, length})
	}
	return s
}

// appendChain appends one half of a hull, without its last corner.
func appendChain(chain, sorted []geom.Vec2) []geom.Vec2 {
	first := len(chain)
	for _, p := range sorted {
		// Drop corners until the last two and p turn clockwise.
		for n := len(chain); n >= first+2; n-- {
			from := toVec(chain[n-2])
			turn := toVec(chain[n-1]).sub(from).cross(toVec(p).sub(from))
			if turn > 0 {
				break
			}
			chain = chain[:n-1]
		}
		chain = append(chain, p)
	}
	return chain[:len(chain)-1]
}
