package tilemap

import (
	"image"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

// This file reproduces the rounding of Tiled's tmxrasterizer, for [Map.Picture].

// rasterizerBounds is the grid's bounds as tmxrasterizer 1.8 reckons them.
func rasterizerBounds(g *tiled.Grid, area image.Rectangle) geom.Rect {
	box := g.Bounds(area)
	switch {
	case g.Orientation == tiled.Isometric:
		// For an infinite map this is not where the leftmost cell is.
		rows := area.Min.X + area.Min.Y
		corner := geom.Vec2{X: float32(float32(rows) * float32(g.Width) / 2), Y: box.Min.Y}
		return geom.RectAt(corner, box.Size())
	case g.Orientation == tiled.Hexagonal && g.StaggerX:
		box.Max.X -= float32(g.Side & 1)
	case g.Orientation == tiled.Hexagonal:
		box.Max.Y -= float32(g.Side & 1)
	}
	return box
}

// rowOffsets are how far the tiles of an isometric layer are moved, in the screen's even
// rows and in its odd ones.
type rowOffsets [2]geom.Vec2

// rasterizerOffsets returns each layer's row offsets, or nil if there are none. Cells of an
// odd size meet at half pixels. Tiled steps from cell to cell in whole ones, from the corner
// of what it repaints, so its tiles move by up to a pixel as the editor scrolls. For a whole
// layer that corner is fixed.
func (m *Map) rasterizerOffsets() (offsets []rowOffsets) {
	if g := &m.Source.Grid; g.Orientation != tiled.Isometric || (g.Width|g.Height)&1 == 0 {
		return nil
	}
	for i := range m.layers {
		offsets = append(offsets, m.offsetsFrom(m.repaintCorner(&m.layers[i])))
	}
	return offsets
}

// repaintCorner is the top left of the box around a layer's chunks, widened by the largest
// tile and offset of the tilesets that the layer uses.
func (m *Map) repaintCorner(l *layer) geom.Vec2 {
	g := &m.Source.Grid
	area := l.cells().Area()
	used := map[*tiled.Tileset]bool{}
	for _, at := range l.cells().Chunks() {
		for _, gid := range l.cells().Chunk(at) {
			if t := m.tile(gid); t != nil {
				used[t.Tileset] = true
			}
		}
	}
	var offset geom.Vec2
	side := 0
	for set := range used {
		offset = geom.Vec2{X: max(offset.X, set.Offset.X), Y: max(offset.Y, set.Offset.Y)}
		for _, t := range set.Tiles {
			side = max(side, t.Src.Dx(), t.Src.Dy())
		}
	}
	left := (area.Min.X-area.Max.Y)*g.Width/2 + g.OriginX + g.Width - side
	top := (area.Min.X + area.Min.Y) * g.Height / 2
	return vecOf(image.Pt(left, top)).Sub(offset)
}

// offsetsFrom steps through the first two rows as Tiled does, and returns how far from the
// grid it puts them.
func (m *Map) offsetsFrom(corner geom.Vec2) (s rowOffsets) {
	g := &m.Source.Grid
	half := vecOf(image.Pt(g.Width/2, g.Height/2)) // rounded down, which causes the offsets
	// Find the first cell, by the quarter of its box that holds the corner. foot is the
	// bottom left corner of its tile.
	x, y := g.CellAt(corner)
	box := g.Cell(x, y)
	foot := geom.Vec2{X: box.Center().X - half.X, Y: box.Max.Y}
	upper, left := foot.Y-corner.Y > half.Y, corner.X-foot.X < half.X
	if upper && left {
		x--
		foot = foot.Sub(half)
	} else if upper {
		y--
		foot = foot.Add(geom.Vec2{X: half.X, Y: -half.Y})
	}
	// Each row starts half a cell lower, and half a cell to one side.
	for range s {
		top := geom.Floor(foot.Y+0.5) - float32(g.Height)
		s[(x+y)&1] = geom.Vec2{X: float32(geom.Int32(foot.X)), Y: top}.Sub(m.tileCorner(x, y))
		foot.Y += float32(float32(g.Height) / 2)
		if upper != left {
			y++
			foot.X -= half.X
		} else {
			x++
			foot.X += half.X
		}
	}
	return s
}
