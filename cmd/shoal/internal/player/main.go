// Player plays the Lua game that "shoal build" has attached to it.
package main

import (
	"fmt"
	"os"

	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/launch"
	"github.com/shoal/shoal/script"
)

func main() {
	files, err := bundle.Own()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s cannot start, and may have been cut short or stripped: %v\n", os.Args[0], err)
		os.Exit(1)
	}
	os.Exit(launch.Main(launch.Game{Title: files.Title(), Files: files, Setup: script.Plugin(script.Options{})}))
}
