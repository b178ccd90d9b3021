//go:build !js

package netplay

import (
	"github.com/shoal/shoal/online"
	httpserver "github.com/shoal/shoal/server"
)

func (m onlineMatch) Serve(o online.Options) error {
	sockets := &WebSocket{Origins: o.Origins}
	options := ServeOptions{Dedicated: o.Dedicated, Name: o.Name, Token: o.Token, Repeatable: o.Repeatable, Link: linkOf(o), Log: o.Log}
	if err := m.app.Use(Serve(sockets, options)); err != nil {
		return err
	}
	_, err := httpserver.Start(m.app, o, sockets, func() httpserver.Stats {
		s := &m.session
		return httpserver.Stats{Clients: s.Clients, Sent: s.Sent, Received: s.Received, Refused: s.Refused, Dropped: s.Dropped}
	})
	return err
}
