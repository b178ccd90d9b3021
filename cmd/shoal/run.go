package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/launch"
	"github.com/shoal/shoal/script"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run DIR",
		Short: "Run a Lua game",
		Long: "Run the Lua game in a folder, starting with its main.lua. In a window, a file that is saved\n" +
			"takes effect at once, and an error pauses the game until then.",
		Example: "  shoal run mygame\n  shoal run mygame --headless --ticks 600 --input moves.txt --json",
		Args:    oneFolder,
	}
	flags := launch.AddFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		headless, _ := cmd.Flags().GetBool("headless")
		// A run with an end is not being watched, so it must not wait for a fix.
		game, err := luaGame(args[0], script.Options{Output: cmd.OutOrStdout(), WaitForFix: !headless && !cmd.Flags().Changed("ticks")})
		if err != nil {
			return err
		}
		return flags.Run(launch.Game(game))
	}
	return cmd
}

func oneFolder(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("give the game's folder, and nothing else")
	}
	return nil
}

// luaGame returns the game in a folder. The path of its main.lua will do too.
func luaGame(dir string, options script.Options) (shoal.Game, error) {
	dir, err := gameFolder(dir)
	if err != nil {
		return shoal.Game{}, err
	}
	main, err := asset.Open(asset.Dir(dir), "main.lua")
	if errors.Is(err, fs.ErrNotExist) {
		return shoal.Game{}, fmt.Errorf("%s has no main.lua: 'shoal new' makes a game", dir)
	} else if err != nil {
		return shoal.Game{}, err
	}
	full, err := filepath.Abs(dir)
	return shoal.Game{Title: filepath.Base(full), Files: asset.Dir(dir), Setup: script.Plugin(options)}, errors.Join(err, main.Close())
}

func gameFolder(dir string) (string, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", dir)
	case err != nil:
		return "", err
	case info.IsDir():
		return dir, nil
	case info.Name() == "main.lua":
		return filepath.Dir(dir), nil
	}
	return "", fmt.Errorf("%s is a file: give the folder that holds main.lua", dir)
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DIR",
		Short: "List the faults in a game's files",
		Long: "List the syntax errors, bad declarations, bad maps and missing files of a game, all at once, each\n" +
			"as file:line: message. It runs the top level of main.lua, but does not play.",
		Args: oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := gameFolder(args[0])
			if err != nil {
				return err
			}
			a, err := shoal.New(shoal.Game{Files: asset.Dir(dir)}, app.Config{Workers: 1})
			if err != nil {
				return err
			}
			defer a.Close()
			faults := script.Check(a, script.Options{})
			if isGoGame(dir) {
				faults = slices.DeleteFunc(faults, func(f *script.Error) bool { return f.File == "main.lua" })
			}
			for _, fault := range faults {
				fmt.Fprintln(cmd.OutOrStdout(), fault)
			}
			switch len(faults) {
			case 0:
				fmt.Fprintf(cmd.ErrOrStderr(), "found no fault in %s\n", dir)
				return nil
			case 1:
				return fmt.Errorf("found 1 fault in %s", dir)
			}
			return fmt.Errorf("found %d faults in %s", len(faults), dir)
		},
	}
}

// isGoGame reports whether a folder has a Go module and needs no main.lua.
func isGoGame(dir string) bool {
	_, module := os.Stat(filepath.Join(dir, "go.mod"))
	_, main := os.Stat(filepath.Join(dir, "main.lua"))
	return module == nil && main != nil
}
