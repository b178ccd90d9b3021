package gallery

import (
	_ "embed"
	"image"
	"image/color"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

//go:embed wave.kage
var waveSource string

func give[T any](a *app.App, e ecs.Entity, component T) { ecs.StoreOf[T](a.World()).Set(e, component) }

func materials(a *app.App) error {
	w := a.World()
	store := ecs.ResourceOf[asset.Store](w)
	shader, err := draw.NewShader("wave.kage", waveSource)
	if err != nil {
		return err
	}
	render.Shaders(store).Declare("wave.kage", shader)
	hero := place(a, xy(80, 90), 6, render.Sprite{Image: put(a, "fox", pixelArt(fox))})

	wave := render.Material{Shader: store.ID("wave.kage"), Margin: 1, Values: draw.Values{X: 0.8}}
	wave.Uniforms = wave.Uniforms.With("Height", 0.7).With("Glint", 1, 0.9, 0.5)
	ecs.StoreOf[render.Material](w).Set(hero, wave)

	title := spawn(a, struct{ At motion.Position }{motion.Position{X: 240, Y: 90}})
	give(a, title, render.Text{Value: "Gold", Style: render.TextStyle{Size: 56, Font: render.BoldFont, Color: 0xd08a20ff, Anchor: xy(0.5, 0.5)}})
	give(a, title, wave)

	fountain := spawn(a, struct{ At motion.Position }{motion.Position{X: 400, Y: 150}})
	drop := render.Particle{Speed: 170, Angle: -1.57, Spread: 0.8, Gravity: xy(0, 130), Size: 14, Color: 0x4090ffff, Material: wave}
	give(a, fountain, render.Emitter{Particle: drop, Rate: 50})

	canvas := render.CanvasOf(w)
	paint(a, "disc", 0, func(l *draw.List, _ *render.View) {
		still := wave
		still.Uniforms = still.Uniforms.With("Height", 0)
		canvas.Shade(l, &still)
		l.Circle(xy(560, 90), 52, draw.Fill(0xc03060ff))
	})
	for i, name := range []string{"A sprite", "Text", "Particles", "A shape"} {
		caption(a, 80+160*float32(i), name)
	}
	return nil
}

// paletteOf returns a palette of a picture's colours, and two rows with their channels rotated.
func paletteOf(picture *draw.Image) *draw.Image {
	palette := image.NewRGBA(image.Rect(0, 0, 16, 3))
	seen := map[color.RGBA]bool{}
	pixels := picture.Pixels()
	for i := range len(pixels.Pix) / 4 {
		if c := pixels.RGBAAt(i%pixels.Rect.Dx(), i/pixels.Rect.Dx()); c.A == 255 && !seen[c] {
			palette.Set(len(seen), 0, c)
			palette.Set(len(seen), 1, color.RGBA{c.B, c.G, c.R, 255})
			palette.Set(len(seen), 2, color.RGBA{c.G, c.R, c.B, 255})
			seen[c] = true
		}
	}
	return draw.ImageOf(palette)
}

func spriteEffects(a *app.App) error {
	art := pixelArt(fox)
	foxID, palette := put(a, "fox", art), put(a, "palette", paletteOf(art))
	for i, example := range []struct {
		name    string
		effects render.SpriteEffects
	}{
		{"Flash", render.SpriteEffects{Flash: 0.7}},
		{"Dissolve", render.SpriteEffects{Dissolve: 0.56, EdgeColor: 0xffe860ff}},
		{"Outline", render.SpriteEffects{Outline: 1, OutlineColor: 0xffd166ff}},
		{"Palette", render.SpriteEffects{Palette: palette, PaletteRow: 1}},
		{"All four", render.SpriteEffects{Flash: 0.15, Dissolve: 0.3, Outline: 1, Palette: palette, PaletteRow: 2}},
	} {
		x := 64 + 128*float32(i)
		give(a, place(a, xy(x, 90), 6, render.Sprite{Image: foxID}), example.effects)
		caption(a, x, example.name)
	}
	return nil
}

// pairOfCameras shows the wood twice, side by side.
func pairOfCameras(a *app.App, leftName, rightName string) (left, right ecs.Entity) {
	wood(a)
	left = spawn(a, viewer{render.Camera{Center: xy(312, 100), Zoom: 1.5, Viewport: box(0, 0, 0.497, 1)}})
	right = spawn(a, viewer{render.Camera{Center: xy(312, 100), Zoom: 1.5, Viewport: box(0.503, 0, 0.497, 1)}})
	caption(a, 160, leftName)
	caption(a, 480, rightName)
	return left, right
}

func blurAndBloom(a *app.App) error {
	left, right := pairOfCameras(a, "Blur", "Bloom")
	paint(a, "fireflies", 5, func(l *draw.List, v *render.View) {
		l.Rect(v.Bounds, draw.Fill(0x101838a0))
		rand := geom.NewRand(3)
		for i := range 14 {
			l.Circle(rand.In(box(215, 42, 195, 95)), rand.Range(2, 5), draw.Fill([]draw.Color{0xffd860ff, 0x60e8ffff, 0xff70c8ff}[i%3]))
		}
	})
	give(a, left, render.Blur{Radius: 6})
	give(a, right, render.Bloom{Strength: 2})
	return nil
}

// lookUpTable returns the look-up image of a function of colours.
func lookUpTable(grade func(r, g, b int) (int, int, int)) *image.RGBA {
	const side = 16
	table := image.NewRGBA(image.Rect(0, 0, side*side, side))
	for x := range side * side {
		for y := range side {
			r, g, b := grade(x%side*17, y*17, x/side*17)
			table.Set(x, y, color.RGBA{uint8(r), uint8(g), uint8(b), 255})
		}
	}
	return table
}

// dusk makes shadows violet and lights amber.
func dusk(r, g, b int) (int, int, int) {
	light := (r + 2*g + b) / 4
	return min(20+r/2+light, 255), (g + light) * 2 / 5, 60 + b/3
}

func gradeAndVignette(a *app.App) error {
	left, right := pairOfCameras(a, "ColorGrade", "Vignette")
	give(a, left, render.ColorGrade{Table: put(a, "dusk", draw.ImageOf(lookUpTable(dusk)))})
	give(a, right, render.Vignette{Strength: 0.95, Radius: 0.25})
	return nil
}

func waveAndTube(a *app.App) error {
	left, right := pairOfCameras(a, "ShockWave", "CRT")
	give(a, left, render.ShockWave{Offset: xy(312, 100), Radius: 48, Width: 22, Strength: 4})
	give(a, right, render.CRT{Curve: 0.1})
	return nil
}
