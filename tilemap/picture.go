package tilemap

import (
	"image"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

const maxPicturePixels = 16384 * 16384

// Picture paints the whole map on a transparent image, sized and placed as
// Tiled's tmxrasterizer does. It fails only if the image would have over 2²⁸ pixels.
func (m *Map) Picture(o DrawOptions) (*image.RGBA, error) {
	frame := m.frame()
	w, h := max(math.Floor(float64(frame.Size().X)), 1), max(math.Floor(float64(frame.Size().Y)), 1)
	if !(w*h <= maxPicturePixels) {
		return nil, asset.Errorf(m.Source.Path, 0, "a picture of %.0f x %.0f pixels is past the limit of %d (16384 x 16384)", w, h, maxPicturePixels)
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(w), int(h)))
	slips := m.rasterizerSlips()
	var list draw.List
	var software draw.Software
	// Painting a block at a time keeps the list short, however many tiles there are.
	const side = 1024
	// Tiled rounds half a pixel up, where a list rounds it down.
	tieBreak := geom.Vec2{X: 1.0 / 64, Y: 1.0 / 64}
	for y := 0; y < int(h); y += side {
		for x := 0; x < int(w); x += side {
			block := image.Rect(x, y, x+side, y+side).Intersect(picture.Rect)
			list.Reset()
			list.Clip(geom.Rect{Max: vecOf(block.Size())})
			list.Transform(geom.Translation(tieBreak))
			list.Transform(geom.Translation(frame.Min.Add(vecOf(block.Min)).Scale(-1)))
			m.draw(&list, o, slips)
			software.Render(picture.SubImage(block).(*image.RGBA), &list)
		}
	}
	return picture, nil
}

// frame returns the map's bounds, widened by the offsets of its layers.
func (m *Map) frame() geom.Rect {
	area := m.Source.Area
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1)
	}
	var margins geom.Rect
	for _, l := range m.Source.Layers {
		if l.Kind != tiled.GroupLayer {
			margins = margins.Union(geom.Rect{Min: l.Offset, Max: l.Offset})
		}
	}
	box := rasterizerBounds(&m.Source.Grid, area)
	down := func(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: geom.Floor(v.X), Y: geom.Floor(v.Y)} }
	return geom.Rect{Min: box.Min.Add(down(margins.Min)), Max: box.Max.Sub(down(margins.Max.Scale(-1)))}
}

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

// slip is how far the tiles of an isometric layer are moved, in the screen's even
// rows and in its odd ones.
type slip [2]geom.Vec2

// rasterizerSlips returns each layer's slip, or nil. Cells of an odd size meet at
// half pixels. Tiled steps from cell to cell in whole ones, from the corner of what it
// repaints, so its tiles slip by up to a pixel as the editor scrolls. For a whole
// layer that corner is fixed.
func (m *Map) rasterizerSlips() (slips []slip) {
	if g := &m.Source.Grid; g.Orientation != tiled.Isometric || (g.Width|g.Height)&1 == 0 {
		return nil
	}
	for i := range m.layers {
		slips = append(slips, m.slipFrom(m.repaintCorner(&m.layers[i])))
	}
	return slips
}

// repaintCorner is the top left of the box round a layer's chunks, with room for what its tilesets may reach.
func (m *Map) repaintCorner(l *layer) geom.Vec2 {
	g, area, used := &m.Source.Grid, l.cells().Area(), map[*tiled.Tileset]bool{}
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
	return vecOf(image.Pt((area.Min.X-area.Max.Y)*g.Width/2+g.OriginX+g.Width-side, (area.Min.X+area.Min.Y)*g.Height/2)).Sub(offset)
}

// slipFrom follows Tiled through its first two rows.
func (m *Map) slipFrom(corner geom.Vec2) (s slip) {
	g := &m.Source.Grid
	half := vecOf(image.Pt(g.Width/2, g.Height/2)) // rounded down, which is the cause
	x, y := g.CellAt(corner)
	box := g.Cell(x, y)
	foot := geom.Vec2{X: box.Center().X - half.X, Y: box.Max.Y}
	upper, left := foot.Y-corner.Y > half.Y, corner.X-foot.X < half.X
	if upper && left {
		x, foot = x-1, foot.Sub(half)
	} else if upper {
		y, foot = y-1, foot.Add(geom.Vec2{X: half.X, Y: -half.Y})
	}
	for range s {
		top := geom.Floor(foot.Y+0.5) - float32(g.Height)
		s[(x+y)&1] = geom.Vec2{X: float32(geom.Int32(foot.X)), Y: top}.Sub(m.tileCorner(x, y))
		if foot.Y += float32(float32(g.Height) / 2); upper != left {
			y, foot.X = y+1, foot.X-half.X
		} else {
			x, foot.X = x+1, foot.X+half.X
		}
	}
	return s
}
