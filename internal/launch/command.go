// Package launch runs a game from a command line: the run flags, the choice of a
// window or none, the report, and the exit status.
package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/replay"
)

// The exit statuses.
const (
	exitOK    = 0
	exitFault = 1
	exitUsage = 2
)

// Main runs the program as one game, and returns the exit status.
func Main(game Game) int {
	cobra.MousetrapHelpText = "" // or else a double click on Windows would not start the game
	return Execute(Command(filepath.Base(os.Args[0]), game))
}

// Command returns a command that runs one game.
func Command(name string, game Game) *cobra.Command {
	cmd := &cobra.Command{
		Use: "game", Short: game.Title, Args: NoArguments,
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: name}, // which may have spaces
		Example:     Examples(name+" --window fullscreen", name+" --record bug.replay", name+" --headless --ticks 600 --json"),
	}
	own := addGameFlags(cmd, game.Flags)
	flags := AddFlags(cmd)
	notices := AddLicensesFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if notices() {
			return nil
		}
		flags.Options = own.recorded()
		return flags.Run(game)
	}
	replayCmd := ReplayCommand("replay FILE", 1, func(h replay.Header, _ []string) (Game, error) {
		return game, own.restore(h.Options)
	})
	replayCmd.Example = Examples(name+" replay bug.replay", name+" replay bug.replay --headless --json")
	cmd.AddCommand(replayCmd)
	cmd.CompletionOptions.DisableDefaultCmd = true
	return cmd
}

// AddLicensesFlag gives a command --licenses. The result prints them if the flag was
// given, and reports whether it was.
func AddLicensesFlag(cmd *cobra.Command) (printed func() bool) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	wanted := set.Bool("licenses", false, "print the licences of the fonts and libraries in this program, and exit")
	cmd.Flags().AddFlagSet(set) // unless the game has its own
	return func() bool {
		if *wanted {
			fmt.Fprint(cmd.OutOrStdout(), Licenses())
		}
		return *wanted
	}
}

type usageError struct{ error }

// tracedError is an error in a script, which says where it is by itself.
type tracedError interface {
	error
	Traceback() string
}

// Usagef returns an error that a command reports as wrong usage.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Execute runs a command, prints its error on one line, and returns the exit status.
func Execute(root *cobra.Command) int {
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetFlagErrorFunc(explainFlagError)
	addHelp(root)
	ran := false
	noteStart(root, &ran)
	cmd, err := root.ExecuteC()
	if err == nil {
		return exitOK
	}

	// Wrong usage points to the help, a Lua error has its traceback, and the rest are one line.
	message := strings.Join(strings.Fields(err.Error()), " ")
	if _, misused := errors.AsType[usageError](err); misused || !ran {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %s%s; see '%s --help'\n", root.DisplayName(), message, explainStrayValue(cmd), cmd.CommandPath())
		return exitUsage
	}
	if script, ok := errors.AsType[tracedError](err); ok {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n%s", root.DisplayName(), script, script.Traceback())
		return exitFault
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %s\n", root.DisplayName(), message)
	if failure, ok := errors.AsType[*app.SystemError](err); ok && os.Getenv("SHOAL_TRACE") == "1" {
		fmt.Fprint(root.ErrOrStderr(), failure.Stack)
	}
	return exitFault
}

// noteStart sets ran when any command starts to run. Errors before that are Cobra's,
// about the command line.
func noteStart(cmd *cobra.Command, ran *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*ran = true
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		noteStart(sub, ran)
	}
}

// Arguments checks how many arguments a command has, and says what it takes.
func Arguments(minArgs, maxArgs int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < minArgs:
			return fmt.Errorf("an argument is missing: use %s", usage)
		case len(args) > maxArgs:
			return fmt.Errorf("%q is one argument too many: use %s", args[maxArgs], usage)
		}
		return nil
	}
}
