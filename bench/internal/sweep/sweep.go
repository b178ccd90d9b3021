// Package sweep times each feature in a whole game, at a small size, a usual one and ten times
// that, to find those whose cost grows faster than the job.
package sweep

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script"
)

//go:embed features.lua
var features string

// The numbers of items.
const (
	small = 100
	usual = 2000
	large = 10 * usual
)

const (
	// maxGrowth leaves room for the caches, which the large size outgrows.
	maxGrowth = 2.5

	// warmUp is the frames that count as a game's start.
	warmUp = 12
	turns  = 7
)

// Rows returns a row for each feature from Lua, and one from Go where scripts drive it.
func Rows() (rows []harness.Row) {
	twins := goTwins()
	for _, found := range regexp.MustCompile(`(?m)^feature\("(.*?)"`).FindAllStringSubmatch(features, -1) {
		name := found[1]
		rows = append(rows, row(name, name, nil))
		if inGo, ok := twins[name]; ok {
			rows = append(rows, row(name+", from Go", name, &inGo))
		}
	}
	return rows
}

func row(title, feature string, inGo *twin) harness.Row {
	measure := func() (harness.Result, error) { return measure(feature, inGo) }
	return harness.Row{Name: title, Unit: "growth", Target: harness.AtMost(maxGrowth), Measure: measure}
}

// game is a feature at one size, with the nanoseconds that each part of its work has taken.
type game struct {
	*app.App
	items             int
	snapshot          ecs.Snapshot
	start             float64
	frames, snapshots []float64
}

func open(feature string, items int, inGo *twin) (*game, error) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 96, 96))); err != nil {
		return nil, err
	}
	source := fmt.Sprintf("local n, chosen, in_go = %d, %q, %v ", items, feature, inGo != nil) + features
	files := fstest.MapFS{"main.lua": {Data: []byte(source)}, "tiles.png": {Data: picture.Bytes()}, "tone.wav": {Data: silence()}}
	plugins := []app.Plugin{script.Plugin(script.Options{})}
	if inGo != nil {
		plugins = append(plugins, inGo.plugin(items))
	}
	a, err := shoal.New(shoal.Game{Files: files, Setup: func(a *app.App) error { return a.Use(plugins...) }}, app.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	g := &game{App: a, items: items}
	g.start = harness.Timed(1, func() { err = g.play(warmUp) })()
	return g, err
}

// silence returns a WAV file of 256 samples.
func silence() []byte {
	const header = "RIFF\x24\x02\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x80\xbb\x00\x00\x00\x77\x01\x00\x02\x00\x10\x00data\x00\x02\x00\x00"
	return append([]byte(header), make([]byte, 512)...)
}

// play runs frames of one tick, and makes their draw lists.
func (g *game) play(frames int) (err error) {
	for i := 0; i < frames && err == nil; i++ {
		err = errors.Join(g.Play(), g.Draw())
	}
	return err
}

// sample times two frames, since some features alternate, and then a snapshot and a hash.
func (g *game) sample() (err error) {
	g.frames = append(g.frames, harness.Timed(2, func() { err = g.play(2) })())
	g.snapshots = append(g.snapshots, harness.Timed(1, func() {
		g.World().Snapshot(&g.snapshot)
		g.World().Hash()
	})())
	return err
}

// measure gives the most that an item's cost grows from the usual size to the large: that of a
// frame, of the start, or of a snapshot and a hash. Each is less that of an empty game.
func measure(feature string, inGo *twin) (result harness.Result, _ error) {
	empty, err := open("", 1, nil)
	if err != nil {
		return result, err
	}
	defer empty.Close()
	var games []*game
	for _, items := range []int{small, usual, large} {
		g, err := open(feature, items, inGo)
		if err != nil {
			return result, err
		}
		defer g.Close()
		games = append(games, g)
	}
	for range turns {
		for _, g := range append(games, empty) {
			if err := g.sample(); err != nil {
				return result, err
			}
		}
	}

	var notes []string
	for _, part := range []struct {
		name  string
		floor float64 // the nanoseconds an item that are lost in the noise
		cost  func(*game) float64
	}{
		{"frame", 30, func(g *game) float64 { return harness.Median(g.frames) }},
		{"start", 2000, func(g *game) float64 { return g.start }},
		{"snapshot", 30, func(g *game) float64 { return harness.Median(g.snapshots) }},
	} {
		var each [3]float64
		for i, g := range games {
			each[i] = max(part.cost(g)-part.cost(empty), 0) / float64(g.items)
		}
		result.Value = max(result.Value, max(each[2], part.floor)/max(each[1], part.floor))
		notes = append(notes, fmt.Sprintf("%s %.0f, %.0f, %.0f", part.name, each[0], each[1], each[2]))
	}
	result.Note = "ns an item: " + strings.Join(notes, "; ")
	return result, nil
}
