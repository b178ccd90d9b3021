package gallery

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// animation shows each clip at nine moments, a tenth of a second apart.
func animation(a *app.App) error {
	store := ecs.ResourceOf[asset.Store](a.World())
	put(a, "moons.png", moonPhases())
	moons, err := render.AddGrid(store, "moons", render.Grid{
		Image: store.ID("moons.png"), Width: 16, Height: 16, FPS: 10,
		Clips: []render.GridClip{{Name: "wax", From: 0, To: 3}, {Name: "pulse", From: 0, To: 3, PingPong: true}},
	})
	if err != nil {
		return err
	}
	hop, err := hopSheet(a)
	for row, r := range []struct {
		name  string
		plays render.Animation
		flip  bool
	}{
		{"loop", render.Animation{Sheet: moons, Clip: "wax"}, false},
		{"Once", render.Animation{Sheet: moons, Clip: "wax", Once: true}, false},
		{"ping-pong", render.Animation{Sheet: moons, Clip: "pulse"}, false},
		{"trimmed", render.Animation{Sheet: hop}, false},
		{"and flipped", render.Animation{Sheet: hop}, true},
	} {
		y := 22 + 39*float32(row)
		label := render.TextStyle{Size: 13, Anchor: xy(1, 0.5), Color: 0xdce6f5ff}
		spawn(a, sign{At: motion.Position{X: 88, Y: y}, Text: render.Text{Value: r.name, Style: label}})
		for column := range 9 {
			at := xy(130+59*float32(column), y)
			r.plays.Time = float64(column) / 10
			place(a, at, 2, render.Sprite{Src: box(0, 0, 26, 18), Tint: 0x2d3b55ff, Layer: -1})
			ecs.StoreOf[render.Animation](a.World()).Set(place(a, at, 2, render.Sprite{FlipX: r.flip}), r.plays)
		}
	}
	return err
}

// moonPhases returns four frames of 16 by 16 pixels, from a crescent to a disc.
func moonPhases() *draw.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 16))
	for i := range 64 * 16 {
		phase := i % 64 / 16
		p := xy(float32(i%16)-7.5, float32(i/64)-7.5)
		if p.Len() < 7 && p.Add(xy([]float32{3, 6, 10, 99}[phase], 0)).Len() > 7 {
			img.Set(i%64, i/64, draw.Color(0xffd166ff))
		}
	}
	return draw.ImageOf(img)
}

// hopSheet reads an Aseprite sheet whose frames are one picture, trimmed from
// different places of a larger frame.
func hopSheet(a *app.App) (asset.ID, error) {
	var frames []string
	for _, at := range []image.Point{{0, 6}, {2, 2}, {5, 0}, {8, 2}, {10, 6}} {
		frames = append(frames, fmt.Sprintf(`{"frame": {"x": 0, "y": 0, "w": 16, "h": 12}, "duration": 100,
			"spriteSourceSize": {"x": %d, "y": %d}, "sourceSize": {"w": 26, "h": 18}}`, at.X, at.Y))
	}
	files := fstest.MapFS{"hop.png": {}, "hop.json": {Data: []byte(`{"frames": [` + strings.Join(frames, ",") + `], "meta": {"image": "hop.png"}}`)}}
	sheet, err := render.Sheets(asset.NewStore(files)).Load("hop.json")
	put(a, "hop.png", pixelArt(fox))
	return render.Sheets(ecs.ResourceOf[asset.Store](a.World())).Put("hop.json", sheet), err
}

type source struct {
	At      motion.Position
	Emitter render.Emitter
}

func particles(a *app.App) error {
	soft := put(a, "glow", glow())
	flame := render.Particle{
		Image: soft, Size: 30, Growth: -0.8, Life: 1, Variety: 0.5, Area: geom.Vec2{X: 36, Y: 4},
		Speed: 110, Angle: -math.Pi / 2, Spread: 0.3,
		Color: 0xff7a2870, EndColor: 0xc0201000, Blend: draw.Add, Filter: draw.Smooth,
	}
	ecs.BundleOf[source](a.World()).Spawn(source{motion.Position{X: 80, Y: 150}, render.Emitter{Particle: flame, Rate: 150}})

	water := render.Particle{Size: 3, Life: 1.3, Variety: 0.2, Speed: 240, Angle: -math.Pi / 2, Spread: 0.45, Gravity: xy(0, 300), Color: 0xb8e4ffff, EndColor: 0x3a86ff60}
	spawn(a, source{motion.Position{X: 235, Y: 150}, render.Emitter{Particle: water, Rate: 500}})

	smoke := render.Particle{Image: soft, Size: 8, Growth: 3, Variety: 0.4, Speed: 14, Spread: 2 * math.Pi, Color: 0xdce6f590, Filter: draw.Smooth}
	rocket := spawn(a, source{motion.Position{X: 260, Y: 240}, render.Emitter{Particle: smoke, Rate: 90}})
	ecs.StoreOf[motion.Velocity](a.World()).Set(rocket, motion.Velocity{X: 90, Y: -100})

	a.Add(app.Tick, "celebrate", func(s *app.Setup) func() {
		bursts := ecs.SenderOf[render.Burst](s)
		clock := ecs.ReadResource[app.Clock](s)
		return func() {
			if clock.Tick%120 != 90 {
				return
			}
			for _, color := range []draw.Color{0xffd166ff, 0xef476fff, 0x06d6a0ff} {
				confetti := render.Particle{Size: 7, Life: 3, Variety: 0.7, Speed: 300, Spread: 2 * math.Pi, Drag: 4, Spin: 9, Color: color}
				bursts.Send(render.Burst{Particle: confetti, At: geom.Vec2{X: 550, Y: 88}, Count: 50})
			}
		}
	})
	for i, name := range []string{"added light", "gravity", "a moving emitter", "a burst, with drag and spin"} {
		caption(a, 80+156*float32(i), name)
	}
	return nil
}
