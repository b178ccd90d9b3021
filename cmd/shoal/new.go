package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/script"
)

var (
	//go:embed starter/lua/main.lua
	luaStarter string
	//go:embed starter/go/main.go
	goStarter string
	//go:embed starter/vscode
	editorFiles embed.FS
)

const annotationsFile = ".luals/shoal.lua"

const languageServerSettings = `{
  "runtime.version": "LuaJIT",
  "runtime.builtin": { "utf8": "enable", "ffi": "disable", "jit": "disable" },
  "workspace.library": [".luals"]
}
`

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Make a small working game",
		Long:    "Make a small working game in a folder. It never overwrites a file.",
		Example: "  shoal new mygame && shoal run mygame\n  shoal new mygame --go --engine ~/src/shoal",
		Args:    oneFolder, ValidArgsFunction: folderArgument,
	}
	inGo := cmd.Flags().Bool("go", false, "write it in Go rather than Lua")
	engine := cmd.Flags().String("engine", "", "with --go, use the engine's source in `DIR` rather than a released version")
	annotate := cmd.Flags().Bool("annotations", false, "only write "+annotationsFile+" afresh, for a game that exists")
	cli.CompleteFolders(cmd, "engine")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var files map[string]string
		dir := args[0]
		next := "shoal run " + shellQuote(args[0])
		switch {
		case *annotate && *inGo, cmd.Flags().Changed("engine") && !*inGo:
			return cli.Usagef("--engine needs --go, and --annotations is only for Lua")
		case *annotate:
			return refreshAnnotations(dir)
		case *inGo:
			next = "cd " + shellQuote(dir) + " && go run ."
			if *engine == "" {
				next = "cd " + shellQuote(dir) + " && go mod tidy && go run ."
			}
			files, err = goFiles(dir, *engine)
		default:
			files, err = luaFiles(newID(dir))
			if err == nil {
				err = addEditorFiles(dir, files)
			}
		}
		if err == nil {
			err = writeNew(dir, files)
		}
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "made a game in %s; to play it: %s\n", dir, next)
		}
		return err
	}
	return cmd
}

// shellQuote quotes a path for a command line that is only shown, never run.
func shellQuote(path string) string {
	if strings.ContainsAny(path, " \t&;()'") {
		return `"` + path + `"`
	}
	return path
}

func luaFiles(id string) (map[string]string, error) {
	a, err := shoal.New(shoal.Game{}, app.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	annotations, err := script.Annotations(a, script.Options{})
	return map[string]string{"main.lua": withID(luaStarter, id), ".luarc.json": languageServerSettings, annotationsFile: annotations}, err
}

// addEditorFiles adds what VS Code needs to debug a game, but for what the folder has already.
func addEditorFiles(dir string, files map[string]string) error {
	for _, name := range []string{"launch.json", "settings.json", "tasks.json"} {
		text, err := editorFiles.ReadFile("starter/vscode/" + name)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(filepath.Join(dir, ".vscode", name)); err != nil {
			files[".vscode/"+name] = string(text)
		}
	}
	return nil
}

func refreshAnnotations(dir string) error {
	dir, err := gameFolder(dir)
	if err != nil {
		return err
	}
	files, err := luaFiles("")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, annotationsFile), []byte(files[annotationsFile]), 0o666)
}

// goFiles returns a module that requires the engine: its source in a folder, or else
// the release that this command is.
func goFiles(dir, engine string) (map[string]string, error) {
	header := "module example.com/" + plainName(dir) + "\n"
	files := map[string]string{"main.go": withID(goStarter, newID(dir))}
	if engine == "" {
		version, ok := ship.Release()
		if !ok {
			return nil, cli.Usagef("%w", ship.ErrNoEngine)
		}
		files["go.mod"] = fmt.Sprintf("%s\ngo 1.26.0\n\nrequire %s %s\n", header, ship.Module, version)
		return files, nil
	}
	source, err := ship.ReadSource(engine)
	if err != nil {
		return nil, err
	}
	// With the engine's own requirements and sums, the game builds as it is.
	files["go.mod"] = fmt.Sprintf("%s%s\nrequire %s v0.0.0\n\nreplace %[3]s => %q\n", header, source.Requirements, ship.Module, filepath.ToSlash(source.Dir))
	files["go.sum"] = source.Sums
	return files, nil
}

// writeNew writes files into a folder, unless any of them is there already.
func writeNew(dir string, files map[string]string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: give a folder", dir)
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range slices.Backward(names) {
		switch _, err := os.Lstat(filepath.Join(dir, name)); {
		case err == nil:
			return fmt.Errorf("%s is there already, so nothing was written", filepath.Join(dir, name))
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	for _, name := range names {
		if err := atomicfile.Write(filepath.Join(dir, name), []byte(files[name]), 0o666); err != nil {
			return err
		}
	}
	return nil
}
