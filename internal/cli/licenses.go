package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/licenses"
)

// AddLicensesFlag gives a command --licenses. The result prints them if the flag was
// given, and reports whether it was.
func AddLicensesFlag(cmd *cobra.Command) (printed func() bool) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	wanted := set.Bool("licenses", false, "print the licences of the fonts and libraries in this program, and exit")
	cmd.Flags().AddFlagSet(set) // unless the game has its own
	return func() bool {
		if *wanted {
			fmt.Fprint(cmd.OutOrStdout(), notices())
		}
		return *wanted
	}
}

// notices returns the licences of all that the running program contains.
func notices() string {
	packed, err := bundle.Own()
	if err != nil {
		return licenses.Engine()
	}
	defer packed.Close()
	return packed.Licenses()
}
