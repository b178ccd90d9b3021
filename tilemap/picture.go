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
	offsets := m.rasterizerOffsets()
	var list draw.List
	var software draw.Software
	// Painting a block at a time keeps the list short, however many tiles there are.
	const side = 1024
	// Tiled rounds half a pixel up, where a list rounds it down. This nudge is exact in
	// a float32, and far less than a pixel.
	tieBreak := geom.Vec2{X: 1.0 / 64, Y: 1.0 / 64}
	for y := 0; y < int(h); y += side {
		for x := 0; x < int(w); x += side {
			block := image.Rect(x, y, x+side, y+side).Intersect(picture.Rect)
			list.Reset()
			list.Clip(geom.Rect{Max: vecOf(block.Size())})
			list.Transform(geom.Translation(tieBreak))
			list.Transform(geom.Translation(frame.Min.Add(vecOf(block.Min)).Scale(-1)))
			m.draw(&list, o, offsets)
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
