package launch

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

// NoArguments checks the arguments of a command that takes only other commands.
func NoArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var known []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			known = append(known, sub.Name())
		}
	}
	if cmd.Flags().Lookup(args[0]) != nil {
		return fmt.Errorf("unknown command %q (did you mean --%[1]s?)", args[0])
	}
	return fmt.Errorf("unknown command %q%s", args[0], suggest.Hint(args[0], known))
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
	hint := suggest.Hint(cmp.Or(letters, unknown.GetSpecifiedName()), names)
	if !strings.Contains(hint, "did you mean") {
		return err
	}
	return fmt.Errorf("%w%s", err, strings.Replace(hint, `"`, `"--`, 1))
}

// explainStrayValue returns the tail of a usage error that "--vsync false" has caused.
func explainStrayValue(cmd *cobra.Command) string {
	if args := cmd.Flags().Args(); slices.Contains(args, "true") || slices.Contains(args, "false") {
		return " (true or false is joined to its flag, as in --vsync=false)"
	}
	return ""
}

// CompleteWords has a shell offer words as a flag's value.
func CompleteWords(cmd *cobra.Command, flag string, words ...string) {
	complete(cmd, flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// CompleteFiles has a shell offer the files with some extensions as a flag's value.
func CompleteFiles(cmd *cobra.Command, flag string, extensions ...string) {
	complete(cmd, flag, cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt))
}

// CompleteFolders has a shell offer folders as a flag's value.
func CompleteFolders(cmd *cobra.Command, flag string) {
	complete(cmd, flag, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}

func complete(cmd *cobra.Command, flag string, offer cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, offer); err != nil {
		panic("launch: " + err.Error())
	}
}

// completeNoFiles keeps a shell from offering files, as it would, for each flag whose
// help does not call its value a FILE or a PATH.
func completeNoFiles(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(f)
		if _, has := cmd.GetFlagCompletionFunc(f.Name); !has && !strings.HasPrefix(value, "FILE") && value != "PATH" {
			complete(cmd, f.Name, cobra.NoFileCompletions)
		}
	})
	for _, sub := range cmd.Commands() {
		completeNoFiles(sub)
	}
}
