package gallery

import (
	"image"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const frame = `
	.kkkkkkk.
	kyyoyoyyk
	kykkkkkyk
	kokbbbkok
	kykbbbkyk
	kokbbbkok
	kykkkkkyk
	kyyoyoyyk
	.kkkkkkk.`

const cord = `
	kkkkkk
	yyobyy
	yobyyy
	obyyyo
	kkkkkk`

type shown[T any] struct {
	At    motion.Position
	Scale motion.Scale
	Look  T
}

func show[T any](a *app.App, x, y, times float32, look T) ecs.Entity {
	return spawn(a, shown[T]{motion.Position{X: x, Y: y}, motion.Scale{X: times, Y: times}, look})
}

func geometry(a *app.App) error {
	foxID := put(a, "fox", pixelArt(fox))
	show(a, 64, 92, 4, render.NineSlice{Image: put(a, "frame", pixelArt(frame)), Size: xy(23, 31), Left: 3, Top: 3, Right: 3, Bottom: 3})
	show(a, 184, 92, 2, render.NineSlice{Image: foxID, Size: xy(50, 62), Tile: true, Scroll: xy(5, 0)})

	// A fox on a waving flag of eight columns.
	flag := render.Mesh{Image: foxID}
	for i := range draw.Index(9) {
		x := float32(i)
		top := xy(13*x-52, 9*geom.Sin(0.9*x)-45)
		flag.Vertices = append(flag.Vertices, draw.Vertex{Pos: top, Src: xy(2*x, 0)}, draw.Vertex{Pos: top.Add(xy(0, 90)), Src: xy(2*x, 12)})
		if i > 0 {
			flag.Indices = append(flag.Indices, 2*i-2, 2*i-1, 2*i, 2*i-1, 2*i, 2*i+1)
		}
	}
	show(a, 310, 92, 1, flag)

	show(a, 388, 36, 1, render.Rope{End: xy(496, 56), Length: 230, Width: 10, Image: put(a, "cord", pixelArt(cord))})
	show(a, 388, 30, 1, render.Rope{End: xy(496, 50), Length: 125, Filter: draw.Smooth})

	comet := show(a, 614, 92, 1, render.Trail{Seconds: 0.7, Width: 18, Color: 0xffd166ff, EndColor: 0xf2665e00, Filter: draw.Smooth})
	a.Add(app.Tick, "orbit", func(s *app.Setup) func() {
		positions := ecs.StoreOf[motion.Position](s)
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			*positions.Get(comet) = motion.Position(xy(570, 92).Add(geom.Heading(float32(clock.Tick) / 8).Mul(xy(44, 56))))
		}
	})
	for i, name := range []string{"NineSlice", "Tile", "Mesh", "Rope", "Trail"} {
		caption(a, 62+127*float32(i), name)
	}
	return nil
}

func masks(a *app.App) error {
	sheet, treeID := put(a, "fox", pixelArt(fox)), put(a, "tree", pixelArt(tree))
	for i, name := range []string{"Radius", "Image", "A soft image, and Invert"} {
		x, layer := 110+210*float32(i), int16(i)
		show(a, x, 90, 1, render.NineSlice{Size: xy(180, 150), Tint: 0x3cc9a7ff, Layer: layer})
		show(a, x, 90, 2, render.NineSlice{Image: sheet, Size: xy(90, 75), Tile: true, Layer: layer})
		caption(a, x, name)
	}
	show(a, 110, 90, 1, render.Mask{Radius: 70, Filter: draw.Smooth})
	show(a, 320, 90, 9, render.Mask{Image: treeID, Layer: 1})
	show(a, 530, 90, 2.2, render.Mask{Image: put(a, "glow", glow()), Filter: draw.Smooth, Layer: 2, Invert: true})
	return nil
}

// rings returns a picture that is all fine detail.
func rings() *draw.Image {
	const side = 512
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		out := xy(float32(i%side), float32(i/side)).Dist(xy(side/2, side/2))
		img.Set(i%side, i/side, draw.Color(0x14121fff).Lerp(draw.White, 0.5+geom.Sin(out*out/300)/2))
	}
	return draw.ImageOf(img)
}

func smooth(a *app.App) error {
	target := draw.NewTarget(80, 38)
	paint(a, "shapes", 0, func(l *draw.List, _ *render.View) {
		l.Push()
		l.Target(target)
		l.Clear(0x1c2536ff)
		for _, smooth := range []bool{false, true} {
			l.Circle(xy(10, 10), 7.5, draw.Paint{Color: 0x5aa9f0ff, Smooth: smooth})
			l.Circle(xy(29, 10), 7.5, draw.Paint{Color: 0x3cc9a7ff, Width: 1.5, Smooth: smooth})
			l.Polygon(star(xy(11, 29), 9), draw.Paint{Color: 0xffd166ff, Smooth: smooth})
			l.Line(xy(22, 22), xy(37, 26), draw.Paint{Color: draw.White, Smooth: smooth})
			l.Line(xy(22, 28), xy(36, 35), draw.Paint{Color: 0xf2665eff, Width: 3, Smooth: smooth})
			l.Transform(geom.Translation(xy(41, 0)))
		}
		l.Pop()
		l.Quad(draw.QuadOf(target, geom.Rect{}, box(10, 14, 320, 152)))
	})
	caption(a, 88, "Hard, enlarged")
	caption(a, 252, "Smooth, enlarged")
	id := put(a, "rings", rings())
	for i, name := range []string{"Filter Smooth", "Mipmap"} {
		x := 415 + 145*float32(i)
		place(a, xy(x, 90), 0.23, render.Sprite{Image: id, Filter: draw.Smooth + draw.Filter(i)})
		caption(a, x, name)
	}
	return nil
}
