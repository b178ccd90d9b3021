// Package shoal is the entry point of a data-oriented 2D game engine.
//
// Describe a [Game] and hand it to [Main], which opens a window, or runs it
// headless, as the command line says. A test builds the same game with [New], and
// steps it.
//
// A game is made of entities (package ecs) and of systems that run on a fixed tick
// (package app). The other packages are plugins over those two, or stand alone.
package shoal

import (
	"cmp"
	"flag"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/launch"
)

// Game describes a game. Its zero value is an empty window.
type Game struct {
	// Title names the window, and the folder of the game's saves. For [Main], empty
	// means the last part of the main package's import path, less a major version.
	Title string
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
func New(game Game, config app.Config) (*app.App, error) {
	return launch.Game(game).New(config, audio.Nowhere)
}

// Main runs the game as the run flags on the command line say; --help lists them.
// It does not return. The exit status is 0 when done, 1 if the game or its files
// are at fault, and 2 for wrong usage. Call it from the main function.
func Main(game Game) {
	game.Title = cmp.Or(game.Title, programName())
	os.Exit(launch.Main(launch.Game(game)))
}

// programName returns a name that outlasts a renaming of the executable, if there is one.
func programName() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" && info.Path != "command-line-arguments" {
		return path.Base(regexp.MustCompile(`/v\d+$`).ReplaceAllString(info.Path, "")) // as go build names it
	}
	return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
}
