package render

import (
	"math"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render/internal/shadow"
)

// Shadows collects the shapes that cast shadows in one view.
type Shadows struct {
	// Area is the part of the world that the view's lights reach. Shapes outside it do not matter.
	Area geom.Rect

	walls shadow.Walls
}

// Add adds a polygon, or with two corners a segment, in the world's coordinates. Dark is as in
// an [Occluder]. It copies the corners.
func (s *Shadows) Add(corners []geom.Vec2, dark bool) { s.walls.Add(corners, dark, s.Area) }

// Occlude has add called in this frame, once for each view whose lights cast shadows. It is
// how shapes that are not entities, such as a map's tiles, cast them. Make add once, as a
// [Painter].
func (c *Canvas) Occlude(add func(*Shadows)) { c.occluders = append(c.occluders, add) }

type occluderNode struct {
	Entity   ecs.Entity
	Occluder *Occluder `ecs:"read"`
	Sprite   *Sprite   `ecs:"read,optional"`
}

// findWalls collects the shapes that the view's lights may meet.
func (lg *lighting) findWalls() {
	s := &lg.shadows
	s.walls.Reset()
	casts := false
	for i := range lg.lamps {
		p := &lg.lamps[i]
		if p.NoShadows {
			continue
		}
		if !casts {
			s.Area = p.bounds()
		}
		casts = true
		s.Area = s.Area.Union(p.bounds())
	}
	if !casts {
		return
	}
	for _, add := range lg.canvas.occluders {
		add(s)
	}
	for n := range lg.occluders.All() {
		if n.Occluder.Hidden {
			continue
		}
		place := lg.canvas.place(n.Entity)
		lg.points = lg.appendOutline(lg.points[:0], n)
		for i, p := range lg.points {
			lg.points[i] = place.Point(p.Add(n.Occluder.Offset))
		}
		s.Add(lg.points, n.Occluder.Dark)
	}
}

// appendOutline appends the corners of an occluder, in its entity's own coordinates.
func (lg *lighting) appendOutline(dst []geom.Vec2, n occluderNode) []geom.Vec2 {
	o := n.Occluder
	box := geom.RectAround(geom.Vec2{}, o.Size)
	switch {
	case len(o.Corners) > 0:
		return append(dst, o.Corners...)
	case o.Radius > 0:
		// With this many sides, none strays a quarter of a unit from the circle.
		sides := min(max(geom.Int32(4.5*geom.Sqrt(o.Radius)), 8), 64)
		step := geom.Rotation(2 * math.Pi / float32(sides))
		corner := geom.XY(o.Radius, 0)
		for range sides {
			dst = append(dst, corner)
			corner = step.Vector(corner)
		}
		return dst
	case o.Size != geom.Vec2{}:
	case n.Sprite == nil || n.Sprite.Hidden || n.Sprite.Screen:
		return dst
	default:
		box = lg.canvas.spriteBox(n.Entity, n.Sprite)
	}
	return append(dst, box.Min, geom.XY(box.Max.X, box.Min.Y), box.Max, geom.XY(box.Min.X, box.Max.Y))
}

// spriteBox returns what a sprite covers, in its entity's own coordinates.
func (c *Canvas) spriteBox(e ecs.Entity, s *Sprite) geom.Rect {
	size := s.Src.Size()
	if s.Src == (geom.Rect{}) {
		if img := c.image(e, s.Image); img != nil {
			size = img.Size()
		}
	}
	center := s.Origin.Scale(-1)
	if s.FlipX {
		center.X = -center.X
	}
	if s.FlipY {
		center.Y = -center.Y
	}
	return geom.RectAround(center, size)
}
