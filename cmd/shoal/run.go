package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/launch"
	"github.com/shoal/shoal/script"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run DIR",
		Short: "Run a Lua game",
		Long: "Run the Lua game in a folder, starting with its main.lua. In a window, a file that is saved\n" +
			"takes effect at once, and an error pauses the game until then.",
		Example: "  shoal run mygame\n  shoal run mygame --headless --ticks 600 --input moves.txt --json",
		Args:    oneFolder, ValidArgsFunction: folderArgument,
	}
	flags := launch.AddFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		headless, _ := cmd.Flags().GetBool("headless")
		// A run with an end is not being watched, so it must not wait for a fix.
		watched := !headless && !cmd.Flags().Changed("ticks")
		game, err := luaGame(args[0], script.Options{Output: cmd.OutOrStdout(), WaitForFix: watched})
		if err != nil {
			return err
		}
		return flags.Run(game)
	}
	return cmd
}

func oneFolder(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("give the game's folder, and nothing else")
	}
	return nil
}

// folderArgument has a shell offer folders for a command's one argument.
func folderArgument(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveFilterDirs
}

// luaGame returns the game in a folder. The path of its main.lua will do too.
func luaGame(dir string, options script.Options) (shoal.Game, error) {
	dir, err := gameFolder(dir)
	if err != nil {
		return shoal.Game{}, err
	}
	main, err := asset.Open(asset.Dir(dir), "main.lua")
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && ship.IsGoGame(dir):
		return shoal.Game{}, fmt.Errorf("%s is a Go game, which is a program of its own: use 'go run .' there", dir)
	case missing && hasGoModule(dir):
		return shoal.Game{}, fmt.Errorf("%s has no main.lua and no main package: give the folder that holds one", dir)
	case missing:
		return shoal.Game{}, fmt.Errorf("%s has no main.lua: 'shoal new' makes a game", dir)
	case err != nil:
		return shoal.Game{}, err
	}
	full, err := filepath.Abs(dir)
	return shoal.Game{Title: filepath.Base(full), Files: asset.Dir(dir), Setup: script.Plugin(options)}, errors.Join(err, main.Close())
}

func hasGoModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// gameFolder returns the folder that a path names: itself, or that of its main.lua.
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
