//go:build !js && !offline

package netplay

import (
	"context"
	"sync/atomic"

	"github.com/shoal/shoal/netplay/internal/rtc"
	"github.com/shoal/shoal/online"
	httpserver "github.com/shoal/shoal/server"
)

func (m onlineMatch) ServeRooms(ctx context.Context, o online.RoomsOptions) (online.RoomsReport, error) {
	var port atomic.Pointer[rtc.Port] // one for all rooms, which opens once its number is known
	o.NewMatch = withChannels(o.NewMatch, &port)
	rooms, err := httpserver.StartRooms(httpserver.RoomsOptions{RoomsOptions: o, Game: httpserver.Game{
		Name: m.options.Game, TickRate: m.app.TickRate(), Players: m.seatCount(), Linger: m.options.Linger,
		MaxMessage: maxClientBytes, Allows: (&WebSocket{Origins: o.Origins}).allows, CleanName: cleanName,
		Farewell: func(reason string) []byte { return bye(refused, reason) },
	}, Directory: m.directory(o)})
	if err != nil {
		return online.RoomsReport{}, err
	}
	if p := m.openUDP(rooms.Address(), o.Options); p != nil {
		port.Store(p)
		defer p.Close()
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

type matchMaker = func(online.RoomSetup) (online.RoomMatch, error)

// withChannels gives datagrams to the players of each room, if there is a port.
func withChannels(newMatch matchMaker, port *atomic.Pointer[rtc.Port]) matchMaker {
	return func(room online.RoomSetup) (online.RoomMatch, error) {
		accept := room.Accept
		room.Accept = func() online.Guest {
			guest := accept()
			if guest == nil || port.Load() == nil {
				return guest
			}
			return channelGuest{guest, port.Load().Accept}
		}
		return newMatch(room)
	}
}
