package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script"
)

func targets() []string { return []string{"linux", "windows", "darwin", ship.Web} }

// arches lists the CPUs of a target. The first is the default.
func arches(target string) []string {
	if target == ship.Web {
		return []string{"wasm"}
	}
	all := []string{"amd64", "arm64"}
	if target == runtime.GOOS {
		others := slices.DeleteFunc(all, func(arch string) bool { return arch == runtime.GOARCH })
		return append([]string{runtime.GOARCH}, others...)
	}
	if target == "darwin" {
		slices.Reverse(all)
	}
	return all
}

func buildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build DIR --target linux|windows|darwin|web --out PATH",
		Short: "Ship a game as one executable, or as a folder for the web",
		Long: "Check the Lua or Go game in a folder, and build it into one executable, or into a folder that any\n" +
			"static web server can serve. It replaces an earlier build, and nothing else. A Lua game for this\n" +
			"machine's platform needs nothing more; every other build needs Go.",
		Example: cli.Examples(
			"shoal build mygame --target linux --out dist/mygame",
			"shoal build mygame --target windows --out dist/mygame.exe",
			"shoal build mygame --target darwin --out dist/MyGame.app",
			"shoal build mygame --target web --out dist/site",
			"shoal build mygame --target linux --arch arm64 --headless --out dist/server",
		),
		Args: oneFolder, ValidArgsFunction: folderArgument,
	}
	var options ship.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Target, "target", "", "the `system` to build for: linux, windows, darwin or web")
	flags.StringVar(&options.Arch, "arch", "", "the `CPU`: amd64 or arm64 (default: this machine's for its own system, arm64 for darwin, else amd64)")
	flags.StringVar(&options.Out, "out", "", "the `PATH` of the executable, of a macOS application if it ends in .app, or of the folder for the web")
	flags.StringVar(&options.Engine, "engine", "", "compile with the engine's source in `DIR` rather than a released version")
	flags.BoolVar(&options.Headless, "headless", false, "build a server: a static program with no window or sound")
	flags.StringArrayVar(&options.Include, "include", nil, "pack the files or folders that match `PATTERN`, though they would be left out; may be repeated")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "leave out the files or folders that match `PATTERN`; may be repeated")
	flags.BoolVar(&options.Inspector, "inspector", false, "let F1 open the inspector in the built game")
	checked := flags.Bool("check", true, "stop at a fault that 'shoal check' finds")
	cli.CompleteWords(cmd, "target", targets()...)
	cli.CompleteWords(cmd, "arch", "amd64", "arm64")
	cli.CompleteFolders(cmd, "engine")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Progress = cmd.ErrOrStderr()
		if err := completeOptions(&options, args[0]); err != nil {
			return err
		}
		options.Check = func(fs.FS) error { return nil }
		if *checked {
			options.Check = func(packed fs.FS) error { return cmp.Or(checkPacked(cmd, options.Dir, packed), checkID(options.Dir)) }
		}
		interrupted, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		err := ship.Build(interrupted, options)
		if errors.Is(err, ship.ErrNoEngine) {
			return cli.Usagef("%w", err)
		}
		return err
	}
	return cmd
}

// completeOptions checks the options that the command line gave, and fills in the rest.
func completeOptions(o *ship.Options, dir string) (err error) {
	if o.Arch == "" {
		o.Arch = arches(o.Target)[0]
	}
	switch {
	case o.Target == "":
		return cli.Usagef("build needs --target linux, windows, darwin or web")
	case !slices.Contains(targets(), o.Target):
		return cli.Usagef("there is no target %q: use linux, windows, darwin (which is macOS) or web", o.Target)
	case !slices.Contains(arches(o.Target), o.Arch):
		return cli.Usagef("there is no --arch %q for %s%s", o.Arch, o.Target, suggest.Hint("", arches(o.Target)))
	case o.Out == "":
		return cli.Usagef("build needs --out, with the path to write")
	case o.Target == ship.Web && o.Headless:
		return cli.Usagef("--headless builds a server, which a browser cannot be")
	case o.Target != ship.Web && !o.WantsApp() && os.IsPathSeparator(o.Out[len(o.Out)-1]):
		return cli.Usagef("--out %s is a folder: name the executable to write", o.Out)
	}
	if o.Engine != "" {
		if _, err := ship.ReadSource(o.Engine); err != nil {
			return err
		}
	}
	o.Dir, err = gameFolder(dir)
	if err != nil {
		return err
	}
	o.Identity, err = identityOf(o.Dir, o.Progress)
	return err
}

// checkPacked checks the files that a build takes. They can have more faults than
// the folder, since a game in development can also read hidden files and those outside.
func checkPacked(cmd *cobra.Command, dir string, packed fs.FS) error {
	fmt.Fprintf(cmd.ErrOrStderr(), "checking %s\n", dir)
	faults, err := findFaults(dir, packed)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(faults, func(f *script.Error) bool { return !f.Untranslated() }) {
		for _, fault := range faults {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", fault)
		}
		return nil
	}
	err = fmt.Errorf("%w, so nothing was built", listFaults(cmd.ErrOrStderr(), dir, faults))
	if inFolder, _ := findFaults(dir, asset.Dir(dir)); len(inFolder) < len(faults) {
		return fmt.Errorf("%w; a build takes no file that it says it left out, or that is outside the game's folder", err)
	}
	return err
}
