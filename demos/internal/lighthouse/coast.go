package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	horizon = 178
	moonX   = 86
)

// dithered rounds t to one of some levels, by a two by two pattern.
func dithered(t, levels, x, y float64) float64 {
	pattern := [2][2]float64{{0.3, 0.56}, {0.7, 0.44}}
	return math.Floor(t*levels+pattern[int(y)%2][int(x)%2]) / levels
}

func dusk(t float64) ink {
	return studio.Ramp(studio.Clamp(t), 0x141238, 0x26215a, 0x4a3478, 0x93507f, 0xf0906e)
}

// coast is the whole backdrop: dusk, the sea, the lighthouse on its rock, and a pier.
func coast() *canvas {
	c := newCanvas(480, 270)
	sky(c)
	sea(c)
	tower(c)
	pier(c)
	return c
}

func sky(c *canvas) {
	clouds := studio.Pattern(4)
	stamp(c, block(0, 0, 480, horizon), func(x, y float64) ink { return dusk(dithered(y/horizon, 16, x, y)) })
	random := studio.NewRand(7)
	for range 130 {
		y := random.In(0, 120)
		c.Put(int(random.In(0, 480)), int(y), hex(cream).Fade(random.In(0.3, 1)*(1-y/140)))
	}
	for _, halo := range []float64{36, 27} {
		stamp(c, studio.Disc(moonX, 62, halo), func(_, _ float64) ink { return hex(cream).Fade(0.06) })
	}
	flat(c, studio.Disc(moonX, 62, 19), cream)
	flat(c, studio.Disc(moonX-6, 57, 4).Union(studio.Disc(moonX+7, 68, 5)).Union(studio.Disc(moonX+6, 54, 2)), 0xead6b4)
	cloud := func(x, y float64) float64 { return 0.2 + math.Abs(y-128)/170 - clouds.Fractal(x/75, y/11, 3) }
	stamp(c, cloud, func(x, y float64) ink {
		if cloud(x, y+2) > 0 { // the sun has set, and lights them from below
			return dusk(y/horizon + 0.25)
		}
		return dusk(math.Floor(y/horizon*8)/8 - 0.1)
	})
	hills := func(x, y float64) float64 {
		return horizon - 9 - 22*clouds.Fractal(x/60, 9.5, 3) + math.Abs(x-40)/14 - y
	}
	flat(c, shape(hills).Intersect(block(0, 0, 480, horizon)), 0x4a3470)
}

func sea(c *canvas) {
	waves := studio.Pattern(9)
	stamp(c, block(0, horizon, 480, 92), func(x, y float64) ink {
		depth := (y - horizon) / 92
		ripple := waves.Noise(x/(9+22*depth), y/1.6)
		if math.Abs(x-moonX) < (8+30*depth)*(ripple+0.35) && ripple > 0.08 {
			return hex(cream).Mix(hex(0x9a7cb0), dithered(depth, 3, x, y))
		}
		return studio.Ramp(studio.Clamp(dithered(depth-0.3*math.Max(ripple, 0)+0.1, 7, x, y)), 0x8a5482, 0x3c3470, 0x22285a, 0x141a40)
	})
}

func tower(c *canvas) {
	const middle = 404
	crags := studio.Pattern(2)
	rock := func(x, y float64) float64 {
		return max(166+math.Pow(math.Abs(x-middle-14)/62, 3)*30+11*crags.Fractal(x/17, y/40, 3)-y, y-214-5*crags.Noise(x/19, 0.5))
	}
	body := studio.Polygon(middle-11, 84, middle+11, 84, middle+18, 176, middle-18, 176)
	stamp(c, body, func(x, y float64) ink {
		paint := hex(0xeadfe0)
		if int(y+6)/18%2 == 1 {
			paint = hex(0xc8404e)
		}
		return paint.Mix(hex(0x2a2256), dithered(studio.Clamp(0.36+(x-middle)/36), 5, x, y))
	})
	flat(c, studio.Box(middle-2, 166, 8, 18, 4).Union(studio.Box(middle-2, 128, 4, 8, 2)).Union(studio.Box(middle-2, 99, 4, 7, 2)), night)
	flat(c, block(middle-8, 64, 16, 18), 0x5a6aa0)
	frame := block(middle-16, 81, 32, 4).Union(block(middle-16, 75, 32, 1))
	for i := range 6 {
		frame = frame.Union(block(middle-16+6.2*float64(i), 75, 1, 6))
	}
	flat(c, frame.Union(block(middle-9, 64, 2, 18)).Union(block(middle+7, 64, 2, 18)), 0x221c48)
	solid(c, studio.Polygon(middle, 51, middle+13, 65, middle-13, 65).Union(studio.Disc(middle, 50, 2)), 0xa83048)
	stamp(c, rock, func(x, y float64) ink {
		facet := dithered(studio.Clamp(0.45+crags.Fractal(x/13+y/30, y/9, 2)-(y-166)/110), 3, x, y)
		if rock(x-1, y-2) > 0 {
			facet = 1.3
		}
		return hex(0x161432).Mix(hex(0x4e4278), facet)
	})
}

func pier(c *canvas) {
	for x := 14.0; x < 290; x += 53 {
		solid(c, block(x, 214, 8, 60), 0x4c2f34)
	}
	for x := -4.0; x < 290; x += 15 {
		flat(c, block(x, 226, 16, 10), night)
		solid(c, block(x+1, 226, 14, 9), 0x7a4c40)
	}
	for _, crate := range []shape{block(34, 204, 22, 22), block(57, 210, 17, 16)} {
		flat(c, crate.Grown(1), night)
		solid(c, crate, wood)
		flat(c, crate.Grown(-3.5).Edge(1), 0x4c2f34)
	}
}
