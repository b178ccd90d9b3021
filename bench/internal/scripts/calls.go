package scripts

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/render"
)

// repeats is how many times a tick makes a call.
const repeats = 500

//go:embed calls.lua
var callsScene string

// call is something that ticks do often, in Lua and in Go.
type call struct {
	lua string
	// inGo returns the same work as a Go system does it, with its handles made beforehand.
	inGo func(s *scene) func()
	// paint is the Go form of a call that draws, in place of inGo.
	paint func(l *draw.List)
}

// startInLua returns a game whose ticks repeat the call's statement.
func (c call) startInLua() (*game, error) {
	phase := "tick"
	if c.paint != nil {
		phase = "hud"
	}
	return c.start(fmt.Sprintf(`shoal.system("repeat", { phase = %q }, function() for i = 1, %d do %s end end)`, phase, repeats, c.lua), nil)
}

// startInGo returns a game whose ticks repeat the call's Go form.
func (c call) startInGo() (*game, error) {
	if c.paint != nil {
		return c.start("", c.painting)
	}
	return c.start("", func(a *app.App) error {
		a.Add(app.Tick, "repeat", func(s *app.Setup) func() {
			w := s.World()
			var work func()
			return func() {
				if work == nil { // the scene is there from the first tick on
					work = c.inGo(sceneOf(w))
				}
				for range repeats {
					work()
				}
			}
		})
		return nil
	})
}

// painting is the plugin that repeats a call that draws.
func (c call) painting(a *app.App) error {
	a.Add(app.Draw, "repeat", func(s *app.Setup) func() {
		canvas := render.CanvasOf(s)
		painter := func(l *draw.List, _ *render.View) {
			for range repeats {
				c.paint(l)
			}
		}
		return func() { canvas.Screen(0, painter) }
	})
	return nil
}

// step runs a tick of a game, or for a call that draws makes its picture's list.
func (c call) step(g *game) {
	if c.paint == nil {
		g.tick()
	} else {
		g.err = errors.Join(g.err, g.Draw())
	}
}

func (call) start(more string, plugin app.Plugin) (*game, error) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewRGBA(image.Rect(0, 0, 16, 16))); err != nil {
		return nil, err
	}
	return startWith(fstest.MapFS{"main.lua": {Data: []byte(callsScene + more)}, "tiles.png": {Data: picture.Bytes()}}, plugin)
}

// times returns the nanoseconds of the call in Lua and in Go, each less those of an empty loop.
func (c call) times() (inLua, inGo float64, err error) {
	idle := plain("", func(*scene) {})
	if c.paint != nil {
		idle.paint = func(*draw.List) {}
	}
	var games []*game
	for _, start := range []func() (*game, error){c.startInLua, idle.startInLua, c.startInGo, idle.startInGo} {
		g, err := start()
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", c.lua, err)
		}
		defer g.Close()
		games = append(games, g)
	}
	samples := make([][]float64, len(games))
	for range 31 {
		for i, g := range games {
			samples[i] = append(samples[i], harness.Timed(repeats, func() { c.step(g) })())
		}
	}
	for _, g := range games {
		err = errors.Join(err, g.err)
	}
	inLua = harness.Median(samples[0]) - harness.Median(samples[1])
	inGo = harness.Median(samples[2]) - harness.Median(samples[3])
	return inLua, inGo, err
}

func measurePrefab() (harness.Result, error) {
	inLua, inGo, err := prefabCall().times()
	return harness.Result{Value: inLua, Note: harness.Duration(inGo) + " in Go"}, err
}

// measureCalls gives the largest gap between Lua and Go. Its note has each call, worst first.
func measureCalls(calls []call) (harness.Result, error) {
	type timed struct {
		lua       string
		gap, inGo float64
	}
	var all []timed
	for _, c := range calls {
		inLua, inGo, err := c.times()
		if err != nil {
			return harness.Result{}, err
		}
		all = append(all, timed{c.lua, inLua - inGo, inGo})
	}
	slices.SortFunc(all, func(a, b timed) int { return cmp.Compare(b.gap, a.gap) })
	var notes []string
	for _, t := range all {
		notes = append(notes, fmt.Sprintf("`%s` %.0f+%.0f", t.lua, max(t.inGo, 0), t.gap))
	}
	return harness.Result{Value: all[0].gap, Note: "Go's time and the gap: " + strings.Join(notes, "; ")}, nil
}
