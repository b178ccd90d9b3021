package tilemap

import (
	"image"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// Solid reports whether any tile layer has a tile in the cell that collides, in
// whole or in part, and is not a one-way platform. It suits path finding.
func (m *Map) Solid(x, y int) bool { return m.solid(nil, x, y) }

// SolidAt reports whether a point, in the map's pixels, is inside a collider of
// its tiles or its scenery. One-way platforms and lines do not count.
func (m *Map) SolidAt(p geom.Vec2) bool { return m.solidAt(nil, p) }

func (m *Map) solid(es edits, x, y int) bool {
	for _, l := range m.solidLayers {
		t := m.blocking(l, es.tileAt(l, x, y))
		if t == nil {
			continue
		}
		if len(t.parts) == 0 {
			return true
		}
		for _, p := range t.parts {
			if !p.oneWay {
				return true
			}
		}
	}
	return false
}

// blocking returns the tile of a cell of l if it collides, and not as a one-way platform.
func (m *Map) blocking(l *layer, gid tiled.GID) *tile {
	if t := m.cellTile(l, gid); m.collides(l, gid) && !t.solidity.in(l.solidity).oneWay {
		return t
	}
	return nil
}

func (m *Map) solidAt(es edits, p geom.Vec2) bool {
	for _, l := range m.solidLayers {
		if m.layerContains(es, l, p.Sub(l.Offset)) {
			return true
		}
	}
	m.indexOnce.Do(m.indexScenery)
	var found [16]int32
	for _, i := range m.sceneryIndex.AppendInRect(found[:0], geom.Rect{Min: p, Max: p}.Grow(1)) {
		if contains(m.sceneryParts[i].points, p) {
			return true
		}
	}
	return false
}

// layerContains reports whether p, in the layer's pixels, is inside a collider of its tiles.
func (m *Map) layerContains(es edits, l *layer, p geom.Vec2) bool {
	g := &m.Source.Grid
	x, y := g.CellAt(p)
	if t := m.blocking(l, es.tileAt(l, x, y)); t != nil && len(t.parts) == 0 {
		return true
	}
	if m.shapeExtent == (geom.Rect{}) {
		return false
	}
	// A shape may stick out of its cell, so test those of every cell that could reach p.
	var corners [roundCorners + 4]geom.Vec2
	cells := cellsAround(g, geom.Rect{Min: p.Sub(m.shapeExtent.Max), Max: p.Sub(m.shapeExtent.Min)})
	for i := range cells.Dx() * cells.Dy() {
		x, y := cells.Min.X+i%cells.Dx(), cells.Min.Y+i/cells.Dx()
		gid := es.tileAt(l, x, y)
		t := m.blocking(l, gid)
		if t == nil {
			continue
		}
		for _, part := range t.parts {
			if !part.oneWay && contains(t.appendPlaced(corners[:0], part.points, m.cellPlacement(t, gid, x, y)), p) {
				return true
			}
		}
	}
	return false
}

// cellsAround returns an area with all the cells whose top left corners are in a box.
func cellsAround(g *tiled.Grid, box geom.Rect) image.Rectangle {
	if g.Orientation == tiled.Orthogonal {
		return cellsUnder(g, box, 0)
	}
	var area image.Rectangle
	for _, p := range [...]geom.Vec2{box.Min, box.Max, {X: box.Min.X, Y: box.Max.Y}, {X: box.Max.X, Y: box.Min.Y}} {
		area = area.Union(cellsUnder(g, geom.Rect{Min: p, Max: p}, 2))
	}
	return area
}

// contains reports whether p is in, or on the edge of, a convex polygon of either winding.
func contains(points []geom.Vec2, p geom.Vec2) bool {
	var left, right bool
	for i := range points {
		_, a, b := neighbours(points, i)
		side := turn(a, b, p)
		left = left || side < 0
		right = right || side > 0
	}
	return left != right
}

func (m *Map) indexScenery() {
	var b baker
	b.scenery(m)
	m.sceneryParts = b.polygons
	for _, box := range b.boxes {
		m.sceneryParts = append(m.sceneryParts, part{points: cornersOf(box)})
	}
	for i, p := range m.sceneryParts {
		if !p.oneWay {
			m.sceneryIndex.Add(boundsOf(p.points), int32(i))
		}
	}
	m.sceneryIndex.Update()
}
