// Package tumble is a party game of ragdolls, rope bridges, towers and a cart, for one
// to four players. The game is the Lua in this folder, which shoal run also plays; this
// file only builds it into the shoal command.
package tumble

import (
	"embed"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/script"
)

//go:generate go run ./internal/art .

//go:embed *.lua theme.json art sounds
var files embed.FS

// Game returns the game. It has no options.
func Game(demos.Options) shoal.Game {
	return shoal.Game{Files: files, Setup: script.Plugin(script.Options{})}
}
