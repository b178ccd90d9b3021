package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// The first tile of each kind in the sheet of props. Those before flowers are solid.
const (
	palms      = 0
	trees      = palms + 4
	rocks      = trees + 4
	huts       = rocks + 2
	silo       = huts + 2
	tent       = silo + 1
	flowers    = tent + 1
	propKinds  = flowers + 2
	propSide   = 128
	propMiddle = propSide / 2
	padSide    = 160
	cloudSide  = 128
)

func propSheet() *studio.Canvas {
	return studio.Sheet(propKinds, 4, func(i int) *studio.Canvas {
		d := studio.NewRand(i + 1)
		switch {
		case i < trees:
			return palm(d).Shadowed(11, 1, 0.4)
		case i < rocks:
			return tree(d, i-trees).Shadowed(10, 2, 0.5)
		case i < flowers:
			return building(d, i).picture(propSide, pose{heading: d.In(-0.5, 0.5), tilt: 0.4}).Shadowed(5, 2, 0.5)
		}
		return meadow(d, []uint32{0xfff4c8, 0xff8fa8}[i-flowers])
	})
}

func palm(d *studio.Rand) *studio.Canvas {
	c := studio.NewCanvas(propSide, propSide)
	for tier, length := range []float64{47, 35} {
		fronds := 8 - 2*tier
		first := d.Angle()
		layer := studio.NewCanvas(propSide, propSide)
		for i := range fronds {
			frond(layer, first+2*math.Pi*(float64(i)+d.In(-0.2, 0.2))/float64(fronds), length*d.In(0.85, 1), d.In(0.1, 0.45), 0.25*float64(tier))
		}
		c.Paste(layer.Shadowed(1, 1, 0.5), 0, 0)
	}
	for range 3 {
		c.Dab(propMiddle+d.In(-3, 3), propMiddle+d.In(-3, 3), 2.4, studio.Hex(0x9a6a2c))
	}
	return c
}

// frond paints leaflets along both sides of a bent stalk.
func frond(c *studio.Canvas, angle, length, bend, pale float64) {
	for t := 0.08; t < 1; t += 2.6 / length {
		dir := angle + bend*t
		x, y := propMiddle+length*t*math.Cos(dir), propMiddle+length*t*math.Sin(dir)
		for _, side := range []float64{-1, 1} {
			dy, dx := math.Sincos(dir + bend*t + side*0.95)
			green := studio.Ramp(0.35+pale+0.2*t-0.2*(dx+dy), 0x0c4f38, 0x22853c, 0x5cb840, 0xc0e263)
			for s := 0.0; s < 1; s += 0.1 {
				reach := s * studio.Spline(t, 3, 9.5, 10, 7.5, 3)
				c.Dab(x+dx*reach, y+dy*reach, 1.3-0.8*s, green)
			}
		}
		c.Dab(x, y, 0.9, studio.Hex(0xd2e87c).Fade(0.7))
	}
}

func tree(d *studio.Rand, kind int) *studio.Canvas {
	greens := [][]uint32{
		{0x0a3c34, 0x186b3a, 0x3f9c3c, 0x9ed455}, {0x08383c, 0x12604a, 0x2a8f52, 0x7cc96a},
		{0x17482c, 0x3a7c2c, 0x7cb236, 0xd2e468}, {0x1a4830, 0x5c6a58, 0xc884c0, 0xffd0ec},
	}[kind]
	c := studio.NewCanvas(propSide, propSide)
	for bough := range 12 {
		angle := 2.4 * float64(bough)
		out := 30 * math.Sqrt(1-float64(bough)/11.5)
		cx := out * math.Cos(angle)
		cy := out * math.Sin(angle)
		radius := d.In(13, 17)
		c.Dab(propMiddle+cx+1, propMiddle+cy+2, radius, studio.Hex(greens[0]))
		for range 130 {
			dy, dx := math.Sincos(d.Angle())
			r := math.Sqrt(d.Float64())
			lit := 0.68 - 0.22*r*(dx+dy) - 0.2*r*r - (cx+cy)/260 + d.In(-0.1, 0.1)
			c.Dab(propMiddle+cx+dx*r*radius, propMiddle+cy+dy*r*radius, d.In(1.6, 2.8), studio.Ramp(lit, greens...))
		}
	}
	return c
}

func meadow(d *studio.Rand, petal uint32) *studio.Canvas {
	c := studio.NewCanvas(propSide, propSide)
	for i := range 26 {
		x, y := propMiddle+d.In(-28, 28)+d.In(-28, 28), propMiddle+d.In(-28, 28)+d.In(-28, 28)
		for blade := -1.0; blade <= 1; blade++ {
			c.Fill(studio.Capsule(x+blade, y, 0.9, x+4*blade, y-d.In(4, 8), 0.2), studio.Hex(0x2f7d36).Fade(0.7))
		}
		if i%2 == 0 {
			c.Dab(x+2, y-6, 2, studio.Hex(petal))
		}
	}
	return c
}

func building(d *studio.Rand, kind int) model {
	switch {
	case kind < huts:
		return model{boulder(d, -8, -4, 30), boulder(d, 24, 12, 17), boulder(d, -8, 28, 12)}
	case kind < silo:
		roof := []material{plain(0xe0b866).ribbed(0xb88a44, 3.5), plain(0x3f9fb8).ribbed(0x2c7590, 5)}[kind-huts]
		front := plain(0xf2e6cc).with(0x4a3426, func(p point) bool { return math.Mod(p.x+36, 16) < 7 && p.z < -4 })
		return model{
			{block(point{0, 0, -8}, point{56, 42, 24}, 1), front, 0},
			{tower(studio.Box(0, 0, 68, 48, 2), 4, 30, 1.4), roof, 0.1},
		}
	case kind == silo:
		paint := plain(0xe4e8ec).with(red, func(p point) bool { return math.Abs(p.z) < 3 })
		return model{
			{block(point{0, 0, -14}, point{84, 50, 4}, 2), plain(0xa8a8a0), 0},
			{tower(studio.Disc(-20, 0, 17).Union(studio.Disc(20, 0, 17)), -12, 12, 0), paint, 0.3},
			{ellipsoid(point{-20, 0, 12}, point{16, 16, 6}), paint, 0.6},
			{ellipsoid(point{20, 0, 12}, point{16, 16, 6}), paint, 0.6},
			{tube(point{-20, 0, 18}, point{20, 0, 18}, 2, 2), plain(gunmetal), 0.5},
		}
	}
	return model{{tower(studio.Box(0, 0, 66, 46, 3), -10, 20, 0.9), plain(0xd6c190).ribbed(0x9c8458, 13), 0}}
}

// boulder is a ball with flat faces cut from it.
func boulder(d *studio.Rand, x, y, radius float64) part {
	faces := make([]point, 22)
	for i := range faces {
		faces[i] = point{d.In(-1, 1), d.In(-1, 1), d.In(-0.4, 1)}.unit()
	}
	shape := func(p point) float64 {
		p = p.plus(point{x, y, 0}, -1)
		distance := max(p.length()-radius, -4-p.z)
		for _, face := range faces {
			distance = max(distance, p.dot(face)-0.72*radius)
		}
		return distance
	}
	return part{shape, plain(0xa5a49e), 0}
}

func helipad() *studio.Canvas {
	const m = padSide / 2
	c := studio.NewCanvas(padSide, padSide)
	c.Fill(studio.Box(m, m, 144, 144, 22), studio.Hex(0xc4c6c0))
	c.Paint(studio.Box(m, m, 134, 134, 18), func(x, y float64) studio.Ink {
		return studio.Hex(0x56626e).Lit(1 + 0.05*studio.Pattern(2).Fractal(x/30, y/30, 3))
	})
	c.Fill(studio.Disc(m, m, 54).Edge(4), studio.Hex(0xc4c6c0))
	c.Fill(studio.Box(m-17, m, 9, 54, 1).Union(studio.Box(m+17, m, 9, 54, 1)).Union(studio.Box(m, m, 34, 9, 1)), studio.Hex(0x8894a0))
	for i := range 4 {
		c.Dab(m-54+108*float64(i%2), m-54+108*float64(i/2), 4, studio.Hex(0x7dffb8))
	}
	return c.Shadowed(2, 2, 0.5)
}
