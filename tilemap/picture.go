package tilemap

import (
	"cmp"
	"image"
	stddraw "image/draw"
	"math"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/tiled"
)

const maxPicturePixels = 16384 * 16384

// Picture paints the whole map on a transparent image, sized and placed as
// Tiled's tmxrasterizer does. An LDtk level is painted at its own size, on its background
// colour. It fails only if the image would have over 2²⁸ pixels.
func (m *Map) Picture(o DrawOptions) (*image.RGBA, error) {
	frame := m.frame()
	picture, err := newPicture(m.Source.Path, frame.Size())
	if err != nil {
		return nil, err
	}
	if m.Source.Size != (image.Point{}) {
		stddraw.Draw(picture, picture.Rect, image.NewUniform(m.Source.Background), image.Point{}, stddraw.Src)
	}
	offsets := m.rasterizerOffsets()
	var list draw.List
	var software draw.Software
	// Painting a block at a time keeps the list short, however many tiles there are.
	const side = 1024
	// Tiled rounds half a pixel up, where a list rounds it down. This nudge is exact in
	// a float32, and far less than a pixel.
	tieBreak := geom.Vec2{X: 1.0 / 64, Y: 1.0 / 64}
	for y := 0; y < picture.Rect.Dy(); y += side {
		for x := 0; x < picture.Rect.Dx(); x += side {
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

func newPicture(file string, size geom.Vec2) (*image.RGBA, error) {
	w, h := max(math.Floor(float64(size.X)), 1), max(math.Floor(float64(size.Y)), 1)
	if !(w*h <= maxPicturePixels) {
		return nil, asset.Errorf(file, 0, "a picture of %.0f x %.0f pixels is past the limit of %d (16384 x 16384)", w, h, maxPicturePixels)
	}
	return image.NewRGBA(image.Rect(0, 0, int(w), int(h))), nil
}

// frame returns the map's bounds, widened by the offsets of its layers.
func (m *Map) frame() geom.Rect {
	if m.Source.Size != (image.Point{}) {
		return m.Bounds()
	}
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

// Picture paints the maps of [Layout.SideBySide] at their places, each as [Map.Picture] does.
func (l *Layout) Picture(maps *asset.Cache[*Map], o DrawOptions) (*image.RGBA, error) {
	places := l.SideBySide()
	loaded := make([]*Map, len(places))
	boxes := make([]geom.Rect, len(places))
	var whole geom.Rect
	for i, p := range places {
		m, err := maps.Load(p.Map)
		if err != nil {
			return nil, err
		}
		loaded[i] = m
		boxes[i] = m.frame().Move(p.Bounds.Min)
		whole = cmp.Or(whole, boxes[i]).Union(boxes[i])
	}
	all, err := newPicture(places[0].Map, whole.Size())
	if err != nil {
		return nil, err
	}
	for i, m := range loaded {
		picture, err := m.Picture(o)
		if err != nil {
			return nil, err
		}
		corner := boxes[i].Min.Sub(whole.Min)
		stddraw.Draw(all, picture.Rect.Add(image.Pt(int(corner.X), int(corner.Y))), picture, image.Point{}, stddraw.Over)
	}
	return all, nil
}
