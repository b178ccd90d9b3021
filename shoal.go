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
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/launch"
)

// Game describes a game: its Title, ID, Version, Icon, Width and Height, TickRate, Files, Setup and Flags.
// Its zero value is an empty window.
type Game = launch.Game

// New returns the game as an app with the default plugins, ready to step, and
// silent. The caller closes it. A config with no tick rate takes the game's.
func New(game Game, config app.Config) (*app.App, error) {
	return launch.New(game, config)
}

// Main runs the game as the run flags on the command line say; --help lists them.
// It does not return. The exit status is 0 when done, 1 if the game or its files
// are at fault, and 2 for wrong usage. Call it from the main function.
func Main(game Game) {
	game.Title = cmp.Or(game.Title, programName())
	os.Exit(launch.Main(game))
}

// programName returns a name that outlasts a renaming of the executable, if there is one.
func programName() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "" && info.Path != "command-line-arguments" {
		return path.Base(regexp.MustCompile(`/v\d+$`).ReplaceAllString(info.Path, "")) // as go build names it
	}
	return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
}
