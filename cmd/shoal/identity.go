package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/cmd/shoal/internal/ship"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

// identityOf returns what the game in a folder says of itself. With no title, it has its folder's name.
func identityOf(dir string, warnings io.Writer) (ship.Identity, error) {
	if ship.IsGoGame(dir) {
		return goIdentity(dir, warnings)
	}
	return luaIdentity(dir)
}

// luaIdentity runs the top level of the game's scripts.
func luaIdentity(dir string) (ship.Identity, error) {
	game, err := luaGame(dir, script.Options{Output: io.Discard})
	if err != nil {
		return ship.Identity{}, err
	}
	a, err := shoal.New(game, app.Config{Workers: 1})
	if err != nil {
		return ship.Identity{Title: game.Title}, nil //nolint:nilerr // its faults are for the check to list
	}
	defer a.Close()
	w := a.World()
	display := ecs.ReadResource[render.Display](w)
	id := ship.Identity{ID: ecs.ReadResource[save.Saves](w).Game, Title: cmp.Or(display.Title, game.Title), Version: display.Version}
	if display.Icon == 0 {
		return id, nil
	}
	icon, err := render.Images(ecs.ResourceOf[asset.Store](w)).Get(display.Icon)
	if err != nil {
		return id, fmt.Errorf("the game's icon: %w", err)
	}
	id.Icon = icon.Pixels()
	return id, nil
}

// goIdentity reads the game's source, since a program for another system cannot be run.
func goIdentity(dir string, warnings io.Writer) (id ship.Identity, err error) {
	full, err := filepath.Abs(dir)
	if err != nil {
		return id, err
	}
	source := parseGoSource(dir)
	field := func(name string) string {
		value := source.gameField(name)
		text, known := source.constant(value)
		if value != nil && !known {
			fmt.Fprintf(warnings, "warning: %s: the game's %s is not a constant of this package, so only the running game has it\n", source.place(value), name)
		}
		return text
	}
	id = ship.Identity{ID: field("ID"), Title: cmp.Or(field("Title"), filepath.Base(full)), Version: field("Version")}
	if name := field("Icon"); name != "" {
		id.Icon, err = findIcon(dir, path.Join(source.assetDir(), name))
	}
	return id, err
}

// findIcon reads a Go game's icon. The game's Files may be a folder within its own, as by
// fs.Sub, so a name that is not at the top is looked for further down.
func findIcon(dir, name string) (image.Image, error) {
	var found []string
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, _ fs.DirEntry, _ error) error { // the build reports what cannot be read
			if strings.HasSuffix(file, "/"+name) {
				found = append(found, file)
			}
			return nil
		})
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("the game's icon, %s, may be any of %s: give it a name of its own", name, strings.Join(found, ", "))
	}
	if len(found) == 1 {
		name = found[0]
	}
	icon, err := asset.ReadImage(asset.Dir(dir), name)
	if err != nil {
		return nil, fmt.Errorf("the game's icon: %w", err)
	}
	return icon, nil
}
