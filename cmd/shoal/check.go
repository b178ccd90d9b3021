package main

import (
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/script"
)

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DIR",
		Short: "List the faults in a game's files",
		Long: "List the syntax errors, bad declarations, bad maps and missing files of a game, all at once, each\n" +
			"as file:line: message. It runs the top level of main.lua, but does not play. Of a Go game, it\n" +
			"checks the assets and the syntax of any scripts. It also notes lines that may need an upgrade step.",
		Example: cli.Examples("shoal check mygame"),
		Args:    oneFolder, ValidArgsFunction: folderArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := gameFolder(args[0])
			if err != nil {
				return err
			}
			faults, err := findFaults(dir, asset.Dir(dir))
			if err == nil && !ship.IsGoGame(dir) {
				err = listUpgrades(cmd.OutOrStdout(), dir)
			}
			if err != nil {
				return err
			} else if len(faults) > 0 {
				return listFaults(cmd.OutOrStdout(), dir, faults)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "found no fault in %s\n", dir)
			return nil
		},
	}
}

// listUpgrades prints the lines of a Lua game that may need an upgrade step.
func listUpgrades(out io.Writer, dir string) error {
	a, err := shoal.New(shoal.Game{Files: asset.Dir(dir)}, app.Config{Workers: 1})
	if err != nil {
		return err
	}
	defer a.Close()
	for _, note := range script.Upgrades(a) {
		fmt.Fprintln(out, note)
	}
	return nil
}

// findFaults checks the files of the game in a folder.
func findFaults(dir string, files fs.FS) ([]*script.Error, error) {
	a, err := shoal.New(shoal.Game{Files: files}, app.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	if ship.IsGoGame(dir) {
		return script.CheckFiles(a), nil
	}
	return script.Check(a, script.Options{}), nil
}

// listFaults prints faults, and returns the error that sums them up.
func listFaults(out io.Writer, dir string, faults []*script.Error) error {
	for _, fault := range faults {
		fmt.Fprintln(out, fault)
	}
	if len(faults) == 1 {
		return fmt.Errorf("found 1 fault in %s", dir)
	}
	return fmt.Errorf("found %d faults in %s", len(faults), dir)
}
