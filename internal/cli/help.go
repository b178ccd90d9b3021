package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/suggest"
)

// Examples returns command lines as help shows them.
func Examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// addHelp adds the command "help". Unlike Cobra's, it fails for an unknown topic.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Short = "Show the help of a command"
	help.Long = ""
	help.Example = Examples(root.DisplayName() + " help replay")
	help.Run = nil
	help.RunE = func(_ *cobra.Command, args []string) error {
		topic, rest, _ := root.Find(args)
		if len(rest) > 0 {
			return usageError{NoArguments(topic, rest)}
		}
		topic.InitDefaultHelpFlag()
		topic.InitDefaultVersionFlag()
		return topic.Help()
	}
	completeNoFiles(root)
}

// explainFlagError adds the nearest flag to the error about an unknown one.
func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	// A long flag written with one dash is parsed as a run of short flags.
	letters := unknown.GetSpecifiedShortnames()
	for _, name := range []string{letters, "h" + letters} { // -h is a flag, so it may have been taken off
		name, _, _ = strings.Cut(name, "=")
		if cmd.Flags().Lookup(name) != nil {
			return fmt.Errorf("unknown flag: -%s (did you mean \"--%[1]s\"?)", name)
		}
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if nearest := suggest.Nearest(cmp.Or(letters, unknown.GetSpecifiedName()), names); nearest != "" {
		return fmt.Errorf("%w (did you mean %q?)", err, "--"+nearest)
	}
	return err
}

// explainStrayValue returns the tail of a usage error that "--vsync false" has caused.
func explainStrayValue(cmd *cobra.Command) string {
	if args := cmd.Flags().Args(); slices.Contains(args, "true") || slices.Contains(args, "false") {
		return " (true or false is joined to its flag, as in --vsync=false)"
	}
	return ""
}
