package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	steel, gunmetal, rubber = 0x9aa6b2, 0x48525f, 0x23272e
	yellow, white           = 0xffc21f, 0xf6f4ea
	red, rust               = 0xd8372c, 0x9c2a26
	mastHeight              = 18
)

func chopper() model {
	coat := plain(yellow).
		with(white, func(p point) bool { return p.z < -3 || p.x < -28 && p.x > -33 }).
		with(0x1c3a66, func(p point) bool { return p.x < -33 && p.x > -38 || p.x > -20 && math.Abs(p.z+2.5) < 1.2 }).
		with(0x1f5f96, func(p point) bool { return math.Abs(p.x+1) < 5 && math.Abs(p.z-3.5) < 2.8 })
	glass := plain(0x2f9fe0).with(0xe0a81c, func(p point) bool { return math.Abs(p.y) < 0.7 })
	return model{
		{ellipsoid(point{3, 0, 0}, point{26, 13, 12}), coat, 0.5},
		{ellipsoid(point{15, 0, 2.5}, point{15, 10.5, 9.5}), glass, 1},
		{tube(point{-12, 0, 2}, point{-53, 0, 5}, 7, 2.2), coat, 0.5},
		{block(point{-5, 0, 11}, point{24, 11, 8}, 3.5), plain(white), 0.4},
		{pair(tube(point{-10, 5, 11}, point{-20, 6, 10}, 2.8, 2.4)), plain(gunmetal), 0.6},
		{tube(point{0, 0, 10}, point{0, 0, mastHeight}, 2, 2), plain(gunmetal), 0.6},
		{block(point{-43, 0, 4.5}, point{6, 23, 2}, 1), plain(white), 0.3},
		{tube(point{-51, 0, 4}, point{-57, 0, 16}, 2.8, 1.6), plain(red), 0.4},
		{block(point{-1, 0, -2}, point{8, 40, 2.4}, 1), plain(white), 0.3},
		{pair(tube(point{-6, 19, -4}, point{6, 19, -4}, 3.4, 3.4)), plain(gunmetal).with(red, func(p point) bool { return p.x > 6 }), 0.6},
		{pair(tube(point{-13, 12, -16}, point{21, 12, -16}, 1.3, 1.3)), plain(steel), 0.5},
		{pair(tube(point{12, 7, -8}, point{12, 12, -16}, 1, 1)), plain(gunmetal), 0},
		{pair(tube(point{-6, 7, -8}, point{-6, 12, -16}, 1, 1)), plain(gunmetal), 0},
		{tube(point{20, 0, -8}, point{36, 0, -8}, 2, 1.2), plain(gunmetal), 0.6},
	}
}

func hunter() model {
	coat := plain(0x3a3f52).with(red, func(p point) bool { return math.Abs(p.y) < 2.5 || p.x > 24 })
	return model{
		{ellipsoid(point{4, 0, 1}, point{26, 9.5, 10}), coat, 0.7},
		{ellipsoid(point{14, 0, 6}, point{11, 6, 6}), plain(0xff9a2e), 1},
		{pair(tube(point{-8, 8, 5}, point{4, 8, 5}, 4, 4.4)), plain(red), 0.6},
		{pair(tube(point{-8, 8, 4}, point{-40, 9, 5}, 2.6, 1.5)), coat, 0.5},
		{block(point{-38, 0, 5}, point{7, 20, 2}, 1), plain(red), 0.3},
		{pair(tube(point{-38, 9, 4}, point{-43, 11, 13}, 2.2, 1.3)), plain(red), 0.3},
		{pair(tower(studio.Polygon(6, 4, -3, 25, -9, 25, -6, 4), -3, -0.5, 0)), plain(red), 0.3},
		{pair(tube(point{-10, 22, -4}, point{7, 22, -4}, 2.2, 1.6)), plain(steel), 0.6},
		{tube(point{0, 0, 8}, point{0, 0, mastHeight}, 2.4, 1.8), plain(rubber), 0.6},
	}
}

// flightSheet has a row for each of right, down, left and up, in which a rotor of
// four blades turns from one blade to the next.
func flightSheet(m model, side int, rotorRadius float64) *studio.Canvas {
	const frames = 4
	middle := float64(side) / 2
	var body *studio.Canvas
	return studio.Sheet(4*frames, frames, func(i int) *studio.Canvas {
		o := pose{heading: float64(i/frames) * math.Pi / 2, dip: 0.08, tilt: 0.5, zoom: 0.18}
		if i%frames == 0 {
			body = m.picture(side, o).Shadowed(0, 1, 0.8)
		}
		right, down, eye := o.onScreen()
		rotor := studio.Shade(side, side, 3, func(x, y float64) studio.Ink {
			p := point{}.plus(right, x-middle).plus(down, y-middle)
			p = p.plus(eye, (mastHeight+2-p.z)/eye.z)
			return blades(math.Hypot(p.x, p.y)/rotorRadius, math.Atan2(p.y, p.x)/(math.Pi/2)-(float64(i%frames)+0.5)/frames)
		})
		return studio.NewCanvas(side, side).Paste(body, 0, 0).Paste(rotor, 0, 0)
	})
}

// blades is the rotor at a share of its radius, and a number of quarter turns.
func blades(r, quarters float64) studio.Ink {
	behind := math.Ceil(quarters) - quarters
	paint := studio.Hex(rubber)
	if r > 0.88 {
		paint = studio.Hex(white)
	}
	switch {
	case r > 1:
		return studio.Ink{}
	case r < 0.07:
		return studio.Hex(steel)
	case behind*r < 0.032:
		return paint.Fade(0.6)
	}
	return paint.Fade(0.2 * math.Exp(-5*behind)).Over(studio.Hex(white).Fade(0.05 + 0.1*studio.Smoothstep(0.85, 1, r)))
}

func camouflage() material {
	return plain(0xcf4a35).with(rust, func(p point) bool { return studio.Pattern(5).Noise(p.x/11+9, p.y/9+9) > 0.15 })
}

func tank() model {
	return model{
		{pair(block(point{0, 17, 5}, point{64, 11, 10}, 3)), plain(gunmetal).ribbed(rubber, 4), 0.2},
		{tower(studio.Box(0, 0, 60, 31, 4), 4, 14, 0.3), camouflage(), 0.2},
		{pair(block(point{-1, 16, 11}, point{40, 9, 3}, 1.4)), camouflage(), 0.2},
		{block(point{-21, 0, 14}, point{10, 18, 2}, 0.6), plain(gunmetal).ribbed(rubber, 2.5), 0},
		{pair(ellipsoid(point{27, 10, 13}, point{2.4, 2.4, 2.4})), plain(0xfff0b0), 1},
	}
}

func cannon() model {
	return model{
		{tower(studio.Box(-1, 0, 32, 28, 11), 0, 9, 0.45), camouflage().with(white, func(p point) bool { return math.Abs(p.x+11) < 1.3 }), 0.3},
		{block(point{13, 0, 4}, point{9, 11, 7}, 2), plain(rust), 0.3},
		{tube(point{14, 0, 5}, point{40, 0, 5}, 2.8, 2.2), plain(steel), 0.6},
		{block(point{41, 0, 5}, point{7, 7, 6}, 1.6), plain(gunmetal), 0.5},
		{ellipsoid(point{-2, 3, 9}, point{5.5, 5.5, 2.5}), plain(gunmetal), 0.6},
	}
}

func truck() model {
	m := model{
		{block(point{26, 0, 8}, point{16, 22, 10}, 3.5), plain(red), 0.4},
		{tower(studio.Box(14, 0, 20, 27, 4), 5, 19, 0.25), plain(0x8fd8f5).with(red, func(p point) bool { return p.z > 18.5 || p.z < 11 }), 0.5},
		{block(point{-15, 0, 10}, point{38, 28, 12}, 4), plain(0xdcc492).ribbed(0xa88c5c, 7), 0},
		{block(point{34, 0, 4}, point{3, 26, 4}, 1), plain(steel), 0.6},
		{pair(ellipsoid(point{33, 8, 11}, point{2.2, 2.2, 2.2})), plain(0xfff0b0), 1},
	}
	for _, x := range []float64{24, -12, -25} {
		m = append(m, part{pair(block(point{x, 14, 4}, point{11, 7, 10}, 2.5)), plain(rubber), 0.2})
	}
	return m
}

func gun() model {
	return model{
		{ellipsoid(point{}, point{9, 9, 6}), plain(red), 0.5},
		{pair(tube(point{-3, 3, 5}, point{23, 3, 5}, 2.2, 1.3)), plain(gunmetal), 0.7},
	}
}

func rocket() model {
	return model{
		{tube(point{-9, 0, 0}, point{10, 0, 0}, 2.6, 2.8), plain(white).with(red, func(p point) bool { return p.x > 6 }), 0.5},
		{tower(studio.Polygon(-2, 0, -13, 7, -13, -7), -1, 0, 0), plain(gunmetal), 0},
	}
}

func crate() model {
	wrench := studio.Capsule(-5, 5, 2, 3, -3, 2).Union(studio.Disc(4, -4, 5))
	jaw := studio.Capsule(4.5, -4.5, 2, 9, -9, 2)
	paint := plain(0x18b86a).with(white, func(p point) bool {
		return max(math.Abs(p.x), math.Abs(p.y)) > 11.5 && p.z > 5 || wrench(p.x, p.y) < 0 && jaw(p.x, p.y) > 0
	})
	return model{{block(point{}, point{28, 28, 18}, 2), paint, 0.4}}
}
