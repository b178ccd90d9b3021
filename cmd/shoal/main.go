// Command shoal starts, checks, runs and ships games, and plays demos and
// recordings. It also draws Tiled maps. Run it with --help.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/launch"
	"github.com/shoal/shoal/script"
)

func main() {
	// A copy of this program that "shoal build" has given a game is that game.
	files, err := bundle.Own()
	switch {
	case err == nil:
		os.Exit(launch.Main(shoal.Game{Title: files.Title(), Files: files, Setup: script.Plugin(script.Options{})}))
	case !errors.Is(err, bundle.ErrNone):
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(cli.Execute(rootCommand()))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "shoal", Short: "Shoal is a data-oriented 2D game engine", Version: version(), Args: suggestRun,
		Example: cli.Examples("shoal demo fish", "shoal new mygame && shoal run mygame", "shoal build mygame --target web --out site"),
	}
	root.Flags().Bool("version", false, "print the version, and exit") // Cobra's own would take -v
	notices := cli.AddLicensesFlag(root)
	root.RunE = func(*cobra.Command, []string) error {
		if notices() {
			return nil
		}
		return root.Help()
	}
	root.AddCommand(demoCommand(), newCommand(), runCommand(), checkCommand(), buildCommand(), mapCommand(), replayCommand(), botsCommand())
	addCompletion(root)
	return root
}

// suggestRun refuses an unknown command, and suggests "run" if it names a game's folder.
func suggestRun(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		if _, err := luaGame(args[0], script.Options{}); err == nil {
			return fmt.Errorf("unknown command %q (to play that game: shoal run %s)", args[0], shellQuote(args[0]))
		}
	}
	return cli.NoArguments(cmd, args)
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// addCompletion adds Cobra's command, with examples, and has it fail without a shell.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print a script that completes shoal's commands in a shell"
	completion.Args = cli.NoArguments
	completion.RunE = func(*cobra.Command, []string) error {
		return cli.Usagef("name a shell: bash, zsh, fish or powershell")
	}
	examples := map[string]string{
		"bash": "source <(shoal completion bash)", "zsh": "source <(shoal completion zsh)", "fish": "shoal completion fish | source",
		"powershell": "shoal completion powershell | Out-String | Invoke-Expression",
	}
	var all []string
	for _, shell := range completion.Commands() {
		example := examples[shell.Name()]
		shell.Example = cli.Examples(example)
		all = append(all, example)
	}
	completion.Example = cli.Examples(all...)
}
