package draw

import (
	"cmp"
	"image/color"

	"github.com/shoal/shoal/geom"
)

// Color is a colour with straight alpha, written 0xRRGGBBAA. It is a
// [color.Color].
type Color uint32

// As a tint, White leaves an image as it is, and Transparent hides it.
const (
	White       Color = 0xffffffff
	Black       Color = 0x000000ff
	Transparent Color = 0xffffff00
	// Clear stands for transparent black, since options read zero as "not set".
	Clear Color = 0x00000100
)

// RGB returns an opaque colour.
func RGB(r, g, b uint8) Color { return RGBA(r, g, b, 0xff) }

// RGBA returns a colour with straight alpha. For four zeros it is [Clear].
func RGBA(r, g, b, a uint8) Color {
	return cmp.Or(Color(r)<<24|Color(g)<<16|Color(b)<<8|Color(a), Clear)
}

// ColorOf converts any colour.
func ColorOf(c color.Color) Color {
	if own, ok := c.(Color); ok {
		return own
	}
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return RGBA(n.R, n.G, n.B, n.A)
}

// Channels returns the parts of c, with straight alpha.
func (c Color) Channels() (r, g, b, a uint8) {
	if c == Clear {
		return 0, 0, 0, 0
	}
	return uint8(c >> 24), uint8(c >> 16), uint8(c >> 8), uint8(c)
}

// RGBA returns the premultiplied 16-bit channels that [color.Color] asks for.
func (c Color) RGBA() (r, g, b, a uint32) {
	var n color.NRGBA
	n.R, n.G, n.B, n.A = c.Channels()
	return n.RGBA()
}

// Fade returns c with its alpha multiplied by opacity, which is held between 0
// and 1. Like [Color.Mul] and [Color.Lerp], it returns [Transparent] in place
// of zero, which options read as "not set".
func (c Color) Fade(opacity float32) Color {
	return (c&^0xff | Color(mix(0, uint8(c), opacity))).nonzero()
}

// Mul returns c tinted by d.
func (c Color) Mul(d Color) Color {
	var out Color
	for shift := 0; shift < 32; shift += 8 {
		out |= Color(div255(uint32(c>>shift&0xff)*uint32(d>>shift&0xff))) << shift
	}
	return out.nonzero()
}

// Lerp returns the colour a fraction t of the way from c to d. It holds t
// between 0 and 1.
func (c Color) Lerp(d Color, t float32) Color {
	var out Color
	for shift := 0; shift < 32; shift += 8 {
		out |= Color(mix(uint8(c>>shift), uint8(d>>shift), t)) << shift
	}
	return out.nonzero()
}

func (c Color) nonzero() Color {
	if c == 0 {
		return Transparent
	}
	return c
}

func mix(a, b uint8, t float32) uint8 {
	return uint8(geom.Int32(geom.Lerp(float32(a), float32(b), geom.Clamp(t, 0, 1)) + 0.5))
}

// div255 returns n/255, rounded to the nearest, for n up to 255·255.
func div255(n uint32) uint32 { return (n + 128) * 257 >> 16 }

// Blend says how what is drawn combines with what is there.
type Blend uint8

// Add and Multiply leave the alpha of their target as it is.
const (
	Alpha    Blend = iota // covers, in proportion to alpha
	Add                   // brightens: fire and light
	Multiply              // darkens: shadows and light maps
)

// Filter says how an image is read between its texels.
type Filter uint8

// The filters.
const (
	Nearest Filter = iota // the nearest texel: crisp pixel art
	Smooth                // a weighted mean of four texels
	Mipmap                // Smooth, from a reduced copy if the image is drawn small, so that it does not shimmer
)
