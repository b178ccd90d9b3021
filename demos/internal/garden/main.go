// Command garden makes the pictures and the sound of the tutorial.
package main

import (
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

func main() {
	studio.Main(func() map[string][]byte {
		bell := studio.Tone{Wave: studio.Triangle, Seconds: 0.15, Volume: 0.3, Decay: 3}
		return map[string][]byte{
			"tiles.png": studio.Sheet(2, 2, tile).PNG(), "bee.png": studio.Sheet(4, 4, bee).PNG(),
			"flower.png": flower().PNG(), "spider.png": spider().PNG(),
			"pick.wav": studio.Sound{}.Tune(bell, 0.05, "E5 A5").WAV(),
		}
	})
}

// tile paints lawn, or hedge.
func tile(i int) *studio.Canvas {
	c := studio.NewCanvas(48, 48)
	rand := studio.NewRand(i)
	c.Fill(studio.Box(24, 24, 60, 60, 0), studio.Hex(0x7cbf5a))
	for range 6 {
		x, y := rand.In(4, 44), rand.In(8, 44)
		c.Fill(studio.Capsule(x, y, 1, x-2, y-5, 0.3).Union(studio.Capsule(x, y, 1, x+2, y-4, 0.3)), studio.Hex(0x69ad50))
	}
	if i == 1 {
		c.Fill(studio.Box(24, 24, 50, 50, 9), studio.Hex(0x1f5238))
		for leaf := range 60 {
			c.Dab(rand.In(7, 41), rand.In(6, 38), 6-float64(leaf)/20, studio.Ramp(float64(leaf)/60, 0x28663f, 0x4c9a4c))
		}
	}
	return c
}

func bee(frame int) *studio.Canvas {
	c := studio.NewCanvas(48, 48)
	dark := studio.Hex(0x33263d)
	body := studio.Capsule(16, 24, 9, 26, 24, 9)
	c.Fill(body.Grown(1.5).Union(studio.Disc(36, 24, 7)).Union(studio.Polygon(8, 21, 1, 24, 8, 27)), dark)
	c.Fill(body, studio.Hex(0xffd24a))
	for _, x := range []float64{14, 23} {
		c.Fill(studio.Box(x, 24, 4, 30, 0).Intersect(body), dark)
	}
	for _, side := range []float64{-1, 1} {
		c.Dab(39, 24+3*side, 1.6, studio.Hex(0xffffff))
		wing := studio.Capsule(0, 0, 2, 13, 0, 6).Placed(28, 24+3*side, side*(2+0.4*math.Sin(float64(frame)*math.Pi/2)))
		c.Fill(wing, studio.Hex(0xffffff).Fade(0.7))
	}
	return c
}

func flower() *studio.Canvas {
	c := studio.NewCanvas(40, 40)
	for petal := range 6 {
		c.Fill(studio.Capsule(0, 0, 2, 10, 0, 5).Placed(20, 20, float64(petal)*math.Pi/3), studio.Hex(0xffa8cc))
	}
	c.Dab(20, 20, 5, studio.Hex(0xffe680))
	return c.Shadowed(2, 1, 0.3)
}

func spider() *studio.Canvas {
	c := studio.NewCanvas(48, 48)
	dark := studio.Hex(0x33263d)
	for leg := range 8 {
		side := float64(leg/4*2 - 1)
		knee := studio.Capsule(0, 0, 1.6, 13, 0, 1.4).Union(studio.Capsule(13, 0, 1.4, 20, -4*side, 0.8))
		c.Fill(knee.Placed(26, 24, side*(0.9+0.55*float64(leg%4))), dark)
	}
	c.Fill(studio.Disc(18, 24, 10).Union(studio.Disc(31, 24, 7)), dark)
	c.Fill(studio.Polygon(11, 24, 17, 20, 23, 24, 17, 28).Union(studio.Disc(34, 21, 1.8)).Union(studio.Disc(34, 27, 1.8)), studio.Hex(0xff5c64))
	return c
}
