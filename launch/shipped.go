package launch

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/luatools"
)

// lockTools is a plugin that keeps the players of a shipped game out of the inspector, and
// the tools for Lua.
func lockTools(a *app.App) error {
	link := new(luatools.Link)
	ecs.Provide(a.World(), link)
	packed, err := bundle.Own()
	if errors.Is(err, bundle.ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	defer packed.Close()
	link.Shipped = true
	ecs.ResourceOf[inspector.Inspector](a.World()).Locked = !packed.Inspector()
	return nil
}

// openFiles returns the game's files. In a shipped game, the packed folder takes the
// place of the working folder.
func (game Game) openFiles() (_ fs.FS, closeFiles func(), _ error) {
	dir, onDisk := game.Files.(asset.Dir)
	if game.Files != nil && !onDisk {
		return game.Files, func() {}, nil
	}
	dir = cmp.Or(dir, ".")
	packed, err := bundle.Own()
	if errors.Is(err, bundle.ErrNone) {
		return dir, func() {}, nil
	} else if err != nil {
		return nil, nil, err
	}
	name := path.Clean(filepath.ToSlash(string(dir)))
	if info, err := fs.Stat(packed, name); err != nil || !info.IsDir() {
		return dir, packed.Close, nil //nolint:nilerr // a folder that was not packed is the player's own
	}
	files, err := fs.Sub(packed, name)
	return files, packed.Close, err
}

// shippedVersion returns the version that "shoal build" found, or "".
func shippedVersion() string {
	packed, err := bundle.Own()
	if err != nil {
		return ""
	}
	defer packed.Close()
	return packed.Version()
}
