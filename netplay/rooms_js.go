package netplay

import (
	"context"
	"errors"

	"github.com/shoal/shoal/online"
)

func (onlineMatch) ServeRooms(context.Context, online.RoomsOptions) (online.RoomsReport, error) {
	return online.RoomsReport{}, errors.New("a browser cannot --serve")
}
