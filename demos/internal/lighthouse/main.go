// Command lighthouse makes the pictures and sounds of examples/lighthouse. They are pixel
// art, shown at twice their size.
package main

import "github.com/shoal/shoal/demos/internal/studio"

type (
	ink    = studio.Ink
	canvas = studio.Canvas
	shape  = studio.Shape
)

const (
	night = 0x120e24
	cream = 0xfff1d0
	brass = 0xd9a04a
	flame = 0xffd45e
	wood  = 0x8a5238
)

func main() { studio.Main(allFiles) }

func allFiles() map[string][]byte {
	var s studio.Sound
	bell := studio.Tone{Wave: studio.Triangle, Seconds: 0.12, Volume: 0.25, Decay: 3}
	return map[string][]byte{
		"art/skin.png":     skin().PNG(),
		"art/items.png":    items().PNG(),
		"art/keeper.png":   keeper().PNG(),
		"art/coast.png":    coast().PNG(),
		"sounds/tick.wav":  s.Add(0, studio.Tone{Wave: studio.Sine, Hz: 880, To: 700, Seconds: 0.035, Volume: 0.2, Decay: 2}).WAV(),
		"sounds/press.wav": s.Tune(bell, 0.045, "E5 B5").WAV(),
		"sounds/light.wav": s.Tune(bell, 0.09, "E4 G#4 B4 E5 G#5 B5 - -").Echo(0.14, 0.35).WAV(),
	}
}

func hex(rgb uint32) ink { return studio.Hex(rgb) }

func newCanvas(width, height int) *canvas {
	c := studio.NewCanvas(width, height)
	c.Step = 1
	return c
}

// stamp paints each pixel whose middle is in a shape, with no soft edge.
func stamp(c *canvas, s shape, at func(x, y float64) ink) {
	for i := range c.Pix {
		x, y := float64(i%c.W)+0.5, float64(i/c.W)+0.5
		if s(x, y) < 0 {
			c.Put(i%c.W, i/c.W, at(x, y))
		}
	}
}

func flat(c *canvas, s shape, color uint32) {
	stamp(c, s, func(_, _ float64) ink { return hex(color) })
}

// solid paints a shape in three tones, lit from the upper left.
func solid(c *canvas, s shape, color uint32) {
	stamp(c, s, func(x, y float64) ink {
		switch {
		case s(x+1.3, y+1.6) > 0:
			return hex(color).Mix(hex(0x2c1850), 0.38)
		case s(x-1, y-1) > 0:
			return hex(color).Mix(hex(cream), 0.4)
		}
		return hex(color)
	})
}

// outlined returns a picture with a dark line round it.
func outlined(c *canvas) *canvas {
	out := newCanvas(c.W, c.H)
	for i, pixel := range c.Pix {
		for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			if pixel.A > 0 {
				out.Put(i%c.W+step[0], i/c.W+step[1], hex(night))
			}
		}
	}
	return out.Paste(c, 0, 0)
}

// block is a rectangle by its top left corner.
func block(x, y, width, height float64) shape {
	return studio.Box(x+width/2, y+height/2, width, height, 0)
}
