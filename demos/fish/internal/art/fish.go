package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// The sheet of small fish has a row for each kind, and a column for each frame
// of a beat of the tail. A last row holds a bubble.
const (
	fishWidth, fishHeight = 48, 28
	fishFrames            = 8
)

// A kind of small fish is seen from above. On its body, u runs from 0 at the
// tail to 1 at the nose, and v from -1 to 1 between the flanks.
type kind struct {
	girth, tail float64 // half widths, in pixels
	fins        uint32
	skin        func(u, v float64) studio.Ink
}

func kinds() []kind {
	return []kind{
		{4.5, 5.5, 0xdcf2fc, func(_, v float64) studio.Ink { return studio.Ramp(math.Abs(v), 0x86bde4, 0xf0faff, 0xffffff) }},
		{6, 6, 0xffe98a, func(_, v float64) studio.Ink { return studio.Ramp(math.Abs(v), 0xfff3a0, 0xffd52e, 0xf5a916) }},
		{4.8, 7, 0xff9a88, func(u, v float64) studio.Ink {
			return studio.Ramp(u, 0xf5405a, 0xff5048, 0xff7a48).Mix(studio.Hex(0xffe0b0), 0.7-2.2*math.Abs(v))
		}},
		{5.2, 6, 0xf4ff70, func(u, v float64) studio.Ink {
			return studio.Ramp(math.Abs(v), 0xe0fff0, 0x7df5b8, 0x38d6b0).Mix(studio.Hex(0xf4ff70), studio.Smoothstep(0.45, 0.15, u))
		}},
		{4.5, 6, 0xffd0ec, func(u, v float64) studio.Ink {
			return studio.Ramp(u, 0xffb3d9, 0xff6fb5, 0xe04fc4).Mix(studio.Hex(0xffffff), 0.6-2*math.Abs(v))
		}},
		{6, 5.5, 0xffa058, func(u, v float64) studio.Ink {
			band := studio.Smoothstep(0.2, 0.6, math.Sin(15*u-v*v+3.4)) * studio.Smoothstep(0.9, 0.8, u)
			return studio.Ramp(math.Abs(v), 0xffb050, 0xff8a1e, 0xf07010).Mix(studio.Hex(0xffffff), band)
		}},
	}
}

func fishSheet() *studio.Canvas {
	all := kinds()
	return studio.Sheet(len(all)*fishFrames+1, fishFrames, func(i int) *studio.Canvas {
		if i == len(all)*fishFrames {
			return studio.Shade(fishWidth, fishHeight, 4, bubble)
		}
		phase := 2 * math.Pi * float64(i%fishFrames) / fishFrames
		return studio.Shade(fishWidth, fishHeight, 4, func(x, y float64) studio.Ink { return all[i/fishFrames].at(x, y-fishHeight/2, phase) })
	})
}

func (k kind) at(x, y, phase float64) studio.Ink {
	const root, nose = 12.0, 45.0
	back := (nose - x) / nose
	y -= (0.4 + 4.4*back*back) * math.Sin(phase-4.6*back)
	u := (x - root) / (nose - root)
	side := math.Abs(y)
	if half := k.girth * studio.Spline(u, 0.2, 0.45, 0.75, 0.95, 1, 0.9, 0.62) * math.Sqrt(studio.Clamp((1-u)*9)); u > 0 && side < half {
		if math.Hypot(x-nose+4.6, side-0.52*k.girth) < 1.05 {
			return studio.Hex(0x10203a)
		}
		return k.skin(u, y/half).Lit(1 - 0.22*math.Pow(side/half, 4))
	}
	if t := (root + 1.5 - x) / 11; t > 0 && side < 0.9+k.tail*math.Pow(t, 0.9) && t < 0.55+0.45*side/k.tail && t < 1 {
		return studio.Hex(k.fins).Fade(1 - 0.3*t)
	}
	sin, cos := math.Sincos(0.85 + 0.25*math.Cos(phase))
	dx, dy := nose-10.5-x, side-0.8*k.girth
	if along, across := dx*cos+dy*sin, dy*cos-dx*sin; math.Hypot((along-3.2)/3.8, across/1.5) < 1 {
		return studio.Hex(k.fins).Fade(0.75)
	}
	return studio.Ink{}
}

func bubble(x, y float64) studio.Ink {
	x, y = (x-fishWidth/2)/12, (y-fishHeight/2)/12
	if r := math.Hypot(x, y); r < 1 {
		return studio.Hex(0xf0ffff).Fade(studio.Clamp(0.12 + 0.8*studio.Smoothstep(0.6, 1, r) + studio.Smoothstep(0.3, 0.12, math.Hypot(x+0.33, y+0.36))))
	}
	return studio.Ink{}
}

// shark is the big fish, lying straight. The game bends it as it swims.
func shark() *studio.Canvas {
	const length, width = 384, 208
	return studio.Shade(length, width, 3, func(x, y float64) studio.Ink {
		y -= width / 2
		body := sharkBody(x, y)
		pectoral := sharkFin(272-x, math.Abs(y)-26, 60, 72, 78)
		pelvic := sharkFin(160-x, math.Abs(y)-16, 26, 24, 32)
		tail := sharkFin(68-x, y+1, 30, 46, 64).Over(sharkFin(68-x, 1-y, 30, 34, 46))
		return sharkFin(236-x, y+1, 52, 15, 62).Lit(0.72).Over(body).Over(pectoral).Over(pelvic).Over(tail)
	})
}

func sharkBody(x, y float64) studio.Ink {
	u := (x - 42) / 336
	half := 38 * studio.Spline(u, 0.1, 0.2, 0.4, 0.62, 0.83, 0.97, 1, 0.94, 0.78, 0.52) * math.Sqrt(studio.Clamp((1-u)*11))
	if u < 0 || math.Abs(y) >= half {
		return studio.Ink{}
	}
	side := math.Abs(y) / half
	skin := studio.Ramp(side, 0x33486b, 0x3c5478, 0x496588, 0x6585a3, 0xcfe2e8)
	spot, _ := studio.Pattern(3).Worley(x/11, y/11)
	skin = skin.Mix(studio.Hex(0xe2f4f7), 0.85*studio.Smoothstep(0.25, 0.16, spot)*studio.Smoothstep(0.9, 0.6, side)*studio.Smoothstep(0.93, 0.8, u))
	if gill := (x - 282 - 9*side*side) / 6.5; gill > 0 && gill < 4 && math.Mod(gill, 1) < 0.26 {
		skin = skin.Lit(1 - 0.5*studio.Smoothstep(0.45, 0.65, side))
	}
	if eye := math.Hypot((x-343)/1.4, math.Abs(y)-20.5); eye < 3.6 {
		return studio.Hex(0xf4fbff).Mix(studio.Hex(0x080e1c), studio.Smoothstep(0.7, 1.3, math.Hypot(x-344.5, math.Abs(y)-19.8)))
	}
	return skin.Lit(1 + 0.16*studio.Smoothstep(0.3, 0, side))
}

// sharkFin is a sickle whose root runs back from the origin, and whose tip is
// span out from the body and sweep behind the origin.
func sharkFin(back, out, root, span, sweep float64) studio.Ink {
	t := out / span
	if t < 0 || t > 1 {
		return studio.Ink{}
	}
	front := sweep * (0.45*t + 0.55*t*t*t)
	rear := root + (sweep-root)*t - 0.22*root*math.Sin(math.Pi*t)*(1-t)
	if back < front || back > rear {
		return studio.Ink{}
	}
	return studio.Ramp((back-front)/(rear-front), 0x5d7c9d, 0x40597d, 0x33486b).Mix(studio.Hex(0xf2fafc), studio.Smoothstep(0.62, 0.78, t))
}
