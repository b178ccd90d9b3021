package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/launch"
	"github.com/shoal/shoal/script"
)

func botsCommand() *cobra.Command {
	cmd := launch.BotsCommand("bots DIR", func(args []string) (launch.Game, error) {
		return luaGame(args[0], script.Options{Output: io.Discard})
	})
	cmd.Args = oneFolder
	cmd.ValidArgsFunction = folderArgument
	cmd.Example = cli.Examples(
		"shoal bots mygame --join ws://127.0.0.1:7777 --players 100 --seconds 30",
		"shoal bots mygame --join ws://127.0.0.1:7777 --size 2 --replay match.replay --json")
	return cmd
}
