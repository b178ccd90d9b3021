package main

import "math"

const (
	rockSide, rockKinds   = 352, 6
	rockRadius            = 132
	coralSide, coralKinds = 128, 18
	weedSide, weedKinds   = 128, 2
	weedFrames            = 8
)

func rockSheet() *canvas { return sheet(rockKinds, 3, rock) }

// rock is a boulder: what is left under a few sloping planes, with worn edges.
func rock(seed int) *canvas {
	d := roll(100 + seed)
	type plane struct{ x, y, top float64 }
	var planes []plane
	for i := range 9 {
		sin, cos := math.Sincos((float64(i) + d.in(-0.3, 0.3)) * 2 * math.Pi / 9)
		slope := d.in(1.5, 2.4)
		planes = append(planes, plane{slope * cos, slope * sin, slope * rockRadius * d.in(0.88, 1.04)})
	}
	for i := range 6 {
		sin, cos := math.Sincos((float64(i) + d.in(-0.4, 0.4)) * 2 * math.Pi / 6)
		slope := d.in(0.3, 0.75)
		planes = append(planes, plane{slope * cos, slope * sin, 78 + slope*d.in(25, 55)})
	}
	planes = append(planes, plane{d.in(-0.1, 0.1), d.in(-0.1, 0.1), 80})
	height := func(x, y float64) float64 {
		sum := 0.0
		for _, p := range planes {
			sum += math.Exp(-(p.top - p.x*x - p.y*y) / 2.2)
		}
		return -2.2*math.Log(sum) + 3.2*pattern(40+seed).rough(x/52, y/52, 3)
	}
	return shade(rockSide, rockSide, 1, func(x, y float64) ink {
		x, y = x-rockSide/2, y-rockSide/2
		h := height(x, y)
		if h < 0 {
			return ink{}
		}
		light := sunlit(height, x, y)
		stone := ramp(0.66+light*0.95, 0x15385a, 0x244f70, 0x41708a, 0x7ba3a8, 0xc4d8c4)
		moss := pattern(50+seed).rough(x/60, y/60, 4) + (h-72)/45
		stone = stone.mix(ramp(0.55+light*1.3, 0x1b5e62, 0x3f9a78, 0xa6d686), 0.8*ease(0.1, 0.2, moss))
		if limpet, _ := pattern(60+seed).cells(x/15, y/15); pattern(70+seed).noise(x/70, y/70) > 0.2 {
			stone = stone.mix(hex(0xe6efd8).lit(0.9+light/2), 0.45*ease(0.18, 0.1, limpet))
		}
		return stone.mix(hex(0x14587c), 0.55*ease(45, 0, h)).fade(clamp(h / 2.5))
	}).shadowed(13, 8, 0.55)
}

// coralSheet has a row of six colours for each of three shapes.
func coralSheet() *canvas {
	hues := [][3]uint32{
		{0x7d3569, 0xe8688a, 0xffc9c0}, {0x8a4a48, 0xf09550, 0xffe3a8}, {0x3b3a8c, 0x9070d8, 0xe0c8ff},
		{0x3d7050, 0xb5c957, 0xf6f8b8}, {0x146880, 0x45c7bd, 0xd2fff0}, {0x6a2f55, 0xd9505c, 0xffb08f},
	}
	shapes := []func(*dice, [3]uint32) *canvas{branchingCoral, domeCoral, anemone}
	return sheet(coralKinds, len(hues), func(i int) *canvas {
		return shapes[i/len(hues)](roll(200+i), hues[i%len(hues)]).shadowed(3, 2, 0.6)
	})
}

func branchingCoral(d *dice, hue [3]uint32) *canvas {
	c := newCanvas(coralSide, coralSide)
	var grow func(x, y, angle float64, level int)
	grow = func(x, y, angle float64, level int) {
		bend := d.in(-0.03, 0.03)
		for range int(d.in(10, 16)) {
			angle += bend
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			out := math.Hypot(x-coralSide/2, y-coralSide/2) / 54
			c.dab(x, y, 4.2-2.2*out, ramp(out*0.95, hue[:]...))
		}
		if level < 3 {
			grow(x, y, angle-d.in(0.2, 0.6), level+1+d.IntN(5)/4)
			grow(x, y, angle+d.in(0.2, 0.6), level+1+d.IntN(5)/4)
		}
	}
	for i := range 7 {
		grow(coralSide/2, coralSide/2, float64(i)*0.9+d.in(-0.2, 0.2), 0)
	}
	return c
}

// domeCoral is a few mounds, grooved like a brain.
func domeCoral(d *dice, hue [3]uint32) *canvas {
	mounds := [][3]float64{{56, 58, 36}, {d.in(84, 92), d.in(50, 84), 22}, {d.in(40, 70), d.in(90, 96), 17}}
	grooves := pattern(d.IntN(999))
	height := func(x, y float64) (h float64) {
		for _, m := range mounds {
			h = max(h, m[2]*m[2]-(x-m[0])*(x-m[0])-(y-m[1])*(y-m[1]))
		}
		return 0.7 * math.Sqrt(h)
	}
	return shade(coralSide, coralSide, 2, func(x, y float64) ink {
		if height(x, y) == 0 {
			return ink{}
		}
		return ramp(0.52+0.6*sunlit(height, x, y)+0.17*math.Cos(11*grooves.noise(x/21, y/21)), hue[:]...)
	})
}

func anemone(d *dice, hue [3]uint32) *canvas {
	c := newCanvas(coralSide, coralSide)
	c.dab(coralSide/2, coralSide/2, 26, hex(hue[0]))
	for i := range 130 {
		inner := float64(i) / 130
		angle, bend := 2.4*float64(i), d.in(-0.02, 0.05)
		x, y := coralSide/2+(24-20*inner)*math.Cos(angle), coralSide/2+(24-20*inner)*math.Sin(angle)
		length := d.in(18, 27) * (1 - 0.6*inner)
		for step := 0.0; step < length; step++ {
			angle += bend
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			c.dab(x, y, 2.1, ramp(0.1+0.65*step/length, hue[:]...))
		}
		c.dab(x, y, 2.4, hex(hue[2]))
	}
	return c
}

// weedSheet has a row for each tuft, and a column for each frame of its sway.
func weedSheet() *canvas {
	return sheet(weedKinds*weedFrames, weedFrames, func(i int) *canvas {
		return weed(i/weedFrames, 2*math.Pi*float64(i%weedFrames)/weedFrames).shadowed(4, 2, 0.35)
	})
}

// weed is a tuft of blades that the current combs up and to the right.
func weed(kind int, phase float64) *canvas {
	c, d := newCanvas(weedSide, weedSide), roll(300+kind)
	hue := [weedKinds][]uint32{{0x0c5570, 0x15857c, 0x52c496}, {0x10586a, 0x2f8f70, 0x96cf80}}[kind]
	for range 13 - 4*kind {
		x, y := d.in(26, 44), d.in(86, 104)
		lean, length, lag, bright := d.in(-1.75, 0.15), d.in(48, 84), d.in(0, 2.5), d.in(0.6, 1)
		for step := 0.0; step < length; step++ {
			t := step / length
			angle := lean + (-0.8-lean)*0.7*t + 0.5*t*math.Sin(phase+lag-6*t)
			x, y = x+math.Cos(angle), y+math.Sin(angle)
			c.dab(x, y, curve(t, 0.5, 0.9, 1, 0.8, 0.2)*(2.6+1.6*float64(kind)), ramp(t*bright, hue...))
		}
	}
	return c
}
