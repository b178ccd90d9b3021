package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// sky is the backdrop of a round.
type sky struct {
	name         string
	stops        []uint32
	sun, ridge   uint32
	sunX, sunY   float64
	cloud        float64 // how solid the clouds are
	hasStarlight bool
}

func skies() []sky {
	return []sky{
		{"morning", []uint32{0x4f9fe8, 0xa5dcf5, 0xfff0cf}, 0xfffbe0, 0x4a86b8, 250, 210, 0.85, false},
		{"noon", []uint32{0x2fa8c8, 0x8fe3dc, 0xf4ffd8}, 0xffffff, 0x2f8f98, 1010, 170, 0.8, false},
		{"sunset", []uint32{0x54409a, 0xe87c94, 0xffd488}, 0xfff0b8, 0x6a3f88, 640, 390, 0.35, false},
		{"night", []uint32{0x10143c, 0x34348a, 0x9a68b8}, 0xf0f0ff, 0x1e2058, 1040, 200, 0.12, true},
	}
}

func (s sky) paint(seed int) *canvas {
	random := studio.NewRand(seed + 1)
	c := studio.Shade(1280, 720, 1, func(_, y float64) ink { return studio.Ramp(min(y/560, 1), s.stops...) })
	for i := 0; s.hasStarlight && i < 140; i++ {
		c.Dab(random.In(0, 1280), random.In(0, 480), random.In(0.6, 1.8), hex(white).Fade(random.In(0.3, 1)))
	}
	for _, radius := range []float64{170, 125, 88} {
		c.Dab(s.sunX, s.sunY, radius, hex(s.sun).Fade(0.13))
	}
	c.Dab(s.sunX, s.sunY, 58, hex(s.sun))
	for i := range 5 {
		c.Paste(cloud(random.In(0.55, 1), s.cloud), i*270-60, int(random.In(70, 290)))
	}

	// Three ranges of hills, each nearer and less hazy than the last.
	for depth := range 3 {
		near := float64(depth)
		field := studio.Pattern(seed*3 + depth)
		color := hex(s.stops[1]).Mix(hex(s.stops[2]), 0.25).Mix(hex(s.ridge), 0.25+0.27*near)
		for x := range c.W {
			top := 490 + 70*near - (110-28*near)*field.Fractal(float64(x)/260, 0.5, 3)
			for y := max(int(top), 0); y < c.H; y++ {
				c.Put(x, y, color.Fade(studio.Clamp(float64(y)+1-top)))
			}
		}
	}
	return c
}

func cloud(size, solid float64) *canvas {
	puffs := studio.Box(120, 82, 220*size, 34*size, 17*size).
		Union(studio.Disc(120-38*size, 82-20*size, 33*size)).
		Union(studio.Disc(120+18*size, 82-30*size, 44*size))
	c := studio.NewCanvas(240, 110)
	c.Fill(puffs, hex(white).Fade(solid))
	return c
}

// island is a floating rock. Its turf lies 20 pixels below the top of the picture, which is 200 high.
func island(width int) *canvas {
	w := float64(width)
	depth := 60 + w*0.36
	c := studio.NewCanvas(width+16, 200)
	rock := studio.Polygon(14, 30, w+2, 30, w-2, 62, w*0.8, depth*0.72, w*0.68, depth*0.76,
		w*0.55, depth+14, w*0.4, depth*0.84, w*0.26, depth*0.8, 20, 66).Grown(5)
	toy(c, rock, 0xa06e5c)
	c.Paint(rock.Grown(-3), func(x, y float64) ink {
		first, second := studio.Pattern(width).Worley(x/38, y/24)
		return hex(dark).Fade(0.2*(1-studio.Smoothstep(0.04, 0.1, second-first)) + y/520)
	})
	random := studio.NewRand(width)
	for x := 24.0; x < w; x += random.In(22, 50) {
		top := random.In(6, 12)
		c.Fill(studio.Capsule(x, 22, 1.2, x+1, top, 1), hex(0x3d8a45))
		c.Dab(x+1, top, 3.6, hex(0xfff3dc))
		c.Dab(x+1, top, 1.5, hex(0xff8a5e))
	}
	toy(c, func(x, y float64) float64 {
		fringe := 7 * math.Abs(math.Sin(x/8)) * studio.Smoothstep(28, 36, y)
		return studio.Box(w/2+8, 30, w+6, 20, 8)(x, y-fringe)
	}, 0x7ccb4e)
	return c
}
