// Package chopper is a finished game, written in Lua: fly a helicopter over two
// groups of islands, and clear them of tanks and trucks. It starts at main.lua.
//
// This file only builds the folder into the shoal command; "shoal run" plays it too.
package chopper

//go:generate go run ./internal/art .

import (
	"embed"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/script"
)

//go:embed *.lua levels.csv art maps sound
var files embed.FS

// Game returns the game, which takes none of the options.
func Game(demos.Options) shoal.Game {
	return shoal.Game{Files: files, Setup: script.Plugin(script.Options{})}
}
