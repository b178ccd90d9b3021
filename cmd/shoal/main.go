// Command shoal starts, checks and runs games, and plays demos and recordings. It
// also draws Tiled maps. Run it with --help.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/internal/launch"
)

func main() {
	root := &cobra.Command{Use: "shoal", Short: "Shoal is a data-oriented 2D game engine"}
	root.AddCommand(demoCommand(), newCommand(), runCommand(), checkCommand(), mapCommand(), replayCommand())
	os.Exit(launch.Execute(root))
}
