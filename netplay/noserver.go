//go:build js || offline

package netplay

import (
	"context"
	"errors"

	"github.com/shoal/shoal/online"
)

// The tag offline is only for games that never get this far, so the messages are a browser's.

func (*match) listen(online.Options, ServeOptions) error {
	return errors.New("a browser cannot --serve, or host a match")
}

func (onlineMatch) ServeRooms(context.Context, online.RoomsOptions) (online.RoomsReport, error) {
	return online.RoomsReport{}, errors.New("a browser cannot --serve")
}
