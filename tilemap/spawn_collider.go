package tilemap

import (
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/tiled"
)

// fitCollider gives o the pieces that it collides with, and the box or circle around them.
func (s *spawner) fitCollider(o *Object, l *layer) {
	s.baker.reset(s.Map)
	s.baker.object(l, o.Object)
	s.baker.merge()
	box := o.Bounds
	o.pieces = s.baker.appendPieces(nil, s.origin)
	s.baker.points = nil // the pieces keep them
	for i, p := range o.pieces {
		if i == 0 {
			box = boxOf(p)
		}
		box = box.Union(boxOf(p))
	}
	size := box.Size()
	shape := o.Object
	o.Collider = collision.Collider{
		Size:   size,
		Offset: box.Center().Sub(o.Bounds.Center()),
		OneWay: len(o.pieces) > 0 && o.pieces[0].OneWay,
	}
	if t := s.tile(o.GID); t != nil && len(t.Shapes) == 1 {
		shape = t.Shapes[0]
	}
	// An ellipse that was drawn by hand is rarely exact: one within 1% of round is a circle.
	if shape.Shape == tiled.Ellipse && geom.Abs(size.X-size.Y) < size.X/100 {
		o.Collider.Size = geom.Vec2{}
		o.Collider.Radius = size.X / 2
	}
}

func boxOf(p collision.Piece) geom.Rect {
	if p.Corners != nil {
		return boundsOf(p.Corners)
	}
	return p.Box
}

type polygonBundle struct {
	Position motion.Position
	Collider collision.Collider
	Polygon  collision.Polygon
}

// addColliders gives an object that collides its shapes, unless the game has given
// it a collider. What is not a box or a circle is made of static children.
func (s *spawner) addColliders(o *Object, layer, mask collision.Layers) {
	if len(o.pieces) == 0 || s.colliders.Has(o.Entity) || !s.world.Alive(o.Entity) {
		return
	}
	if len(o.pieces) == 1 && (o.pieces[0].Corners == nil || o.Collider.Radius > 0) {
		s.colliders.Set(o.Entity, o.Collider.On(layer, mask))
		return
	}
	for _, p := range o.pieces {
		corners := p.Corners
		if corners == nil {
			corners = cornersOf(p.Box)
		}
		// A polygon with more corners than the component holds becomes a fan of them.
		for rest := corners[1:]; ; {
			var shape collision.Polygon
			n := copy(shape.Corners[1:], rest)
			for i := range n {
				shape.Corners[1+i] = rest[i].Sub(corners[0])
			}
			shape.Count = 1 + n
			child := s.polygons.Spawn(polygonBundle{
				Position: motion.Position(corners[0]),
				Collider: collision.Collider{Layer: layer, Mask: mask, OneWay: p.OneWay},
				Polygon:  shape,
			})
			s.tree.Attach(child, o.Entity)
			if n == len(rest) {
				break
			}
			rest = rest[n-1:]
		}
	}
}

func cornersOf(box geom.Rect) []geom.Vec2 {
	return []geom.Vec2{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
}
