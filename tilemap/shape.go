package tilemap

import (
	"cmp"
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// roundCorners is how many corners stand for an ellipse or a capsule.
const roundCorners = 24

func (m *Map) addObjects(l *layer) {
	var outline []geom.Vec2
	for _, o := range l.Objects {
		if o.Visible {
			outline = m.appendOutline(outline[:0], o)
			l.objects = append(l.objects, object{o, boundsOf(outline)})
		}
	}
	if l.TopDown {
		slices.SortStableFunc(l.objects, func(a, b object) int { return cmp.Compare(a.Position.Y, b.Position.Y) })
	}
}

// objectPlacement returns where a tile object's picture lies, and so its shapes too.
func (m *Map) objectPlacement(o *tiled.Object, t *tile) placement {
	box := geom.RectAt(o.Size.Mul(t.Tileset.Anchor).Scale(-1), o.Size) // with the anchor at the origin
	p := m.flip(t.fit(box), o.GID)
	if o.Rotation != 0 {
		p = placement{p.pos.Rotate(o.Rotation), p.right.Rotate(o.Rotation), p.down.Rotate(o.Rotation)}
	}
	p.pos = p.pos.Add(m.Source.Grid.Project(o.Position))
	return p
}

// appendOutline appends the corners of an object of a layer, in the layer's pixels.
func (m *Map) appendOutline(dst []geom.Vec2, o *tiled.Object) []geom.Vec2 {
	if t := m.tile(o.GID); t != nil {
		p := m.objectPlacement(o, t)
		return append(dst, p.pos, p.pos.Add(p.right), p.pos.Add(p.right).Add(p.down), p.pos.Add(p.down))
	}
	return appendShape(dst, o, &m.Source.Grid)
}

// appendShape appends the corners of a shape that was drawn on the given grid.
func appendShape(dst []geom.Vec2, o *tiled.Object, g *tiled.Grid) []geom.Vec2 {
	first := len(dst)
	switch o.Shape {
	case tiled.Point:
		dst = append(dst, geom.Vec2{})
	case tiled.Polygon, tiled.Polyline:
		dst = append(dst, o.Points...)
	case tiled.Ellipse:
		dst = appendRound(dst, o.Size, o.Size.Scale(0.5))
	case tiled.Capsule:
		radius := float32(min(o.Size.X, o.Size.Y) * 0.5)
		dst = appendRound(dst, o.Size, geom.Vec2{X: radius, Y: radius})
	default:
		dst = append(dst, geom.Vec2{}, geom.Vec2{X: o.Size.X}, o.Size, geom.Vec2{Y: o.Size.Y})
	}
	// Move the corners from the object's own space into the layer's.
	origin := g.Project(o.Position)
	for i := first; i < len(dst); i++ {
		p := dst[i]
		if g.Orientation == tiled.Isometric && o.Shape != tiled.TextBox {
			p = g.Project(o.Position.Add(p)).Sub(origin)
		}
		if o.Rotation != 0 {
			p = p.Rotate(o.Rotation)
		}
		dst[i] = origin.Add(p)
	}
	return dst
}

// appendRound appends a box of the given size whose corners are quarters of an ellipse.
func appendRound(dst []geom.Vec2, size, radius geom.Vec2) []geom.Vec2 {
	const steps = roundCorners / 4
	far := size.Sub(radius)
	for quarter, center := range [...]geom.Vec2{far, {X: radius.X, Y: far.Y}, radius, {X: far.X, Y: radius.Y}} {
		// A straight side needs both its ends; in an ellipse they are one point.
		last := steps - 1
		if quarter%2 == 0 && far.X > radius.X || quarter%2 == 1 && far.Y > radius.Y {
			last = steps
		}
		for i := range last + 1 {
			angle := float32(quarter*steps+i) * (2 * math.Pi / roundCorners)
			dst = append(dst, center.Add(geom.Heading(angle).Mul(radius)))
		}
	}
	return dst
}
