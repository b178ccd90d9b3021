package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

func wood() [3]uint32  { return [3]uint32{0xeab878, 0xc08450, 0x8a5438} }
func stone() [3]uint32 { return [3]uint32{0xd8d0dc, 0xa49cb8, 0x706890} }
func iron() [3]uint32  { return [3]uint32{0x8078a0, 0x4c4468, 0x342c4c} }
func red() [3]uint32   { return [3]uint32{0xff9a94, 0xf0485c, 0xb02c54} }

func eye(c *canvas, x, y float64) {
	c.Fill(studio.Disc(x, y, 4.6), hex(0xffffff))
	c.Fill(studio.Disc(x+1.4, y+0.5, 2.4), hex(0x2a1b3d))
	c.Fill(studio.Capsule(x-5, y-6, 1.5, x+5, y-2.5, 1.5), hex(0x2a1b3d))
}

func beetle(frame int) *canvas {
	c := studio.NewCanvas(72, 56)
	turn := float64(frame) * math.Pi / 2
	for i := range 4 {
		x := 17 + 10*float64(i)
		step := turn + float64(i)*math.Pi
		c.Fill(studio.Capsule(x, 42, 2.4, x+4*math.Sin(step), 51.5-2*max(0, math.Cos(step)), 2), hex(0x342c4c))
	}
	y := math.Sin(2*turn + 1)
	c.Fill(studio.Capsule(58, 32+y, 3.5, 66, 24+y, 2.2).Union(studio.Capsule(66, 24+y, 2.2, 65, 15+y, 0.8)), hex(0xffe9c8))
	model(c, oval(54, 37+y, 11, 10), 3, iron())
	shell := oval(29, 38+y, 24, 26).Intersect(studio.Box(29, 24+y, 60, 42, 0)).Grown(1)
	model(c, shell, 6, [3]uint32{0xe0a0ff, 0xa050e0, 0x6a34b0})
	for _, spot := range [][3]float64{{17, 31, 4}, {31, 22, 4.5}, {41, 33, 3.5}, {28, 35, 2.5}} {
		c.Fill(studio.Disc(spot[0], spot[1]+y, spot[2]), hex(0xffd36a))
	}
	eye(c, 58, 37+y)
	return outlined(c)
}

func wasp(frame int) *canvas {
	c := studio.NewCanvas(72, 64)
	wings := studio.NewCanvas(72, 64)
	c.Fill(studio.Polygon(14, 36, 3, 46, 16, 44), hex(0xfff4e0))
	belly := oval(0, 0, 18, 13).Placed(29, 37, -0.25)
	model(c, belly, 4, [3]uint32{0xfff0a0, 0xffc830, 0xe08c20})
	for _, x := range []float64{20, 32} {
		c.Fill(belly.Intersect(studio.Disc(x+30, 30, 30).Edge(5.5)), hex(0x342c4c))
	}
	model(c, studio.Disc(52, 33, 11), 3, iron())
	c.Fill(studio.Capsule(54, 24, 1, 61, 14, 1).Union(studio.Disc(62, 13, 2.2)), hex(0x4c4468))
	eye(c, 56, 33)
	for _, lag := range []float64{0.5, 0} {
		wing := oval(0, -13, 6.5, 13).Placed(38, 27, -0.7+lag+0.5*math.Sin(float64(frame)*math.Pi/2))
		wings.Fill(wing, hex(0xe8f6ff).Fade(0.65))
		wings.Fill(wing.Edge(1.2), hex(0xffffff))
	}
	return outlined(c).Paste(wings, 0, 0)
}

// lantern is dark in frame 0.
func lantern(frame int) *canvas {
	c := studio.NewCanvas(64, 128)
	model(c, studio.Box(18, 70, 8, 124, 3).Union(studio.Box(32, 14, 42, 6, 3)).Union(studio.Capsule(19, 34, 2, 34, 15, 2)), 3, wood())
	model(c, studio.Box(18, 124, 22, 16, 5), 3, stone())
	c.Fill(studio.Capsule(44, 16, 1, 44, 26, 1), hex(iron()[1]))
	c.Fill(studio.Box(44, 42, 20, 24, 5), hex(0x5a5c88))
	if frame > 0 {
		c.Fill(studio.Box(44, 42, 20, 24, 5), hex(0xffb040))
		c.Fill(studio.Capsule(44, 46, 5, 42+float64(frame), 33+float64(frame%2*2), 0.6), hex(0xfffbe0))
	}
	model(c, studio.Polygon(31, 31, 44, 22, 57, 31).Grown(1).Union(studio.Box(44, 55, 20, 5, 2)), 2, iron())
	return outlined(c)
}

func mushroom(frame int) *canvas {
	c := studio.NewCanvas(96, 72)
	squash := []float64{0, 0.9, -0.7, 0.4, -0.2, 0}[frame]
	y := 48 + 10*squash
	wide := 37 + 8*squash
	high := 27 - 9*squash
	model(c, studio.Capsule(48, y, 9, 48, 70, 12), 5, [3]uint32{0xffffff, 0xfff0d8, 0xd8b8b0})
	hat := oval(48, y, wide-3, high-3).Intersect(studio.Box(48, y-30, 96, 58, 0)).Grown(3)
	model(c, hat, 6, red())
	for _, spot := range [][3]float64{{-0.6, 0.35, 5}, {-0.05, 0.72, 6}, {0.55, 0.42, 5.5}, {0.05, 0.2, 3}} {
		c.Fill(oval(48+spot[0]*wide, y-spot[1]*high, spot[2]*1.2, spot[2]*0.85).Intersect(hat), hex(cream))
	}
	return outlined(c)
}

const coinFrames = 6

func coin(frame int) *canvas {
	c := studio.NewCanvas(tile, tile)
	turn := float64(frame) * math.Pi / coinFrames
	wide := max(0.14, math.Abs(math.Cos(turn)))
	side := 2 * math.Sin(turn)
	c.Fill(oval(24-side, 24, 14*wide, 14).Union(studio.Box(24, 24, 2*side, 27, 0)), hex(0xd07818))
	model(c, oval(24+side, 24, 14*wide, 14), 3, [3]uint32{0xfffbd0, 0xffd040, 0xf0a020})
	c.Fill(studio.Polygon(24+side, 15, 24+side+6*wide, 24, 24+side, 33, 24+side-6*wide, 24), hex(0xe8901c))
	return outlined(c)
}

func heart() *canvas {
	c := studio.NewCanvas(tile, tile)
	model(c, studio.Capsule(16, 19, 10, 24, 37, 2.5).Union(studio.Capsule(32, 19, 10, 24, 37, 2.5)), 4, red())
	c.Fill(oval(0, 0, 4, 2.4).Placed(14, 16, -0.7), hex(0xffffff).Fade(0.85))
	return outlined(c)
}

func thorns() *canvas {
	c := studio.NewCanvas(tile, 36)
	for _, t := range [][3]float64{{11, 5, 13}, {37, 43, 11}, {24, 23, 4}} {
		model(c, studio.Polygon(t[0]-7, 38, t[1], t[2], t[0]+7, 38).Grown(0.6), 5, [3]uint32{0xffe0e8, 0xf06888, 0xa03068})
	}
	return outlined(c)
}

func sign() *canvas {
	c := studio.NewCanvas(64, 64)
	model(c, studio.Box(30, 38, 8, 64, 2), 3, wood())
	model(c, studio.Polygon(7, 13, 46, 11, 57, 24, 47, 37, 8, 38).Grown(2), 3, wood())
	c.Fill(studio.Capsule(15, 21, 1.2, 42, 20, 1.2).Union(studio.Capsule(15, 29, 1.2, 34, 28.5, 1.2)), hex(wood()[2]))
	return outlined(c)
}

func door() *canvas {
	c := studio.NewCanvas(112, 128)
	arch := studio.Capsule(56, 56, 36, 56, 200, 36)
	c.Paint(arch, func(x, y float64) ink {
		return hex(0x2fa8b0).Lit(0.7 + 0.3*studio.Smoothstep(0, -14, arch(x, y)) - 0.25*studio.Smoothstep(1.6, 0.4, math.Mod(x+1, 14)))
	})
	for i := range 7 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		model(c, studio.Box(0, 0, 16, 21, 4).Placed(56-43*cos, 56-43*sin, float64(i)*math.Pi/6), 3, stone())
	}
	for i := range 6 {
		model(c, studio.Box(13+86*float64(i%2), 77+21*float64(i/2), 17, 20, 4), 3, stone())
	}
	c.Fill(studio.Disc(56, 56, 14), hex(iron()[1]))
	model(c, studio.Disc(56, 56, 11), 4, [3]uint32{0xfffbe0, 0xffd860, 0xffa838})
	c.Fill(studio.Disc(78, 92, 4).Edge(2.4), hex(0xffd860))
	return outlined(c)
}

func lighthouse() *canvas {
	c := studio.NewCanvas(220, 460)
	c.Paint(studio.Polygon(66, 120, 154, 120, 200, 460, 20, 460), func(x, y float64) ink {
		across := (x - 110) / (44 + (y-120)*0.135)
		band := math.Sin((y + 9*across*across - 150) / 21)
		return hex(0xf4ecf4).Mix(hex(0xe0485c), 0.5+band*20).Mix(hex(0x3a3070), 0.55*studio.Smoothstep(0.5, -1, across))
	})
	c.Fill(studio.Box(110, 84, 64, 64, 4), hex(0x5a5c88))
	c.Fill(studio.Disc(110, 82, 17), hex(0x9a98c0))
	for i := range 9 {
		c.Fill(studio.Box(54+14*float64(i), 106, 2.4, 22, 0), hex(iron()[1]))
	}
	model(c, studio.Box(110, 121, 128, 12, 4).Union(studio.Box(110, 95, 118, 3, 1)).Union(studio.Box(78, 84, 5, 64, 0)).Union(studio.Box(142, 84, 5, 64, 0)), 3, iron())
	model(c, studio.Polygon(66, 52, 110, 18, 154, 52).Grown(3).Union(studio.Disc(110, 11, 6)), 6, red())
	for _, y := range []float64{176, 256} {
		c.Fill(studio.Capsule(112, y, 11, 112, y+16, 11), hex(iron()[1]))
		c.Fill(studio.Capsule(112, y, 7.5, 112, y+16, 7.5), hex(0xffd878))
	}
	return outlined(c)
}

// lift has its deck in the top 16 pixels, below a margin.
func lift() *canvas {
	c := studio.NewCanvas(152, 56)
	for _, x := range []float64{30, 122} {
		model(c, studio.Polygon(x-11, 20, x+11, 20, x, 46).Grown(1), 6, [3]uint32{0xe8ffff, 0x70e8f0, 0x3898d8})
	}
	model(c, studio.Box(76, 12, 144, 16, 6), 4, wood())
	for _, x := range []float64{30, 122} {
		model(c, studio.Box(x, 13, 24, 19, 4), 3, iron())
		c.Fill(studio.Disc(x, 13, 3), hex(0x9cf5f0))
	}
	return outlined(c)
}

func white(w, h int, opacity func(x, y float64) float64) *canvas {
	c := studio.Shade(w, h, 2, func(x, y float64) ink {
		return hex(0xffffff).Fade(studio.Clamp(opacity(2*x/float64(w)-1, 2*y/float64(h)-1)))
	})
	c.Step = 1
	return c
}

func glow() *canvas {
	return white(64, 64, func(x, y float64) float64 { return math.Pow(studio.Clamp(1-math.Hypot(x, y)), 2.2) * 1.5 })
}

func puff() *canvas {
	return white(32, 32, func(x, y float64) float64 { return studio.Smoothstep(1, 0.8, math.Hypot(x, y)) })
}

func spark() *canvas {
	return white(32, 32, func(x, y float64) float64 {
		return studio.Smoothstep(1.05, 0.9, math.Pow(math.Abs(x), 0.6)+math.Pow(math.Abs(y), 0.6))
	})
}
