package render

import (
	"image"
	"image/color"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// lightImages are the pictures that lights are made of.
type lightImages struct {
	// falloff is white in the middle, and fades to nothing on the circle that fits in it.
	falloff *draw.Image
	// penumbra is black, and fades round its top left corner from its top edge to its left one.
	penumbra *draw.Image
	// doubler is white with no alpha. To multiply by it adds a picture to itself.
	doubler *draw.Image
}

const (
	falloffSide  = 256
	penumbraSide = 256
)

// makeImages makes the pictures, unless they have been made.
func (li *lightImages) makeImages() {
	if li.falloff != nil {
		return
	}
	li.falloff = generate(falloffSide, func(at geom.Vec2) color.RGBA {
		const radius = (falloffSide - 1) / 2.0
		v := level(smoothstep(1 - at.Dist(geom.XY(radius, radius))/radius))
		return color.RGBA{v, v, v, v}
	})
	li.penumbra = generate(penumbraSide, func(at geom.Vec2) color.RGBA {
		return color.RGBA{A: level(smoothstep(1 - at.Y/max(at.X+at.Y, 1)))}
	})
	li.doubler = generate(2, func(geom.Vec2) color.RGBA { return color.RGBA{R: 255, G: 255, B: 255} })
}

// doubling returns a quad that doubles the colours under q, which multiplies.
func (li *lightImages) doubling(q draw.Quad) draw.Quad {
	q.Image = li.doubler
	q.Src = geom.Rect{}
	q.Filter = draw.Nearest
	return q
}

func generate(side int, texel func(at geom.Vec2) color.RGBA) *draw.Image {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			img.SetRGBA(x, y, texel(geom.XY(float32(x), float32(y))))
		}
	}
	return draw.ImageOf(img)
}

func smoothstep(x float32) float32 {
	x = geom.Clamp(x, 0, 1)
	return x * x * (3 - float32(2*x))
}

func level(share float32) uint8 { return uint8(float32(share*255) + 0.5) }
