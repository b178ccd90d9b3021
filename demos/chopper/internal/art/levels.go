package main

import (
	"math"
	"slices"

	"github.com/shoal/shoal/demos/internal/studio"
)

const (
	cells     = 52 // along each side of a map
	mapSide   = cells * tileSide
	washScale = 12 // how far the pictures of depth and relief are enlarged
	washSide  = mapSide / washScale
)

// cell is a column and a row.
type cell struct{ x, y int }

func (c cell) center() (x, y float64) {
	return (float64(c.x) + 0.5) * tileSide, (float64(c.y) + 0.5) * tileSide
}

// lane is a track with a vehicle on it, and a tree at each end. It goes east or south.
type lane struct {
	class    string
	from, to cell
}

func (n lane) shape() studio.Shape {
	x1, y1 := n.from.center()
	x2, y2 := n.to.center()
	return studio.Capsule(x1, y1, 0, x2, y2, 0)
}

type prop struct {
	kind       int
	x, y, size float64
}

// level is a map. Its islands grow round its pad, lanes and islets.
type level struct {
	name    string
	seed    int
	pad     cell
	lanes   []lane
	islets  []cell
	hunters []cell

	layers map[string][]int // the tiles of each terrain, and of the tracks
	props  []prop
}

func bay() *level {
	return &level{
		name: "bay", seed: 1, pad: cell{25, 42},
		lanes: []lane{
			{"truck", cell{20, 29}, cell{26, 29}},
			{"tank", cell{8, 24}, cell{8, 30}}, {"truck", cell{9, 21}, cell{13, 21}},
			{"tank", cell{17, 9}, cell{23, 9}}, {"truck", cell{26, 8}, cell{26, 14}},
			{"tank", cell{37, 17}, cell{43, 17}}, {"truck", cell{42, 20}, cell{42, 24}},
			{"tank", cell{36, 34}, cell{41, 34}},
		},
		islets:  []cell{{13, 39}, {32, 24}, {20, 19}, {36, 8}, {34, 43}},
		hunters: []cell{{12, 17}, {21, 14}, {34, 13}, {45, 28}},
	}
}

func strait() *level {
	return &level{
		name: "strait", seed: 2, pad: cell{12, 39},
		lanes: []lane{
			{"tank", cell{7, 21}, cell{7, 27}}, {"truck", cell{10, 24}, cell{15, 24}},
			{"tank", cell{13, 12}, cell{19, 12}}, {"truck", cell{22, 7}, cell{22, 13}},
			{"truck", cell{24, 34}, cell{24, 41}}, {"tank", cell{27, 43}, cell{33, 43}},
			{"tank", cell{25, 23}, cell{30, 23}},
			{"tank", cell{38, 33}, cell{44, 33}}, {"truck", cell{44, 25}, cell{44, 30}},
			{"tank", cell{33, 10}, cell{39, 10}}, {"truck", cell{34, 14}, cell{39, 14}}, {"tank", cell{42, 13}, cell{42, 17}},
		},
		islets:  []cell{{33, 33}, {17, 32}, {36, 23}, {40, 41}},
		hunters: []cell{{19, 19}, {29, 30}, {30, 15}, {38, 24}, {38, 39}, {44, 9}},
	}
}

// inland returns how far a point is from the sea; it is negative out there.
func (l *level) inland(x, y float64) float64 {
	px, py := l.pad.center()
	blend := math.Exp(-studio.Disc(px, py, 250)(x, y) / 45)
	for _, n := range l.lanes {
		blend += math.Exp((205 - n.shape()(x, y)) / 45)
	}
	for _, islet := range l.islets {
		ix, iy := islet.center()
		blend += math.Exp(-studio.Disc(ix, iy, 85)(x, y) / 45)
	}
	return 45*math.Log(blend) + 48*studio.Pattern(l.seed).Fractal(x/300, y/300, 2)
}

// lay chooses the tiles and plants the props.
func (l *level) lay(grounds []*terrain) {
	l.layers = map[string][]int{"tracks": slices.Repeat([]int{-1}, cells*cells)}
	for _, t := range grounds {
		for i := range cells * cells {
			var c corners
			for k := range c {
				depth := l.inland(float64(i%cells+k%2)*tileSide, float64(i/cells+k/2)*tileSide) - t.inland
				c[k] = max(-3, min(3, 2*int(math.Floor(depth/36))+1))
			}
			l.layers[t.name] = append(l.layers[t.name], t.tile(c))
		}
	}
	d := studio.NewRand(l.seed)
	for _, n := range l.lanes {
		l.pave(n, d)
	}
	l.scatter(d)
	slices.SortStableFunc(l.props, func(a, b prop) int { return int(a.y) - int(b.y) })
}

func (l *level) pave(n lane, d *studio.Rand) {
	step := cell{1, 0}
	first := 0
	if n.from.x == n.to.x {
		step = cell{0, 1}
		first = 3
	}
	tracks := l.layers["tracks"]
	for c := n.from; c != n.to; c = (cell{c.x + step.x, c.y + step.y}) {
		tracks[c.y*cells+c.x] = first + 1
	}
	tracks[n.from.y*cells+n.from.x] = first
	tracks[n.to.y*cells+n.to.x] = first + 2
	for _, end := range []cell{{n.from.x - step.x, n.from.y - step.y}, {n.to.x + step.x, n.to.y + step.y}} {
		x, y := end.center()
		l.props = append(l.props, prop{trees + d.IntN(3), x, y, propSide})
	}
}

// scatter puts buildings by the tracks, woods inland, palms on the beach and rocks in the shallows.
func (l *level) scatter(d *studio.Rand) {
	for range 14000 {
		x, y := d.In(0, mapSide), d.In(0, mapSide)
		inland := l.inland(x, y)
		clearing := l.clearing(x, y)
		woods := studio.Pattern(l.seed+9).Noise(x/230, y/230)
		p := prop{x: x, y: y, size: propSide * d.In(0.7, 1.05)}
		room := 46.0
		chance := d.Float64()
		switch {
		case clearing < 72 || inland < -90:
			continue
		case inland > 105 && clearing > 80 && clearing < 110 && chance < 0.3:
			p.kind = huts + d.IntN(4)
			p.size = propSide
			room = 84
		case inland > 85 && woods > 0:
			p.kind = trees + d.IntN(13)/4
		case inland > 30 && inland < 100 && woods > -0.25 && chance < 0.5:
			p.kind = palms + d.IntN(4)
		case inland > 110 && chance < 0.4:
			p.kind = flowers + d.IntN(2)
			p.size = propSide
			room = 40
		case inland < 10 && chance < 0.012:
			p.kind = rocks + d.IntN(2)
			p.size = propSide * d.In(0.4, 0.9)
		default:
			continue
		}
		if !slices.ContainsFunc(l.props, func(q prop) bool { return math.Hypot(q.x-x, q.y-y) < max(room, q.room()) }) {
			l.props = append(l.props, p)
		}
	}
}

func (p prop) room() float64 {
	if p.kind >= huts && p.kind < flowers {
		return 72
	}
	return 0
}

// clearing returns how far a point is from the nearest track, or the pad.
func (l *level) clearing(x, y float64) float64 {
	px, py := l.pad.center()
	distance := studio.Box(px, py+14, 120, 150, 20)(x, y)
	for _, n := range l.lanes {
		distance = min(distance, n.shape()(x, y))
	}
	return distance
}

func wash(at func(x, y float64) studio.Ink) *studio.Canvas {
	c := studio.Shade(washSide, washSide, 1, func(x, y float64) studio.Ink { return at(x*mapSide/washSide, y*mapSide/washSide) })
	c.Step = 1
	return c
}

// depth is the colour of the sea.
func (l *level) depth() *studio.Canvas {
	return wash(func(x, y float64) studio.Ink {
		out := -l.inland(x, y)
		bed := studio.Pattern(l.seed+4).Fractal(x/170, y/170, 3)
		sea := studio.Ramp((out+0.2*max(out, 0)*bed)/400, 0x8fe6d0, 0x3ccbc8, 0x1fa5c0, 0x177fb2, 0x1468a4, 0x125a98)
		return sea.Mix(studio.Hex(0x146c88), 0.2*studio.Smoothstep(0.25, 0.7, bed)*studio.Smoothstep(30, 80, out)*studio.Smoothstep(260, 140, out))
	})
}

// relief is the light and shade of hills, to lie over the grass.
func (l *level) relief() *studio.Canvas {
	height := func(x, y float64) float64 { return 34 * studio.Pattern(l.seed+7).Fractal(x/190, y/190, 3) }
	c := wash(func(x, y float64) studio.Ink {
		lit := studio.Sunlit(height, x, y) - 0.2*studio.Pattern(l.seed+9).Noise(x/230, y/230)
		paint := studio.Hex(0x0c5a3c).Fade(min(-lit, 0.5))
		if lit > 0 {
			paint = studio.Hex(0xe4f07c).Fade(min(lit, 0.5))
		}
		return paint.Fade(studio.Smoothstep(65, 130, l.inland(x, y)))
	})
	c.Step = 3
	return c
}

// chart is the whole map for the radar, at a twentieth of its size.
func (l *level) chart() *studio.Canvas {
	const scale = 20
	return studio.Shade(mapSide/scale, mapSide/scale, 1, func(x, y float64) studio.Ink {
		inland := l.inland(x*scale, y*scale)
		return studio.Hex(phosphor).Fade(studio.Smoothstep(-15, 10, inland) * (0.24 + 0.3*studio.Smoothstep(40, 10, inland)))
	})
}
