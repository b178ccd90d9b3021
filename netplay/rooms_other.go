//go:build !js

package netplay

import (
	"context"

	"github.com/shoal/shoal/online"
	httpserver "github.com/shoal/shoal/server"
)

func (m onlineMatch) ServeRooms(ctx context.Context, o online.RoomsOptions) (online.RoomsReport, error) {
	rooms, err := httpserver.StartRooms(httpserver.RoomsOptions{RoomsOptions: o, Game: httpserver.Game{
		Name: m.options.Game, TickRate: m.app.TickRate(), Players: m.seatCount(), Linger: m.options.Linger,
		MaxMessage: maxClientBytes, Allows: (&WebSocket{Origins: o.Origins}).allows, CleanName: cleanName,
		Farewell: func(reason string) []byte { return bye(refused, reason) },
	}})
	if err != nil {
		return online.RoomsReport{}, err
	}
	<-ctx.Done()
	if o.Drain > 0 {
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), o.Drain)
		defer cancel()
		rooms.Drain(draining)
	}
	rooms.Close()
	return rooms.Report(), nil
}
