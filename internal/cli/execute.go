// Package cli is what the shoal command and every game's command line share, over
// Cobra: exit statuses, one-line errors, help, completion, and checks of arguments and
// of output files. Start at [Execute].
package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/app"
)

// The exit statuses.
const (
	ExitOK    = 0
	ExitFault = 1
	ExitUsage = 2
)

type usageError struct{ error }

// TracedError is an error in a script, which says where it is by itself.
type TracedError interface {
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
		return ExitOK
	}

	// Wrong usage points to the help, a Lua error has its traceback, and the rest are one line.
	message := strings.Join(strings.Fields(err.Error()), " ")
	if _, misused := errors.AsType[usageError](err); misused || !ran {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %s%s; see '%s --help'\n", root.DisplayName(), message, explainStrayValue(cmd), cmd.CommandPath())
		return ExitUsage
	}
	if script, ok := errors.AsType[TracedError](err); ok {
		fmt.Fprintf(root.ErrOrStderr(), "%s: %v\n%s", root.DisplayName(), script, script.Traceback())
		return ExitFault
	}
	fmt.Fprintf(root.ErrOrStderr(), "%s: %s\n", root.DisplayName(), message)
	if failure, ok := errors.AsType[*app.SystemError](err); ok && os.Getenv("SHOAL_TRACE") == "1" {
		fmt.Fprint(root.ErrOrStderr(), failure.Stack)
	}
	return ExitFault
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
