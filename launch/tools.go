package launch

import (
	"errors"
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/internal/luatools"
)

func (f *Flags) checkDebug() error {
	switch {
	case !f.given("debug"):
	case f.debug == "":
		return cli.Usagef("--debug needs a port, such as 4711")
	case f.given("rooms"):
		return cli.Usagef("--debug is for one game, and --rooms runs many: debug one with --serve alone")
	}
	return nil
}

// withTools returns a game's set-up under the flags --debug and --cpuprofile, which its
// scripts must know of before they load.
func (f *Flags) withTools(setup app.Plugin) app.Plugin {
	return func(a *app.App) error {
		link := ecs.ResourceOf[luatools.Link](a.World())
		link.Debug = f.debug
		link.Profile = f.profile != ""
		if f.given("debug") && link.Shipped {
			return errors.New("--debug: a shipped game has no debugger")
		}
		if setup != nil {
			if err := a.Use(setup); err != nil {
				return err
			}
		}
		if f.given("debug") && link.Scripts == nil {
			return fmt.Errorf("--debug %s: this is for Lua, and the game has no scripts: debug Go with Delve", f.debug)
		}
		return nil
	}
}
