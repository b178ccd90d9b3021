package launch

import (
	"os"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/nojit"
	"github.com/shoal/shoal/save"
)

// savesFolder returns the folder of a game's saves, or "" if they are kept elsewhere.
func savesFolder(a *app.App) string {
	saves := ecs.ReadResource[save.Saves](a.World())
	storage := saves.Storage
	if storage == nil {
		storage = save.UserStorage(saves.Game)
	}
	folder, _ := storage.(save.Folder)
	return string(folder)
}

func (f *Flags) checkData() error {
	if info, err := os.Stat(f.data); f.given("data") && (f.data == "" || err == nil && !info.IsDir()) {
		return cli.Usagef("--data %q needs the name of a folder", f.data)
	}
	return nil
}

// withJIT returns a game's set-up under the flag --jit.
func (f *Flags) withJIT(setup app.Plugin) app.Plugin {
	if f.jit || setup == nil {
		return setup
	}
	return func(a *app.App) error {
		ecs.Provide(a.World(), &nojit.Asked{})
		return a.Use(setup)
	}
}

// withData returns a game's set-up under the flags --jit and --data. The folder is in force during
// the set-up, and replaces any storage that the set-up chooses.
func (f *Flags) withData(setup app.Plugin) app.Plugin {
	setup = f.withJIT(setup)
	if !f.given("data") {
		return setup
	}
	useFolder := func(a *app.App) error {
		ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(f.data)
		return nil
	}
	if setup == nil {
		return useFolder
	}
	return func(a *app.App) error { return a.Use(useFolder, setup, useFolder) }
}
