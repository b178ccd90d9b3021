//go:build !js && !offline

package netplay

import (
	"github.com/shoal/shoal/online"
	httpserver "github.com/shoal/shoal/server"
	"github.com/shoal/shoal/server/fleet"
)

// directory returns that of the game's fleet, or nil for a server that is alone.
func (m onlineMatch) directory(o online.RoomsOptions) httpserver.Directory {
	if o.NATS == "" {
		return nil
	}
	return fleet.New(fleet.Options{URL: o.NATS, Game: m.options.Game, Log: o.Log})
}
