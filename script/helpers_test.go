package script_test

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/script"
)

// game is a running app, and what its scripts have printed.
type game struct {
	*app.App
	t   *testing.T
	out *strings.Builder
}

func whiteImage(width, height int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		panic(err)
	}
	return data.Bytes()
}

// folder has a main.lua, a picture, and further files as pairs of name and text.
func folder(main string, more ...string) fstest.MapFS {
	files := fstest.MapFS{"main.lua": {Data: []byte(main)}, "tiles.png": {Data: whiteImage(32, 16)}}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	return files
}

func load(t *testing.T, description shoal.Game, config app.Config, options script.Options) (game, error) {
	t.Helper()
	g := game{t: t, out: new(strings.Builder)}
	var err error
	options.Output = g.out
	description.Setup = script.Plugin(options)
	if g.App, err = shoal.New(description, config); err == nil {
		t.Cleanup(g.Close)
	}
	return g, err
}

func start(t *testing.T, main string, more ...string) game {
	t.Helper()
	g, err := load(t, shoal.Game{Files: folder(main, more...)}, app.Config{Seed: 1, Workers: 1}, script.Options{})
	g.must(err)
	return g
}

func (g game) must(err error) {
	g.t.Helper()
	if fault, ok := errors.AsType[*script.Error](err); ok {
		g.t.Fatalf("%v\n%s", fault, fault.Traceback())
	} else if err != nil {
		g.t.Fatal(err)
	}
}

func (g game) play(frames int) game {
	g.t.Helper()
	for range frames {
		g.must(g.Play())
	}
	return g
}

// printed checks what has been printed since the last call. Tabs are written as spaces.
func (g game) printed(lines ...string) {
	g.t.Helper()
	got := strings.TrimSuffix(strings.ReplaceAll(g.out.String(), "\t", " "), "\n")
	if want := strings.Join(lines, "\n"); got != want {
		g.t.Errorf("printed:\n%s\nwant:\n%s", got, want)
	}
	g.out.Reset()
}

// onStart is a main.lua whose line 1 has the code that runs at the start.
func onStart(code string) string { return `shoal.on("start", function() ` + code + ` end)` + "\n" }
