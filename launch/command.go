package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/replay"
)

// Main runs the program as one game, as its command line says, and returns the exit
// status. Call it from the main function, since a window needs the main thread.
func Main(game Game) int {
	cobra.MousetrapHelpText = "" // or else a double click on Windows would not start the game
	return execute(gameCommand(filepath.Base(os.Args[0]), game))
}

// gameCommand returns a command that runs one game.
func gameCommand(name string, game Game) *cobra.Command {
	cmd := &cobra.Command{
		Use: "game", Short: game.Title, Args: cli.NoArguments,
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: name}, // which may have spaces
		Example:     cli.Examples(name+" --window fullscreen", name+" --record bug.replay", name+" --headless --ticks 600 --json"),
	}
	own := addGameFlags(cmd, game.Flags)
	flags := AddFlags(cmd)
	notices := cli.AddLicensesFlag(cmd)
	version := addVersionFlag(cmd, game)
	cmd.RunE = func(*cobra.Command, []string) error {
		if notices() || version() {
			return nil
		}
		flags.Options = own.recorded()
		return flags.Run(game)
	}
	replayCmd := ReplayCommand("replay FILE", 1, func(h replay.Header, _ []string) (Game, error) {
		return game, own.restore(h.Options)
	})
	replayCmd.Example = cli.Examples(name+" replay bug.replay", name+" replay bug.replay --headless --json")
	cmd.AddCommand(replayCmd)
	if linked.Network && runtime.GOOS != "js" { // so that a page does not link it
		botsCmd := BotsCommand("bots", func([]string) (Game, error) { return game, nil })
		botsCmd.Example = cli.Examples(name + " bots --join ws://127.0.0.1:7777 --players 100 --seconds 30")
		botsCmd.Hidden = true // it is for the game's makers, and the help is for its players
		cmd.AddCommand(botsCmd)
	}
	cmd.CompletionOptions.DisableDefaultCmd = true
	return cmd
}

// addVersionFlag gives a game's command --version. The result prints the version if the flag
// was given, and reports whether it was.
func addVersionFlag(cmd *cobra.Command, game Game) (printed func() bool) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	wanted := set.Bool("version", false, "print the game's version, and exit")
	cmd.Flags().AddFlagSet(set) // unless the game has its own
	return func() bool {
		if *wanted {
			fmt.Fprintln(cmd.OutOrStdout(), game.Title, cmp.Or(game.Version, shippedVersion(), "(no version)"))
		}
		return *wanted
	}
}
