package asefile

import (
	"image"
	"image/color"
	"math"
)

// The modes are those of the W3C's "Compositing and Blending", and three more. They are
// rounded to eight bits where the editor rounds them, so that pictures agree exactly.
type blendMode int

const (
	normal blendMode = iota
	multiply
	screen
	overlay
	darken
	lighten
	colorDodge
	colorBurn
	hardLight
	softLight
	difference
	exclusion
	hue
	saturation
	colorize
	luminosity
	addition
	subtract
	divide
)

// times multiplies two fractions of 255, of which the first may be negative.
func times(a, b int) int {
	product := a*b + 128
	return (product + product>>8) >> 8
}

// quotient divides two fractions of 255, and gives at most 1.
func quotient(a, b int) int {
	switch {
	case a == 0:
		return 0
	case a >= b:
		return 255
	}
	return (a*255 + b/2) / b
}

// blendAt lays a colour over a pixel of dst.
func blendAt(dst *image.NRGBA, x, y int, top color.NRGBA, mode blendMode, opacity uint8) {
	if top.A == 0 {
		return
	}
	pix := dst.Pix[dst.PixOffset(x, y):][:4]
	under := color.NRGBA{R: pix[0], G: pix[1], B: pix[2], A: pix[3]}
	top.A = uint8(times(int(top.A), int(opacity)))
	result := over(under, top)
	if mode != normal && under.A != 0 {
		// The mode counts for as much as there is something under it.
		mixed := over(under, mode.mix(under, top))
		result = towards(result, mixed, int(under.A))
		result = towards(result, mixed, times(int(under.A), int(top.A)))
	}
	pix[0], pix[1], pix[2], pix[3] = result.R, result.G, result.B, result.A
}

// over is Porter and Duff's operator, on colours that are not premultiplied.
func over(under, top color.NRGBA) color.NRGBA {
	if under.A == 0 || top.A == 255 {
		return top
	}
	alpha := int(top.A) + int(under.A) - times(int(under.A), int(top.A))
	channel := func(a, b uint8) uint8 { return uint8(int(a) + (int(b)-int(a))*int(top.A)/alpha) }
	return color.NRGBA{R: channel(under.R, top.R), G: channel(under.G, top.G), B: channel(under.B, top.B), A: uint8(alpha)}
}

// towards interpolates between two colours of one alpha.
func towards(from, to color.NRGBA, share int) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(int(a) + times(int(b)-int(a), share)) }
	return color.NRGBA{R: channel(from.R, to.R), G: channel(from.G, to.G), B: channel(from.B, to.B), A: from.A}
}

// mix returns what top becomes over an opaque colour. It keeps its alpha.
func (m blendMode) mix(under, top color.NRGBA) color.NRGBA {
	if m < hue || m > luminosity {
		channel := func(a, b uint8) uint8 { return uint8(m.mixChannel(int(a), int(b))) }
		return color.NRGBA{R: channel(under.R, top.R), G: channel(under.G, top.G), B: channel(under.B, top.B), A: top.A}
	}
	a, b := rgbOf(under), rgbOf(top)
	var c rgb
	switch m {
	case hue:
		c = b.withSaturation(a.saturation()).withLuma(a.luma())
	case saturation:
		c = a.withSaturation(b.saturation()).withLuma(a.luma())
	case colorize:
		c = b.withLuma(a.luma())
	default:
		c = a.withLuma(b.luma())
	}
	return color.NRGBA{R: uint8(int(255 * c[0])), G: uint8(int(255 * c[1])), B: uint8(int(255 * c[2])), A: top.A}
}

func (m blendMode) mixChannel(under, top int) int {
	switch m {
	case multiply:
		return times(under, top)
	case screen:
		return under + top - times(under, top)
	case overlay:
		return hardLight.mixChannel(top, under)
	case darken:
		return min(under, top)
	case lighten:
		return max(under, top)
	case colorDodge:
		return quotient(under, 255-top)
	case colorBurn:
		return 255 - quotient(255-under, top)
	case hardLight:
		if top < 128 {
			return multiply.mixChannel(under, 2*top)
		}
		return screen.mixChannel(under, 2*top-255)
	case softLight:
		return int(math.Round(255 * soften(float64(under)/255, float64(top)/255)))
	case difference:
		return max(under-top, top-under)
	case exclusion:
		return under + top - 2*times(under, top)
	case addition:
		return min(under+top, 255)
	case subtract:
		return max(under-top, 0)
	}
	return quotient(under, top)
}

func soften(under, top float64) float64 {
	strength := float64(2*top) - 1
	if strength <= 0 {
		return under + float64(strength*under*(1-under))
	}
	bright := math.Sqrt(under)
	if under <= 0.25 {
		bright = float64((float64((float64(16*under)-12)*under) + 4) * under)
	}
	return under + float64(strength*(bright-under))
}

// rgb is a colour with channels from 0 to 1.
type rgb [3]float64

func rgbOf(c color.NRGBA) rgb { return rgb{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255} }

func (c rgb) lowest() float64     { return min(c[0], c[1], c[2]) }
func (c rgb) highest() float64    { return max(c[0], c[1], c[2]) }
func (c rgb) saturation() float64 { return c.highest() - c.lowest() }
func (c rgb) luma() float64       { return float64(0.3*c[0]) + float64(0.59*c[1]) + float64(0.11*c[2]) }

func (c rgb) withSaturation(s float64) (result rgb) {
	if c.saturation() > 0 {
		for i, v := range c {
			result[i] = (v - c.lowest()) * s / c.saturation()
		}
	}
	return result
}

// withLuma shifts a colour, and then draws it towards grey until it is in range.
func (c rgb) withLuma(luma float64) rgb {
	shift := luma - c.luma()
	for i := range c {
		c[i] += shift
	}
	grey := c.luma()
	lowest, highest := c.lowest(), c.highest()
	for i := range c {
		if lowest < 0 {
			c[i] = grey + (c[i]-grey)*grey/(grey-lowest)
		}
		if highest > 1 {
			c[i] = grey + (c[i]-grey)*(1-grey)/(highest-grey)
		}
	}
	return c
}
