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

type lamp struct {
	At    motion.Position
	Light render.Light
}

type night struct{ Ambient render.Ambient }

func lights(a *app.App) error {
	wood(a)
	spawn(a, night{render.Ambient{Color: 0x384070ff}})
	spawn(a, lamp{motion.Position{X: 90, Y: 90}, render.Light{Color: 0xffb060ff, Intensity: 1.8, Radius: 110}})
	spawn(a, lamp{motion.Position{X: 215, Y: 40}, render.Light{Intensity: 2, Radius: 300, Cone: 0.8, Angle: 0.5}})
	spawn(a, lamp{motion.Position{X: 545, Y: 88}, render.Light{Color: 0xa0d8ffff, Intensity: 2, Radius: 110, Angle: 0.3, Image: put(a, "panes", panes())}})
	for i, name := range []string{"A point", "Cone", "Image"} {
		caption(a, 90+228*float32(i), name)
	}
	return nil
}

// panes returns the light that falls through a window.
func panes() *draw.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 40, 40))
	for i := range 40 * 40 {
		if x, y := i%40-8, i/40-8; min(x, y) >= 0 && max(x, y) < 23 && x%8 < 7 && y%12 < 11 {
			img.Set(i%40, i/40, draw.White)
		}
	}
	return draw.ImageOf(img)
}

type obstacle struct {
	At       motion.Position
	Turn     motion.Rotation
	Sprite   render.Sprite
	Occluder render.Occluder
}

func shadows(a *app.App) error {
	spawn(a, night{render.Ambient{Color: 0x303858ff}})
	place(a, xy(320, 100), 1, render.Sprite{Src: box(0, 0, Width, Height), Tint: 0xa8a49cff, Layer: -1})
	for i, name := range []string{"Hard", "Softness"} {
		center := xy(150+330*float32(i), 92)
		at := func(x, y float32) motion.Position { return motion.Position(center.Add(xy(x, y))) }
		crate := render.Sprite{Src: box(0, 0, 24, 24), Tint: 0xc88848ff}
		spawn(a, lamp{at(0, 0), render.Light{Color: 0xffe0b0ff, Intensity: 1.3, Radius: 190, Softness: 14 * float32(i), Depth: 14}})
		spawn(a, obstacle{At: at(48, -24), Turn: motion.Rotation{Angle: 0.5}, Sprite: crate})
		spawn(a, obstacle{At: at(-56, 8), Sprite: render.Sprite{Src: box(0, 0, 22, 60), Tint: 0x98a8c8ff}, Occluder: render.Occluder{Dark: true}})
		spawn(a, obstacle{At: at(34, 36), Sprite: render.Sprite{Image: put(a, "tree", pixelArt(tree))}, Occluder: render.Occluder{Radius: 6}})
		spawn(a, obstacle{At: at(-8, -48), Sprite: render.Sprite{Image: put(a, "fox", pixelArt(fox))}, Occluder: render.Occluder{Radius: 6}})
		caption(a, center.X, name)
	}
	return nil
}

// stud returns a grey boss on a plate, and its normal map.
func stud() (picture, normals *draw.Image) {
	const side = 48
	colors, leans := image.NewNRGBA(image.Rect(0, 0, side, side)), image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		lean := xy(float32(x)-23.5, float32(y)-23.5).Scale(1.0 / 19)
		switch {
		case lean.Len() < 0.85:
		case max(geom.Abs(lean.X), geom.Abs(lean.Y)) < 1.05:
			lean = geom.Vec2{}
		case geom.Abs(lean.X) > geom.Abs(lean.Y):
			lean = xy(lean.X/2, 0)
		default:
			lean = xy(0, lean.Y/2)
		}
		colors.Set(x, y, draw.Color(0x9890a0ff))
		leans.Set(x, y, draw.RGB(uint8(128+127*lean.X), uint8(128-127*lean.Y), uint8(128+127*geom.Sqrt(1-lean.Dot(lean)))))
	}
	return draw.ImageOf(colors), draw.ImageOf(leans)
}

func normals(a *app.App) error {
	picture, leans := stud()
	flat, bumpy := put(a, "flat", draw.ImageOf(picture.Pixels())), put(a, "bumpy", picture)
	spawn(a, night{render.Ambient{Color: 0x404860ff}})
	spawn(a, struct{ Map render.NormalMap }{render.NormalMap{Image: bumpy, Normals: put(a, "leans", leans)}})
	for i := range 12 {
		sprite := render.Sprite{Image: bumpy, Filter: draw.Smooth, FlipX: i%2 == 0}
		if i < 4 {
			sprite.Image = flat
		}
		at := xy(70+68*float32(i/2), 56+68*float32(i%2))
		if i >= 4 {
			at.X += 110
		}
		e := place(a, at, 1, sprite)
		ecs.StoreOf[motion.Rotation](a.World()).Set(e, motion.Rotation{Angle: 0.8 * float32(i/8)})
	}
	for _, x := range []float32{104, 350} {
		spawn(a, lamp{motion.Position{X: x, Y: 90}, render.Light{Color: 0xffc890ff, Intensity: 1.2, Radius: 170, Height: 40}})
	}
	spawn(a, lamp{motion.Position{X: 580, Y: 60}, render.Light{Color: 0x60b0ffff, Radius: 200, Softness: 4, Height: 60}})
	caption(a, 104, "Without")
	caption(a, 418, "With a NormalMap, upright and turned")
	return nil
}

func glowing(a *app.App) error {
	const sky, scenery, sparks = -1, 0, 1
	spawn(a, night{render.Ambient{Color: 0x303050ff, Glow: []int16{sky, sparks}}})
	place(a, xy(320, 100), 1, render.Sprite{Src: box(0, 0, Width, Height), Tint: 0x2c3468ff, Layer: sky})
	place(a, xy(320, 175), 1, render.Sprite{Src: box(0, 0, Width, 50), Tint: 0x4fae5bff, Layer: scenery})
	treeID, spark := put(a, "tree", pixelArt(tree)), put(a, "glow", glow())
	for i := range 8 {
		place(a, xy(40+80*float32(i), 118), 4, render.Sprite{Image: treeID, Layer: scenery})
	}
	rand := geom.NewRand(3)
	for range 40 {
		place(a, rand.In(box(0, 0, Width, 90)), 1, render.Sprite{Src: box(0, 0, 2, 2), Layer: sky})
		place(a, rand.In(box(0, 90, 300, 70)), 0.07, render.Sprite{Image: spark, Tint: 0xe0ff80ff, Filter: draw.Mipmap, Layer: sparks})
	}
	spawn(a, lamp{motion.Position{X: 470, Y: 20}, render.Light{Color: 0xffe0a0ff, Radius: 240, Cone: 1.7, Angle: 1.57, Softness: 4, Haze: 0.4}})
	for i := range 4 {
		spawn(a, obstacle{At: motion.Position{X: 434 + 24*float32(i), Y: 62}, Sprite: render.Sprite{Src: box(0, 0, 10, 5), Tint: 0x7a4a2bff}})
	}
	caption(a, 150, "The sky and the fireflies glow")
	caption(a, 470, "Haze")
	return nil
}
