package tilemap

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// The properties that say what collides.
const (
	solidProperty  = "solid"
	oneWayProperty = "oneway"
)

// solidity is what a tile, an object or a layer says about colliding.
type solidity struct {
	// solid collides even without shapes. never does not collide, even with shapes.
	solid, never, oneWay bool
}

func solidityOf(ps tiled.Properties) solidity {
	oneWay := ps.Bool(oneWayProperty, false)
	return solidity{solid: ps.Bool(solidProperty, oneWay), never: !ps.Bool(solidProperty, true), oneWay: oneWay}
}

// layerSolidity is that of the layer, or of the nearest group that has one. A
// layer with parallax is not where it seems to be, and collides only if told to.
func layerSolidity(l *tiled.Layer) solidity {
	for at := l; at != nil; at = at.Parent {
		if s := solidityOf(at.Properties); s != (solidity{}) {
			return s
		}
	}
	return solidity{never: l.Parallax != geom.Vec2{X: 1, Y: 1}}
}

// in returns the solidity of a thing that lies in a layer.
func (s solidity) in(layer solidity) solidity {
	if s.never || layer.never {
		return solidity{never: true}
	}
	return solidity{solid: s.solid || layer.solid, oneWay: s.oneWay || layer.oneWay}
}

// part is a convex polygon, or a segment if it has two points.
type part struct {
	points []geom.Vec2
	oneWay bool
}

// appendParts appends the parts of an outline. One that cannot be split
// collides by its edges.
func appendParts(dst []part, outline []geom.Vec2, shape tiled.Shape, oneWay bool) []part {
	if shape == tiled.Point || shape == tiled.TextBox || len(outline) < 2 {
		return dst
	}
	if shape != tiled.Polyline {
		polygons := decompose(outline)
		for _, points := range polygons {
			dst = append(dst, part{points, oneWay})
		}
		if polygons != nil {
			return dst
		}
		outline = append(outline, outline[0])
	}
	for i, to := range outline[1:] {
		if to != outline[i] {
			dst = append(dst, part{[]geom.Vec2{outline[i], to}, oneWay})
		}
	}
	return dst
}

// tileParts returns a tile's shapes, in the pixels of its picture.
func tileParts(t *tiled.Tile) (parts []part) {
	var grid tiled.Grid
	var drop float32 // an isometric tile's grid cell lies at the foot of its picture
	if set := t.Tileset; set.Isometric {
		grid = tiled.Grid{Orientation: tiled.Isometric, Width: set.GridSize.X, Height: set.GridSize.Y, OriginX: set.GridSize.X / 2}
		drop = float32(t.Src.Dy() - set.GridSize.Y)
	}
	for _, shape := range t.Shapes {
		if s := solidityOf(shape.Properties); !s.never {
			outline := appendShape(nil, shape, &grid)
			for i := range outline {
				outline[i].Y += drop
			}
			parts = appendParts(parts, outline, shape.Shape, s.oneWay)
		}
	}
	return parts
}

// appendPlaced appends where points of the tile's picture lie when it is drawn over p.
func (t *tile) appendPlaced(dst, points []geom.Vec2, p placement) []geom.Vec2 {
	size := t.src.Size()
	if size.X == 0 || size.Y == 0 {
		size = geom.Vec2{X: t.upright.right.X, Y: t.upright.down.Y}
	}
	// Dividing first keeps whole pixels exact, so that neighbours' shapes meet.
	x := geom.Vec2{X: p.right.X / size.X, Y: p.right.Y / size.X}
	y := geom.Vec2{X: p.down.X / size.Y, Y: p.down.Y / size.Y}
	for _, point := range points {
		dst = append(dst, p.pos.Add(x.Scale(point.X)).Add(y.Scale(point.Y)))
	}
	return dst
}

// collides reports whether a tile in a layer has any collider.
func (m *Map) collides(l *layer, gid tiled.GID) bool {
	t := m.cellTile(l, gid)
	if t == nil {
		return false
	}
	s := t.solidity.in(l.solidity)
	return s.solid || !s.never && len(t.parts) > 0
}
