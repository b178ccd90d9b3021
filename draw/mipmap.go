package draw

import (
	"cmp"
	"image"
	"sync"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/texel"
)

// mipmaps holds the reduced copies of an image, each made when it is first drawn. A copy is
// of one source rectangle, so the neighbours in a sheet never bleed into it.
type mipmaps struct {
	mu     sync.Mutex
	copies map[mipKey]*Image
	texels int // in all copies
}

type mipKey struct {
	area image.Rectangle
	size image.Point
}

// Reduced returns q as a renderer draws it under a transform, if its filter is [Mipmap]:
// smoothed, from a copy of its picture that has about a texel for each pixel.
func (q Quad) Reduced(t geom.Transform) Quad {
	q.Filter = Smooth
	if q.Image == nil {
		return q
	}
	src := cmp.Or(q.Src, q.Image.Bounds())
	density := geom.XY(src.Size().X/t.Vector(q.Right).Len(), src.Size().Y/t.Vector(q.Down).Len())
	small, into := q.Image.reduced(src, density)
	q.Image = small
	q.Src = geom.Rect{Min: into.Point(src.Min), Max: into.Point(src.Max)}
	return q
}

// Reduced is [Quad.Reduced] for a triangle.
func (tri Triangle) Reduced(t geom.Transform) Triangle {
	tri.Filter = Smooth
	if tri.Image == nil {
		return tri
	}
	a, b, c := tri.Corners[0], tri.Corners[1], tri.Corners[2]
	texels := b.Src.Sub(a.Src).Cross(c.Src.Sub(a.Src))
	pixels := t.Vector(b.Pos.Sub(a.Pos)).Cross(t.Vector(c.Pos.Sub(a.Pos)))
	density := geom.Sqrt(geom.Abs(texels / pixels))
	small, into := tri.Image.reduced(tri.Image.Bounds(), geom.XY(density, density))
	tri.Image = small
	for i := range tri.Corners {
		tri.Corners[i].Src = into.Point(tri.Corners[i].Src)
	}
	return tri
}

// reduced returns the image to show src from, at so many texels to a pixel, and what takes
// the pixels of img to its own.
func (img *Image) reduced(src geom.Rect, density geom.Vec2) (*Image, geom.Transform) {
	area := texel.Within(src, img.pixels.Rect.Max)
	size := image.Pt(halved(area.Dx(), density.X), halved(area.Dy(), density.Y))
	if img.target || area.Empty() || size == area.Size() {
		return img, geom.Identity()
	}
	shrink := geom.Scaling(geom.XY(float32(size.X)/float32(area.Dx()), float32(size.Y)/float32(area.Dy())))
	return img.mipmaps.get(&img.pixels, mipKey{area, size}), geom.Translation(rectOf(area).Min.Scale(-1)).Then(shrink)
}

// halved halves a side until the smooth filter misses none of its texels.
func halved(side int, density float32) int {
	const densest = 1.1 // texels to a pixel; the tenth keeps rounding from blurring an exact half
	for density = geom.Abs(density); density > densest && side > 1; density /= 2 {
		side = (side + 1) / 2
	}
	return side
}

func (m *mipmaps) get(whole *image.RGBA, key mipKey) *Image {
	m.mu.Lock()
	defer m.mu.Unlock()
	if small := m.copies[key]; small != nil {
		return small
	}
	// All the halvings of both sides come to three times the image. Only source
	// rectangles that keep moving pass this bound.
	if m.copies == nil || m.texels > len(whole.Pix) {
		m.copies = map[mipKey]*Image{}
		m.texels = 0
	}
	small := average(whole, key.area, key.size)
	m.copies[key] = small
	m.texels += key.size.X * key.size.Y
	return small
}

// release frees the copies, which are out of date.
func (m *mipmaps) release() {
	for _, small := range m.copies {
		small.Release()
	}
	m.copies = nil
}

// average returns an area of src at a smaller size: each texel is the mean of a block.
func average(src *image.RGBA, area image.Rectangle, size image.Point) *Image {
	small := NewImage(size.X, size.Y)
	out := small.pixels.Pix
	for y := range size.Y {
		top, bottom := y*area.Dy()/size.Y, (y+1)*area.Dy()/size.Y
		for x := range size.X {
			left, right := x*area.Dx()/size.X, (x+1)*area.Dx()/size.X
			var sums [4]uint64
			for row := top; row < bottom; row++ {
				for i, level := range src.Pix[src.PixOffset(area.Min.X+left, area.Min.Y+row):][:4*(right-left)] {
					sums[i%4] += uint64(level)
				}
			}
			count := uint64((bottom - top) * (right - left))
			for i, sum := range sums {
				out[i] = uint8((sum + count/2) / count)
			}
			out = out[4:]
		}
	}
	return small
}
