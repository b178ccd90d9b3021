package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// round paints a square by each point's angle, and its distance from the middle,
// which is 1 at the edge.
func round(side int, at func(r, angle float64) studio.Ink) *studio.Canvas {
	return studio.Shade(side, side, 2, func(x, y float64) studio.Ink {
		x, y = 2*x/float64(side)-1, 2*y/float64(side)-1
		return at(math.Hypot(x, y), math.Atan2(y, x))
	})
}

func light(opacity float64) studio.Ink { return studio.Hex(0xffffff).Fade(opacity) }

func glow() *studio.Canvas {
	return round(64, func(r, _ float64) studio.Ink { return light(math.Pow(studio.Smoothstep(1, 0, r), 1.5)) })
}

func ring() *studio.Canvas {
	return round(128, func(r, _ float64) studio.Ink {
		return light(math.Pow(studio.Smoothstep(0.55, 0.95, r), 3) * studio.Smoothstep(1, 0.95, r))
	})
}

// billow is a lumpy, lit ball of vapour.
func billow(side, seed int, softness float64) *studio.Canvas {
	size := float64(side)
	height := func(x, y float64) float64 {
		x, y = 2*x/size, 2*y/size
		return size / 5 * (0.7 - math.Hypot(x-1, y-1) + 0.17*studio.Pattern(seed).Fractal(2.4*x, 2.4*y, 3))
	}
	return studio.Shade(side, side, 1, func(x, y float64) studio.Ink {
		return light(studio.Smoothstep(0, softness*size/5, height(x, y))).Lit(0.95 + 0.25*studio.Sunlit(height, x, y))
	})
}

func smoke() *studio.Canvas { return billow(64, 3, 0.3) }
func cloud() *studio.Canvas { return billow(cloudSide, 11, 0.6) }

func scorch() *studio.Canvas {
	return round(128, func(r, angle float64) studio.Ink {
		rays := studio.Field{Seed: 4, Period: 17}.Fractal(17*angle/(2*math.Pi), r, 2)
		return studio.Hex(0x1c140e).Fade(0.75 * studio.Smoothstep(0.8+0.18*rays, 0.25, r))
	})
}

// beam is a cone of light that points right.
func beam() *studio.Canvas {
	return studio.Shade(80, 64, 1, func(x, y float64) studio.Ink {
		return light(studio.Smoothstep(1, 0.5, math.Abs(y-32)/(3+0.36*x)) * studio.Smoothstep(80, 0, math.Hypot(x, y-32)) * studio.Smoothstep(0, 5, x))
	})
}

func tracer() *studio.Canvas {
	streak := studio.Capsule(4, 8, 0, 36, 8, 2.2)
	return studio.Shade(44, 16, 2, func(x, y float64) studio.Ink {
		d := streak(x, y)
		return studio.Ramp(d/3+0.3, 0xffffff, 0xffe14d, 0xff9d1c).Fade(math.Exp(-max(d, 0)/1.8) * studio.Smoothstep(2, 28, x))
	})
}

func shell() *studio.Canvas {
	return round(36, func(r, _ float64) studio.Ink {
		return studio.Ramp(r/0.55, 0xffffff, 0xfff0e0, 0xff6a4a, 0xe0103c).Fade(max(studio.Smoothstep(0.5, 0.42, r), 0.6*studio.Smoothstep(1, 0.3, r)))
	})
}

func lock() *studio.Canvas {
	return round(96, func(r, angle float64) studio.Ink {
		if math.Abs(r-0.88) < 0.028 && math.Abs(math.Sin(2*angle)) > 0.6 || math.Abs(r-0.86) < 0.1 && math.Abs(math.Sin(2*angle)) < 0.06 {
			return light(1)
		}
		return studio.Ink{}
	}).Shadowed(0, 1, 0.6)
}

const (
	radarSide = 192
	phosphor  = 0x5dffc0
)

func radar() *studio.Canvas {
	return round(radarSide, func(r, angle float64) studio.Ink {
		sin, cos := math.Sincos(angle)
		face := studio.Ramp(r, 0x0c4048, 0x061c2c).Fade(0.9)
		switch {
		case r > 0.99:
			return studio.Ink{}
		case r > 0.93:
			return studio.Ramp(0.5+0.25*(sin+cos)*math.Copysign(1, r-0.945), 0xb8c8d8, 0x44556c, 0x182234)
		case r > 0.87 && math.Abs(math.Sin(18*angle)) < 0.16:
			return studio.Hex(phosphor).Fade(0.6).Over(face)
		case math.Mod(r, 0.31) > 0.3 || min(math.Abs(sin), math.Abs(cos))*r < 0.005:
			return studio.Hex(phosphor).Fade(0.25).Over(face)
		}
		return face
	})
}

func sweep() *studio.Canvas {
	return round(radarSide, func(r, angle float64) studio.Ink {
		if r > 0.93 || angle > 0 {
			return studio.Ink{}
		}
		return studio.Hex(phosphor).Fade(0.45*math.Exp(2.4*angle) + 0.5*studio.Smoothstep(-0.025, 0, angle*r))
	})
}

// panel lies behind the gauges.
func panel() *studio.Canvas {
	c := studio.NewCanvas(272, 120)
	plate := studio.Box(136, 60, 266, 114, 14)
	c.Fill(plate, studio.Hex(0x08182c).Fade(0.8))
	c.Fill(plate.Edge(2), studio.Hex(0x6c88a8))
	return c
}
