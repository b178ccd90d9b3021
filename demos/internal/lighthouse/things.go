package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

// items is a row of icons, each 20 pixels square.
func items() *canvas {
	painters := []func(*canvas){oil, apple, fish, brassKey, potion, chart, shell, coins, lamp}
	return studio.Sheet(len(painters), len(painters), func(i int) *canvas {
		c := newCanvas(20, 20)
		painters[i](c)
		return outlined(c)
	})
}

func oil(c *canvas) {
	solid(c, studio.Disc(15, 9, 3).Edge(1.6), brass)
	solid(c, studio.Box(9, 12.5, 12, 12, 4).Union(block(6, 3, 6, 5)), 0xe08a2e)
	solid(c, block(7, 1, 4, 3), wood)
	flat(c, studio.Capsule(9, 10.5, 0.5, 9, 13.5, 2.2), cream)
}

func apple(c *canvas) {
	solid(c, studio.Disc(7.5, 11.5, 5.8).Union(studio.Disc(12.5, 11.5, 5.8)).Union(studio.Disc(10, 13, 5.5)), 0xe0443e)
	flat(c, studio.Capsule(10, 6, 0.7, 9, 2.5, 0.7), wood)
	solid(c, studio.Capsule(11.5, 4, 1, 14.5, 2.8, 1.6), 0x6cc24a)
	flat(c, block(5, 9, 2, 2), cream)
}

func fish(c *canvas) {
	solid(c, studio.Polygon(12, 10, 19, 4.5, 17.5, 10, 19, 15.5).Union(studio.Polygon(6, 7, 11, 3, 12, 8)), 0x3f7fc4)
	solid(c, studio.Capsule(6, 10, 4.8, 13, 10, 2), 0x6fc0e8)
	flat(c, block(4, 8, 2, 2), night)
}

func brassKey(c *canvas) {
	shaft := studio.Capsule(9, 9, 1.3, 16.5, 16.5, 1.3).Union(studio.Capsule(15, 15, 1, 17.5, 12.5, 1)).Union(studio.Capsule(12, 12, 1, 14, 10, 1))
	solid(c, shaft.Union(studio.Disc(6.5, 6.5, 3.8).Edge(2.8)), flame)
}

func potion(c *canvas) {
	solid(c, studio.Disc(10, 12.5, 6.3).Union(block(7, 3, 6, 5)), 0xa9d4e8)
	solid(c, studio.Disc(10, 12.5, 5.3).Intersect(block(0, 11, 20, 9)), 0xd64fb0)
	solid(c, block(8, 1, 4, 3), wood)
}

func chart(c *canvas) {
	solid(c, studio.Polygon(1, 4, 7, 2.5, 13, 4.5, 19, 3, 19, 16, 13, 17.5, 7, 15.5, 1, 17), 0xf0d9a0)
	for i := range 3 {
		flat(c, block(3+3*float64(i), 12-2*float64(i%2), 2, 1), wood)
	}
	flat(c, studio.Capsule(12.5, 6.5, 0.6, 16.5, 10.5, 0.6).Union(studio.Capsule(16.5, 6.5, 0.6, 12.5, 10.5, 0.6)), 0xd03a3a)
}

func shell(c *canvas) {
	for _, turn := range []float64{-0.8, 0.8, -0.4, 0.4, 0} {
		sin, cos := math.Sincos(turn)
		solid(c, studio.Capsule(10, 16, 1.2, 10+9*sin, 15-10*cos, 2.6), 0xf7a8a0)
	}
	solid(c, block(7, 15, 6, 3), 0xe88a8a)
}

func coins(c *canvas) {
	for _, at := range [][2]float64{{13, 7}, {7.5, 12}} {
		flat(c, studio.Disc(at[0], at[1], 6), wood)
		solid(c, studio.Disc(at[0], at[1], 5.6), flame)
		flat(c, block(at[0]-1, at[1]-3, 2, 5), brass)
	}
}

func lamp(c *canvas) {
	flat(c, block(5, 7, 10, 9), 0x55508c)
	flat(c, block(9, 12, 2, 4), night)
	solid(c, studio.Polygon(10, 1, 17, 8, 3, 8).Union(block(3, 16, 14, 3)).Union(block(4, 7, 2, 9)).Union(block(14, 7, 2, 9)), 0x8a84b8)
}

// keeper is an owl in a cap and a scarf.
func keeper() *canvas {
	const feather = 0x9c6b48
	c := newCanvas(48, 52)
	both := func(s shape) shape { return func(x, y float64) float64 { return s(min(x, 48-x), y) } }
	solid(c, both(studio.Capsule(16, 49, 1.8, 20, 49, 1.8)), flame)
	solid(c, studio.Capsule(24, 26, 15, 24, 34, 14.5), feather)
	solid(c, studio.Disc(24, 39, 9), 0xe8c898)
	for i := range 6 {
		flat(c, block(19+4*float64(i%3), 39+4*float64(i/3), 2, 1), feather)
	}
	solid(c, both(studio.Capsule(10, 33, 4, 7, 42, 2)), 0x74492f)
	solid(c, both(studio.Polygon(5, 8, 17, 13, 10, 20)).Union(studio.Box(24, 21, 34, 22, 10)), feather)
	flat(c, both(studio.Disc(16.5, 22, 7.6)), 0xf6e3c0)
	flat(c, both(studio.Disc(17, 22, 5)), 0xf2a22e)
	flat(c, both(studio.Disc(17.5, 22, 3.2)), night)
	flat(c, block(15, 19, 2, 2).Union(block(29, 19, 2, 2)), 0xffffff)
	solid(c, studio.Box(24, 33, 30, 5, 2).Union(studio.Capsule(32, 34, 2.5, 34, 42, 2.5)), 0xc8404e)
	solid(c, studio.Polygon(21, 24, 27, 24, 24, 31.5), flame)
	solid(c, studio.Box(24, 7, 24, 10, 4), 0xe8ecf4)
	solid(c, studio.Box(24, 12, 26, 4, 1.5), 0x34508c)
	flat(c, studio.Disc(24, 7, 2), brass)
	return outlined(c)
}
