package studio

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// Canvas is a picture being painted.
type Canvas struct {
	W, H int
	Pix  []Ink // row by row
	// Step is the gap between the values that a saved channel takes: 1, or a factor
	// of 255. The usual 3 is not seen in a busy picture, and makes a smaller file.
	Step float64
}

// NewCanvas returns a clear canvas.
func NewCanvas(w, h int) *Canvas { return &Canvas{w, h, make([]Ink, w*h), 3} }

// Shade paints each pixel of a new canvas with the mean of n by n samples.
func Shade(w, h, n int, at func(x, y float64) Ink) *Canvas {
	c := NewCanvas(w, h)
	for i := range c.Pix {
		for s := range n * n {
			x := float64(i%w) + (float64(s%n)+0.5)/float64(n)
			y := float64(i/w) + (float64(s/n)+0.5)/float64(n)
			c.Pix[i] = c.Pix[i].Add(at(x, y).Fade(1 / float64(n*n)))
		}
	}
	return c
}

// Sheet lays out n pictures of one size in rows.
func Sheet(n, columns int, cell func(i int) *Canvas) *Canvas {
	var all *Canvas
	for i := range n {
		c := cell(i)
		if all == nil {
			all = NewCanvas(c.W*columns, c.H*((n+columns-1)/columns))
		}
		all.Paste(c, i%columns*c.W, i/columns*c.H)
	}
	return all
}

// Put paints over one pixel, if it is on the canvas.
func (c *Canvas) Put(x, y int, paint Ink) {
	if x >= 0 && x < c.W && y >= 0 && y < c.H {
		c.Pix[y*c.W+x] = paint.Over(c.Pix[y*c.W+x])
	}
}

// Paste lays another picture on top, with its top left at a point.
func (c *Canvas) Paste(top *Canvas, x, y int) *Canvas {
	for i, paint := range top.Pix {
		c.Put(x+i%top.W, y+i/top.W, paint)
	}
	return c
}

// Dab paints a disc, and is quick for a small one.
func (c *Canvas) Dab(x, y, radius float64, paint Ink) {
	for py := int(y - radius - 1); py < int(y+radius+2); py++ {
		for px := int(x - radius - 1); px < int(x+radius+2); px++ {
			c.Put(px, py, paint.Fade(Clamp(radius+0.5-math.Hypot(float64(px)+0.5-x, float64(py)+0.5-y))))
		}
	}
}

// Fill paints a shape in one colour, with a smooth edge.
func (c *Canvas) Fill(shape Shape, paint Ink) {
	c.Paint(shape, func(_, _ float64) Ink { return paint })
}

// Paint is Fill with a colour for each point.
func (c *Canvas) Paint(shape Shape, at func(x, y float64) Ink) {
	for i := range c.Pix {
		x, y := float64(i%c.W)+0.5, float64(i/c.W)+0.5
		if cover := Clamp(0.5 - shape(x, y)); cover > 0 {
			c.Pix[i] = at(x, y).Fade(cover).Over(c.Pix[i])
		}
	}
}

// Shadow returns the picture's outline in deep blue, moved down and to the right,
// and blurred.
func (c *Canvas) Shadow(offset, blur int, strength float64) *Canvas {
	cover := make([]float64, len(c.Pix))
	for y := offset; y < c.H; y++ {
		for x := offset; x < c.W; x++ {
			cover[y*c.W+x] = c.Pix[(y-offset)*c.W+x-offset].A
		}
	}
	for _, dir := range []image.Point{{1, 0}, {0, 1}, {1, 0}, {0, 1}} {
		blurred := make([]float64, len(cover))
		for i := range cover {
			for k := -blur; k <= blur; k++ {
				if x, y := i%c.W+k*dir.X, i/c.W+k*dir.Y; x >= 0 && x < c.W && y >= 0 && y < c.H {
					blurred[i] += cover[y*c.W+x] / float64(2*blur+1)
				}
			}
		}
		cover = blurred
	}
	shadow := NewCanvas(c.W, c.H)
	for i := range cover {
		shadow.Pix[i] = Hex(0x04223f).Fade(cover[i] * strength)
	}
	return shadow
}

// Shadowed returns the picture on top of its [Canvas.Shadow].
func (c *Canvas) Shadowed(offset, blur int, strength float64) *Canvas {
	return c.Shadow(offset, blur, strength).Paste(c, 0, 0)
}

// PNG returns the picture as a file.
func (c *Canvas) PNG() []byte { return encode(c.image()) }

func (c *Canvas) image() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, c.W, c.H))
	level := func(v float64) uint8 { return uint8(math.Round(Clamp(v)*255/c.Step) * c.Step) }
	for i, p := range c.Pix {
		if level(p.A) > 0 {
			img.SetNRGBA(i%c.W, i/c.W, color.NRGBA{level(p.R / p.A), level(p.G / p.A), level(p.B / p.A), level(p.A)})
		}
	}
	return img
}

func encode(img image.Image) []byte {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, img); err != nil {
		panic("studio: " + err.Error()) // only for a canvas with no pixels
	}
	return file.Bytes()
}
