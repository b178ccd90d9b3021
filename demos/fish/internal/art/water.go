package main

import "math"

const patternSide = 512

// caustics is the net of light that waves throw on the sea bed. It repeats.
func caustics() *canvas {
	const cells = 6
	return shade(patternSide, patternSide, 1, func(x, y float64) ink {
		x, y = x*cells/patternSide, y*cells/patternSide
		first, second := field{7, cells}.cells(x+0.27*field{8, cells}.rough(x, y, 2), y+0.27*field{18, cells}.rough(x, y, 2))
		line := math.Exp(-(second-first)*15)*0.8 + 0.2*math.Exp(-(second-first)*4)
		return hex(0xffffff).fade(line * (0.25 + 0.75*ease(0.25, 0.75, first)))
	})
}

// ripples is the light and shade of ridged sand, to lie over any colour. It repeats.
func ripples() *canvas {
	return shade(patternSide, patternSide, 1, func(x, y float64) ink {
		x, y = x/patternSide, y/patternSide
		wave := 2*math.Pi*(7*x+15*y) + 6.5*field{30, 4}.rough(4*x, 4*y, 2)
		light := math.Sin(wave+0.6*math.Sin(wave)) * (0.55 + 0.45*field{33, 5}.noise(5*x, 5*y))
		grain, _ := field{35, 40}.cells(40*x, 40*y)
		if light += 1.6 * ease(0.13, 0.04, grain); light > 0 {
			return hex(0xd8fff0).fade(0.06 * light)
		}
		return hex(0x032a50).fade(-0.1 * light)
	})
}
