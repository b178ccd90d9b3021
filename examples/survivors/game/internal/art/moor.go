package art

import (
	"image"
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func paintStone(b brush) {
	b.flat(oval(3, 24, 25, 9), shadow)
	b.solid(capsule(xy(2, -18), xy(0, 10), 13, 19).subtract(oval(0, 86, 90, 60)), 0x9aa0b4ff)
	b.flat(oval(1, -8, 7, 7).subtract(oval(1, -8, 5, 5)).union(capsule(xy(1, -1), xy(1, 14), 1, 1)), 0x8ff0e8ff)
	b.flat(oval(-10, 22, 8, 4).union(oval(11, 23, 6, 3)), 0x4f8a55ff)
}

// paintWall paints a block of a dry-stone wall: its top, and the face below that.
func paintWall(b brush) {
	rand := geom.NewRand(3)
	b.wash(func(p geom.Vec2) draw.Color {
		course := geom.Floor((p.Y + 37) / 12.5)
		along := p.X + 25 + 12.5*course
		stone := draw.Color(0x8a90a8ff)
		if p.Y > 13 {
			stone = 0x565a74ff
		}
		if p.Y+37-12.5*course < 1.5 || along-25*geom.Floor(along/25) < 1.5 {
			return stone.Lerp(Ink, 0.5)
		}
		return stone.Lerp(Ink, rand.Range(0, 0.15))
	})
}

func paintPine(b brush) {
	b.flat(oval(3, 52, 32, 10), shadow)
	b.solid(capsule(xy(0, 20), xy(0, 48), 6, 7), 0x6b4a35ff)
	for tier := range 4 {
		y := 30 - 20*float32(tier)
		width := 36 - 7*float32(tier)
		b.solid(capsule(xy(0, y-30), xy(0, y+12), 1, width+4).subtract(oval(0, y+106, 140, 100)), draw.Color(0x25705aff).Lerp(0x3c9a6cff, float32(tier)/3))
	}
}

// paintTurf paints a tile that meets itself at every edge.
func paintTurf(b brush) {
	side := b.frame.Dx()
	rand := geom.NewRand(2)
	b.wash(func(p geom.Vec2) draw.Color {
		p = p.Scale(2 * math.Pi / float32(side))
		patch := geom.Sin(p.X+2*geom.Sin(p.Y)) * geom.Sin(2*p.Y+geom.Sin(p.X))
		return draw.Color(0x35544eff).Lerp(0x426658ff, 0.45+0.35*patch+rand.Range(-0.1, 0.1))
	})
	for i := range 70 {
		tuft := brush{b.on, image.Rect(0, 0, 16, 16).Add(image.Pt(rand.IntN(side-16), rand.IntN(side-16)))}
		root := xy(0, 5)
		tuft.flat(capsule(root, xy(-5, -1), 1, 0.2).union(capsule(root, xy(0, -5), 1, 0.2), capsule(root, xy(5, -2), 1, 0.2)), 0x588868ff)
		if i%9 == 0 {
			tuft.flat(oval(0, -5, 2, 2), 0xb8a8e0ff)
		}
	}
}

// paintDusk paints what the view is multiplied by: lamplight in the middle, and night around.
func paintDusk(b brush) {
	b.wash(func(p geom.Vec2) draw.Color {
		far := p.Mul(xy(1.25, 0.85)).Len() / 40
		return draw.Color(0xfffaf0ff).Lerp(0x5c58a8ff, far*(0.4+0.6*far))
	})
}
