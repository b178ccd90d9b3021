package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// animal is a player's doll. Its ears lie on a canvas of 72 by 84, centred on the head.
type animal struct {
	color uint32
	ears  shape
}

func animals() []animal {
	return []animal{
		{0xff6b5e, studio.Polygon(18, 36, 19, 13, 35, 26).Union(studio.Polygon(54, 36, 53, 13, 37, 26))},
		{0x55b8ff, studio.Capsule(29, 28, 4, 24, 8, 6).Union(studio.Capsule(42, 28, 4, 46, 8, 6))},
		{0xffcf4a, studio.Disc(22, 26, 8).Union(studio.Disc(50, 26, 8))},
		{0x7ddf72, studio.Polygon(16, 40, 11, 27, 23, 28, 24, 14, 34, 23, 42, 13, 47, 30)},
	}
}

// head looks to the right.
func (a animal) head(dazed bool) *canvas {
	c := studio.NewCanvas(72, 84)
	toy(c, a.ears, a.color)
	toy(c, studio.Disc(36, 42, 19), a.color)
	c.Fill(studio.Box(41, 50, 19, 13, 6.5), hex(0xfff3dc))
	for _, x := range []float64{33, 46} {
		if dazed {
			c.Fill(studio.Capsule(x-3, 36, 1.2, x+3, 42, 1.2).Union(studio.Capsule(x+3, 36, 1.2, x-3, 42, 1.2)), hex(dark))
			continue
		}
		c.Fill(studio.Disc(x, 39, 5.2), hex(white))
		c.Fill(studio.Disc(x+1.3, 39.3, 3), hex(dark))
		c.Fill(studio.Disc(x+0.4, 38, 1), hex(white))
	}
	mouth := studio.Disc(41, 48, 5).Intersect(studio.Box(41, 53, 12, 8, 0))
	if dazed {
		mouth = studio.Disc(41, 51, 3.4)
	}
	c.Fill(mouth, hex(0x7a2848))
	return c
}

// props returns all that has a body. The white ones are tinted in play.
func props() map[string]*canvas {
	torso := slab(28, 36, 12, white)
	torso.Fill(star(16, 21, 7), hex(dark).Fade(0.35))
	block := slab(30, 30, 3, white)
	block.Fill(studio.Box(17, 17, 14, 14, 2).Edge(2), hex(dark).Fade(0.25))
	prize := studio.NewCanvas(44, 44)
	toy(prize, star(22, 23, 17).Grown(2), gold)
	puff := studio.NewCanvas(24, 24)
	puff.Fill(studio.Disc(12, 12, 11), hex(white))
	return map[string]*canvas{
		"torso": torso, "arm": slab(10, 22, 5, white), "leg": slab(12, 24, 6, white),
		"block": block, "post": slab(14, 44, 3, white), "beam": slab(92, 14, 3, white),
		"plank": board(32, 12), "seesaw": board(520, 18), "wheel": wheel(), "cart": cart(),
		"ball": ball(13, white), "wrecker": ball(36, 0xb4b8d8), "crown": crown(), "star": prize, "puff": puff,
	}
}

func board(width, height int) *canvas {
	c := slab(width, height, 4, timber)
	for x := 10; x < width; x += 16 {
		c.Fill(studio.Disc(float64(x), float64(c.H)/2, 1.3), hex(dark).Fade(0.5))
	}
	return c
}

func ball(radius int, color uint32) *canvas {
	c := slab(2*radius, 2*radius, float64(radius), color)
	middle := float64(c.W) / 2
	c.Fill(star(middle, middle, 0.6*float64(radius)), hex(dark).Fade(0.4))
	return c
}

func wheel() *canvas {
	c := studio.NewCanvas(60, 60)
	for i := range 4 {
		toy(c, studio.Box(0, 0, 48, 6, 1).Placed(30, 30, float64(i)*math.Pi/4), timber)
	}
	toy(c, studio.Disc(30, 30, 24).Edge(8), 0x6c6890)
	toy(c, studio.Disc(30, 30, 7), gold)
	return c
}

// cart is centred on its bed.
func cart() *canvas {
	c := studio.NewCanvas(208, 68)
	for _, x := range []float64{10, 198} {
		toy(c, studio.Box(x, 22, 12, 36, 4), gold)
	}
	toy(c, studio.Box(104, 34, 200, 22, 6), 0xe0485a)
	for x := 24.0; x < 200; x += 32 {
		c.Fill(star(x, 34, 6), hex(0xfff3dc))
	}
	return c
}

func crown() *canvas {
	c := studio.NewCanvas(48, 40)
	toy(c, studio.Polygon(8, 33, 4, 9, 16, 19, 24, 5, 32, 19, 44, 9, 40, 33).Grown(1), gold)
	for _, x := range []float64{14, 24, 34} {
		c.Fill(studio.Disc(x, 26, 2.6), hex(0xe0485a))
	}
	return c
}
