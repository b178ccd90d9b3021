package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	rockSide, rockKinds   = 352, 6
	rockRadius            = 132
	coralSide, coralKinds = 128, 18
	weedSide, weedKinds   = 128, 2
	weedFrames            = 8
)

func rockSheet() *studio.Canvas { return studio.Sheet(rockKinds, 3, rock) }

// rock is a boulder: what is left under a few sloping planes, with worn edges.
func rock(seed int) *studio.Canvas {
	d := studio.NewRand(100 + seed)
	type plane struct{ x, y, top float64 }
	var planes []plane
	for i := range 9 {
		sin, cos := math.Sincos((float64(i) + d.In(-0.3, 0.3)) * 2 * math.Pi / 9)
		slope := d.In(1.5, 2.4)
		planes = append(planes, plane{slope * cos, slope * sin, slope * rockRadius * d.In(0.88, 1.04)})
	}
	for i := range 6 {
		sin, cos := math.Sincos((float64(i) + d.In(-0.4, 0.4)) * 2 * math.Pi / 6)
		slope := d.In(0.3, 0.75)
		planes = append(planes, plane{slope * cos, slope * sin, 78 + slope*d.In(25, 55)})
	}
	planes = append(planes, plane{d.In(-0.1, 0.1), d.In(-0.1, 0.1), 80})
	height := func(x, y float64) float64 {
		sum := 0.0
		for _, p := range planes {
			sum += math.Exp(-(p.top - p.x*x - p.y*y) / 2.2)
		}
		return -2.2*math.Log(sum) + 3.2*studio.Pattern(40+seed).Fractal(x/52, y/52, 3)
	}
	return studio.Shade(rockSide, rockSide, 1, func(x, y float64) studio.Ink {
		x, y = x-rockSide/2, y-rockSide/2
		h := height(x, y)
		if h < 0 {
			return studio.Ink{}
		}
		light := studio.Sunlit(height, x, y)
		stone := studio.Ramp(0.66+light*0.95, 0x15385a, 0x244f70, 0x41708a, 0x7ba3a8, 0xc4d8c4)
		moss := studio.Pattern(50+seed).Fractal(x/60, y/60, 4) + (h-72)/45
		stone = stone.Mix(studio.Ramp(0.55+light*1.3, 0x1b5e62, 0x3f9a78, 0xa6d686), 0.8*studio.Smoothstep(0.1, 0.2, moss))
		if limpet, _ := studio.Pattern(60+seed).Worley(x/15, y/15); studio.Pattern(70+seed).Noise(x/70, y/70) > 0.2 {
			stone = stone.Mix(studio.Hex(0xe6efd8).Lit(0.9+light/2), 0.45*studio.Smoothstep(0.18, 0.1, limpet))
		}
		return stone.Mix(studio.Hex(0x14587c), 0.55*studio.Smoothstep(45, 0, h)).Fade(studio.Clamp(h / 2.5))
	}).Shadowed(13, 8, 0.55)
}

// coralSheet has a row of six colours for each of three shapes.
func coralSheet() *studio.Canvas {
	hues := [][3]uint32{
		{0x7d3569, 0xe8688a, 0xffc9c0}, {0x8a4a48, 0xf09550, 0xffe3a8}, {0x3b3a8c, 0x9070d8, 0xe0c8ff},
		{0x3d7050, 0xb5c957, 0xf6f8b8}, {0x146880, 0x45c7bd, 0xd2fff0}, {0x6a2f55, 0xd9505c, 0xffb08f},
	}
	shapes := []func(*studio.Rand, [3]uint32) *studio.Canvas{branchingCoral, domeCoral, anemone}
	return studio.Sheet(coralKinds, len(hues), func(i int) *studio.Canvas {
		return shapes[i/len(hues)](studio.NewRand(200+i), hues[i%len(hues)]).Shadowed(3, 2, 0.6)
	})
}

func branchingCoral(d *studio.Rand, hue [3]uint32) *studio.Canvas {
	c := studio.NewCanvas(coralSide, coralSide)
	var grow func(x, y, angle float64, level int)
	grow = func(x, y, angle float64, level int) {
		bend := d.In(-0.03, 0.03)
		for range int(d.In(10, 16)) {
			angle += bend
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			out := math.Hypot(x-coralSide/2, y-coralSide/2) / 54
			c.Dab(x, y, 4.2-2.2*out, studio.Ramp(out*0.95, hue[:]...))
		}
		if level < 3 {
			grow(x, y, angle-d.In(0.2, 0.6), level+1+d.IntN(5)/4)
			grow(x, y, angle+d.In(0.2, 0.6), level+1+d.IntN(5)/4)
		}
	}
	for i := range 7 {
		grow(coralSide/2, coralSide/2, float64(i)*0.9+d.In(-0.2, 0.2), 0)
	}
	return c
}

// domeCoral is a few mounds, grooved like a brain.
func domeCoral(d *studio.Rand, hue [3]uint32) *studio.Canvas {
	mounds := [][3]float64{{56, 58, 36}, {d.In(84, 92), d.In(50, 84), 22}, {d.In(40, 70), d.In(90, 96), 17}}
	grooves := studio.Pattern(d.IntN(999))
	height := func(x, y float64) (h float64) {
		for _, m := range mounds {
			h = max(h, m[2]*m[2]-(x-m[0])*(x-m[0])-(y-m[1])*(y-m[1]))
		}
		return 0.7 * math.Sqrt(h)
	}
	return studio.Shade(coralSide, coralSide, 2, func(x, y float64) studio.Ink {
		if height(x, y) == 0 {
			return studio.Ink{}
		}
		return studio.Ramp(0.52+0.6*studio.Sunlit(height, x, y)+0.17*math.Cos(11*grooves.Noise(x/21, y/21)), hue[:]...)
	})
}

func anemone(d *studio.Rand, hue [3]uint32) *studio.Canvas {
	c := studio.NewCanvas(coralSide, coralSide)
	c.Dab(coralSide/2, coralSide/2, 26, studio.Hex(hue[0]))
	for i := range 130 {
		inner := float64(i) / 130
		angle := 2.4 * float64(i)
		bend := d.In(-0.02, 0.05)
		x := coralSide/2 + (24-20*inner)*math.Cos(angle)
		y := coralSide/2 + (24-20*inner)*math.Sin(angle)
		length := d.In(18, 27) * (1 - 0.6*inner)
		for step := 0.0; step < length; step++ {
			angle += bend
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			c.Dab(x, y, 2.1, studio.Ramp(0.1+0.65*step/length, hue[:]...))
		}
		c.Dab(x, y, 2.4, studio.Hex(hue[2]))
	}
	return c
}

// weedSheet has a row for each tuft, and a column for each frame of its sway.
func weedSheet() *studio.Canvas {
	return studio.Sheet(weedKinds*weedFrames, weedFrames, func(i int) *studio.Canvas {
		return weed(i/weedFrames, 2*math.Pi*float64(i%weedFrames)/weedFrames).Shadowed(4, 2, 0.35)
	})
}

// weed is a tuft of blades that the current combs up and to the right.
func weed(kind int, phase float64) *studio.Canvas {
	c := studio.NewCanvas(weedSide, weedSide)
	d := studio.NewRand(300 + kind)
	hue := [weedKinds][]uint32{{0x0c5570, 0x15857c, 0x52c496}, {0x10586a, 0x2f8f70, 0x96cf80}}[kind]
	for range 13 - 4*kind {
		x, y := d.In(26, 44), d.In(86, 104)
		lean := d.In(-1.75, 0.15)
		length := d.In(48, 84)
		lag := d.In(0, 2.5)
		bright := d.In(0.6, 1)
		for step := 0.0; step < length; step++ {
			t := step / length
			angle := lean + (-0.8-lean)*0.7*t + 0.5*t*math.Sin(phase+lag-6*t)
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			c.Dab(x, y, studio.Spline(t, 0.5, 0.9, 1, 0.8, 0.2)*(2.6+1.6*float64(kind)), studio.Ramp(t*bright, hue...))
		}
	}
	return c
}
