// Package media measures animation, particles, text and sound.
package media

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

const crowd = 100_000

// Rows returns the rows, which have no targets. All run on one thread.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a tick of 100,000 animations", Unit: "sort", Measure: animations},
		{Name: "a tick and a draw list of 100,000 particles", Unit: "sort", Measure: particles},
		{Name: "1,000 steady labels of 14 characters", Unit: "sort", Measure: labels(0)},
		{Name: "1,000 labels that change on every frame", Unit: "sort", Measure: labels(1000)},
		{Name: "1,000 steady labels in markup, of 14 characters", Unit: "sort", Measure: richLabels},
		{Name: "100 new paragraphs of 400 characters, wrapped", Unit: "sort", Measure: paragraphs},
		{Name: "a second of 32 resampled voices", Unit: "sort", Measure: voices},
	}
}

// timed measures run, and reports the first error that it returned.
func timed(run func() error) (harness.Result, error) {
	var err error
	result := harness.Paired(harness.Timed(1, func() {
		if err == nil {
			err = run()
		}
	}), harness.Sort())
	return result, err
}

func animations() (harness.Result, error) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	if err := a.Use(render.Plugin(render.Display{})); err != nil {
		return harness.Result{}, err
	}
	store := ecs.ResourceOf[asset.Store](a.World())
	clips := []render.GridClip{{Name: "idle", To: 3}, {Name: "walk", From: 4, To: 11}, {Name: "run", From: 12, To: 19}}
	sheet, err := render.AddGrid(store, "sheet", render.Grid{
		Image: render.Images(store).Put("image", draw.NewImage(320, 16)), Width: 16, Height: 16, Clips: clips,
	})
	if err != nil {
		return harness.Result{}, err
	}
	type actor struct {
		Sprite    render.Sprite
		Animation render.Animation
	}
	actors := ecs.BundleOf[actor](a.World())
	random := geom.NewRand(1)
	for range crowd {
		actors.Spawn(actor{Animation: render.Animation{Sheet: sheet, Clip: clips[random.IntN(len(clips))].Name, Time: random.Float64()}})
	}
	return timed(func() error { return a.Step(1) })
}

func particles() (harness.Result, error) {
	a := app.New(app.Config{Workers: 1})
	defer a.Close()
	if err := a.Use(render.Plugin(render.Display{Width: 1280, Height: 720})); err != nil {
		return harness.Result{}, err
	}
	type fountain struct {
		At      motion.Position
		Emitter render.Emitter
	}
	const emitters = 100
	spark := render.Particle{Speed: 200, Spread: 2 * math.Pi, Gravity: geom.Vec2{Y: 100}, Drag: 1, Growth: -1}
	for i := range emitters {
		ecs.BundleOf[fountain](a.World()).Spawn(fountain{
			motion.Position{X: 200 + 8*float32(i), Y: 360}, render.Emitter{Particle: spark, Rate: crowd / emitters},
		})
	}
	if err := a.Step(60); err != nil {
		return harness.Result{}, err
	}
	return timed(func() error { return errors.Join(a.Step(1), a.Draw()) })
}

func labels(change int64) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		fonts := render.NewFonts(nil)
		score := int64(1_000_000)
		var list draw.List
		var text []byte
		return timed(func() error {
			list.Reset()
			score += change
			for i := range int64(1000) {
				text = strconv.AppendInt(append(text[:0], "Score: "...), score+i, 10)
				fonts.DrawBytes(&list, text, geom.Vec2{Y: float32(i)}, render.TextStyle{})
			}
			return nil
		})
	}
}

func richLabels() (harness.Result, error) {
	fonts := render.NewFonts(nil)
	texts := make([]string, 1000)
	for i := range texts {
		texts[i] = "[b]Score:[/b] [wave][color=gold]" + strconv.Itoa(1_000_000+i)
	}
	var list draw.List
	return timed(func() error {
		list.Reset()
		for i, text := range texts {
			fonts.Draw(&list, text, geom.Vec2{Y: float32(i)}, render.TextStyle{Markup: true})
		}
		return nil
	})
}

func paragraphs() (harness.Result, error) {
	fonts := render.NewFonts(nil)
	words := strings.Repeat("The shoal turns with the tide, at dawn. ", 10)
	serial := 0
	return timed(func() error {
		for range 100 {
			serial++
			fonts.Measure(words+strconv.Itoa(serial), render.TextStyle{Width: 400})
		}
		return nil
	})
}

func voices() (harness.Result, error) {
	mixer := audio.NewMixer(audio.MixerOptions{})
	random := geom.NewRand(1)
	samples := make([]float32, 44_100)
	for i := range samples {
		samples[i] = random.Range(-0.1, 0.1)
	}
	for range 32 {
		mixer.Play(audio.NewSound(44_100, samples), audio.PlayOptions{Loop: true, Pan: random.Range(-1, 1)})
	}
	out := make([]float32, 2*mixer.Rate())
	return timed(func() error { mixer.Render(out); return nil })
}
