package main

import (
	"math"
	"slices"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	tileSide            = 128
	columns, rows       = 112, 63
	seaWidth, seaHeight = columns * tileSide, rows * tileSide
	// bedScale is how many times the picture of the bed is enlarged.
	bedScale = 16
)

// prop is a picture on the sea bed, placed by its centre.
type prop struct {
	kind       int
	x, y, size float64
}

// lagoon is the layout of the map: reefs of boulders on banks of sand, with
// channels of deep water between them.
type lagoon struct{ rocks, corals, weeds []prop }

func newLagoon() *lagoon {
	l := &lagoon{}
	d := studio.NewRand(5)
	// Two reefs frame the middle, where the game starts.
	l.addReef(d, seaWidth/2-930, seaHeight/2+230, 0.75, 6)
	l.addReef(d, seaWidth/2+760, seaHeight/2-500, -0.1, 4)
	for range 700 {
		x, y := d.In(900, seaWidth-900), d.In(800, seaHeight-800)
		if l.toRock(x, y) > 1050 && math.Hypot(x-seaWidth/2, y-seaHeight/2) > 1500 && banks(x, y) > -0.12 {
			l.addReef(d, x, y, d.Angle(), 1+d.IntN(9))
		}
	}
	for range 28_000 {
		x, y := d.In(0, seaWidth), d.In(0, seaHeight)
		if gap := l.toRock(x, y); gap > 0 && d.Float64() < 0.55*l.meadow(x, y)+0.55*studio.Smoothstep(170, 40, gap) {
			l.weeds = append(l.weeds, prop{d.IntN(5) / 4, x, y, d.In(85, 165)})
		}
	}
	return l
}

func (l *lagoon) addReef(d *studio.Rand, x, y, heading float64, boulders int) {
	bend := d.In(-0.25, 0.25)
	first := len(l.rocks)
	for i := range boulders {
		if min(x, seaWidth-x, y, seaHeight-y) < 750 {
			break // leave a way round
		}
		size := d.In(250, 370) * (1 + 0.45*math.Sin(math.Pi*(float64(i)+0.5)/float64(boulders)))
		l.rocks = append(l.rocks, prop{d.IntN(rockKinds), x, y, size})
		for range 2 {
			l.rocks = append(l.rocks, beside(d, x, y, size*0.42, d.IntN(rockKinds), d.In(80, 210)))
		}
		heading += bend + d.In(-0.4, 0.4)
		x, y = x+0.5*size*math.Cos(heading), y+0.5*size*math.Sin(heading)
	}
	reef := l.rocks[first:]
	slices.SortStableFunc(reef, func(a, b prop) int { return int(b.size) - int(a.size) })
	for _, r := range reef {
		for range int(r.size / 60) {
			c := beside(d, r.x, r.y, r.size*d.In(0.28, 0.5), d.IntN(coralKinds), d.In(60, 135))
			if l.toRock(c.x, c.y) > -45 {
				l.corals = append(l.corals, c)
			}
		}
	}
}

func beside(d *studio.Rand, x, y, distance float64, kind int, size float64) prop {
	sin, cos := math.Sincos(d.Angle())
	return prop{kind, x + distance*cos, y + distance*sin, size}
}

// toRock returns the distance to the nearest boulder's edge.
func (l *lagoon) toRock(x, y float64) float64 {
	nearest := math.Inf(1)
	for _, r := range l.rocks {
		toCenter := math.Sqrt((x-r.x)*(x-r.x) + (y-r.y)*(y-r.y))
		nearest = min(nearest, toCenter-r.size*rockRadius/rockSide)
	}
	return nearest
}

// banks is the broad rise and fall of the bed.
func banks(x, y float64) float64 {
	x, y = x/3400, y/3400
	return studio.Pattern(84).Fractal(x+0.3*studio.Pattern(90).Noise(2*x, 2*y), y+0.3*studio.Pattern(91).Noise(2*x, 2*y), 3)
}

// shallows is 0 in the deepest water, and about 1 on the sand around a reef.
func (l *lagoon) shallows(x, y float64) float64 {
	heaped := 0.0
	for _, r := range l.rocks {
		heaped += r.size / 900 * math.Exp(-((x-r.x)*(x-r.x)+(y-r.y)*(y-r.y))/(480*480))
	}
	edge := studio.Smoothstep(-500, 1500, min(x, seaWidth-x)) * studio.Smoothstep(-500, 1300, min(y, seaHeight-y))
	h := (0.36 + 0.24*banks(x, y) + 0.58*(1-math.Exp(-heaped)) + 0.06*studio.Pattern(95).Fractal(x/620, y/620, 3)) * (0.25 + 0.75*edge)
	return h + 0.8*math.Sin(2*math.Pi*7*h)/(2*math.Pi*7) // shelves, with slopes between them
}

// meadow is 1 where sea grass grows.
func (l *lagoon) meadow(x, y float64) float64 {
	return studio.Smoothstep(0.36, 0.6, studio.Pattern(97).Fractal(x/1100, y/1100, 3)) * studio.Smoothstep(-0.25, 0.1, banks(x, y))
}

// bed is the colour of the sea bed, seen through the water.
func (l *lagoon) bed() *studio.Canvas {
	height := func(x, y float64) float64 { return 22 * l.shallows(x*bedScale, y*bedScale) }
	c := studio.Shade(seaWidth/bedScale, seaHeight/bedScale, 1, func(x, y float64) studio.Ink {
		water := studio.Ramp(height(x, y)/22, 0x061f47, 0x08346a, 0x0a5088, 0x0d739f, 0x1494ad, 0x33b5b6, 0x8ad6bc)
		return water.Mix(studio.Hex(0x0b5c68), 0.5*l.meadow(x*bedScale, y*bedScale)).Lit(1 + 0.3*studio.Sunlit(height, x, y))
	})
	c.Step = 1
	return c
}
