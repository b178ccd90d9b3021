package gallery

import (
	"math"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func sprites(a *app.App) error {
	foxID := put(a, "fox", pixelArt(fox))
	kinds := []struct {
		name   string
		sprite render.Sprite
		angle  float32
		scale  geom.Vec2
	}{
		{"plain", render.Sprite{}, 0, xy(4, 4)},
		{"Src", render.Sprite{Src: box(9, 0, 7, 8)}, 0, xy(4, 4)},
		{"Origin", render.Sprite{Origin: xy(0, 6)}, 0, xy(4, 4)},
		{"Rotation", render.Sprite{}, -0.6, xy(4, 4)},
		{"Scale", render.Sprite{}, 0, xy(3, 7)},
		{"FlipX", render.Sprite{FlipX: true}, 0, xy(4, 4)},
		{"Tint", render.Sprite{Tint: 0x80c0ffff}, 0, xy(4, 4)},
		{"Fade", render.Sprite{Tint: draw.White.Fade(0.5)}, 0, xy(4, 4)},
	}
	at := func(i int) geom.Vec2 { return xy(44+79*float32(i), 92) }
	for i, k := range kinds {
		k.sprite.Image = foxID
		spawn(a, prop{motion.Position(at(i)), motion.Rotation{Angle: k.angle}, motion.Scale(k.scale), k.sprite})
		caption(a, at(i).X, k.name)
	}
	paint(a, "positions", 1, func(l *draw.List, _ *render.View) {
		for i := range kinds {
			l.Circle(at(i), 3, draw.Fill(0x40e0ffff))
		}
	})
	return nil
}

// meadow tiles whatever a view sees with grass.
func meadow(a *app.App, tile float32) {
	sheet := pixelArt(grass)
	paint(a, "meadow", -1, func(l *draw.List, v *render.View) {
		for y := geom.Floor(v.Bounds.Min.Y / tile); y*tile < v.Bounds.Max.Y; y++ {
			for x := geom.Floor(v.Bounds.Min.X / tile); x*tile < v.Bounds.Max.X; x++ {
				l.Quad(draw.QuadOf(sheet, box(float32(int(x+y)&1*8), 0, 8, 8), box(x*tile, y*tile, tile, tile)))
			}
		}
	})
}

func layers(a *app.App) error {
	meadow(a, 32)
	foxID, treeID := put(a, "fox", pixelArt(fox)), put(a, "tree", pixelArt(tree))
	for i, x := range []float32{70, 150} {
		place(a, xy(x, 95), 5, render.Sprite{Image: treeID, Layer: 1})
		place(a, xy(x+14, 112), 3, render.Sprite{Image: foxID, Layer: int16(2 * i)})
	}
	caption(a, 115, "Layer 0 and 2, trees on 1")
	for i := range 4 {
		x := 265 + 75*float32(i)
		place(a, xy(x, 130), 5, render.Sprite{Image: treeID, Origin: xy(0, 8), YSort: true})
		place(a, xy(x+22, 119+8*float32(i)), 3, render.Sprite{Image: foxID, Origin: xy(0, 6), YSort: true})
	}
	caption(a, 385, "YSort, with Origin at the feet")
	place(a, xy(585, 40), 1, render.Sprite{Src: box(0, 0, 84, 52), Tint: 0x14121fc0, Screen: true})
	place(a, xy(585, 40), 3, render.Sprite{Image: foxID, Screen: true})
	caption(a, 585, "Screen")
	return nil
}

func star(center geom.Vec2, radius float32) (points []geom.Vec2) {
	for i := range 10 {
		points = append(points, center.Add(geom.Heading(math.Pi*(float32(i)/5-0.5)).Scale(radius/float32(1+i%2))))
	}
	return points
}

func shapes(a *app.App) error {
	const coral, gold, teal, sky draw.Color = 0xf2665eff, 0xffd166ff, 0x3cc9a7ff, 0x5aa9f0ff
	filled, outlined := star(xy(372, 56), 40), star(xy(372, 130), 36)
	zigzag := []geom.Vec2{xy(28, 160), xy(48, 112), xy(68, 152), xy(96, 120)}
	a.Add(app.Draw, "shapes", func(s *app.Setup) func() {
		canvas := render.CanvasOf(s)
		painter := func(l *draw.List, _ *render.View) {
			l.Line(xy(24, 26), xy(100, 50), draw.Fill(draw.White)) // one pixel wide
			l.Line(xy(24, 56), xy(100, 80), draw.Stroke(coral, 6))
			l.Path(zigzag, draw.Stroke(gold.Fade(0.7), 8))
			l.Rect(box(128, 26, 72, 56), draw.Fill(teal))
			l.Rect(box(128, 102, 72, 56), draw.Stroke(teal, 4))
			l.Circle(xy(268, 54), 31, draw.Fill(sky))
			l.Circle(xy(268, 130), 31, draw.Stroke(sky, 4))
			l.Polygon(filled, draw.Fill(gold))
			l.Polygon(outlined, draw.Stroke(gold, 3))
			l.Triangle(draw.Triangle{Corners: [3]draw.Vertex{
				{Pos: xy(476, 26), Tint: coral}, {Pos: xy(520, 158), Tint: teal}, {Pos: xy(432, 158), Tint: sky},
			}})
			l.Clip(box(545, 26, 70, 132))
			for ring := range 8 {
				l.Circle(xy(560, 92), float32(12+12*ring), draw.Stroke(coral.Lerp(sky, float32(ring)/7), 6))
			}
		}
		return func() { canvas.World(0, painter) }
	})
	for i, name := range []string{"Line, Path", "Rect", "Circle", "Polygon", "Triangle", "Clip"} {
		caption(a, 60+104*float32(i), name)
	}
	return nil
}

func blending(a *app.App) error {
	disc := put(a, "glow", glow())
	for i, name := range []string{"Alpha", "Add", "Multiply"} {
		center := xy(110+210*float32(i), 90)
		place(a, center.Add(xy(-45, 0)), 1, render.Sprite{Src: box(0, 0, 90, 150), Tint: 0x0c0f18ff})
		place(a, center.Add(xy(45, 0)), 1, render.Sprite{Src: box(0, 0, 90, 150), Tint: 0xc8ccd4ff})
		for j, tint := range []draw.Color{0xff4040e0, 0x40ff60e0, 0x4070ffe0} {
			at := center.Add(geom.Heading(2*math.Pi*float32(j)/3 - math.Pi/2).Scale(24))
			place(a, at, 1.6, render.Sprite{Image: disc, Tint: tint, Blend: draw.Blend(i), Filter: draw.Smooth})
		}
		caption(a, center.X, name)
	}
	return nil
}

func filters(a *app.App) error {
	foxID := put(a, "fox", pixelArt(fox))
	for i, name := range []string{"Nearest", "Smooth"} {
		x := 160 + 320*float32(i)
		sprite := render.Sprite{Image: foxID, Filter: draw.Filter(i)}
		place(a, xy(x-55, 90), 9.5, sprite)
		spawn(a, prop{motion.Position{X: x + 85, Y: 90}, motion.Rotation{Angle: 0.4}, motion.Scale{X: 4.3, Y: 4.3}, sprite})
		caption(a, x, name)
	}
	return nil
}
