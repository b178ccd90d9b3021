package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/window"
)

// maxIdleFrames is how long a game with no window may stay paused.
const maxIdleFrames = 10_000

// run is one run of a game.
type run struct {
	*Flags
	app   *app.App
	seed  uint64
	meter meter
	lobby *lobby.Client // nil unless it has one
	match online.Match  // nil unless the game is made for a network
}

// Run builds a game and runs it as the flags say. Call it once the command line has
// been parsed, from the main goroutine.
func (f *Flags) Run(game Game) error {
	if err := cmp.Or(f.checkOutputs(), f.checkRecord(), f.checkNetwork(), f.checkRooms(), f.checkDebug()); err != nil {
		return err
	}
	if f.given("rooms") {
		return f.serveRooms(game)
	}
	if f.headless {
		return f.run(game, app.Config{Seed: 1}, audio.Nowhere, (*run).playHeadless)
	}
	now := time.Now()
	seed := uint64(now.UnixMicro()) % 1e9 // short enough to type after --seed
	err := f.run(game, app.Config{Seed: seed, Began: now.Truncate(time.Second)}, audio.Speakers, (*run).playInWindow)
	switch {
	case !errors.Is(err, window.ErrNoDisplay):
		return err
	case f.Preview == "" || f.networked():
		return fmt.Errorf("%w; to run without one, use --headless --ticks N", err)
	}
	fmt.Fprintf(f.cmd.ErrOrStderr(), "%v, so this is a preview on the software renderer\n", err)
	return f.run(game, app.Config{Seed: 1}, audio.Nowhere, (*run).preview)
}

func (f *Flags) run(game Game, config app.Config, sound audio.Output, play func(*run) error) error {
	if f.playing != nil {
		config = app.Config{Seed: f.playing.Seed, Began: f.playing.Began}
	} else if f.given("seed") {
		config = app.Config{Seed: f.seed} // and the fixed date, so that the run can be repeated
	}
	config.Workers = f.workers
	game.Setup = f.withTools(f.withData(game.Setup))
	a, err := game.newApp(config, sound)
	if err != nil {
		return err
	}
	defer a.Close()
	r := &run{Flags: f, app: a, seed: config.Seed}
	if err := r.prepare(); err != nil {
		return err
	}
	// After one interrupt the tick ends and the report is made. A second one kills.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer func() {
		if r.lobby != nil && interrupted.Err() == nil { // a player who was stopped from outside may come back
			r.lobby.Leave()
		}
	}()
	context.AfterFunc(interrupted, func() {
		stop()
		a.Quit()
	})
	if err := r.observe(profiled(play)); err != nil {
		return err
	}
	if r.match != nil {
		if err := r.match.Finish(interrupted.Err() != nil); err != nil {
			return err
		}
	}
	return cmp.Or(r.finish(), r.playbackError(interrupted.Err() != nil))
}

func (r *run) prepare() error {
	if r.given("input") {
		data, err := asset.ReadFile(asset.Dir("."), r.input)
		if err != nil {
			return err
		}
		if err := r.app.Use(input.Play(r.input, data)); err != nil {
			return err
		}
	}
	event.Subscribe(r.app.Bus(), func(t app.Ticked) { r.meter.tick(t.Took) })
	if r.given("ticks") {
		r.stopAfter(r.ticks)
	}
	ecs.ResourceOf[save.Saves](r.app.World()).RealTime = r.networked()
	return r.connect()
}

func (r *run) stopAfter(ticks uint64) {
	if ticks == 0 {
		r.app.Quit()
	}
	event.Subscribe(r.app.Bus(), func(app.Ticked) {
		if r.meter.times.count >= ticks {
			r.app.Quit()
		}
	})
}

func (r *run) playHeadless() error { return r.playWithoutWindow(r.pace()) }

// playWithoutWindow runs ticks with no wait between them, and calls after for each.
func (r *run) playWithoutWindow(after func() error) error {
	if err := r.app.Start(); err != nil {
		return err
	}
	r.meter.start()
	for idle := 0; !r.app.Done(); idle++ {
		before := r.meter.times.count
		if err := r.app.Play(); err != nil {
			return err
		}
		if r.meter.times.count > before {
			idle = 0
		} else if idle > maxIdleFrames {
			return fmt.Errorf("the game paused after tick %d, and with no window nothing resumes it", before)
		}
		if err := after(); err != nil {
			return err
		}
	}
	r.meter.stop()
	return nil
}

func (r *run) playInWindow() error {
	w := r.app.World()
	display := ecs.ResourceOf[render.Display](w)
	r.override(display)
	setPageTitle(display.Title)
	ecs.ResourceOf[save.Saves](w).RealTime = true
	store := ecs.ResourceOf[asset.Store](w)
	if err := store.Watch(); err != nil && runtime.GOOS != "js" {
		r.app.Logger().Warn("assets will not reload when they are saved", "cause", err)
	}
	r.app.Add(app.Poll, "shoal.reload", reloadAssets)
	r.meter.start()
	defer r.meter.stop()
	if err := r.app.Start(); err != nil {
		return err
	}
	return r.withCrashReport(func(afterFrame func()) error {
		return window.Run(r.app, window.RunOptions{Done: func() bool {
			afterFrame()
			return false
		}})
	})
}

func reloadAssets(s *app.Setup) func() {
	store := ecs.ResourceOf[asset.Store](s)
	bus := ecs.ResourceOf[event.Bus](s)
	return func() {
		for _, change := range store.Reload() {
			if change.Err != nil {
				s.Logger().Warn("kept the old asset", "cause", change.Err)
			} else {
				s.Logger().Info("reloaded", "asset", change.Name)
				event.Publish(bus, app.Edited{Why: "reloaded " + change.Name})
			}
		}
	}
}

func (r *run) finish() error {
	report := r.report()
	if r.screenshot != "" {
		picture, err := render.Screenshot(r.app)
		if err != nil {
			return err
		}
		if err := cli.SavePNG(r.screenshot, picture); err != nil {
			return err
		}
	}
	switch {
	case r.json:
		return report.writeJSON(r.cmd.OutOrStdout())
	case r.headless:
		fmt.Fprintln(r.cmd.ErrOrStderr(), report)
	}
	return nil
}
