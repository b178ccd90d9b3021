package art

import (
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func paintLoot(still pictureMaker) {
	jewel := func(name string, side int, s shape, c draw.Color) {
		still(name, side, side, func(b brush) {
			b.glow(s, float32(side)/5, c.Fade(0.7))
			b.solid(s, c)
		})
	}
	jewel("ember", 22, capsule(xy(0, 2), xy(0, -5), 4, 1), 0xffb238ff)
	jewel("heart", 44, capsule(xy(-6, -4), xy(0, 10), 7, 1.5).union(capsule(xy(6, -4), xy(0, 10), 7, 1.5)), 0xff4d6dff)
	jewel("lodestone", 44, oval(0, 0, 12, 13).subtract(capsule(xy(0, 1), xy(0, -20), 5.5, 5.5)), 0x58c8ffff)
	jewel("boot", 44, capsule(xy(-4, -10), xy(-4, 6), 6, 6).union(capsule(xy(-4, 8), xy(9, 9), 6, 5)), 0xd89a5cff)
	sun := oval(0, 0, 8, 8)
	for i := range 8 {
		sun = sun.union(capsule(geom.Vec2{}, geom.Heading(float32(i)*math.Pi/4).Scale(14), 5, 0.5))
	}
	jewel("sunstone", 44, sun, 0xfff08aff)
}

func paintMagic(still pictureMaker) {
	light := func(name string, side int, s shape, reach float32, c draw.Color) {
		still(name, side, side, func(b brush) {
			b.glow(s, reach, c)
			b.flat(s, Cream)
		})
	}
	light("mote", 16, oval(0, 0, 2, 2), 6, Cream)
	light("spark", 48, capsule(xy(8, 0), xy(-14, 0), 4, 0.3), 10, 0xff9a2eff)
	light("wisp", 56, oval(0, 0, 6, 6), 22, 0x38d6ffff)
	light("crescent", 88, oval(0, 0, 26, 32).subtract(oval(-11, 0, 26, 32)), 11, 0xc77dffff)
	light("bell", 2*BlastRadius+24, oval(0, 0, BlastRadius, BlastRadius).subtract(oval(0, 0, BlastRadius-1, BlastRadius-1)), 12, Gold)

	bolts := oval(0, 0, 9, 9)
	rand := geom.NewRand(1)
	for i := range 7 {
		var from geom.Vec2
		for step := float32(1); step <= 4; step++ {
			to := geom.Heading(float32(i)*2*math.Pi/7 + rand.Range(-0.3, 0.3)).Scale(step * BlastRadius / 4)
			bolts = bolts.union(capsule(from, to, 3.4-0.7*step, 2.7-0.7*step))
			from = to
		}
	}
	light("storm", 2*BlastRadius+24, bolts, 12, 0x7aa8ffff)
}
