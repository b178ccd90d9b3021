package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

const patternSide = 512

// caustics is the net of light that waves throw on the sea bed. It repeats.
func caustics() *studio.Canvas {
	const cells = 6
	return studio.Shade(patternSide, patternSide, 1, func(x, y float64) studio.Ink {
		x, y = x*cells/patternSide, y*cells/patternSide
		warp := func(seed int) float64 { return 0.27 * studio.Field{Seed: seed, Period: cells}.Fractal(x, y, 2) }
		first, second := studio.Field{Seed: 7, Period: cells}.Worley(x+warp(8), y+warp(18))
		line := math.Exp(-(second-first)*15)*0.8 + 0.2*math.Exp(-(second-first)*4)
		return studio.Hex(0xffffff).Fade(line * (0.25 + 0.75*studio.Smoothstep(0.25, 0.75, first)))
	})
}

// ripples is the light and shade of ridged sand, to lie over any colour. It repeats.
func ripples() *studio.Canvas {
	return studio.Shade(patternSide, patternSide, 1, func(x, y float64) studio.Ink {
		x, y = x/patternSide, y/patternSide
		wave := 2*math.Pi*(7*x+15*y) + 6.5*studio.Field{Seed: 30, Period: 4}.Fractal(4*x, 4*y, 2)
		light := math.Sin(wave+0.6*math.Sin(wave)) * (0.55 + 0.45*studio.Field{Seed: 33, Period: 5}.Noise(5*x, 5*y))
		grain, _ := studio.Field{Seed: 35, Period: 40}.Worley(40*x, 40*y)
		light += 1.6 * studio.Smoothstep(0.13, 0.04, grain)
		if light > 0 {
			return studio.Hex(0xd8fff0).Fade(0.06 * light)
		}
		return studio.Hex(0x032a50).Fade(-0.1 * light)
	})
}
