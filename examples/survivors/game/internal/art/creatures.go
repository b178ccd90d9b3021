package art

import (
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func paintHero(b brush, swing float32) {
	up := -geom.Abs(swing)
	lamp := xy(17, 7+swing)
	b.flat(oval(0, 22, 15, 5), shadow)
	b.solid(oval(-4+4*swing, 20, 5, 3.5).union(oval(5-4*swing, 20, 5, 3.5)), 0x6b4a35ff)
	b.solid(capsule(xy(0, -4+up), xy(-2, 9+up), 8, 12).subtract(oval(0, 58, 60, 40)), 0xe0453aff)
	b.solid(oval(1, -12+up, 11, 10).union(capsule(xy(-3, -16+up), xy(-13, -22+up), 6, 1)), 0xf0584aff)
	b.flat(oval(4, -10+up, 7, 6), 0xffdcb4ff)
	b.flat(oval(2, -11+up, 1.3, 2).union(oval(8, -11+up, 1.3, 2)), Ink)
	b.solid(capsule(xy(4, 1+up), lamp.Sub(xy(1, 8)), 3, 2), 0xe0453aff)
	b.glow(oval(lamp.X, lamp.Y, 3, 3), 12, Gold)
	b.solid(capsule(lamp.Sub(xy(0, 2)), lamp.Add(xy(0, 2)), 3.5, 4.5), 0xffe9a0ff)
}

func eyes(b brush, x, y, size float32, c draw.Color) {
	b.flat(oval(x-size*1.7, y, size, size*1.3).union(oval(x+size*1.7, y, size, size*1.3)), c)
}

func paintSlime(b brush, swing float32) {
	b.flat(oval(0, 9, 11, 3), shadow)
	b.solid(oval(0, 3+swing, 9.5+swing, 8.5-swing).subtract(oval(0, 49, 60, 40)), 0x62c96bff)
	eyes(b, 2, 2+swing, 1.6, Ink)
}

func paintShroom(b brush, swing float32) {
	b.flat(oval(0, 11, 10, 2.5), shadow)
	b.solid(capsule(xy(swing, 0), xy(0, 6), 4.5, 5.5), 0xf2e2c4ff)
	b.solid(oval(swing, -2, 11, 9).subtract(oval(0, 41, 60, 40)), 0xb05fd8ff)
	b.flat(oval(swing-4, -5, 2, 1.6).union(oval(swing+4, -4, 2.4, 2), oval(swing, -8, 1.4, 1.2)), Cream)
	eyes(b, 1, 5, 1.2, Ink)
}

func paintBat(b brush, swing float32) {
	b.flat(oval(0, 13, 6, 2), shadow)
	wings := capsule(xy(-4, -1), xy(-13, -3+6*swing), 4, 1).union(capsule(xy(4, -1), xy(13, -3+6*swing), 4, 1))
	b.solid(wings, 0x5560c8ff)
	b.solid(oval(0, -1-swing, 5, 5.5).union(capsule(xy(-2, -4), xy(-4, -9), 2, 0.5), capsule(xy(2, -4), xy(4, -9), 2, 0.5)), 0x6f7cf0ff)
	eyes(b, 0.5, -2-swing, 1.2, Gold)
}

func paintGhost(b brush, swing float32) {
	b.flat(oval(0, 13, 8, 2.5), shadow)
	b.solid(oval(1, -4+swing, 9, 9).union(capsule(xy(0, swing), xy(-8+2*swing, 10), 8, 1.5)), 0xd4f0f7ff)
	eyes(b, 3, -5+swing, 1.8, Ink)
	b.flat(oval(3, 1+swing, 1.6, 2), Ink)
}

func paintOgre(b brush, swing float32) {
	b.flat(oval(0, 28, 26, 6), shadow)
	b.solid(oval(-10+4*swing, 25, 8, 5).union(oval(10-4*swing, 25, 8, 5)), 0xa8502cff)
	b.solid(capsule(xy(-10, -16), xy(-18, -30), 5, 1).union(capsule(xy(12, -16), xy(20, -30), 5, 1)), Cream)
	b.solid(oval(0, 1+swing, 23, 23).union(oval(-24, 8-4*swing, 7, 9), oval(24, 8+4*swing, 7, 9)), 0xe8843cff)
	b.flat(oval(3, 6+swing, 12, 8).subtract(oval(3, -4+swing, 18, 9)), Ink)
	b.flat(capsule(xy(-4, 11+swing), xy(-5, 3+swing), 2.2, 0.6).union(capsule(xy(10, 11+swing), xy(11, 3+swing), 2.2, 0.6)), Cream)
	eyes(b, 3, -7+swing, 4, Cream)
	eyes(b, 4, -6+swing, 3, Ink)
}
