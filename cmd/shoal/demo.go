package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/chopper"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/demos/octree"
	"github.com/shoal/shoal/demos/parcel"
	"github.com/shoal/shoal/demos/platformer"
	"github.com/shoal/shoal/demos/tumble"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/launch"
)

// maxCount keeps a mistyped --count from taking all the machine's memory.
const maxCount = 20_000_000

type demo struct {
	name, about string
	count       int // the default of --count
	takesMap    bool
	game        func(demos.Options) shoal.Game
}

// allDemos lists the demos. The first is the default.
func allDemos() []demo {
	return []demo{
		{name: "chopper", about: "a finished game in Lua: clear the islands by helicopter", game: chopper.Game},
		{name: "fish", about: "schools of fish flee the shark that you steer", count: 100_000, takesMap: true, game: fish.Game},
		{name: "platformer", about: "a fox runs and jumps its way to a lighthouse, all in Lua", game: platformer.Game},
		{name: "octree", about: "a galaxy of boxes in 3D, culled by frustum and picked by ray", count: octree.DefaultCount, game: octree.Game},
		{name: "parcel", about: "one to eight couriers, alone or over a network; --count is the deliveries for each", count: parcel.DefaultCount, game: parcel.Game},
		{name: "tumble", about: "a party game of ragdolls and rigid bodies for one to four, all in Lua", game: tumble.Game},
	}
}

func demoCommand() *cobra.Command {
	all := allDemos()
	cmd := &cobra.Command{
		Use:   "demo [NAME]",
		Short: "Run a demo",
		Long:  "Run a demo. With no display, it saves a picture instead. The demos, of which the first is the default:\n",
		Example: "  shoal demo fish\n" +
			"  shoal demo fish --count 20000 --map levels/lake.tmx\n" +
			"  shoal demo fish --headless --ticks 600 --json --screenshot fish.png",
		Args: cli.Arguments(0, 1),
	}
	var names []string
	for _, d := range all {
		names = append(names, d.name)
		cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(d.name, d.about))
		cmd.Long += fmt.Sprintf("\n  %-10s  %s", d.name, d.about)
	}
	var options demos.Options
	flags := launch.AddFlags(cmd)
	cmd.Flags().Var(cli.UintValue(&options.Count, maxCount), "count", "make the crowd `N` strong (default: the demo's own)")
	cmd.Flags().StringVar(&options.Map, "map", "", "play over the orthogonal Tiled map in `FILE`")
	cli.CompleteFiles(cmd, "map", mapExtensions()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen := 0
		if len(args) > 0 {
			chosen = slices.Index(names, args[0])
			if chosen < 0 {
				return cli.Usagef("there is no demo %q%s", args[0], suggest.Hint(args[0], names))
			}
		}
		d := all[chosen]
		switch mapped := cmd.Flags().Changed("map"); {
		case mapped && !d.takesMap:
			return cli.Usagef("the demo %s takes no --map", d.name)
		case mapped && options.Map == "":
			return cli.Usagef("--map needs the name of a file")
		}
		if !cmd.Flags().Changed("count") {
			options.Count = d.count
		} else if d.count == 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "the demo %s has no crowd, so --count does nothing\n", d.name)
		}
		flags.Preview = "shoal-" + d.name + ".png"
		flags.Options = demoOptions(d.name, options)
		return flags.Run(d.game(options))
	}
	return cmd
}
