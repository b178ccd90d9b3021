package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/launch"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/script"
)

// demoOptions returns what a recording of a demo keeps, to start it again.
func demoOptions(name string, o demos.Options) map[string]string {
	return map[string]string{"demo": name, "count": strconv.Itoa(o.Count), "map": o.Map}
}

func replayCommand() *cobra.Command {
	var otherMap string
	cmd := launch.ReplayCommand("replay FILE [DIR]", 2, func(h replay.Header, args []string) (shoal.Game, error) {
		switch isDemo := h.Options["demo"] != ""; {
		case len(args) > 0:
			game, err := luaGame(args[0], script.Options{})
			game.Title = h.Game // of a game that sets none: its folder may have been renamed
			return game, err
		case isDemo:
			return recordedDemo(h.Options, otherMap)
		}
		return shoal.Game{}, fmt.Errorf("it is a recording of %.80q, which is not a demo: "+
			"name a Lua game's folder after the file, or run a Go game's own program with: replay FILE", h.Game)
	})
	cmd.Long += " A Lua game needs its folder, DIR; a demo does not."
	cmd.Example = "  shoal demo fish --record bug.replay\n  shoal replay bug.replay\n  shoal replay bug.replay mygame --headless --json"
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return folderArgument(cmd, args[1:], prefix)
	}
	cmd.Flags().StringVar(&otherMap, "map", "", "find the map that a demo was recorded with in `FILE`, if it has moved")
	return cmd
}

func recordedDemo(options map[string]string, otherMap string) (shoal.Game, error) {
	all := allDemos()
	i := slices.IndexFunc(all, func(d demo) bool { return d.name == options["demo"] })
	if i < 0 {
		return shoal.Game{}, fmt.Errorf("it is a recording of the demo %.80q, which this program does not have", options["demo"])
	}
	count, err := strconv.Atoi(options["count"])
	if err != nil || count < 0 || count > maxCount {
		return shoal.Game{}, fmt.Errorf("its --count, %.80q, is not a number from 0 to %d", options["count"], maxCount)
	}
	o := demos.Options{Count: count, Map: options["map"]}
	if otherMap != "" {
		o.Map = otherMap
	}
	return all[i].game(o), nil
}
