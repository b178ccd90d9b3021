//go:build !windows

package launch

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/internal/cli"
)

func execute(cmd *cobra.Command) int { return cli.Execute(cmd) }

func alert(cmd *cobra.Command, text string) { fmt.Fprintln(cmd.ErrOrStderr(), text) }
