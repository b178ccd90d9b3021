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
	radius float32
	hull   *hull
}

// hull is a convex polygon, clockwise on the screen, or a segment.
type hull struct {
	edges   []edge  // edge i leads from corner i to the next
	room    [4]edge // for the usual few, so that they are near in memory
	corners []geom.Vec2
}

type edge struct {
	from, normal vec // the normal points outwards
	length       float64
}

func (e *edge) along() vec { return vec{-e.normal.y, e.normal.x} }

// nowhere is the box that adds nothing to a union.
var nowhere = geom.Rect{
	Min: geom.Vec2{X: float32(math.Inf(1)), Y: float32(math.Inf(1))},
	Max: geom.Vec2{X: float32(math.Inf(-1)), Y: float32(math.Inf(-1))},
}

func finite(r geom.Rect) bool {
	const most = math.MaxFloat32
	return r.Min.X >= -most && r.Min.Y >= -most && r.Max.X <= most && r.Max.Y <= most &&
		r.Min.X <= r.Max.X && r.Min.Y <= r.Max.Y
}

func (s *shape) bounds() geom.Rect { return s.core.Grow(s.radius) }

func (s *shape) corners() []geom.Vec2 {
	if s.hull == nil {
		return nil
	}
	return s.hull.corners
}

// hullOf returns the convex hull of points, by Andrew's monotone chain.
func hullOf(points []geom.Vec2) shape {
	s := shape{core: nowhere}
	for _, p := range points {
		s.core = s.core.Union(geom.Rect{Min: p, Max: p})
	}
	if !finite(s.core) || s.core.Min == s.core.Max {
		return s
	}
	sorted := slices.Clone(points)
	slices.SortFunc(sorted, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	sorted = slices.Compact(sorted)
	corners := appendChain(make([]geom.Vec2, 0, len(sorted)+1), sorted)
	slices.Reverse(sorted)
	corners = appendChain(corners, sorted)
	s.hull = &hull{corners: corners}
	s.hull.edges = s.hull.room[:0]
	for i, p := range corners {
		d := wide(corners[(i+1)%len(corners)]).sub(wide(p))
		length := d.len()
		s.hull.edges = append(s.hull.edges, edge{wide(p), vec{d.y / length, -d.x / length}, length})
	}
	return s
}

// appendChain appends one half of a hull, without its last corner.
func appendChain(chain, sorted []geom.Vec2) []geom.Vec2 {
	first := len(chain)
	for _, p := range sorted {
		for n := len(chain); n >= first+2; n-- {
			if from := wide(chain[n-2]); wide(chain[n-1]).sub(from).cross(wide(p).sub(from)) > 0 {
				break
			}
			chain = chain[:n-1]
		}
		chain = append(chain, p)
	}
	return chain[:len(chain)-1]
}
