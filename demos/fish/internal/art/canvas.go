package main

import (
	"image"
	"image/color"
	"math"
)

// ink is a colour with premultiplied alpha, each part from 0 to 1.
type ink struct{ r, g, b, a float64 }

func hex(rgb uint32) ink {
	return ink{float64(rgb>>16) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255, 1}
}

func (c ink) fade(t float64) ink { return ink{c.r * t, c.g * t, c.b * t, c.a * t} }
func (c ink) lit(t float64) ink  { return ink{c.r * t, c.g * t, c.b * t, c.a} }
func (c ink) plus(d ink) ink     { return ink{c.r + d.r, c.g + d.g, c.b + d.b, c.a + d.a} }
func (c ink) over(d ink) ink     { return c.plus(d.fade(1 - c.a)) }

func (c ink) mix(d ink, t float64) ink {
	t = clamp(t)
	return c.fade(1 - t).plus(d.fade(t))
}

// ramp returns the colour a fraction t of the way along evenly spaced stops.
func ramp(t float64, stops ...uint32) ink {
	at := clamp(t) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return hex(stops[i]).mix(hex(stops[i+1]), at-float64(i))
}

// curve is a smooth line through evenly spaced values, for t from 0 to 1.
func curve(t float64, values ...float64) float64 {
	at := clamp(t) * float64(len(values)-1)
	i := min(int(at), len(values)-2)
	a, b, c, d, f := values[max(i-1, 0)], values[i], values[i+1], values[min(i+2, len(values)-1)], at-float64(i)
	return b + f*(c-a+f*(2*a-5*b+4*c-d+f*(3*(b-c)+d-a)))/2
}

func clamp(t float64) float64 { return max(0, min(t, 1)) }

// ease goes smoothly from 0 to 1 as x goes from a to b.
func ease(a, b, x float64) float64 {
	t := clamp((x - a) / (b - a))
	return t * t * (3 - 2*t)
}

type canvas struct {
	w, h int
	pix  []ink
	// step is the gap between the values that a saved channel takes. Coarser
	// steps than 1 are not seen in a busy picture, and make a smaller file.
	step float64
}

func newCanvas(w, h int) *canvas { return &canvas{w, h, make([]ink, w*h), 3} }

// shade paints each pixel with the mean of n by n samples.
func shade(w, h, n int, at func(x, y float64) ink) *canvas {
	c := newCanvas(w, h)
	for i := range c.pix {
		for s := range n * n {
			x, y := float64(i%w)+(float64(s%n)+0.5)/float64(n), float64(i/w)+(float64(s/n)+0.5)/float64(n)
			c.pix[i] = c.pix[i].plus(at(x, y).fade(1 / float64(n*n)))
		}
	}
	return c
}

// sheet lays out n pictures of one size in rows.
func sheet(n, columns int, cell func(i int) *canvas) *canvas {
	var all *canvas
	for i := range n {
		c := cell(i)
		if all == nil {
			all = newCanvas(c.w*columns, c.h*((n+columns-1)/columns))
		}
		for y := range c.h {
			copy(all.pix[(i/columns*c.h+y)*all.w+i%columns*c.w:], c.pix[y*c.w:(y+1)*c.w])
		}
	}
	return all
}

// dab paints a disc.
func (c *canvas) dab(x, y, radius float64, paint ink) {
	for py := max(int(y-radius-1), 0); py < min(int(y+radius+2), c.h); py++ {
		for px := max(int(x-radius-1), 0); px < min(int(x+radius+2), c.w); px++ {
			cover := clamp(radius + 0.5 - math.Hypot(float64(px)+0.5-x, float64(py)+0.5-y))
			c.pix[py*c.w+px] = paint.fade(cover).over(c.pix[py*c.w+px])
		}
	}
}

// shadowed puts a soft shadow under the picture, down and to the right.
func (c *canvas) shadowed(offset, blur int, strength float64) *canvas {
	shadow := make([]float64, len(c.pix))
	for y := offset; y < c.h; y++ {
		for x := offset; x < c.w; x++ {
			shadow[y*c.w+x] = c.pix[(y-offset)*c.w+x-offset].a
		}
	}
	for _, way := range []image.Point{{1, 0}, {0, 1}, {1, 0}, {0, 1}} {
		blurred := make([]float64, len(shadow))
		for i := range shadow {
			for k := -blur; k <= blur; k++ {
				if x, y := i%c.w+k*way.X, i/c.w+k*way.Y; x >= 0 && x < c.w && y >= 0 && y < c.h {
					blurred[i] += shadow[y*c.w+x] / float64(2*blur+1)
				}
			}
		}
		shadow = blurred
	}
	for i := range c.pix {
		c.pix[i] = c.pix[i].over(hex(0x04223f).fade(shadow[i] * strength))
	}
	return c
}

func (c *canvas) image() image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, c.w, c.h))
	level := func(v float64) uint8 { return uint8(math.Round(clamp(v)*255/c.step) * c.step) }
	for i, p := range c.pix {
		if level(p.a) > 0 {
			img.SetNRGBA(i%c.w, i/c.w, color.NRGBA{level(p.r / p.a), level(p.g / p.a), level(p.b / p.a), level(p.a)})
		}
	}
	return img
}
