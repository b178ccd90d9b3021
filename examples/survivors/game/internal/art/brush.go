package art

import (
	"image"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// brush paints one frame of a picture with soft-edged shapes. Its origin is the
// frame's centre.
type brush struct {
	on    *image.RGBA
	frame image.Rectangle
}

func xy(x, y float32) geom.Vec2 { return geom.XY(x, y) } // the pictures are made of little else

// shape is a signed distance function: how far a point is outside it, or below zero inside.
type shape func(p geom.Vec2) float32

// oval is near enough to an ellipse.
func oval(x, y, rx, ry float32) shape {
	return func(p geom.Vec2) float32 { return (xy((p.X-x)/rx, (p.Y-y)/ry).Len() - 1) * min(rx, ry) }
}

// capsule is a stroke from a to b that goes from one radius to another.
func capsule(a, b geom.Vec2, from, to float32) shape {
	return func(p geom.Vec2) float32 {
		q := geom.Segment{A: a, B: b}.Nearest(p)
		return p.Sub(q).Len() - geom.Lerp(from, to, q.Sub(a).Len()/b.Sub(a).Len())
	}
}

// union is s and all the others.
func (s shape) union(others ...shape) shape {
	return func(p geom.Vec2) float32 {
		d := s(p)
		for _, o := range others {
			d = min(d, o(p))
		}
		return d
	}
}

// subtract is s without cut.
func (s shape) subtract(cut shape) shape {
	return func(p geom.Vec2) float32 { return max(s(p), -cut(p)) }
}

// wash lays over each pixel the colour that paint gives for its centre.
func (b brush) wash(paint func(p geom.Vec2) draw.Color) {
	middle := xy(float32(b.frame.Min.X+b.frame.Max.X-1)/2, float32(b.frame.Min.Y+b.frame.Max.Y-1)/2)
	for y := b.frame.Min.Y; y < b.frame.Max.Y; y++ {
		for x := b.frame.Min.X; x < b.frame.Max.X; x++ {
			r, g, bl, a := paint(xy(float32(x), float32(y)).Sub(middle)).RGBA()
			pixel := b.on.Pix[b.on.PixOffset(x, y):]
			for i, over := range [4]uint32{r, g, bl, a} {
				pixel[i] = uint8((over + uint32(pixel[i])*(0xffff-a)/0xff) >> 8)
			}
		}
	}
}

// flat fills a shape.
func (b brush) flat(s shape, c draw.Color) {
	b.wash(func(p geom.Vec2) draw.Color { return c.Fade(0.5 - s(p)) })
}

// solid fills a shape, outlines it, and lights it from the upper left.
func (b brush) solid(s shape, c draw.Color) {
	b.flat(func(p geom.Vec2) float32 { return s(p) - 1.3 }, Ink)
	b.wash(func(p geom.Vec2) draw.Color {
		shadow := 0.5 + s(p.Add(xy(2, 3)))/2
		shine := 0.5 + s(p.Sub(xy(1, 2)))/2
		return c.Lerp(c.Mul(0x8c84b8ff), shadow).Lerp(c.Lerp(Cream, 0.45), shine).Fade(0.5 - s(p))
	})
}

// glow fills a shape, and fades away over a distance round it.
func (b brush) glow(s shape, reach float32, c draw.Color) {
	b.wash(func(p geom.Vec2) draw.Color {
		near := geom.Clamp(1-s(p)/reach, 0, 1)
		return c.Fade(near * near)
	})
}
