package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// span is the width of the screen, and of the pictures that repeat behind a level.
const span = 1280

// backdrop is an image layer. Its y is on the screen, with the camera at the bottom
// of the map.
type backdrop struct {
	name     string
	y        int
	parallax float64
	picture  *canvas
}

func (t theme) backdrops() []backdrop {
	return []backdrop{
		{"sky", 0, 0, t.heavens()}, {"clouds", 50, 0.05, t.clouds()}, {"peaks", 170, 0.12, t.peaks()},
		{"far", 330, 0.28, t.forest(390, 3, t.far, 0.4)}, {"near", 350, 0.5, t.forest(370, 8, t.near, 0.95)},
	}
}

func (t theme) heavens() *canvas {
	const orbX, orbY = 930.0, 170.0
	c := studio.Shade(span, 720, 1, func(x, y float64) ink {
		sky := studio.Ramp(math.Floor(y/3)*3/520, t.sky...)
		for _, ring := range []float64{190, 130, 88} {
			sky = sky.Mix(hex(0xfff2d0), t.pick(0.13, 0.045)*studio.Clamp(ring-math.Hypot(x-orbX, y-orbY)))
		}
		return sky
	})
	c.Step = 1
	rand := studio.NewRand(1)
	for range int(t.pick(0, 170)) {
		y := rand.In(0, 420)
		c.Dab(rand.In(0, span), y, rand.In(0.5, 1.5), hex(0xffffff).Fade(1-y/480))
	}
	c.Dab(orbX, orbY, 58, hex(0xfff8dc))
	if t.dark {
		for _, crater := range [][3]float64{{-20, -16, 13}, {18, 14, 16}, {-16, 26, 7}, {20, -28, 6}} {
			c.Dab(orbX+crater[0], orbY+crater[1], crater[2], hex(0xe4dcd0))
		}
	}
	return c
}

func (t theme) pick(byDay, byNight float64) float64 {
	if t.dark {
		return byNight
	}
	return byDay
}

func (t theme) clouds() *canvas {
	all := studio.NewCanvas(span, 240)
	rand := studio.NewRand(5)
	for _, at := range [][3]float64{{30, 70, 1}, {430, 0, 0.6}, {690, 130, 0.8}, {990, 40, 0.7}} {
		c := studio.NewCanvas(300, 100)
		size := at[2]
		cloud := studio.Box(150, 84, 290*size, 20*size, 10*size)
		for i := -2.0; i <= 2; i++ {
			cloud = cloud.Union(studio.Disc(150+i*44*size, 84, size*rand.In(0.8, 1.1)*(58-15*math.Abs(i))))
		}
		c.Paint(cloud.Intersect(studio.Box(150, 0, 400, 168+20*size, 0)), func(_, y float64) ink {
			return hex(t.cloud).Mix(hex(t.sky[2]), studio.Smoothstep(50, 100, y)).Fade(t.pick(0.9, 0.5))
		})
		all.Paste(c, int(at[0]), int(at[1]))
	}
	return all
}

// peaks are lit on their right sides, and capped with snow.
func (t theme) peaks() *canvas {
	rough := studio.Field{Seed: 2, Period: 16}
	jag := func(v float64) float64 { return math.Abs(math.Mod(v+1000, 2)-1) - 0.5 }
	return studio.Shade(span, 550, 1, func(x, y float64) (paint ink) {
		crag := 9 * rough.Fractal(x/80, 0.5, 2)
		for _, top := range [][2]float64{{420, 90}, {1040, 110}, {790, 130}, {200, 20}, {610, 50}, {1200, 70}} {
			dx := math.Mod(x-top[0]+1.5*span, span) - span/2
			below := y - top[1]
			lit := studio.Clamp(dx + 0.15*below - 26*jag(below/38+top[0])*min(1, below/60))
			rock := hex(t.peak).Mix(hex(t.peakLit), lit)
			snow := studio.Clamp(105 + 22*jag(dx/17) - y - 0.2*math.Abs(dx))
			rock = rock.Mix(hex(0xfff4f0), snow*(0.3+0.4*lit)*t.pick(1, 0.7))
			rock = rock.Mix(hex(t.haze), 0.1+0.9*studio.Smoothstep(80, 420, y))
			paint = rock.Fade(studio.Clamp(below - 0.72*math.Abs(dx) - crag)).Over(paint)
		}
		return paint
	})
}

// forest is a rolling hill under firs of a size, fading into mist.
func (t theme) forest(height, seed int, color uint32, size float64) *canvas {
	ridge := func(x float64) float64 {
		turn := 2 * math.Pi * x / span
		return 50 + 110*size + 26*math.Sin(2*turn+float64(seed)) + 13*math.Sin(3*turn+2*float64(seed))
	}
	c := studio.NewCanvas(span, height)
	rand := studio.NewRand(seed)
	c.Fill(func(x, y float64) float64 { return ridge(x) - y }, hex(color))
	for x := 0.0; x < span; x += size * rand.In(22, 60) {
		if math.Sin(2*math.Pi*3*x/span+float64(seed)) < -0.45 {
			continue // a clearing
		}
		tall := size * rand.In(70, 135)
		tree := studio.NewCanvas(int(tall), int(tall))
		for tier := range 4 {
			tree.Fill(firTier(tall/2, tall, tier), hex(color))
		}
		for _, wrap := range []int{-span, 0, span} {
			c.Paste(tree, int(x-tall/2)+wrap, int(ridge(x)-tall*0.8))
		}
	}
	for i, p := range c.Pix {
		c.Pix[i] = hex(color).Mix(hex(t.haze), (1-0.55*size)*studio.Smoothstep(40+60*size, 220+120*size, float64(i/span))).Fade(p.A)
	}
	c.Step = 1
	return c
}

// firTier is one of the four skirts of a fir, counted from the top.
func firTier(x, tall float64, tier int) shape {
	n := float64(tier)
	top := tall * (0.02 + 0.15*n)
	bottom := tall * (0.3 + 0.19*n)
	half := tall * (0.1 + 0.05*n)
	return studio.Polygon(x, top, x+half, bottom, x, bottom+tall*0.03, x-half, bottom).Grown(tall / 90)
}

func (t theme) props() []piece {
	return []piece{
		{"oak", "", t.tree(1, t.leaves)}, {"cherry", "", t.tree(2, t.bloom)}, {"fir", "", t.fir()},
		{"bush", "", t.bush()}, {"rock", "", t.rock()}, {"flowers", "", t.tuft(4, 3)}, {"tuft", "", t.tuft(5, 0)},
	}
}

// foliage paints a clump with a scalloped edge.
func foliage(c *canvas, rand *studio.Rand, x, y, radius float64, tones [3]uint32) {
	clump := oval(x, y, radius, radius*0.8)
	start := rand.Angle()
	for i := range 9 {
		sin, cos := math.Sincos(start + float64(i)*2*math.Pi/9)
		clump = clump.Union(studio.Disc(x+0.8*radius*cos, y+0.6*radius*sin, radius*rand.In(0.3, 0.42)))
	}
	model(c, clump, radius*0.36, tones)
	for range 5 {
		c.Fill(oval(0, 0, 4, 2).Placed(x+radius*rand.In(-0.6, 0.6), y+radius*rand.In(-0.35, 0.3), -0.6), hex(tones[0]).Fade(0.6))
	}
}

func (t theme) tree(seed int, tones [3]uint32) *canvas {
	c := studio.NewCanvas(260, 290)
	rand := studio.NewRand(seed)
	trunk := studio.Capsule(128, 300, 19, 134, 230, 11).Union(studio.Capsule(134, 230, 11, 126, 120, 8)).
		Union(studio.Capsule(132, 215, 7, 76, 150, 4)).Union(studio.Capsule(132, 200, 7, 190, 140, 4))
	model(c, trunk, 10, t.soil)
	for _, at := range [][3]float64{{128, 62, 54}, {80, 96, 44}, {180, 92, 48}, {56, 142, 40}, {204, 138, 40}, {128, 124, 48}} {
		foliage(c, rand, at[0], at[1], at[2], tones)
	}
	return c
}

func (t theme) fir() *canvas {
	c := studio.NewCanvas(160, 280)
	model(c, studio.Box(80, 260, 18, 80, 0), 8, t.soil)
	for tier := 3; tier >= 0; tier-- {
		model(c, firTier(80, 270, tier), 14, t.leaves)
	}
	return c
}

func (t theme) bush() *canvas {
	c := studio.NewCanvas(140, 64)
	rand := studio.NewRand(3)
	for _, at := range [][3]float64{{70, 38, 34}, {34, 52, 25}, {106, 52, 25}} {
		foliage(c, rand, at[0], at[1], at[2], t.leaves)
	}
	return c
}

func (t theme) rock() *canvas {
	c := studio.NewCanvas(80, 44)
	tones := stone()
	if t.dark {
		tones = [3]uint32{0x9a98d0, 0x6866a4, 0x484680}
	}
	model(c, studio.Polygon(8, 50, 14, 18, 32, 7, 50, 16, 58, 50).Grown(4), 9, tones)
	model(c, studio.Polygon(48, 50, 54, 30, 68, 28, 74, 50).Grown(3), 6, tones)
	return c
}

func (t theme) tuft(seed, flowers int) *canvas {
	c := studio.NewCanvas(56, 40)
	rand := studio.NewRand(seed)
	for i := range 9 {
		x := 10 + 4.5*float64(i)
		c.Fill(studio.Capsule(x, 40, 2.4, x+(x-28)*0.3+rand.In(-3, 3), rand.In(14, 28), 0.4), hex(t.grass[i%2]))
	}
	for i := range flowers {
		x, y := 12+16*float64(i), rand.In(7, 20)
		c.Fill(studio.Capsule(x+2, 40, 1, x, y, 1), hex(t.grass[2]))
		for petal := range 5 {
			sin, cos := math.Sincos(float64(petal) * 2 * math.Pi / 5)
			c.Dab(x+3.6*sin, y-3.6*cos, 2.7, hex([]uint32{0xffffff, t.bloom[1], t.bloom[0]}[i]))
		}
		c.Dab(x, y, 2.2, hex(0xffc830))
	}
	return c
}
