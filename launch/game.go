package launch

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"unicode/utf8"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/internal/blame"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/tilemap"
	"github.com/shoal/shoal/ui"
)

// Game describes a game. Its zero value is an empty window.
type Game struct {
	// Title names the window. For shoal.Main, empty means the last part of the main
	// package's import path, less a major version.
	Title string
	// ID names the game's saves and recordings, and so must never change. Empty means Title.
	ID string
	// Version is the game's, as players see it: "1.2.0". Icon names an image in Files.
	// "shoal build" reads both from the source, so give them as constants.
	Version, Icon string
	// Width and Height are the logical resolution. Zero means 960 by 540. The rest
	// of how the game is shown is in the resource [render.Display].
	Width, Height int
	// TickRate is the number of ticks in a second. Zero means 60.
	TickRate int
	// Files holds the game's assets. Nil means the working folder. In a game that
	// "shoal build" has shipped, nil and an [asset.Dir] within the game's folder mean
	// the copy of that folder inside the program.
	Files fs.FS
	// Setup adds the game's systems and its first entities, after the default
	// plugins. It may be called more than once, each time with a new app.
	Setup app.Plugin
	// Flags are the game's own, or nil. [Main] takes them beside the run flags, written
	// with two dashes, and sets them before Setup. One hides the run flag of its name.
	// A recording keeps those that were given, and playing it sets them again.
	Flags *flag.FlagSet
}

// New returns the game as an app with the default plugins, ready to step, and
// silent. The caller closes it. A config with no tick rate takes the game's.
func New(game Game, config app.Config) (*app.App, error) { return game.newApp(config, audio.Nowhere) }

func (game Game) newApp(config app.Config, sound audio.Output) (_ *app.App, err error) {
	if game.TickRate < 0 {
		return nil, fmt.Errorf("the game's TickRate is %d: it needs a number of ticks a second, or 0 for 60", game.TickRate)
	}
	if name := cmp.Or(game.ID, game.Title); !utf8.ValidString(name) {
		return nil, fmt.Errorf("the game's name, %q, is not UTF-8", name)
	}
	if config.TickRate == 0 {
		config.TickRate = game.TickRate
	}
	files, closeFiles, err := game.openFiles()
	if err != nil {
		return nil, err
	}
	a := app.New(config)
	a.OnClose(closeFiles)
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the game's set-up panicked%s: %v", blame.Place(), r)
		}
		if err != nil {
			a.Close()
		}
	}()
	store := asset.NewStore(files)
	ecs.Provide(a.World(), store)
	a.OnClose(func() { _ = store.Close() }) // it only stops watching
	plugins := game.defaultPlugins(sound)
	if game.Setup != nil {
		plugins = append(plugins, game.Setup)
	}
	if err := a.Use(plugins...); err != nil {
		return nil, err
	}
	return a, nil
}

func (game Game) defaultPlugins(sound audio.Output) []app.Plugin {
	return []app.Plugin{
		input.Plugin,
		motion.Plugin,
		collision.Plugin,
		game.addRender,
		ui.Plugin,
		inspector.Plugin, // early, so that every other system of a tick sees its edits
		lockTools,
		audio.Plugin(audio.Options{Output: sound}),
		scene.Plugin, // before the plugins that index what a scene spawns
		tilemap.Plugin,
		physics.Plugin,
		save.Plugin,
		game.nameSaves,
		replay.Plugin,
	}
}

func (game Game) addRender(a *app.App) error {
	display := render.Display{Title: game.Title, Version: game.Version, Width: game.Width, Height: game.Height}
	if game.Icon != "" {
		display.Icon = ecs.ResourceOf[asset.Store](a.World()).ID(game.Icon)
	}
	return a.Use(render.Plugin(display))
}

func (game Game) nameSaves(a *app.App) error {
	ecs.ResourceOf[save.Saves](a.World()).Game = cmp.Or(game.ID, game.Title)
	return nil
}
