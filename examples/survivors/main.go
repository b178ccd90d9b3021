// Survivors is a whole game in Go: keep a lantern burning until dawn, with 20,000
// monsters closing in. Walk with the arrow keys, and pause with Escape.
//
// With --bot it plays itself, run after run, in a window or --headless.
package main

import (
	"flag"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/examples/survivors/game"
)

func main() {
	var options game.Options
	lantern := game.New(&options)
	lantern.Flags = new(flag.FlagSet)
	lantern.Flags.IntVar(&options.Horde, "count", 20_000, "how many monsters are about")
	lantern.Flags.BoolVar(&options.Bot, "bot", false, "let a bot play, run after run")
	shoal.Main(lantern)
}
